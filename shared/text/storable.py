"""Makes typed or imported text fit for a database."""

import re
from typing import Any

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def storable(value: Any) -> Any:
    """A text, or any nesting of them, without the characters that SQL refuses and with plain line ends."""
    if isinstance(value, str):
        return _UNSTORABLE.sub("", value).replace("\r\n", "\n")
    if isinstance(value, list):
        return [storable(item) for item in value]
    if isinstance(value, dict):
        return {storable(key): storable(item) for key, item in value.items()}
    return value
