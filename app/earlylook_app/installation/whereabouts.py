"""Stops a start whose settings do not lead to the site's data, which would empty or split it."""

from contextlib import suppress
from pathlib import Path

from sqlalchemy import Connection, select

from earlylook.errors import EarlylookError
from earlylook_app.kit.connection import sqlite_file
from earlylook_app.kit.errors import Unavailable
from earlylook_app.kit.files import write_private
from earlylook_app.kit.settings import Settings
from earlylook_app.kit.store import Store, store_folder
from earlylook_app.recordings.tables import Chunk, Recording, RecordingState
from earlylook_app.screenings.tables import Screening

ON_POSTGRESQL = "on-postgresql"
RESTORING = "restore-unfinished"
RECORDINGS_TRIED = 10


class WrongSettings(EarlylookError):
    pass


def holds_sqlite(settings: Settings) -> bool:
    return sqlite_file(settings).is_file() and sqlite_file(settings).stat().st_size > 0


def mark_as_on_postgresql(data: Path) -> None:
    write_private(data / ON_POSTGRESQL, b"This site's tables are in EARLYLOOK_DATABASE_URL.\n")


def store_name(settings: Settings) -> str:
    if settings.s3_bucket:
        return f"the bucket {settings.s3_bucket}/{settings.s3_prefix or ''}".rstrip("/")
    return f"the folder {store_folder(settings)}"


def require_one_database(settings: Settings) -> None:
    data, marked = settings.data, (settings.data / ON_POSTGRESQL).exists()
    if marked and holds_sqlite(settings):
        raise WrongSettings(f"The site in {data} is half moved. Run `earlylook move` again.")
    if marked and not settings.database_url:
        raise WrongSettings(
            f"The site of {data} is on PostgreSQL, but EARLYLOOK_DATABASE_URL is not set."
        )
    if settings.database_url and holds_sqlite(settings):
        raise WrongSettings(
            f"{data} holds a SQLite site, but EARLYLOOK_DATABASE_URL names another database. "
            "Unset it, or bring the site there with `earlylook move`."
        )


def objection_to_a_new_site(settings: Settings) -> str | None:
    if (settings.data / RESTORING).exists():
        return f"A restore into {settings.data} was interrupted. Run `earlylook restore` again."
    if (mark := settings.data / ON_POSTGRESQL).exists():
        return (
            f"EARLYLOOK_DATABASE_URL names an empty database, but {settings.data} belongs to a "
            f"site. Name its database or restore a backup. For a new site, delete {mark}."
        )
    return None


def require_unused(settings: Settings, store: Store) -> None:
    with suppress(Unavailable):
        if store.holds("recordings"):
            raise WrongSettings(
                f"The database is empty, but {store_name(settings)} holds a site's recordings. "
                "Check EARLYLOOK_DATABASE_URL, or restore a backup."
            )


def require_own(settings: Settings, connection: Connection, store: Store) -> None:
    """A store that is down proves nothing, and the site starts."""
    tracked = select(Recording.id).join(Screening).where(Screening.erase_at.is_(None))
    tracked = tracked.where(Recording.state == RecordingState.tracked)
    arriving = select(Recording.id).join(Screening).join(Chunk).where(Screening.erase_at.is_(None))
    arriving = arriving.where(
        Recording.step.is_not(None), Recording.chunk_count.is_distinct_from(0)
    )
    some = connection.scalars(tracked.limit(RECORDINGS_TRIED)).all()
    some = some or connection.scalars(arriving.limit(RECORDINGS_TRIED)).all()
    with suppress(Unavailable):
        if some and not any(store.holds(f"recordings/{one}") for one in some):
            raise WrongSettings(
                f"The database lists recordings that are not in {store_name(settings)}. Check "
                "the EARLYLOOK_S3_ settings. `earlylook restore --lost-files` mends a loss."
            )
