"""Nested random samples of the records, on which a very broad search counts its facets."""

import zlib

from shared.index.tree import Node, any_of

LOT = "lot"  # the field. Lot n and those above it hold one record in STEP ** n.
LOTS, STEP = 5, 4
COUNTED_IN_FULL = 5000  # matches


def lot_of(record_id: str) -> str:
    drawn = zlib.crc32(record_id.encode())
    return str(max(lot for lot in range(LOTS) if drawn % STEP**lot == 0))


def sample_for(matches: int) -> Node | None:
    """The largest sample that leaves few enough of them to count; None if they are few enough as it is."""
    lot = next((lot for lot in range(LOTS) if matches <= COUNTED_IN_FULL * STEP**lot), LOTS - 1)
    return any_of(LOT, map(str, range(lot, LOTS))) if lot else None
