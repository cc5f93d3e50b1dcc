"""A field's vocabulary: cleaned from the records, mined, curated, and used in search and proofreading.

`building` writes a lexicon, `terms` reads it, and `decisions` lays curators' choices over it.
"""
