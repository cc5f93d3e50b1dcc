"""Inserts that are encoded ahead of their transaction, so that even a large one is soon over."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import sqlalchemy as sql

from shared.store import records, tables
from shared.store.record import Record


@dataclass(frozen=True, slots=True)
class Insert:
    statement: str
    rows: list[tuple[Any, ...]]  # as the driver takes them

    def run(self, connection: sql.Connection) -> None:
        if self.rows:
            connection.exec_driver_sql(self.statement, self.rows)


def insert(dialect: sql.Dialect, table: sql.Table, rows: Sequence[Mapping[str, Any]]) -> Insert:
    """All rows name the same columns. The others get their defaults."""
    defaults = {
        each.name: each.default.arg for each in table.c if isinstance(each.default, sql.ColumnDefault)
    }
    columns = [table.c[name] for name in defaults | dict(rows[0] if rows else {})]
    names = ", ".join(dialect.identifier_preparer.quote(each.name) for each in columns)
    marks = ", ".join(["?" if dialect.paramstyle == "qmark" else "%s"] * len(columns))
    by_column = (
        _encoded(each, [row.get(each.name, defaults.get(each.name)) for row in rows]) for each in columns
    )
    return Insert(f"INSERT INTO {table.name} ({names}) VALUES ({marks})", list(zip(*by_column, strict=True)))


def whole_records(dialect: sql.Dialect, added: Sequence[Record]) -> list[Insert]:
    """With their pages and edits. The caller adds their topics, and tells the index."""
    rows = {
        tables.records: [{name: getattr(each, name) for name in (*records.COLUMNS, "cut")} for each in added],
        tables.pages: [page.columns() | {"record_id": each.id} for each in added for page in each.pages],
        tables.edits: [edit.columns() | {"record_id": each.id} for each in added for edit in each.edits],
    }
    return [insert(dialect, table, own) for table, own in rows.items()]


def _encoded(column: sql.ColumnElement[Any], values: list[Any]) -> list[Any]:
    if not isinstance(column.type, sql.JSON):
        return values
    return [None if value is None else json.dumps(value, ensure_ascii=False) for value in values]
