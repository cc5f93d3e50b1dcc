"""Faults that a user can fix."""

from shared.i18n import _


class BoleError(Exception):
    """Its text names the cause in the user's language, and is shown instead of a traceback."""


def unusable(place: object, error: Exception) -> BoleError:
    """For a file or folder that can't be read or written."""
    cause = getattr(error, "strerror", None) or error
    return BoleError(_("Can't use {place}: {cause}", place=place, cause=cause))
