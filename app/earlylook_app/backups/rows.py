"""Every row of a database, in a form that SQLite and PostgreSQL both take, in any known schema."""

import base64
import hashlib
import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import date, datetime
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from uuid import UUID

import sqlalchemy as sql
from pydantic import BaseModel
from sqlalchemy import Connection, MetaData, Table
from sqlalchemy.exc import DataError, IntegrityError

from earlylook.errors import EarlylookError
from earlylook_app.kit.connection import cause_of, sqlite_file
from earlylook_app.kit.database import Base
from earlylook_app.site import Site

BATCH_BYTES = 2**20
# One row may hold a model or a PDF.
FETCHED_ROWS = 200


class Rows(BaseModel):
    table: str
    columns: list[str]
    lines: list[str]
    """Each row as a JSON list. Ids, times and JSON are text as SQLite keeps it, bytes base64."""


@contextmanager
def snapshot(site: Site) -> Iterator[Connection]:
    """The database as of one moment, to read at leisure while the site goes on."""
    if site.settings.database_url:
        options = {"isolation_level": "REPEATABLE READ", "postgresql_readonly": True}
        with site.engine.connect().execution_options(**options) as connection:
            yield connection
        return
    # A reader holds up SQLite's writers, so its pages are copied at once and read afterwards.
    with NamedTemporaryFile(dir=site.settings.data, prefix="snapshot-", delete=False) as file:
        path = Path(file.name)
    try:
        with closing(sqlite3.connect(path)) as copy:
            copy.executescript("PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF")
            with suppress(PermissionError):  # Windows cannot unlink an open file.
                path.unlink()  # So that no crash leaves a copy that erasures do not reach.
            with closing(sqlite3.connect(sqlite_file(site.settings), timeout=30)) as live:
                live.backup(copy)
            with sql.create_engine("sqlite://", creator=lambda: copy).connect() as connection:
                yield connection
    finally:
        path.unlink(missing_ok=True)


def tables_in(connection: Connection) -> list[Table]:
    """Each after those that it refers to. Other programs' tables are left alone."""
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name in Base.metadata.tables)
    return found.sorted_tables


def _as_text(value: UUID | date | bytes) -> str:
    if isinstance(value, UUID):
        return value.hex
    if isinstance(value, datetime):
        return value.isoformat(" ", "microseconds")
    return value.isoformat() if isinstance(value, date) else base64.b64encode(value).decode()


def read(connection: Connection, tables: Iterable[Table] = ()) -> Iterator[Rows]:
    encode = json.JSONEncoder(default=_as_text, separators=(",", ":")).encode
    for table in tables or tables_in(connection):
        names = sorted(table.c.keys())
        columns = [table.c[name] for name in names]
        query = sql.select(
            *(c.cast(sql.Text) if isinstance(c.type, sql.JSON) else c for c in columns)
        )
        lines, size = [], 0
        for row in connection.execute(query.execution_options(yield_per=FETCHED_ROWS)):
            lines.append(encode(tuple(row)))
            if (size := size + len(lines[-1])) > BATCH_BYTES:
                yield Rows(table=table.name, columns=names, lines=lines)
                lines, size = [], 0
        if lines:
            yield Rows(table=table.name, columns=names, lines=lines)


def _checksum(rows: Rows) -> int:
    """Adds up over rows, in whatever order a database gives them."""
    return sum(int.from_bytes(hashlib.sha256(line.encode()).digest()) for line in rows.lines)


class Loader:
    """Fills empty tables of the schema that the rows were read from."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._tables = {table.name: table for table in tables_in(connection)}
        self._checksums: Counter[str] = Counter()
        self.count = 0

    def add(self, rows: Rows) -> None:
        table = self._tables[rows.table]
        binary = [name for name in rows.columns if isinstance(table.c[name].type, sql.LargeBinary)]
        values: list[dict[str, Any]] = [
            dict(zip(rows.columns, json.loads(line), strict=True)) for line in rows.lines
        ]
        for row in values:
            row |= {name: base64.b64decode(row[name]) for name in binary if row[name] is not None}
        # Without types, text passes as it is, and PostgreSQL reads it as its column demands.
        untyped = sql.table(rows.table, *map(sql.column, rows.columns))
        try:
            self._connection.execute(untyped.insert(), values)
        except (DataError, IntegrityError) as error:
            cause = cause_of(error)
            raise EarlylookError(f"The database refuses a row of {rows.table}: {cause}") from None
        self._checksums[rows.table] += _checksum(rows)
        self.count += len(values)

    def finish(self) -> None:
        """Reads every row back, and has new rows numbered after the old."""
        for rows in read(self._connection, self._tables.values()):
            self._checksums[rows.table] -= _checksum(rows)
        if differ := [name for name, rest in self._checksums.items() if rest]:
            raise EarlylookError(f"These tables did not arrive unchanged: {', '.join(differ)}.")
        if self._connection.dialect.name == "postgresql":
            for table in self._tables.values():
                if (number := table.autoincrement_column) is not None:
                    sequence = sql.func.pg_get_serial_sequence(table.name, number.name)
                    last = sql.func.max(number)
                    self._connection.execute(sql.select(sql.func.setval(sequence, last)))
            self._connection.exec_driver_sql("ANALYZE")
