"""Brings a database up to this version's schema."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from sqlalchemy import Connection, Engine, column, func, inspect, select, table

from earlylook.errors import EarlylookError
from earlylook_app.shipped import MIGRATIONS

if TYPE_CHECKING:
    from alembic.config import Config

START_LOCK = int.from_bytes(b"earlyloo")
_VERSION = table("alembic_version", column("version_num"))


class DataIsNewer(EarlylookError):
    def __init__(self) -> None:
        super().__init__("This site's data was written by a newer earlylook. Upgrade to open it.")


def migration_config() -> "Config":
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def lock_out_other_starts(connection: Connection) -> None:
    """Until the transaction ends. Many processes may open a new or old site at once."""
    if connection.dialect.name == "sqlite":
        # The driver starts no transaction for schema changes; a crash must not leave half of one.
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.execute(select(func.pg_advisory_xact_lock(START_LOCK)))


@cache
def _revisions() -> list[str]:
    """Newest first. A file's name begins with its number, which spares each start Alembic."""
    files = (MIGRATIONS / "versions").glob("[0-9]*.py")
    return sorted((path.name.partition("_")[0] for path in files), reverse=True)


def head() -> str:
    return _revisions()[0]


def require_known(revision: str) -> None:
    if revision not in _revisions():
        raise DataIsNewer


def revision_of(connection: Connection) -> str | None:
    """None for an empty database."""
    if not inspect(connection).has_table(_VERSION.name):
        return None
    revision: str | None = connection.scalar(select(_VERSION))
    if revision:
        require_known(revision)
    return revision


def upgrade(connection: Connection, revision: str = "head") -> None:
    from alembic import command

    config = migration_config()
    config.attributes["connection"] = connection
    command.upgrade(config, revision)


@contextmanager
def changing_schema(engine: Engine) -> Iterator[Connection]:
    """One transaction, in which SQLite checks no foreign keys."""
    try:
        with engine.connect() as connection:
            if connection.dialect.name == "sqlite":
                # Rebuilding a table with foreign keys on would delete its child rows.
                connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
            lock_out_other_starts(connection)
            yield connection
            connection.commit()
    finally:
        engine.dispose()


def migrate(engine: Engine, revision: str = "head") -> None:
    with engine.connect() as connection:
        if revision_of(connection) == head():
            return
    with changing_schema(engine) as connection:
        upgrade(connection, revision)
