"""Options that several commands share."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from earlylook.errors import EarlylookError

if TYPE_CHECKING:
    from earlylook_app.kit.settings import Settings
    from earlylook_app.site import Site

DATA = Path("earlylook-data")
Data = Annotated[Path, typer.Option(envvar="EARLYLOOK_DATA", help="The site's data folder.")]
Clinic = Annotated[
    str | None,
    typer.Option(envvar="EARLYLOOK_CLINIC", help="Its name. Needed where there are several."),
]
Port = Annotated[int, typer.Option(help="The port that the site is served on.")]
_held: list[object] = []


def read_settings(data: Path) -> "Settings":
    from pydantic import ValidationError

    from earlylook_app.kit.settings import Settings

    try:
        return Settings(data=data.resolve())
    except ValidationError as error:
        first = error.errors()[0]
        name = "".join(f"EARLYLOOK_{str(field).upper()}: " for field in first["loc"][:1])
        raise EarlylookError(f"{name}{first['msg'].removeprefix('Value error, ')}.") from None


def holds_site(data: Path) -> bool:
    from earlylook_app.kit.connection import sqlite_file

    settings = read_settings(data)
    return bool(settings.database_url) or sqlite_file(settings).is_file()


@contextmanager
def settings_for(data: Path) -> Iterator["Settings"]:
    """What goes wrong with them, the database or a folder becomes one clear line."""
    from sqlalchemy.exc import DatabaseError

    from earlylook_app.kit.connection import cause_of

    settings = read_settings(data)
    try:
        yield settings
    except (DatabaseError, sqlite3.Error) as error:
        cause = cause_of(error)
        raise EarlylookError(f"Cannot open the database: {cause}") from None
    except OSError as error:
        if error.filename is None:
            raise EarlylookError(f"Cannot go on: {error.strerror or error}.") from None
        path = Path(error.filename)
        what = f"{data} as a data folder" if path.resolve() == settings.data else path
        raise EarlylookError(f"Cannot use {what}: {error.strerror}.") from None


def open_site(data: Path, *, create: bool = True, create_as_demo: bool = False) -> "Site":
    """No move, restore or key rotation can begin in its folder while this process lives."""
    from earlylook_app.installation.whereabouts import holds_sqlite
    from earlylook_app.kit.locks import lock
    from earlylook_app.site import Site

    with settings_for(data) as settings:
        if create:
            settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
        if os.access(settings.data, os.W_OK) and (create or holds_sqlite(settings)):
            busy = f"The site in {data} is being moved, restored or given a new key."
            _held.append(lock(settings.data, busy, shared=True))
        return Site.open(settings, create=create, create_as_demo=create_as_demo)


def open_existing_site(data: Path) -> "Site":
    """A mistyped path must not become a new, empty site."""
    return open_site(data, create=False)


def print_password_link(site: "Site", email: str, path: str, port: int) -> None:
    address = str(site.settings.public_url or f"http://127.0.0.1:{port}").rstrip("/")
    print(f"Choose a password for {email} at this link. It works once, for three days.")
    print(f"  {address}{path}")
    print(f"If you open the site at another address than {address}, put that one in its place.")
