"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from earlylook.errors import EarlylookError

if TYPE_CHECKING:
    from earlylook_app.kit.settings import Settings
    from earlylook_app.site import Site

Data = Annotated[Path, typer.Option(envvar="EARLYLOOK_DATA", help="The site's data folder.")]
Clinic = Annotated[
    str | None,
    typer.Option(envvar="EARLYLOOK_CLINIC", help="Its name. Needed where there are several."),
]
Port = Annotated[int, typer.Option(help="The port that the site is served on.")]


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


def open_site(data: Path, *, create_as_demo: bool = False) -> "Site":
    from sqlalchemy.exc import OperationalError

    from earlylook_app.site import Site

    try:
        return Site.open(read_settings(data), create_as_demo=create_as_demo)
    except OperationalError as error:
        cause = str(error.orig).splitlines()[0]
        raise EarlylookError(f"Cannot open the database: {cause}") from None
    except OSError as error:
        raise EarlylookError(f"Cannot use {data} as a data folder: {error.strerror}.") from None


def open_existing_site(data: Path) -> "Site":
    """A mistyped path must not become a new, empty site."""
    if not holds_site(data):
        raise EarlylookError(f"{data} holds no earlylook site.")
    return open_site(data)


def print_password_link(site: "Site", email: str, path: str, port: int) -> None:
    address = str(site.settings.public_url or f"http://127.0.0.1:{port}").rstrip("/")
    print(f"Choose a password for {email} at this link. It works once, for three days.")
    print(f"  {address}{path}")
    print(f"If you open the site at another address than {address}, put that one in its place.")
