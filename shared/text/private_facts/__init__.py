"""How `shared.text.sensitive` finds what it cuts. The labels and phrases themselves are in `data/`."""
