"""Writes the lexicon as plain text, CSV, a jieba user dictionary or an HTML page."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import sqlalchemy as sql
from jinja2 import Environment

from shared.i18n import _, current_language
from shared.lexicon import sources, terms
from shared.lexicon.builds import Build
from shared.lexicon.terms import Status, Term
from shared.tabular.spreadsheet import write_csv

_LEAST_FREQUENCY = 10  # with less, jieba might still cut a term into its commoner parts
_COLUMNS = ("term", "status", "definition", "note", "rank", "uses", "records", "sites", "quotation", "source")


def _text(file: IO[bytes], found: list[Term], _connection: sql.Connection) -> None:
    file.write("".join(f"{term.text}\n" for term in found).encode())


def _jieba(file: IO[bytes], found: list[Term], _connection: sql.Connection) -> None:
    file.write("".join(f"{term.text} {max(term.uses, _LEAST_FREQUENCY)} nz\n" for term in found).encode())


def _csv(file: IO[bytes], found: list[Term], connection: sql.Connection) -> None:
    """A record's definition is kept apart from a curator's, or an import would make it outlast its record."""
    quoted = sources.definitions(connection, found)

    def cells(term: Term) -> list[str]:
        counts = (str(each or "") for each in (term.rank, term.uses, term.record_count, term.site_count))
        quote = quoted.get(term.key)
        source = (quote.definition, quote.url or quote.title) if quote else ("", "")
        return [term.text, term.status, term.definition, term.note, *counts, *source]

    write_csv(file, dict.fromkeys(_COLUMNS, 0), map(cells, found))


def _html(file: IO[bytes], found: list[Term], connection: sql.Connection) -> None:
    source = (Path(__file__).parent / "templates" / "glossary.html").read_text("utf-8")
    page = Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True).from_string(source)
    quoted = sources.definitions(connection, found)
    html = page.render(_=_, language=current_language(), terms=found, quoted=quoted, names=terms.STATUS_NAMES)
    file.write(html.encode())


@dataclass(frozen=True, slots=True)
class Format:
    write: Callable[[IO[bytes], list[Term], sql.Connection], None]
    file_name: str
    mimetype: str
    statuses: tuple[Status, ...] = terms.IN_USE


FORMATS = {
    "txt": Format(_text, "terms.txt", "text/plain"),
    "csv": Format(_csv, "terms.csv", "text/csv", terms.STATUSES),  # it carries every decision
    "jieba": Format(_jieba, "userdict.txt", "text/plain"),
    "html": Format(_html, "terms.html", "text/html"),
}


def export(
    connection: sql.Connection,
    file: IO[bytes],
    name: str,
    build: Build | None,
    *,
    only_approved: bool = False,
) -> None:
    """Best first."""
    chosen = FORMATS[name]
    found = terms.listing(connection, build, ("approved",) if only_approved else chosen.statuses)
    chosen.write(file, found, connection)
