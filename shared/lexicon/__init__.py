"""A field's vocabulary: cleaned from the records, mined, curated, and used in search and proofreading."""
