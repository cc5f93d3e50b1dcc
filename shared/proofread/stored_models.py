"""Each build's model is in the database: it goes live and is deleted with its terms, on every machine."""

import threading

import sqlalchemy as sql

from shared.errors import BoleError
from shared.i18n import _
from shared.lexicon import builds
from shared.lexicon.builds import Build
from shared.proofread import model
from shared.proofread.correcting import Corrector
from shared.store.database import Database
from shared.store.tables.proofreading import model_parts

_PART = 4 * 2**20  # bytes in one transaction, which keeps other writers waiting

_loading = threading.Lock()
_loaded: dict[Build, Corrector] = {}


def save(database: Database, build_id: int, learnt: model.Model) -> None:
    data = model.to_bytes(learnt)
    for start in range(0, len(data), _PART):
        with builds.adding_to(database, build_id) as connection:
            part = {"build_id": build_id, "start": start, "data": data[start : start + _PART]}
            connection.execute(model_parts.insert(), part)


def correctors(database: Database) -> list[Corrector]:
    """One for each live lexicon. A process reads a model once, and holds it while it is live."""
    with _loading, database.read() as connection:
        live = builds.current(connection)
        for build in _loaded.keys() - live:
            del _loaded[build]
        for build in live:
            if build not in _loaded:
                _loaded[build] = Corrector(_read(connection, build))
        return [_loaded[build] for build in live]


def _read(connection: sql.Connection, build: Build) -> model.Model:
    parts = sql.select(model_parts.c.data).where(model_parts.c.build_id == build.id)
    try:
        return model.from_bytes(b"".join(connection.scalars(parts.order_by(model_parts.c.start))))
    except ValueError:
        raise BoleError(
            _("The proofreader's model can't be read. `bole lexicon build` makes it anew.")
        ) from None
