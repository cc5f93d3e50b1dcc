"""Faults that a user can mend."""


class BoleError(Exception):
    """Its text names the cause in the user's language, and is shown instead of a traceback."""
