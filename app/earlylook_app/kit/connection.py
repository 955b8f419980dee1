"""Connecting to the site's database: PostgreSQL if the settings name one, else SQLite."""

import sqlite3
from pathlib import Path

from sqlalchemy import Engine, create_engine, event
from sqlalchemy.engine import URL, make_url

from earlylook_app.kit.settings import Settings

CONNECT_SECONDS = 5


def sqlite_file(settings: Settings) -> Path:
    return settings.data / "earlylook.sqlite"


def cause_of(error: Exception) -> str:
    """The database's own first line, without the statement or its values."""
    return str(getattr(error, "orig", error)).splitlines()[0]


def connect(settings: Settings) -> Engine:
    if settings.database_url:
        return _postgresql(settings.database_url.get_secret_value(), settings.database_connections)
    return _sqlite(sqlite_file(settings))


def _postgresql(url: str, connections: int) -> Engine:
    return create_engine(
        make_url(url).set(drivername="postgresql+psycopg"),
        connect_args={
            "connect_timeout": CONNECT_SECONDS,
            "application_name": "earlylook",
            # A prepared statement gets one plan for all values, which made lists ten times slower.
            "prepare_threshold": None,
        },
        hide_parameters=True,
        # The first request after the server's restart must not meet a dead connection.
        pool_pre_ping=True,
        pool_size=connections,
        # The web server admits one request per pooled connection, and a few open a second.
        max_overflow=connections,
    )


def _sqlite(path: Path) -> Engine:
    if not path.exists():
        path.touch(mode=0o600)
    # Reads hold no lock between statements, and a write takes its lock at once: no deadlocks.
    engine = create_engine(
        URL.create("sqlite", database=str(path)),
        connect_args={"isolation_level": "IMMEDIATE", "timeout": 30},
        hide_parameters=True,
        max_overflow=-1,
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        # A rollback journal, since some SQLite versions corrupt a WAL when they reset it.
        for pragma in ("synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")

    return engine
