"""Routes: the fragments, such as #/people/7, by which a scripted site names its pages."""

import re

_ROUTE = re.compile(r"(?:!/?|/)[^/]")


def route_in(address: str) -> str:
    """With its #. Empty if the fragment is only a place in the page, or the site's start."""
    fragment = address.partition("#")[2]
    return f"#{fragment}" if _ROUTE.match(fragment) else ""
