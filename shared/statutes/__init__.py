"""Stored Chinese laws as articles, for checking citations and for searches that name one.

Only the records are kept: the `library` finds a law by its `titles`, and splits it into `articles`.
"""
