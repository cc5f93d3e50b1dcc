"""Finds the terms of a corpus. Read `miner` first."""
