"""Chinese and English text: folding, words, names and the dictionary."""
