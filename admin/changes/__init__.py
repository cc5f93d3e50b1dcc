"""Changes that only curators make: entering, merging and splitting records, and undoing."""
