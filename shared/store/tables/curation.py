"""What curators decide: the bin, merges, changes at the source."""
