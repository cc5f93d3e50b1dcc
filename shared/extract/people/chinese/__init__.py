"""Reading Chinese profiles: rules over the lists in data/chinese.txt."""
