"""`bole reindex` and `bole check`."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from bole.opening import open_database, open_index
from bole.terminal import progress, say, show_json, show_table
from shared.errors import BoleError
from shared.i18n import _

if TYPE_CHECKING:
    from shared.index.consistency import Comparison
    from shared.index.indexer import Index
    from shared.store.database import Database

IDS_SHOWN = 5


def reindex() -> None:
    from shared.index.indexer import Index

    with (
        open_database() as database,
        Index(database) as index,
        progress(_("Indexing"), _record_count(database)) as advance,
    ):
        index.rebuild(advance)
        index.catch_up()
    say(_("The new index is in use. Restart any process that is set to another engine."))


def check(
    repair: Annotated[bool, typer.Option("--repair", help=_("Fix the index where it differs."))] = False,
    as_json: Annotated[bool, typer.Option("--json", help=_("Print the comparison as JSON."))] = False,
) -> None:
    from shared.index import consistency

    with open_index() as index:
        index.verify()
        with progress(_("Indexing")) as advance:
            index.catch_up(advance=advance)
        found = _compared(index)
        if repair and not found.holds:
            counts = {"missing": len(found.missing), "stale": len(found.stale), "extra": found.extra}
            say(_("Fixing {missing} missing, {stale} stale and {extra} extra.", **counts))
            with progress(_("Indexing")) as advance:
                consistency.repair(index, found, advance)
            found = _compared(index)
    if as_json:
        show_json({"agree": found.holds, **asdict(found)})
    else:
        _show_comparison(found)
    if not found.holds:
        raise BoleError(_("The index and the store differ. `bole check --repair` fixes the index."))
    say(_("The index and the store agree."))


def _record_count(database: "Database") -> int:
    from shared.store import records

    with database.read() as connection:
        return sum(records.count(connection).values())


def _compared(index: "Index") -> "Comparison":
    from shared.index.consistency import compare

    with progress(_("Comparing"), _record_count(index.database)) as advance:
        return compare(index, advance)


def _show_comparison(found: "Comparison") -> None:
    def listed(ids: list[str]) -> str:
        return f"{len(ids):,}  {' '.join(ids[:IDS_SHOWN])}{' …' * (len(ids) > IDS_SHOWN)}".strip()

    rows = [
        (_("Searchable in the store"), f"{found.searchable:,}"),
        (_("Held by the index"), f"{found.indexed:,}"),
        (_("Changed just now, not judged"), f"{found.waiting:,}"),
        (_("Missing from the index"), listed(found.missing)),
        (_("Stale in the index"), listed(found.stale)),
        (_("Extra in the index"), f"{found.extra:,}"),
    ]
    show_table([_("Records"), ""], rows)
