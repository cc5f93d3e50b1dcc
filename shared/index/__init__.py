"""The search index, derived from the store, on either of two engines.

Writing: `keeper` drains the outbox, and `documents` makes terms of each record.
Searching starts in `search`: `syntax`, `stretches` and `expansion` read what was typed; `query` makes a
`tree` of it by `matching` and `scoring`; `ordering` runs that; `hits` and `counting` fill the page.
Engines: `engine` is the interface, of `embedded` (tantivy) and `server` (Elasticsearch or OpenSearch).
"""
