"""Reads the tables and lists of an HTML page as rows of cells."""

from html.parser import HTMLParser

from shared.lexicon.term_rows import Rows

_STARTS_ROW, _STARTS_CELL = {"tr", "li", "dt"}, {"td", "th", "li", "dt", "dd"}
_SKIPPED = {"blockquote", "script", "style", "nav"}  # Bole's own page quotes records in the first


class _Reader(HTMLParser):
    """It builds no tree, so no nesting can exhaust it."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: list[tuple[int, list[list[str]]]] = []
        self._cell: list[str] | None = None
        self._skipping = 0

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._skipping += tag in _SKIPPED
        if self._skipping:
            return
        if tag == "dl":
            self.rows.append((self.getpos()[0], [["term"], ["definition"]]))
        if tag in _STARTS_ROW:
            self.rows.append((self.getpos()[0], []))
        if tag in _STARTS_CELL and self.rows:
            self._cell = []
            self.rows[-1][1].append(self._cell)
        if tag == "br":
            self.handle_data("\n")

    def handle_endtag(self, tag: str) -> None:
        if tag in _SKIPPED:
            self._skipping = max(0, self._skipping - 1)
        elif not self._skipping and tag in _STARTS_CELL | {"table", "ul", "ol", "dl"}:
            self._cell = None

    def handle_data(self, data: str) -> None:
        if self._cell is not None and not self._skipping:
            self._cell.append(data)


def read(page: str) -> Rows:
    reader = _Reader()
    reader.feed(page.replace("<![", "<!"))  # it fails an assertion on a marked section that it doesn't know
    reader.close()
    return [(line, ["".join(cell).strip() for cell in cells]) for line, cells in reader.rows]
