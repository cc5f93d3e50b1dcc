"""Finds errors in Chinese text with a language model of the crawled field, and checks its citations.

Read `proofreader` first. `learning` makes a `model`; `candidates` proposes changes, `evidence` measures them,
`judge` rates them and `correcting` picks some, which `findings` puts into words. `citation_checks` holds the
`citations` of a text, and their `quotations`, against the stored laws.
"""
