"""Gives RETURNING to SQLite before 3.35, which RHEL 9 has. A temporary trigger hands each row over."""

import re
import sqlite3
import zlib
from collections import deque
from typing import Any, Self

_RETURNING = re.compile(r"((INSERT|UPDATE|DELETE) (?:INTO |FROM )?(\S+) .*) RETURNING ([\w\", ]+)", re.DOTALL)


def lacks_returning() -> bool:
    return sqlite3.sqlite_version_info < (3, 35)


class Connection(sqlite3.Connection):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        wanted: dict[int, deque[tuple[Any, ...]]] = {}  # the rows of the statement that runs, by its triggers
        self.wanted = wanted
        self.create_function("is_wanted", 1, wanted.__contains__)
        self.create_function("hand_over", -1, lambda key, *row: wanted[key].append(row))

    def cursor(self) -> "Cursor":  # type: ignore[override]
        return super().cursor(Cursor)


class Cursor(sqlite3.Cursor):
    connection: Connection
    _rows: deque[tuple[Any, ...]] | None = None
    _count = 0

    def execute(self, statement: str, parameters: Any = (), /) -> Self:
        self._rows = None
        if " RETURNING " not in statement or not (parts := _RETURNING.fullmatch(statement)):
            return super().execute(statement, parameters)
        change, verb, table, columns = parts.groups()
        events = [verb, "UPDATE"] if verb == "INSERT" and " DO UPDATE " in change else [verb]
        key = zlib.crc32(f"{events} {table} {columns}".encode())
        values = ", ".join(f"{'OLD' if verb == 'DELETE' else 'NEW'}.{each}" for each in columns.split(", "))
        for event in events:  # each time, since a rollback takes a trigger with it
            super().execute(
                f"CREATE TEMP TRIGGER IF NOT EXISTS returning_{key}_{event} AFTER {event} ON main.{table} "
                f"WHEN is_wanted({key}) BEGIN SELECT hand_over({key}, {values}); END"
            )
        rows = self.connection.wanted[key] = deque()
        try:
            super().execute(change, parameters)
        finally:
            del self.connection.wanted[key]
        super().execute(f"SELECT {columns} FROM {table} WHERE 0")  # for the names of the columns
        self._rows, self._count = rows, len(rows)
        return self

    @property
    def rowcount(self) -> int:
        return super().rowcount if self._rows is None else self._count

    def fetchone(self) -> Any:
        return super().fetchone() if self._rows is None else next(iter(self.fetchmany(1)), None)

    def fetchmany(self, size: int | None = 1) -> list[Any]:
        if self._rows is None:
            return super().fetchmany(size)
        return [self._rows.popleft() for _ in range(min(size or 1, len(self._rows)))]

    def fetchall(self) -> list[Any]:
        return super().fetchall() if self._rows is None else self.fetchmany(len(self._rows))
