"""A field's vocabulary: `terms` reads it, and `decisions` lays curators' choices over it."""
