"""The doctor's round: the install, then the site's schema, keys and files."""

import os
import sqlite3
from collections.abc import Iterator

from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import Connection, select
from sqlalchemy.exc import DatabaseError

from earlylook.errors import EarlylookError
from earlylook.studies import STUDIES
from earlylook_app.backups import rows
from earlylook_app.backups.move import LEFT_BEHIND
from earlylook_app.doctor import install, stored
from earlylook_app.doctor.finding import Finding
from earlylook_app.installation import whereabouts
from earlylook_app.kit import schema, sealed
from earlylook_app.kit.connection import cause_of, sqlite_file
from earlylook_app.kit.database import Base
from earlylook_app.kit.errors import Unavailable
from earlylook_app.kit.keys import DamagedFile, key_file
from earlylook_app.kit.settings import Settings
from earlylook_app.kit.store import empty_store, store_folder
from earlylook_app.screenings.protocols import site_protocol
from earlylook_app.site import NoSite, Site

RESTORE = "Restore a backup to a new place."


def _database(snapshot: Connection) -> Iterator[Finding]:
    if snapshot.dialect.name == "sqlite":
        for fault in snapshot.exec_driver_sql("PRAGMA integrity_check(5)").scalars():
            if fault != "ok":
                yield Finding("Database", f"is damaged: {fault}", RESTORE)
        for name in sorted(set(snapshot.exec_driver_sql("PRAGMA foreign_key_check").scalars())):
            yield Finding("Database", f"rows of {name} refer to rows that are gone", RESTORE)
    if (revision := schema.revision_of(snapshot)) != schema.head():
        yield Finding("Schema", f"{revision}, which the next start upgrades to {schema.head()}")
        return
    ours = {"include_name": lambda name, kind, _: kind != "table" or name in Base.metadata.tables}
    differences = compare_metadata(MigrationContext.configure(snapshot, opts=ours), Base.metadata)
    for difference in differences:
        kind, *parts = difference[0] if isinstance(difference, list) else difference
        names = (part if isinstance(part, str) else getattr(part, "name", None) for part in parts)
        needed = f"{kind.replace('_', ' ')} {'.'.join(filter(None, names))}"
        yield Finding("Schema", f"was changed by hand. To undo that: {needed}", f"Or: {RESTORE}")
    if not differences:
        yield Finding("Schema", f"{revision}, as this version expects")


def _keys(site: Site, snapshot: Connection) -> Iterator[Finding]:
    opened = 0
    for (name, column), sealed_as in sealed.COLUMNS.items():
        table = Base.metadata.tables[name]
        values = select(table.c.id, table.c[column]).where(table.c[column].is_not(None))
        for row_id, value in snapshot.execute(values.execution_options(yield_per=1000)):
            try:
                sealed.open_value(site.key, sealed_as, row_id, value)
                opened += 1
            except DamagedFile:
                remedy = "Run `earlylook reset-password --codes-off`." if sealed_as else RESTORE
                yield Finding("Keys", f"the {column} of {name} {row_id} does not open", remedy)
    for path in (site.settings.data / name for name in sealed.FILES):
        try:
            site.key.open(path.name, sealed.staged_or_current(path, site.key).read_bytes())
            opened += 1
        except FileNotFoundError:
            continue
        except DamagedFile:
            remedy = "Delete it. Devices then have to install the site's new certificate."
            yield Finding("Keys", f"{path} does not open", remedy)
    yield Finding("Keys", f"the site key, {site.key.fingerprint[:8]}, opens {opened:,} others")


def _folder(site: Site) -> Iterator[Finding]:
    data = site.settings.data
    for path in (key_file(site.settings), sqlite_file(site.settings)):
        if os.name == "posix" and path.exists() and path.stat().st_mode & 0o044:
            yield Finding("Data folder", f"others may read {path}", f"Run: chmod 600 {path}")
    if (data / LEFT_BEHIND).exists():
        text = f"{data / LEFT_BEHIND} holds the site as it was before its move"
        yield Finding("Data folder", text, "Erasures do not reach it. Back up, then delete it.")
    for study in STUDIES:
        try:
            site_protocol(site, study)
        except EarlylookError as error:
            yield Finding("Protocols", str(error), "Correct the file, or delete it.")


def _site(settings: Settings) -> Iterator[Finding]:
    # Opening a store's folder would make it.
    no_store = not (settings.s3_bucket or (store_folder(settings)).exists())
    site = Site.as_it_is(settings, empty_store() if no_store else None)
    yield from _folder(site)
    with rows.snapshot(site) as snapshot:
        yield from _database(snapshot)
        yield from _keys(site, snapshot)
        site.require_own_store()
        yield from stored.examine(site, snapshot)


def examine(settings: Settings) -> Iterator[Finding]:
    yield from install.examine(settings)
    again = "Then run this again, since the checks that follow were not made."
    try:
        yield from _site(settings)
    except NoSite as error:
        remedy = whereabouts.objection_to_a_new_site(settings)
        yield Finding("Site", str(error), remedy or "Check --data and EARLYLOOK_DATABASE_URL.")
    except Unavailable:
        text = f"{whereabouts.store_name(settings)} does not answer, or refuses the access key"
        yield Finding("Store", text, f"Start it, or correct the EARLYLOOK_S3_ settings. {again}")
    except EarlylookError as error:
        yield Finding("Site", str(error), again)
    except (DatabaseError, sqlite3.Error) as error:
        remedy = (
            "Start it, or correct EARLYLOOK_DATABASE_URL." if settings.database_url else RESTORE
        )
        yield Finding("Database", cause_of(error), f"{remedy} {again}")
