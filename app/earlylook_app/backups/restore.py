"""Making a site from a backup: files first, then all rows in one transaction."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from uuid import UUID

from sqlalchemy import Engine
from sqlalchemy.orm import Session

from earlylook.errors import EarlylookError
from earlylook_app.backups import archive, arrival, departures, inventory, newer
from earlylook_app.backups.archive import BadBackup, Header, Listing, OwnFile
from earlylook_app.backups.copies import Copies
from earlylook_app.backups.departures import Departures
from earlylook_app.backups.rows import Rows
from earlylook_app.erasure import service as erasure
from earlylook_app.installation import whereabouts
from earlylook_app.kit import keys
from earlylook_app.kit.clock import now
from earlylook_app.kit.connection import connect
from earlylook_app.kit.files import write_private
from earlylook_app.kit.keys import BadSiteKey, Key
from earlylook_app.kit.locks import to_itself
from earlylook_app.kit.schema import require_known
from earlylook_app.kit.settings import Settings
from earlylook_app.kit.store import Store, open_store
from earlylook_app.site import Site


class MayBeOutdated(EarlylookError):
    def __init__(self, known_until: datetime) -> None:
        super().__init__(
            f"Nothing newer than {known_until:%Y-%m-%d} was found, and a child may have been "
            "erased since then. Name a newer backup of the site, or its data folder, with --newer. "
            "If there is none, say --nothing-newer."
        )


@dataclass(frozen=True)
class Restored:
    made_at: datetime
    known_until: datetime
    """Requests that families made after this are not in the restored site."""
    consulted: list[Path]
    erased_again: int
    damaged: list[str]


def key_for(header: Header, settings: Settings, file: Path | None) -> Key:
    """The named file's, else whichever of the target's keys the backup was made with."""
    if file and not file.exists():
        # Unnamed, since what was given may be the key itself.
        raise BadSiteKey(
            "--key names no file. Give it a file that holds the key, or put the key itself in "
            "EARLYLOOK_SITE_KEY."
        )
    paths = [file] if file else sorted(settings.data.glob("*.key"))
    texts: list[str | bytes] = [path.read_bytes() for path in paths]
    texts += [settings.site_key.get_secret_value()] if settings.site_key and not file else []
    for text in texts:
        with suppress(BadSiteKey):
            if (key := keys.parse_key(text)).fingerprint == header.key_fingerprint:
                return key
    raise BadSiteKey(
        f"{'That is not the key' if texts else 'The site key is missing'}. This backup needs the "
        f"key that the site had on {header.made_at:%Y-%m-%d}, whose fingerprint begins "
        f"{header.key_fingerprint[:8]}. Name its file with --key, or set EARLYLOOK_SITE_KEY."
    )


def listings(place: Path, key: Key) -> Iterator[Listing]:
    return (part for part in archive.read(place, key) if isinstance(part, Listing))


def _copy_files(place: Path, key: Key, store: Store, erased: set[UUID]) -> list[str]:
    def copy(listing: Listing) -> list[str]:
        copies = Copies(place, listing.name)
        sources = {name: partial(copies.get, one) for name, one in listing.files.items()}
        return arrival.deliver(store, listing.name, key.unwrap(listing.wrapped_key), sources)

    wanted = (one for one in listings(place, key) if one.files and one.screening_id not in erased)
    return [name for damaged in inventory.in_parallel(copy, wanted) for name in damaged]


def _write_own_files(settings: Settings, key: Key, own: list[OwnFile]) -> None:
    for file in own:
        (path := settings.data / file.name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_private(path, file.content)
    if not settings.site_key:
        keys.install_key(settings, key)


def _load_rows(
    engine: Engine, place: Path, key: Key, revision: str, known: Departures
) -> list[UUID]:
    batches = (part for part in archive.read(place, key) if isinstance(part, Rows))
    with arrival.filling(engine, revision, batches) as connection, Session(connection) as db:
        again = departures.replay(db, known)
        erasure.expire_old(db)
        db.commit()
    return again


def _require_room(settings: Settings, header: Header) -> None:
    if settings.database_url and whereabouts.holds_sqlite(settings):
        raise arrival.Occupied
    whereabouts.require_one_database(settings)
    if settings.database_url or whereabouts.holds_sqlite(settings):
        engine = connect(settings)
        try:
            with engine.connect() as connection:
                arrival.require_vacant(connection)
        finally:
            engine.dispose()
    if settings.site_key:
        in_use = keys.parse_key(settings.site_key.get_secret_value())
        if in_use.fingerprint != header.key_fingerprint:
            raise BadSiteKey(
                "Set EARLYLOOK_SITE_KEY to the backup's key, which the site will have."
            )


def restore(
    place: Path,
    settings: Settings,
    *,
    key_file: Path | None = None,
    newer_places: Sequence[Path] = (),
    nothing_newer: bool = False,
    despite_damage: bool = False,
) -> Restored:
    header = archive.header_of(place)
    require_known(header.revision)
    key = key_for(header, settings, key_file)
    _require_room(settings, header)
    # This reads the whole of it, so that a damaged one is refused before anything is written.
    own = [part for part in archive.read(place, key) if isinstance(part, OwnFile)]
    witnesses = newer.witnesses(header, place, settings.data, newer_places)
    known_until = max([header.made_at, *(one.until for one in witnesses if one.until)])
    # An erasure follows its request by this long, so what is younger has seen the request.
    if known_until < now() - erasure.TIME_TO_UNDO and not nothing_newer:
        raise MayBeOutdated(known_until)
    settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
    with to_itself(settings.data):
        store = open_store(settings)
        known = header.departures | departures.in_ledger(store)
        for witness in witnesses:
            known |= witness.departures
        write_private(unfinished := settings.data / whereabouts.RESTORING, b"")
        damaged = _copy_files(place, key, store, known.erased)
        if damaged and not despite_damage:
            raise BadBackup(
                "No site was made, since these files of the backup are damaged or missing. Use "
                "another backup, or do without them with --despite-damage."
                + arrival.some_of(damaged)
            )
        arrival.extend_ledger(store, known)
        _write_own_files(settings, key, own)
        if archive.header_of(place) != header:
            raise BadBackup(f"A new backup was written to {place} meanwhile. Run this again.")
        again = _load_rows(connect(settings), place, key, header.revision, known)
        unfinished.unlink()
        site = Site.as_it_is(settings)
        # After a crash here they are blocked and due, and the site erases them by itself.
        for screening_id in again:
            erasure.erase(site, screening_id)
        site.engine.dispose()
    return Restored(header.made_at, known_until, [w.place for w in witnesses], len(again), damaged)
