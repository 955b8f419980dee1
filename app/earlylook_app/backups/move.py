"""Moving a SQLite site to PostgreSQL and, if the settings name one, to a bucket.

Until the mark is written the site is still the SQLite one. With the mark and the SQLite file both
in the folder, neither side can be served, and running the move again completes it.
"""

from functools import partial

from sqlalchemy import Connection

from earlylook.errors import EarlylookError
from earlylook_app.backups import arrival, departures, inventory, rows
from earlylook_app.backups.inventory import Folder
from earlylook_app.installation import whereabouts
from earlylook_app.kit import schema
from earlylook_app.kit.connection import connect, sqlite_file
from earlylook_app.kit.files import sync
from earlylook_app.kit.keys import Key, load_site_key
from earlylook_app.kit.locks import to_itself
from earlylook_app.kit.settings import Settings
from earlylook_app.kit.store import Store, open_store, store_folder
from earlylook_app.site import NoSite, identity

LEFT_BEHIND = "before-move"


def _move_folder(source: Store, target: Store, key: Key, folder: Folder) -> list[str]:
    names = source.versions(folder.name).keys()
    sources = {name: partial(source.get, name) for name in names}
    damaged = arrival.deliver(target, folder.name, key.unwrap(folder.wrapped_key), sources)
    return [*damaged, *(folder.needed.keys() - names)]


def _move_files(old: Connection, source: Store, target: Store, key: Key) -> list[str]:
    gone = departures.in_rows(old) | departures.in_ledger(source)
    arrival.extend_ledger(target, gone)
    wanted = (one for one in inventory.folders(old) if one.screening_id not in gone.erased)
    moved = inventory.in_parallel(partial(_move_folder, source, target, key), wanted)
    return [name for damaged in moved for name in damaged]


def _copy(local: Settings, settings: Settings, old: Connection, despite_damage: bool) -> list[str]:
    if (found := identity(old)) is None:
        raise NoSite(local)
    key, engine = load_site_key(settings, found[1]), connect(settings)
    with engine.connect() as new:
        if (settings.data / whereabouts.ON_POSTGRESQL).exists() and identity(new) == found:
            return []
        arrival.require_vacant(new)
    damaged = []
    if settings.s3_bucket:
        damaged = _move_files(old, open_store(local), open_store(settings), key)
    if damaged and not despite_damage:
        raise EarlylookError(
            "The site stays on SQLite, since these files are damaged or missing. Bring them back "
            "with `earlylook restore --lost-files`, or do without them with --despite-damage."
            + arrival.some_of(damaged)
        )
    with arrival.filling(engine, str(schema.revision_of(old)), rows.read(old)):
        whereabouts.mark_as_on_postgresql(settings.data)
    return damaged


def _set_aside(settings: Settings) -> None:
    """The SQLite file goes last, since its absence says that the move is done."""
    (aside := settings.data / LEFT_BEHIND).mkdir(mode=0o700, exist_ok=True)
    if settings.s3_bucket and (store := store_folder(settings)).exists():
        store.rename(aside / store.name)
    sqlite_file(settings).rename(aside / sqlite_file(settings).name)
    sync(aside)
    sync(settings.data)


def move(settings: Settings, *, despite_damage: bool = False) -> list[str] | None:
    """Returns the files that had to be left out, or None if the site had moved before."""
    if not settings.database_url:
        raise EarlylookError(
            "Set EARLYLOOK_DATABASE_URL to an empty PostgreSQL database, and the EARLYLOOK_S3_ "
            "settings if the recordings are to move too."
        )
    local = settings.model_copy(update={"database_url": None, "s3_bucket": None})
    if not whereabouts.holds_sqlite(local):
        if (settings.data / whereabouts.ON_POSTGRESQL).exists():
            return None
        raise NoSite(local)
    with to_itself(settings.data):
        engine = connect(local)
        try:
            with engine.connect() as old:
                schema.lock_out_other_starts(old)  # And so every writer.
                damaged = _copy(local, settings, old, despite_damage)
        finally:
            engine.dispose()
        _set_aside(settings)
    return damaged
