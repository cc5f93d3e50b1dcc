"""Looks at a Word file's wrapping before the parser does: is it Word, locked, or far larger than it seems?"""

import re
import struct
import zipfile
from io import BytesIO

from shared.extract.limits import Limits
from shared.extract.unreadable import Unreadable

# Markup packs about tenfold, and the parser needs many times the unpacked size in memory.
UNPACKED_TO_PACKED = 5
MAX_PARTS = 10_000
WORD_STREAM = b"\xec\xa5"
OTHER_STREAMS = ("Workbook", "Book", "PowerPoint Document", "VisioDocument", "__properties_version1.0")
WORD_STREAMS = ("WordDocument", "0Table", "1Table", "Data", "EncryptedPackage")
DIRECTORY_ENTRY = 128  # bytes
# The end of EQ \o\ad(\s\up 9(chōng),翀), in UTF-16.
GUIDE_FIELD = re.compile(
    rb"(\\\0u\0p\0(?:(?!\x15\0)..){1,80}?)\)\0[,;]\0((?:..){1,30}?)\)\0((?: \0)?)\x15\0", re.DOTALL
)
ENCRYPTED_FLAG = 0x0100
SECTOR_ALIGNMENT = 64


def check_docx(data: bytes, limits: Limits) -> bool:
    """Raises `Unreadable` unless this is a sound .docx; returns whether it holds pictures."""
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            parts = archive.infolist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        is_word = b"word/" in data or (b"[Content_Types].xml" in data and b"xl/" not in data)
        raise Unreadable("damaged" if is_word else "unsupported") from None
    names = [part.filename.replace("\\", "/").lower() for part in parts]
    if not any(name.startswith("word/") and name.endswith(".xml") for name in names):
        raise Unreadable("unsupported")
    if any(part.flag_bits & 1 for part in parts):
        raise Unreadable("encrypted")
    unpacked_size = sum(part.file_size for part in parts)
    if len(parts) > MAX_PARTS or unpacked_size > UNPACKED_TO_PACKED * limits.max_bytes:
        raise Unreadable("too_large")
    return any("media/" in name for name in names)


def mended_doc(data: bytes) -> bytes:
    """With what office-oxide would miss written as it expects, and every other byte in its place."""
    for name in WORD_STREAMS:  # a compound file's names are the same in either case
        proper = f"{name}\0".encode("utf-16-le")
        for found in re.finditer(re.escape(proper), data, re.IGNORECASE):
            if found.start() % DIRECTORY_ENTRY == 0 and found[0] != proper:
                data = data[: found.start()] + proper + data[found.end() :]
    # The characters under a phonetic guide become the field's result, padded with zero-width spaces.
    return GUIDE_FIELD.sub(b"\\1\x14\0\\2\\3" + "\u200b\u200b\x15".encode("utf-16-le"), data)


def check_doc(data: bytes) -> bool:
    """The same for a compound file, which may also be a spreadsheet, slides or an encrypted .docx."""
    if _has_stream(data, "EncryptedPackage"):
        raise Unreadable("encrypted")
    if not _has_stream(data, "WordDocument"):
        is_other = any(_has_stream(data, name) for name in OTHER_STREAMS)
        raise Unreadable("unsupported" if is_other else "damaged")
    if _is_locked(data):
        raise Unreadable("encrypted")
    return b"\x89PNG\r\n" in data or b"\xff\xd8\xff" in data


def _has_stream(data: bytes, name: str) -> bool:
    return f"{name}\0".encode("utf-16-le") in data


def _is_locked(data: bytes) -> bool:
    """Reads the flag in the header of the main stream ([MS-DOC] 2.5.2), which is never itself encrypted."""
    for start in range(512, len(data) - 12, SECTOR_ALIGNMENT):
        if data.startswith(WORD_STREAM, start):
            version, flags = struct.unpack_from("<H6xH", data, start + 2)
            if 0xC0 <= version <= 0x112:
                return bool(flags & ENCRYPTED_FLAG)
    return False
