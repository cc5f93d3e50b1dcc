"""Unpacks a body by what it is. Servers call plain pages gzip, and mix up the kinds of deflate."""

import zlib
from collections.abc import Iterator
from itertools import chain

CHUNK = 64 * 1024
_GZIP, _ZLIB, _BARE = 31, 15, -15  # as zlib's window sizes
_TELLING_BYTES = 512


def unpacked(chunks: Iterator[bytes], label: str) -> Iterator[bytes]:
    """A chunk at a time, so that the caller can stop a bomb. Raises `zlib.error` for a damaged body."""
    start = b""
    while len(start) < _TELLING_BYTES and (chunk := next(chunks, b"")):
        start += chunk
    body = chain([start], chunks)
    if not (kind := _kind(start, label.lower())):
        yield from body
        return
    unpacker = zlib.decompressobj(kind)
    for chunk in body:
        while chunk:
            if unpacker.eof:
                if not chunk.startswith(b"\x1f\x8b"):  # what follows the last member is junk
                    return
                unpacker = zlib.decompressobj(kind)
            if piece := unpacker.decompress(chunk, CHUNK):
                yield piece
            chunk = unpacker.unused_data or unpacker.unconsumed_tail
    yield unpacker.flush()


def _kind(start: bytes, label: str) -> int | None:
    if "gzip" not in label and "deflate" not in label:
        return None
    if start.startswith(b"\x1f\x8b"):
        return _GZIP
    for kind in _ZLIB, _BARE:
        trial = zlib.decompressobj(kind)
        try:
            trial.decompress(start[:_TELLING_BYTES])
        except zlib.error:
            continue
        # Bare deflate has no header, so a few plain bytes may pass for it.
        if (trial.eof and not trial.unused_data) or (len(start) >= _TELLING_BYTES and not trial.eof):
            return kind
    return None
