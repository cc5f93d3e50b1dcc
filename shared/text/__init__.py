"""Chinese and English text: folding, words, structure, and what must not be shown."""
