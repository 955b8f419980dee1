"""Putting a site's files and rows in an empty place, as a restore and a move both do."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager

from sqlalchemy import Connection, Engine, select

from earlylook.errors import EarlylookError
from earlylook_app.backups.departures import Departures, in_ledger
from earlylook_app.backups.inventory import in_parallel, is_whole
from earlylook_app.backups.rows import Loader, Rows, tables_in
from earlylook_app.clinics.tables import Clinic
from earlylook_app.erasure.service import LEDGER
from earlylook_app.kit import schema
from earlylook_app.kit.keys import Key
from earlylook_app.kit.store import Store

MOST_NAMED = 10


class Occupied(EarlylookError):
    def __init__(self) -> None:
        super().__init__(
            "The target already holds a site with data, and nothing was changed. "
            "Name a new data folder, or an empty database."
        )


def some_of(names: Iterable[str]) -> str:
    listed = sorted(names)
    more = [f"and {len(listed) - MOST_NAMED} more"] * (len(listed) > MOST_NAMED)
    return "".join(f"\n  {name}" for name in listed[:MOST_NAMED] + more)


def require_vacant(connection: Connection) -> None:
    """A site that was started, but never set up, has no clinic and nothing to lose."""
    if schema.revision_of(connection) and connection.scalar(select(Clinic.id).limit(1)):
        raise Occupied


def deliver(
    store: Store, folder: str, key: Key, sources: Mapping[str, Callable[[], bytes]]
) -> list[str]:
    """Stores each file that isn't there yet, and reads it back. Returns the damaged ones."""
    present, damaged = store.versions(folder), []
    for name, source in sources.items():
        there = store.get(name) if name in present else b""
        if not is_whole(key, name, sealed := source()):
            damaged += [name] * (not is_whole(key, name, there))
        elif there != sealed:
            store.put(name, sealed)
            if store.get(name) != sealed:
                raise EarlylookError(f"The store gave back something else for {name}.")
    return damaged


def extend_ledger(store: Store, known: Departures) -> None:
    missing = known.erased - in_ledger(store).erased
    list(in_parallel(lambda screening_id: store.put(f"{LEDGER}/{screening_id}", b""), missing))


@contextmanager
def filling(engine: Engine, revision: str, batches: Iterable[Rows]) -> Iterator[Connection]:
    """Loads rows of that schema and upgrades them, in a transaction that the caller may add to."""
    with schema.changing_schema(engine) as connection:
        require_vacant(connection)
        if schema.revision_of(connection):
            for table in reversed(tables_in(connection)):
                table.drop(connection)
            connection.exec_driver_sql("DROP TABLE alembic_version")
        schema.upgrade(connection, revision)
        loader = Loader(connection)
        for batch in batches:
            loader.add(batch)
        loader.finish()
        schema.upgrade(connection)
        yield connection
