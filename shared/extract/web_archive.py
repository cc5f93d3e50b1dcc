"""Job sites and Word's "single file web page" save a CV as a MIME message, often under the name .doc."""

import re
from email import message_from_bytes

_ARCHIVE = re.compile(rb"(?:[\w-]+:[^\n]*\n(?:[ \t][^\n]*\n)*){0,12}?content-type:\s*multipart/related", re.I)


def is_web_archive(data: bytes) -> bool:
    return bool(_ARCHIVE.match(data, 0, 2048))


def unpacked(data: bytes, content_type: str | None) -> tuple[bytes, str | None]:
    """The page inside a web archive, with its type. Any other file comes back as it is."""
    for part in message_from_bytes(data).walk() if is_web_archive(data) else ():
        page = part.get_content_type() == "text/html" and part.get_payload(decode=True)
        if isinstance(page, bytes):
            return page, str(part["Content-Type"])
    return data, content_type
