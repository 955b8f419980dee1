"""Brings a database up to this version's schema."""

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, Engine, func, select

from earlylook.errors import EarlylookError
from earlylook_app.shipped import MIGRATIONS

START_LOCK = int.from_bytes(b"earlyloo")


class DataIsNewer(EarlylookError):
    def __init__(self) -> None:
        super().__init__("This site's data was written by a newer earlylook. Upgrade to open it.")


def migration_config() -> Config:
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


def migrate(engine: Engine, revision: str = "head") -> None:
    config = migration_config()
    scripts = ScriptDirectory.from_config(config)
    with engine.connect() as connection:
        current = MigrationContext.configure(connection).get_current_revision()
        if current == scripts.get_current_head():
            return
        if current and current not in {script.revision for script in scripts.walk_revisions()}:
            raise DataIsNewer
        if connection.dialect.name == "sqlite":
            # Rebuilding a table with foreign keys on would delete its child rows.
            connection.exec_driver_sql("PRAGMA foreign_keys=OFF")
        lock_out_other_starts(connection)
        config.attributes["connection"] = connection
        command.upgrade(config, revision)
        connection.commit()
    engine.dispose()
