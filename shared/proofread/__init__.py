"""Finds typing and scanning errors in Chinese text, with a language model of the crawled field.

Read `proofreader` first. `learning` makes a `model`; `candidates` proposes changes, `evidence` measures them,
`judge` rates them and `correcting` picks some, which `findings` puts into words.
"""
