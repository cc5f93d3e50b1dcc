"""Connections, transactions and locks between processes, on SQLite and PostgreSQL alike."""

import contextlib
import json
import zlib
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from itertools import islice
from typing import Any, Self, TypeVar

import sqlalchemy as sql
from filelock import FileLock, Timeout
from sqlalchemy.dialects import postgresql, sqlite

from shared.errors import BoleError
from shared.i18n import _
from shared.settings import Settings
from shared.store import migrations

T = TypeVar("T")
BATCH = 500


class DatabaseUnavailable(BoleError):
    pass


class Database:
    """Opening it creates or migrates the schema."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.engine = _engine(settings)
        self.is_sqlite = self.engine.dialect.name == "sqlite"
        with self.lock("migrate"), self._connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            migrations.upgrade(connection)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.engine.dispose()

    @cached_property
    def erasure_key(self) -> bytes:
        return self.settings.secret("erasure").encode()

    @contextlib.contextmanager
    def read(self) -> Iterator[sql.Connection]:
        with self._connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql("BEGIN")
            yield connection

    @contextlib.contextmanager
    def write(self, *, durable: bool = True) -> Iterator[sql.Connection]:
        """One transaction. What isn't `durable` outlasts a crash, though perhaps not a power cut."""
        with self._connect() as connection:
            if self.is_sqlite:
                connection.exec_driver_sql(f"PRAGMA synchronous={'FULL' if durable else 'NORMAL'}")
                # Take the write lock first: a read that later turns into a write can lose an update.
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    @contextlib.contextmanager
    def lock(self, name: str, *, wait: bool = True) -> Iterator[bool]:
        """Yield whether this process got the lock. It is freed if the process dies."""
        with contextlib.ExitStack() as held:
            if self.is_sqlite:
                try:
                    held.enter_context(FileLock(f"{self.engine.url.database}.{name}.lock", blocking=wait))
                    got = True
                except Timeout:
                    got = False
                except OSError as error:
                    raise self._unavailable(error) from error
            else:
                connection = held.enter_context(self._connect())
                take = sql.func.pg_advisory_xact_lock if wait else sql.func.pg_try_advisory_xact_lock
                got = connection.scalar(sql.select(take(zlib.crc32(f"bole {name}".encode())))) is not False
            yield got

    @contextlib.contextmanager
    def _connect(self) -> Iterator[sql.Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except sql.exc.DatabaseError as error:
            # The bare class is how SQLite says that a file is damaged.
            if isinstance(error, sql.exc.OperationalError) or type(error) is sql.exc.DatabaseError:
                raise self._unavailable(error.orig) from error
            raise

    def _unavailable(self, cause: object) -> DatabaseUnavailable:
        place = self.engine.url.database if self.is_sqlite else self.engine.url.set(query={})
        return DatabaseUnavailable(
            _("The database {place} can't be used: {cause}", place=place, cause=str(cause).split("\n")[0])
        )


def _engine(settings: Settings) -> sql.Engine:
    create = partial(
        sql.create_engine,
        json_serializer=partial(json.dumps, ensure_ascii=False),
        max_overflow=32,
        hide_parameters=True,  # or a logged error would hold people's details
    )
    url = sql.URL.create("sqlite", database=str(settings.home / "bole.db"))
    if settings.database_url:
        try:
            url = sql.make_url(settings.database_url)
        except (sql.exc.ArgumentError, ValueError):
            url = sql.URL.create("unknown")
    if url.get_backend_name() in ("postgres", "postgresql"):
        url = url.set(drivername="postgresql+psycopg")
        return create(url, pool_pre_ping=True, connect_args={"connect_timeout": 10})
    if url.drivername != "sqlite" or url.database in (None, "", ":memory:"):
        raise BoleError(_("database_url must be postgresql://user:password@host/name or sqlite:///file."))
    engine = create(url, connect_args={"isolation_level": None, "timeout": 30})
    sql.event.listen(engine, "connect", lambda raw, _: raw.execute("PRAGMA foreign_keys=ON"))
    return engine


def upsert(connection: sql.Connection, table: sql.Table) -> Any:
    """An INSERT that offers `on_conflict_do_nothing` and `on_conflict_do_update`."""
    return (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)


def batches(items: Iterable[T], size: int = BATCH) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch
