"""Addresses that a site hid from robots. They are never decoded, and their placeholders are no text."""

import re

from shared.extract.html.page import Attributes

PROTECTED_PATH = "/cdn-cgi/l/email-protection"
MASK_ATTRIBUTES = frozenset(["data-cfemail", "_tsites_encrypt_field"])
_PLACEHOLDER = re.compile(r" ?\[email\sprotected\]")
_SHORTEST_CIPHER = 24
_CIPHER = re.compile(rf"\b[0-9a-f]{{{_SHORTEST_CIPHER},}}\b", re.ASCII | re.IGNORECASE)


def is_masked_address(attributes: Attributes) -> bool:
    return not MASK_ATTRIBUTES.isdisjoint(attributes)


def without_masks(text: str, *, hidden: bool = False) -> str:
    """Hex counts as a mask only in a hidden element: in the open it is a checksum or a key."""
    if "protected]" in text:
        text = _PLACEHOLDER.sub("", text)
    if hidden and max(map(len, text.split()), default=0) >= _SHORTEST_CIPHER:
        text = _CIPHER.sub("", text)
    return text.strip()
