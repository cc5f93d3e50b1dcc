"""The links of cells that calamine doesn't give: HYPERLINK formulas, and any link in .xls and .ods."""

import posixpath
import re
import struct
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from lxml import etree

from shared.tabular.sheet import Link, Spot

Links = dict[Spot, Link]
_PIECE = r'"(?:[^"]|"")*"|\[?\.?\$?[A-Z]{1,3}\$?\d+\]?'
_HYPERLINK = re.compile(rf"(?i:HYPERLINK)\(\s*((?:{_PIECE})(?:\s*&\s*(?:{_PIECE}))*)\s*[,;)]")
_CELL_NAME = re.compile(r"([A-Z]+)\$?(\d+)")
_SHEET, _FORMULA, _LINK, _END, _PASSWORD = 0x85, 0x06, 0x1B8, 0x0A, 0x2F  # BIFF records
_URL_MONIKER = bytes.fromhex("e0c9ea79f9bace118c8200aa004ba90b")
_HAS_FRAGMENT = 8
_CALLS_HYPERLINK = re.compile(rb"\x17(.)([\x00\x01])(.*)[\x22\x42\x62][\x01\x02]\x67\x01", re.DOTALL)
_ONE_ARGUMENT = re.compile(rb"|[\x24\x44].{4}|\x17.*(?<!\x08)", re.DOTALL)  # none, a cell or a text
_MOST_REPEATS = 1000


def of_formula(formula: str, row: int) -> Link:
    """The target of a HYPERLINK call that is made of texts, and of cells in the formula's row."""
    link: Link = []
    for piece in re.findall(_PIECE, found[1]) if (found := _HYPERLINK.search(formula)) else ():
        if piece.startswith('"'):
            link.append(piece[1:-1].replace('""', '"'))
        elif (spot := _spot(piece))[0] == row:
            link.append(spot[1])
        else:
            return []
    return link


def attributes(element: Any) -> dict[str, str]:
    """Without their namespaces."""
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def parse(data: bytes) -> Any:
    """Programs that write a workbook as text often forget to escape an ampersand."""
    data = re.sub(rb"&(?!#\d+;|#x[\da-fA-F]+;|(?:amp|lt|gt|quot|apos);)", b"&amp;", data)
    return etree.fromstring(data, etree.XMLParser(resolve_entities=False, huge_tree=True))


def by_sheet(path: Path) -> dict[str | int, Links]:
    """By the sheet's name, or in .xls by its number."""
    if not zipfile.is_zipfile(path):
        return dict(enumerate(_in_xls(_stream(path, "Workbook"))))
    with zipfile.ZipFile(path) as archive:
        names = archive.namelist()
        if "xl/workbook.xml" in names:
            return dict(_in_xlsx(archive))
        return dict(_in_ods(archive.read("content.xml"))) if "content.xml" in names else {}


def is_encrypted(path: Path) -> bool:
    """An .xlsx is then wrapped in a compound file, and an .xls says so among its first records."""
    return bool(_stream(path, "EncryptedPackage")) or any(
        kind == _PASSWORD for kind, _body in _records(_stream(path, "Workbook") or _stream(path, "Book"), 0)
    )


def _spot(name: str) -> Spot:
    letters, digits = _CELL_NAME.findall(name)[0]
    column = sum((ord(letter) - 64) * 26**power for power, letter in enumerate(reversed(letters)))
    return int(digits) - 1, column - 1


def _in_xlsx(archive: zipfile.ZipFile) -> Iterator[tuple[str, Links]]:
    relations = parse(archive.read("xl/_rels/workbook.xml.rels"))
    parts = {each.get("Id"): posixpath.join("/xl", each.get("Target", ""))[1:] for each in relations}
    for sheet in map(attributes, parse(archive.read("xl/workbook.xml")).iter("{*}sheet")):
        part = parts.get(sheet.get("id"))
        if part in archive.namelist() and b"HYPERLINK(" in archive.read(part).upper():
            with archive.open(part) as file:
                yield sheet.get("name", ""), _formulas(file)


def _formulas(file: Any) -> Links:
    links: Links = {}
    filled_down: dict[str, Link] = {}
    for _event, row in etree.iterparse(file, tag="{*}row", resolve_entities=False):
        for formula in row.iterfind("{*}c[@r]/{*}f"):
            spot, group = _spot(formula.getparent().get("r")), formula.get("si")
            if link := of_formula(formula.text, spot[0]) if formula.text else filled_down.get(group):
                links[spot] = filled_down[group] = link
        row.clear()
    return links


def _in_ods(content: bytes) -> Iterator[tuple[str, Links]]:
    if b"xlink:href" not in content and b"HYPERLINK(" not in content:
        return
    for table in parse(content).iter("{*}table"):
        links: Links = {}
        number = 0
        for row in table.iter("{*}table-row"):
            column = 0
            for cell in row:
                about = attributes(cell)
                anchor = cell.find(".//{*}a")
                link = of_formula(about.get("formula", ""), number)
                if anchor is not None:
                    link = [attributes(anchor).get("href", "")]
                repeats = int(about.get("number-columns-repeated", 1))
                if link:
                    links |= {(number, column + step): link for step in range(min(repeats, _MOST_REPEATS))}
                column += repeats
            number += int(attributes(row).get("number-rows-repeated", 1))
        yield attributes(table).get("name", ""), links


def _stream(path: Path, name: str) -> bytes:
    import olefile

    try:
        with olefile.OleFileIO(str(path)) as compound:
            return bytes(compound.openstream(name).read())
    except OSError:
        return b""


def _records(stream: bytes, start: int) -> Iterator[tuple[int, bytes]]:
    while start + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, start)
        if kind == _END:
            return
        yield kind, stream[start + 4 : start + 4 + size]
        start += 4 + size


def _in_xls(stream: bytes) -> Iterator[Links]:
    for start in (int.from_bytes(body[:4], "little") for kind, body in _records(stream, 0) if kind == _SHEET):
        links: Links = {}
        for kind, body in _records(stream, start):
            if kind == _LINK and _URL_MONIKER in body:
                row, _last, column = struct.unpack_from("<HHH", body)
                links[row, column] = [_moniker(body)]
            elif kind == _FORMULA and (call := _CALLS_HYPERLINK.match(body, 22)):
                size, is_wide = call[1][0], call[2][0]
                target, rest = call[3][: size << is_wide], call[3][size << is_wide :]
                if _ONE_ARGUMENT.fullmatch(rest):  # or the text would be only the start of the target
                    row, column = struct.unpack_from("<HH", body)
                    links[row, column] = [target.decode("utf-16-le" if is_wide else "latin-1", "replace")]
        yield links


def _moniker(body: bytes) -> str:
    data = body.partition(_URL_MONIKER)[2]
    size = int.from_bytes(data[:4], "little")
    url, fragment = (
        each.decode("utf-16-le", "replace").partition("\0")[0]
        for each in (data[4 : 4 + size], data[8 + size :])
    )
    return f"{url}#{fragment}" if int.from_bytes(body[28:32], "little") & _HAS_FRAGMENT else url
