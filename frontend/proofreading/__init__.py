"""Proofreading on the site and by API."""

from frontend.proofreading.pages import blueprint

__all__ = ["blueprint"]
