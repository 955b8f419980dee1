"""Reads every stored file, and looks for those that are missing or that nothing owns."""

from collections.abc import Iterator
from functools import partial
from itertools import groupby

from sqlalchemy import Connection, select

from earlylook_app.backups import departures, inventory
from earlylook_app.backups.inventory import Folder
from earlylook_app.doctor.finding import Finding
from earlylook_app.installation.whereabouts import store_name
from earlylook_app.kit.keys import DamagedFile
from earlylook_app.kit.store import is_hidden
from earlylook_app.screenings.tables import Screening
from earlylook_app.site import Site

BRING_BACK = "Bring it back with `earlylook restore BACKUP --lost-files`."


def _read(site: Site, folder: Folder) -> tuple[Folder, int, list[str]]:
    """With the number of whole files, and what is wrong with the others."""
    try:
        key = site.key.unwrap(folder.wrapped_key)
    except DamagedFile:
        return folder, 0, []  # The check of the keys names it.
    whole, faults, present = 0, [], site.store.versions(folder.name)
    for name in sorted(present.keys() | folder.needed.keys()):
        try:
            if inventory.is_whole(key, name, site.store.get(name), folder.needed.get(name)):
                whole += 1
            else:
                faults.append(f"{name} does not match its checksum")
        except FileNotFoundError:
            faults += [f"{name} is missing"] * (name in folder.needed)
    return folder, whole, faults


def _still_wrong(site: Site, name: str) -> list[str]:
    """The site may be running, and have deleted a file since the snapshot."""
    with site.engine.connect() as connection:
        folders = list(inventory.folder_named(connection, name))
        due = select(Screening.id).where(departures.past_undoing())
        folders = [f for f in folders if not connection.scalar(due.filter_by(id=f.screening_id))]
    return [fault for folder in folders for fault in _read(site, folder)[2]]


def _orphans(site: Site, snapshot: Connection) -> Iterator[Finding]:
    # Whatever else a bucket holds may be another program's.
    names = (name for kind in inventory.OWNERS for name in site.store.names(kind))
    folders = ("/".join(name.split("/")[:2]) for name in names if not is_hidden(name))
    for name in sorted({f for f, _ in groupby(folders) if not inventory.is_listed(snapshot, f)}):
        with site.engine.connect() as connection:
            new = inventory.is_listed(connection, name)
        if not new:
            yield Finding(
                "Store",
                f"{name} belongs to nothing in the database",
                "Without its row it cannot be read. Unless it is an upload under way, or a newer "
                f"database is still to be restored, delete it from {store_name(site.settings)}.",
            )


def examine(site: Site, snapshot: Connection) -> Iterator[Finding]:
    gone, whole = departures.in_rows(snapshot).erased, 0
    wanted = (one for one in inventory.folders(snapshot) if one.screening_id not in gone)
    for folder, count, faults in inventory.in_parallel(partial(_read, site), wanted):
        whole += count
        where = f" (/screenings/{folder.screening_id})" if folder.screening_id else ""
        for fault in _still_wrong(site, folder.name) if faults else ():
            yield Finding("Store", fault + where, BRING_BACK)
    yield from _orphans(site, snapshot)
    for screening_id in sorted(departures.in_ledger(site.store).erased - gone):
        with site.engine.connect() as connection:
            open_again = select(Screening.id).filter_by(id=screening_id, erase_at=None)
            if connection.scalar(open_again):
                yield Finding(
                    "Erasure",
                    f"/screenings/{screening_id} was erased, but the database has it again",
                    "The database was put back by hand. Back up, and restore to a new place.",
                )
    yield Finding("Store", f"{whole:,} files match their checksums")
