"""How `shared.text.sensitive` finds what it cuts. The words are in `vocabulary.toml`."""
