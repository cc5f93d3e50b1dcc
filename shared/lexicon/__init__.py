"""A field's vocabulary, mined from the stored records, and proofreading with it."""
