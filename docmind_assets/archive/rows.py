"""Moves many rows in one statement: `executemany` is some seventy times slower."""

from collections.abc import Mapping, Sequence
from typing import Any

from resources.database import Connection

Row = Mapping[str, Any]


def insert_rows(connection: Connection, table: str, rows: Sequence[Row]) -> None:
    if rows:
        columns = list(rows[0])
        selected = ", ".join(f'unnest(?) AS "{column}"' for column in columns)
        values = [[row[column] for row in rows] for column in columns]
        connection.execute(f"INSERT INTO {table} BY NAME SELECT {selected}", values)


def delete_rows(connection: Connection, table: str, column: str, values: Sequence[Any]) -> None:
    if values:
        connection.execute(f"DELETE FROM {table} WHERE {column} IN (SELECT unnest(?))", [list(values)])


def replace_rows(connection: Connection, table: str, rows: Sequence[Row], key: str = "document_id") -> None:
    delete_rows(connection, table, key, [row[key] for row in rows])
    insert_rows(connection, table, rows)


def fetch_rows(connection: Connection, query: str, parameters: object = None) -> list[dict[str, Any]]:
    result = connection.execute(query, parameters)
    columns = [column[0] for column in result.description]
    return [dict(zip(columns, row, strict=True)) for row in result.fetchall()]


def fetch_column(connection: Connection, query: str, parameters: object = None) -> list[Any]:
    return [value for (value,) in connection.execute(query, parameters).fetchall()]
