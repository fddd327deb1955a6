"""Bringing a store of an earlier format up to date, within the caller's transaction."""

import sqlite3

from docx2md.archive import event_rows, schema

_AT_A_TIME = 1000


def migrate(connection: sqlite3.Connection, version: int) -> None:
    """A row that is damaged stays as it is, for `verify` to find."""
    for step in range(version + 1, schema.VERSION + 1):
        for statement in schema.STEPS[step]:
            connection.execute(statement)
    _give_events_their_columns(connection)
    connection.execute("DELETE FROM readme")
    connection.executemany("INSERT INTO readme VALUES (?, ?, ?)", schema.readme_rows())
    connection.execute(f"PRAGMA user_version = {schema.VERSION}")


def _give_events_their_columns(connection: sqlite3.Connection) -> None:
    names, last = ", ".join(schema.columns("events")[1:]), 0
    select = f"SELECT * FROM events WHERE id > ? ORDER BY id LIMIT {_AT_A_TIME}"
    while rows := connection.execute(select, [last]).fetchall():
        for last, *row in rows:
            if event := event_rows.event_of(row):
                marks, values = schema.bound(event_rows.row_of(event))
                update = f"UPDATE events SET ({names}) = ({marks}) WHERE id = ?"
                connection.execute(update, [*values, last])
