"""Finding what happened to a site after one of its backups was made."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from sqlalchemy import func, select
from sqlalchemy.exc import DatabaseError

from earlylook.errors import EarlylookError
from earlylook_app.audit.tables import AuditEvent
from earlylook_app.backups import archive, departures
from earlylook_app.backups.archive import Header
from earlylook_app.backups.departures import Departures
from earlylook_app.erasure.service import LEDGER
from earlylook_app.installation.whereabouts import holds_sqlite
from earlylook_app.kit.connection import connect
from earlylook_app.kit.settings import Settings
from earlylook_app.kit.store import FolderStore, store_folder
from earlylook_app.site import identity


@dataclass(frozen=True)
class Witness:
    place: Path
    departures: Departures
    until: datetime | None
    """It knows of every request up to then. None for a bare ledger, which knows only erasures."""


def _data_folder(place: Path, site_id: str) -> Witness | None:
    settings = Settings.model_construct(data=place)
    has_ledger = (store_folder(settings) / LEDGER).is_dir()
    known = (
        departures.in_ledger(FolderStore(store_folder(settings))) if has_ledger else Departures()
    )
    bare = Witness(place, known, None) if has_ledger else None
    if not holds_sqlite(settings):
        return bare
    engine = connect(settings)
    try:
        with engine.connect() as connection:
            if (found := identity(connection)) is None:
                return bare
            if found[0] != site_id:
                return None
            until = connection.scalar(select(func.max(AuditEvent.at)))
            return Witness(place, known | departures.in_rows(connection), until)
    except DatabaseError:  # A ruined database is a reason to restore.
        return bare
    finally:
        engine.dispose()


def _ask(place: Path, site_id: str) -> Witness | None:
    if not (place / archive.CONTENTS).is_file():
        return _data_folder(place, site_id)
    header = archive.header_of(place)
    return Witness(place, header.departures, header.made_at) if header.site_id == site_id else None


def _neighbours(place: Path) -> Iterator[Path]:
    with suppress(OSError):
        yield from place.parent.iterdir()


def witnesses(header: Header, backup: Path, target: Path, named: Iterable[Path]) -> list[Witness]:
    """The named places, and this site's backups and data folders that lie where one would look."""
    found = {}
    for place in (path.resolve() for path in named):
        if (witness := _ask(place, header.site_id)) is None:
            raise EarlylookError(f"{place} is neither a backup nor a data folder of this site.")
        found[place] = witness
    anchors = {backup.resolve(), target, header.data_folder}
    nearby = {place.resolve() for anchor in anchors for place in _neighbours(anchor)}
    for place in sorted(nearby - found.keys() - {backup.resolve()}):
        with suppress(OSError, EarlylookError):
            # A bare ledger does not say whose it is, so only the site's own is believed.
            if (witness := _ask(place, header.site_id)) and (witness.until or place in anchors):
                found[place] = witness
    return list(found.values())
