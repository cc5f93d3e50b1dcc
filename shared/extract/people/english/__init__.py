"""Reading English profiles: two small learned models, and rules over the lists in data/english.txt."""
