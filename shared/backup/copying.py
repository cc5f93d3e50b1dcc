"""Copies every table between SQLite and PostgreSQL, with the counters that give rows their ids."""

from collections.abc import Iterator, Sequence
from typing import Any

import sqlalchemy as sql

from shared.errors import BoleError
from shared.i18n import _
from shared.progress import Advance
from shared.store.database import batches
from shared.store.tables import metadata

ROWS_AT_ONCE = 200
_MADE_BY_STARTING = {"installation", "cookie_key", "request_counts", "setup_links", "spiders"}


def count_rows(connection: sql.Connection) -> dict[str, int]:
    return {
        table.name: connection.execute(sql.select(sql.func.count()).select_from(table)).scalar_one()
        for table in metadata.sorted_tables
    }


def holds_data(connection: sql.Connection) -> bool:
    """Anything that someone would miss, unlike the rows that merely starting Bole makes."""
    wanted = (metadata.tables.keys() - _MADE_BY_STARTING) & set(sql.inspect(connection).get_table_names())
    return any(connection.scalar(sql.select(1).select_from(sql.table(name)).limit(1)) for name in wanted)


def replace_all(source: sql.Connection, target: sql.Connection, advance: Advance) -> None:
    """Both have today's schema. It is all one transaction of the target's, which the caller commits."""
    is_postgresql = target.dialect.name == "postgresql"
    if is_postgresql:
        target.exec_driver_sql(
            f"TRUNCATE {', '.join(_name(target, each) for each in metadata.sorted_tables)}"
        )
    else:
        target.exec_driver_sql("PRAGMA defer_foreign_keys=ON")  # a row may come before the one it names
        for table in reversed(metadata.sorted_tables):
            target.execute(table.delete())
    for table in metadata.sorted_tables:
        (_copy_into_postgresql if is_postgresql else _insert)(target, table, _rows(source, table, advance))
        if (column := table.autoincrement_column) is not None:
            _set_counter(target, column, last_id(source, column))
    if count_rows(source) != count_rows(target):
        raise BoleError(_("The copy does not have the same rows as the original, so it was undone."))
    if is_postgresql:
        target.exec_driver_sql("ANALYZE")


def _rows(source: sql.Connection, table: sql.Table, advance: Advance) -> Iterator[Sequence[Any]]:
    # JSON travels as text: it is faster, and keeps JSON's null apart from SQL's.
    columns = [sql.cast(each, sql.Text) if isinstance(each.type, sql.JSON) else each for each in table.c]
    with source.execute(sql.select(*columns).execution_options(yield_per=ROWS_AT_ONCE)) as result:
        for rows in result.partitions():
            yield from rows
            advance(len(rows))


def _insert(target: sql.Connection, table: sql.Table, rows: Iterator[Sequence[Any]]) -> None:
    insert = f"INSERT INTO {_with_columns(target, table)} VALUES ({', '.join('?' * len(table.c))})"
    for batch in batches(map(tuple, rows), ROWS_AT_ONCE):
        target.exec_driver_sql(insert, batch)


def _copy_into_postgresql(target: sql.Connection, table: sql.Table, rows: Iterator[Sequence[Any]]) -> None:
    import psycopg

    driver: Any = target.connection.driver_connection
    try:
        with (
            driver.cursor() as cursor,
            cursor.copy(f"COPY {_with_columns(target, table)} FROM STDIN") as copy,
        ):
            for row in rows:  # PostgreSQL's text can't hold NUL
                copy.write_row([each.replace("\0", "") if isinstance(each, str) else each for each in row])
    except psycopg.Error as error:
        cause = str(error).partition("\n")[0]
        raise BoleError(
            _("PostgreSQL refused the table {table}: {cause}", table=table.name, cause=cause)
        ) from error


def last_id(connection: sql.Connection, column: sql.Column[Any]) -> int:
    """The highest id ever given out. It may be a deleted row's, and must not come to mean another."""
    if connection.dialect.name == "postgresql":
        given = connection.exec_driver_sql(
            f"SELECT last_value - 1 + is_called::int FROM {_sequence(connection, column)}"
        )
    else:
        given = connection.exec_driver_sql(
            "SELECT seq FROM sqlite_sequence WHERE name = ?", (column.table.name,)
        )
    return int(max(given.scalar() or 0, connection.scalar(sql.select(sql.func.max(column))) or 0))


def _set_counter(connection: sql.Connection, column: sql.Column[Any], last: int) -> None:
    if connection.dialect.name == "postgresql":  # unlike setval, this is undone with its transaction
        connection.exec_driver_sql(f"ALTER SEQUENCE {_sequence(connection, column)} RESTART WITH {last + 1}")
    elif column.table.dialect_options["sqlite"]["autoincrement"]:
        connection.exec_driver_sql("DELETE FROM sqlite_sequence WHERE name = ?", (column.table.name,))
        connection.exec_driver_sql("INSERT INTO sqlite_sequence VALUES (?, ?)", (column.table.name, last))


def _sequence(connection: sql.Connection, column: sql.Column[Any]) -> str:
    return str(connection.scalar(sql.select(sql.func.pg_get_serial_sequence(column.table.name, column.name))))


def _name(connection: sql.Connection, table: sql.Table) -> str:
    return connection.dialect.identifier_preparer.format_table(table)


def _with_columns(connection: sql.Connection, table: sql.Table) -> str:
    columns = map(connection.dialect.identifier_preparer.format_column, table.c)
    return f"{_name(connection, table)} ({', '.join(columns)})"
