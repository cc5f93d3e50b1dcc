"""The search index, derived from the store, on either of two engines."""
