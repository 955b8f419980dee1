"""Bringing back, from a backup, only the files that a site has lost."""

from functools import partial
from pathlib import Path

from earlylook_app.backups import archive, departures, inventory, restore, rows
from earlylook_app.backups.archive import BadBackup, Listing
from earlylook_app.backups.copies import Copies
from earlylook_app.backups.inventory import Folder, is_whole
from earlylook_app.site import Site


def _mend(site: Site, place: Path, pair: tuple[Folder, Listing]) -> int:
    folder, listing = pair
    key, copies = site.key.unwrap(folder.wrapped_key), Copies(place, folder.name)
    present, mended = site.store.versions(folder.name), 0
    for name, copy in listing.files.items():
        if name in present and is_whole(key, name, site.store.get(name)):
            continue
        wanted = name in present or folder.may_hold(name)
        if wanted and is_whole(key, name, sealed := copies.get(copy), folder.needed.get(name)):
            site.store.put(name, sealed)
            mended += 1
    return mended


def restore_lost_files(site: Site, place: Path, key_file: Path | None = None) -> int:
    """No row changes, and nothing that the site deleted on purpose comes back."""
    header = archive.header_of(place)
    if header.site_id != site.id:
        raise BadBackup(f"{place} holds the backup of another site.")
    key = restore.key_for(header, site.settings, key_file)
    with rows.snapshot(site) as snapshot:
        erased = (departures.in_rows(snapshot) | departures.in_ledger(site.store)).erased
        pairs = (
            (folder, listing)
            for listing in restore.listings(place, key)
            for folder in inventory.folder_named(snapshot, listing.name)
            if folder.screening_id not in erased
        )
        return sum(inventory.in_parallel(partial(_mend, site, place), pairs))
