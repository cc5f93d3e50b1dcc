"""The search index, derived from the store, on either of two engines.

`indexer` drains the outbox, and `analyzer` makes terms of each record. `engine` is the interface of
`embedded` (tantivy) and `server` (Elasticsearch or OpenSearch), which both run a query `tree`.
"""
