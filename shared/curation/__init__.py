"""What curators do with records: the queues, decisions and their undoing, merges, the bin, erasure."""
