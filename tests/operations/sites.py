"""The kept site, and ways to compare sites that share no code with the backup."""

import json
import tarfile
from pathlib import Path
from types import SimpleNamespace
from uuid import UUID

from sqlalchemy import select

from earlylook.errors import EarlylookError
from earlylook_app.accounts.tables import Role, User
from earlylook_app.kit.database import Base
from tests.site import client_for, invoke


class Crash(BaseException):
    pass


def crash(*_, **__):
    raise Crash


def unpack(folder):
    with tarfile.open(Path(__file__).with_name("first-site.tar.xz")) as kept:
        kept.extractall(folder, filter="data")
    (key_file := folder / "copy-of-key").write_bytes((folder / "site/site.key").read_bytes())
    answers = json.loads((folder / "answers.json").read_text())
    places = {"folder": folder / "site", "backup": folder / "backup", "key_file": key_file}
    return SimpleNamespace(**places, **answers)


def id_of(path):
    return UUID(path[-36:])


def rows_of(site):
    """By table and primary key."""
    with site.sessions() as db:
        return {
            table.name: {
                tuple(row._mapping[key] for key in table.primary_key): row
                for row in db.execute(select(table))
            }
            for table in Base.metadata.sorted_tables
        }


def files_of(site):
    return {name: site.store.get(name) for name in site.store.names()}


def on_disk(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def administrator_of(site):
    with site.sessions() as db:
        user = db.scalars(select(User).filter_by(role=Role.administrator)).one()
        assert user.clinic
    return client_for(site, user)


def run(settings, *arguments, **variables):
    """A command's exit status and what it says."""
    result = invoke(settings, *arguments, **variables)
    if isinstance(result.exception, EarlylookError):
        return 1, f"{result.output}{result.exception}"
    if result.exception and not isinstance(result.exception, SystemExit):
        raise result.exception
    return result.exit_code, result.output
