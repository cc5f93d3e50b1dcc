"""Reads what web systems export under the name of .xls: HTML tables, web archives, and Excel 2003 XML."""

import email
import re
from collections.abc import Iterator
from typing import Any

from lxml import etree
from selectolax.lexbor import LexborHTMLParser, LexborNode
from w3lib.encoding import html_to_unicode

from shared.extract.unreadable import Unreadable
from shared.tabular import links
from shared.tabular.sheet import Sheet, Spot

_MOST_COLUMNS, _MOST_ROWS = 1000, 1_048_576
_BREAK = "\u2028"


def sheets(data: bytes) -> Iterator[Sheet]:
    if data.lstrip().startswith(b"MIME-Version:"):
        for number, part in enumerate(email.message_from_bytes(data).walk()):
            if part.get_content_type() == "text/html" and isinstance(
                body := part.get_payload(decode=True), bytes
            ):
                yield _html(html_to_unicode(part["Content-Type"], body)[1], str(number))
        return
    text = html_to_unicode(None, data)[1].lstrip()
    if not re.search(r"<(?:\w+:)?Workbook\b[^>]*office:spreadsheet", text[:5000]):
        yield _html(text, "")
        return
    try:
        book = links.parse(re.sub(r"^<\?xml .*?\?>", "", text).encode())
    except etree.XMLSyntaxError:
        raise Unreadable("damaged") from None
    yield from map(_worksheet, book.iter("{*}Worksheet"))


def _count(text: str | None, default: int, most: int) -> int:
    digits = re.match(r"\s*(\d{1,9})", text or "")
    return min(int(digits[1]), most) if digits else default


def _html(text: str, name: str) -> Sheet:
    """All its tables as one, since headings often stand in a table of their own. Outer ones are layout."""
    tree, sheet = LexborHTMLParser(text), Sheet(name)
    tree.strip_tags(["script", "style"])
    for node in tree.css("td br, td p, td div, td li"):
        node.insert_before(_BREAK)
    values: dict[Spot, str] = {}
    number = 0
    for table in tree.css("table:not(:has(table))"):
        taken: dict[int, int] = {}  # by column: the last row of a cell that reaches down
        rows = table.css("tr")
        last = number + len(rows) - 1
        for row in rows:
            column = 0
            for cell in (each for each in row.iter() if each.tag in ("td", "th")):
                while taken.get(column, -1) >= number:
                    column += 1
                about = cell.attributes
                right = column + max(1, _count(about.get("colspan"), 1, _MOST_COLUMNS)) - 1
                bottom = min(last, number + max(1, _count(about.get("rowspan"), 1, _MOST_ROWS)) - 1)
                values[number, column] = _shown(cell)
                if (bottom, right) != (number, column):
                    sheet.merged.append(((number, column), (bottom, right)))
                    taken |= dict.fromkeys(range(column, right + 1), bottom)
                if anchor := cell.css_first("a[href]"):
                    sheet.links[number, column] = [anchor.attributes["href"] or ""]
                column = right + 1
            number += 1
    sheet.fill(values)
    return sheet


def _shown(cell: LexborNode) -> str:
    text = "\n".join(filter(None, (" ".join(line.split()) for line in cell.text().split(_BREAK))))
    # Beside a number that it shows rounded, Excel notes the whole one.
    return cell.attributes.get("x:num") or text if "E+" in text else text


def _worksheet(element: Any) -> Sheet:
    visible = element.findtext("{*}WorksheetOptions/{*}Visible", "")
    sheet = Sheet(links.attributes(element).get("Name", ""), "Hidden" in visible)
    values: dict[Spot, str] = {}
    number = 0
    for row in element.iter("{*}Row"):
        number, column = _count(links.attributes(row).get("Index"), number + 1, _MOST_ROWS) - 1, 0
        for cell in row.iterfind("{*}Cell"):
            about, data = links.attributes(cell), cell.find("{*}Data")
            column = _count(about.get("Index"), column + 1, _MOST_COLUMNS) - 1
            values[number, column] = "" if data is None else _data(data)
            right = column + _count(about.get("MergeAcross"), 0, _MOST_COLUMNS)
            bottom = number + _count(about.get("MergeDown"), 0, _MOST_ROWS)
            if (bottom, right) != (number, column):
                sheet.merged.append(((number, column), (bottom, right)))
            if link := [about["HRef"]] if "HRef" in about else links.of_formula(about.get("Formula", ""), -1):
                sheet.links[number, column] = [*link]
            column = right + 1
        number += 1 + _count(links.attributes(row).get("Span"), 0, _MOST_ROWS)
    sheet.fill(values)
    return sheet


def _data(data: Any) -> str:
    text = "".join(data.itertext()).strip()
    return text.partition("T")[0] if links.attributes(data).get("Type") == "DateTime" else text
