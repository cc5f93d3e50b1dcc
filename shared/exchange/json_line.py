"""Writes one line of JSON Lines."""

import json
import re
from typing import Any

_LINE_ENDS = re.compile("[\x7f-\x9f\u2028\u2029]")  # to some readers


def json_line(value: Any) -> bytes:
    """Always UTF-8. A file name in another encoding comes out as JSON's own escapes."""
    line = _LINE_ENDS.sub(lambda odd: f"\\u{ord(odd[0]):04x}", json.dumps(value, ensure_ascii=False))
    return line.encode(errors="backslashreplace") + b"\n"
