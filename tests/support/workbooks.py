"""Writes .xls files, which no library of ours does."""

import struct

_END, _FREE, _FAT = 0xFFFFFFFE, 0xFFFFFFFF, 0xFFFFFFFD
_HYPERLINK = bytes.fromhex("d0c9ea79f9bace118c8200aa004ba90b")
_URL = bytes.fromhex("e0c9ea79f9bace118c8200aa004ba90b")


def _record(kind, body=b""):
    return struct.pack("<HH", kind, len(body)) + body


def _start(kind):
    return _record(0x809, struct.pack("<HH12x", 0x600, kind))


def xls(rows, links=(), formulas=(), encrypted=False):
    """`links` and `formulas` have a row, a column and a target each."""
    cells = [
        _record(0x204, struct.pack("<HHHHB", row, column, 0, len(text), 1) + text.encode("utf-16-le"))
        for row, texts in enumerate(rows)
        for column, text in enumerate(texts)
        if text
    ]
    for row, column, target in links:
        url = f"{target}\0".encode("utf-16-le")
        head = struct.pack("<4H", row, row, column, column) + _HYPERLINK + struct.pack("<II", 2, 3)
        cells.append(_record(0x1B8, head + _URL + struct.pack("<I", len(url)) + url))
    for row, column, target in formulas:
        call = bytes([0x17, len(target), 0]) + target.encode() + b"\x17\x02\x00go\x42\x02\x67\x01"
        cells.append(_record(0x06, struct.pack("<HH8xH6xH", row, column, 0xFFFF, len(call)) + call))
        cells.append(_record(0x207, b"\x02\x00\x00go"))
    head = _start(0x05) + (_record(0x2F, struct.pack("<HHH48x", 1, 1, 1)) if encrypted else b"")
    head += _record(0x85, struct.pack("<IHBB", len(head) + 17, 0, 1, 0) + b"S") + _record(0x0A)
    return _compound(head + _start(0x10) + b"".join(cells) + _record(0x0A))


def _compound(stream):
    """A sector of the allocation table, one of the directory, and the one stream."""
    count = max(8, -(-len(stream) // 512))

    def entry(name, kind, child, start, size):
        name = f"{name}\0".encode("utf-16-le")
        return struct.pack("<64sHBBIII36xIQ", name, len(name), kind, 1, _FREE, _FREE, child, start, size)

    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H10x", 0x3E, 3, 0xFFFE, 9, 6)
    header += struct.pack("<9I", 1, 1, 0, 4096, _END, 0, _END, 0, 0)
    table = struct.pack(f"<{count + 2}I", _FAT, _END, *range(3, count + 2), _END)
    directory = entry("Root Entry", 5, 1, _END, 0) + entry("Workbook", 2, _FREE, 2, count * 512)
    sectors = header.ljust(512, b"\xff"), table.ljust(512, b"\xff"), directory.ljust(512, b"\0")
    return b"".join(sectors) + stream.ljust(count * 512, b"\0")
