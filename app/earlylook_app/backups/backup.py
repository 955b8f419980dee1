"""Backing up a site while it runs.

The rows are a snapshot, and the files are copied after it. A file is written before the row that
names it, so one can be missing only if it was deleted meanwhile. Then a new snapshot is taken.
"""

import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from sqlalchemy import Connection, select

from earlylook_app.audit.tables import AuditEvent
from earlylook_app.backups import archive, departures, inventory, rows
from earlylook_app.backups.archive import BadBackup, Header, Listing, OwnFile
from earlylook_app.backups.copies import Copies
from earlylook_app.backups.departures import Departures
from earlylook_app.backups.inventory import Folder, is_whole
from earlylook_app.kit.clock import now
from earlylook_app.kit.files import sync
from earlylook_app.kit.keys import DamagedFile
from earlylook_app.kit.locks import LOCK_FILE, lock
from earlylook_app.kit.schema import revision_of
from earlylook_app.kit.sealed import KeyReplaced, staged_or_current
from earlylook_app.site import Site, identity

MOST_SNAPSHOTS = 6
OWN_FILES = ("protocols/**/*", "https/*", "demo-password")


@dataclass
class Tally:
    rows: int = 0
    files: int = 0
    copied: int = 0
    copied_bytes: int = 0
    lost: set[str] = field(default_factory=set)
    """Missing or damaged on the site."""
    rescued: set[str] = field(default_factory=set)
    """Of those, what an earlier backup to this place still had."""


def _copy_folder(site: Site, place: Path, verify: bool, folder: Folder) -> tuple[Listing, Tally]:
    copies, tally, files = Copies(place, folder.name), Tally(), {}
    listing = partial(
        Listing, name=folder.name, wrapped_key=folder.wrapped_key, screening_id=folder.screening_id
    )
    try:
        key = site.key.unwrap(folder.wrapped_key)
    except DamagedFile:
        return listing(files={}), Tally(lost={folder.name})
    for name, (size, version) in site.store.versions(folder.name).items():
        copy = copies.name_for(name, version)
        if copies.holds(copy, size) and (not verify or is_whole(key, name, copies.get(copy))):
            files[name] = copy
            continue
        with suppress(FileNotFoundError):
            if is_whole(key, name, sealed := site.store.get(name), folder.needed.get(name)):
                copies.put(copy, sealed)
                files[name] = copy
                tally.copied, tally.copied_bytes = tally.copied + 1, tally.copied_bytes + size
            else:
                tally.lost.add(name)
    tally.lost |= folder.needed.keys() - files.keys()
    # A site that has lost a file must not make its backup drop the last good copy.
    for name, copy in copies.held() if tally.lost else ():
        if folder.may_hold(name) and name not in files and is_whole(key, name, copies.get(copy)):
            files[name] = copy
    tally.rescued = tally.lost & files.keys()
    return listing(files=files), tally


def _own_files(site: Site) -> Iterator[OwnFile]:
    data = site.settings.data
    for path in (path for pattern in OWN_FILES for path in data.glob(pattern) if path.is_file()):
        content = staged_or_current(path, site.key).read_bytes()
        yield OwnFile(name=path.relative_to(data).as_posix(), content=content)


def _header(site: Site, snapshot: Connection, earlier: Departures) -> Header:
    if identity(snapshot) != (site.id, site.key.fingerprint, site.demo):
        raise KeyReplaced
    last = snapshot.execute(
        select(AuditEvent.id, AuditEvent.at).order_by(AuditEvent.id.desc()).limit(1)
    ).first()
    return Header(
        site_id=site.id,
        made_at=now(),
        data_folder=site.settings.data,
        revision=str(revision_of(snapshot)),
        key_fingerprint=site.key.fingerprint,
        departures=earlier | departures.in_rows(snapshot) | departures.in_ledger(site.store),
        last_event=(last.id, last.at) if last else None,
    )


def _draft(site: Site, snapshot: Connection, place: Path, header: Header, verify: bool) -> Tally:
    total, erased = Tally(), header.departures.erased
    with archive.drafting(place, site.key, header) as draft:
        for batch in rows.read(snapshot):
            draft.add(batch)
            total.rows += len(batch.lines)
        for own in _own_files(site):
            draft.add(own)
        wanted = (one for one in inventory.folders(snapshot) if one.screening_id not in erased)
        copy = partial(_copy_folder, site, place, verify)
        for listing, tally in inventory.in_parallel(copy, wanted):
            draft.add(listing)
            total.files += len(listing.files)
            total.copied += tally.copied
            total.copied_bytes += tally.copied_bytes
            total.lost |= tally.lost
            total.rescued |= tally.rescued
    return total


def _drop_the_rest(site: Site, snapshot: Connection, place: Path, header: Header) -> None:
    for part in archive.read(place, site.key):
        if isinstance(part, Listing):
            Copies(place, part.name).keep_only(set(part.files.values()))
    gone = inventory.folders_of_unfinished_erasures(snapshot, header.departures.erased)
    for kind in inventory.OWNERS:
        for path in (place / archive.FILES / kind).iterdir():
            name = f"{kind}/{path.name}"
            if path.is_dir() and (name in gone or not inventory.is_listed(snapshot, name)):
                shutil.rmtree(path)


def _prepare(place: Path) -> None:
    place.mkdir(mode=0o700, parents=True, exist_ok=True)
    names = {path.name for path in place.iterdir() if not path.name.startswith(".")}
    if names - {"lost+found", LOCK_FILE} and not names & {archive.CONTENTS, archive.DRAFT}:
        raise BadBackup(f"{place} holds other files. Give the backup a folder of its own.")


def _known_here(site: Site, place: Path) -> Departures:
    if not (place / archive.CONTENTS).exists():
        return Departures()
    previous = archive.header_of(place)
    if previous.site_id != site.id:
        raise BadBackup(f"{place} holds the backup of another site. Choose another folder.")
    if previous.last_event:
        number, at = previous.last_event
        with site.engine.connect() as connection:
            if connection.scalar(select(AuditEvent.at).filter_by(id=number)) != at:
                raise BadBackup(
                    f"{place} holds work that this site lacks, as after a restore of an older "
                    "backup. It is kept: choose another folder."
                )
    return previous.departures


def back_up(site: Site, place: Path, *, verify: bool = False) -> Tally:
    """`verify` reads again what earlier backups copied to this place, and mends it."""
    if place.resolve().is_relative_to(site.settings.data.resolve()):
        raise BadBackup(
            f"{place} is within the data folder, and would be lost or stolen along with the site "
            "and its key. Choose a folder on another disk."
        )
    _prepare(place)
    with lock(place, f"Another backup is being written to {place}."):
        known, before = _known_here(site, place), Tally()
        (place / archive.DRAFT).touch(mode=0o600)
        kinds = [place / archive.FILES / kind for kind in inventory.OWNERS]
        for folder in (place / archive.FILES, *kinds):
            folder.mkdir(mode=0o700, exist_ok=True)
        for attempt in range(MOST_SNAPSHOTS):
            with rows.snapshot(site) as snapshot:
                header = _header(site, snapshot, known)
                tally = _draft(site, snapshot, place, header, verify and not attempt)
                tally.copied += before.copied
                tally.copied_bytes += before.copied_bytes
                # What two snapshots in a row both miss has not just been deleted: it is lost.
                if tally.lost <= before.lost:
                    for folder in (*kinds, place / archive.FILES):
                        sync(folder)
                    archive.publish(place)
                    _drop_the_rest(site, snapshot, place, header)
                    return tally
            before = tally
    raise BadBackup("Files kept vanishing from the site, so no backup was made. Try again.")
