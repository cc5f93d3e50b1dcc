"""The process that decides what to fetch, fetches it, and keeps what is on topic."""
