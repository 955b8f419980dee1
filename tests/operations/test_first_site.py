"""A data folder and a backup from the first schema, which every version must open whole."""

import hashlib
import json
import sqlite3
from contextlib import closing
from datetime import date, datetime
from enum import Enum
from uuid import UUID

import pyotp
import pytest
from sqlalchemy import JSON, inspect, select

from earlylook_app.accounts import codes
from earlylook_app.accounts.tables import User
from earlylook_app.backups.restore import restore
from earlylook_app.certificates.authority import Authority
from earlylook_app.kit import schema
from earlylook_app.kit.connection import connect
from earlylook_app.kit.database import Base
from earlylook_app.kit.settings import Settings
from earlylook_app.recordings.files import RecordingFiles
from earlylook_app.recordings.tables import Recording
from earlylook_app.site import Site
from tests.operations.sites import administrator_of, id_of, rows_of, unpack
from tests.site import add_child, ok


def as_sqlite_keeps_it(value):
    match value:
        case UUID():
            return value.hex
        case datetime():
            return f"{value:%Y-%m-%d %H:%M:%S.%f}"
        case date():
            return str(value)
        case Enum():
            return value.name
    return value


def assert_rows_kept(site, untouched_folder):
    now = rows_of(site)
    with closing(sqlite3.connect(untouched_folder / "earlylook.sqlite")) as old:
        old.row_factory = sqlite3.Row
        names = {
            name for (name,) in old.execute("SELECT name FROM sqlite_master WHERE type='table'")
        }
        assert old.execute("SELECT * FROM alembic_version").fetchone()[0] == "0001"
        for name in names - {"alembic_version"}:
            table, before = (
                Base.metadata.tables[name],
                old.execute(f"SELECT * FROM {name}").fetchall(),
            )
            after = {tuple(map(as_sqlite_keeps_it, key)): row for key, row in now[name].items()}
            assert len(after) == len(before) > 0, name
            for row in before:
                kept = after[tuple(row[key.name] for key in table.primary_key)]._mapping
                for column, value in dict(row).items():
                    is_json = isinstance(table.c[column].type, JSON) and value is not None
                    expected = json.loads(value) if is_json else value
                    assert as_sqlite_keeps_it(kept[column]) == expected, (name, column)


def assert_keys_open(site, first):
    with site.sessions() as db:
        for take, sums in first.sums.items():
            frame = RecordingFiles(site, db.get_one(Recording, UUID(take))).signals().to_frame()
            assert frame.sum()[list(sums)].to_dict() == pytest.approx(sums, abs=0.01)
        video = RecordingFiles(site, db.get_one(Recording, id_of(first.take))).video(db).read()
        coded = db.scalars(select(User).filter_by(codes_on=True)).one()
    assert hashlib.sha256(video).hexdigest() == first.video
    assert codes.generator(site.key, coded).at(0) == pyotp.TOTP(first.code_secret).at(0)
    assert Authority.of(site).fingerprint == first.authority


def assert_opens_whole(site, first):
    assert_keys_open(site, first)
    api = administrator_of(site)
    for path, checksum in first.sha256.items():
        assert hashlib.sha256(api.get(path).content).hexdigest() == checksum, path
    for name, then in first.results.items():
        result = ok(api.get(f"/api{getattr(first, name)}/result"))
        assert result["summary"]["measures"] == then["summary"]["measures"]
        assert (result["estimate"] or {}).items() >= (then["estimate"] or {}).items()
    return api


def test_the_folder_opens_whole_in_place_and_moved(site, first, tmp_path):
    assert_rows_kept(site, unpack(tmp_path / "untouched").folder)
    api = assert_opens_whole(site, first)

    analysis = ok(api.get("/api/analyses"))[0]["id"]
    pages = ["/", first.filmed, first.simulated, f"/research/analyses/{analysis}", "/references"]
    for path in (*pages, f"{first.take}/landmarks", f"/api{first.filmed}/report/chart.txt"):
        assert api.get(path).is_success, path
    assert api.get(f"/api{first.asked}/result").status_code == 410
    assert add_child(api), "New rows are numbered after the old."


def test_its_backup_restores_whole(first, stack, tmp_path):
    settings = Settings(data=tmp_path / "elsewhere" / "restored", **stack)
    restore(first.backup, settings, key_file=first.key_file, nothing_newer=True)

    assert_rows_kept(site := Site.open(settings), first.folder)
    assert_opens_whole(site, first)


def test_backups_copy_the_tables_of_every_schema(tmp_path):
    """A backup knows tables by the names that the code declares, so none may just be dropped."""
    engine = connect(Settings(data=tmp_path))
    for number in range(1, int(schema.head()) + 1):
        schema.migrate(engine, f"{number:04}")
        assert set(inspect(engine).get_table_names()) <= {*Base.metadata.tables, "alembic_version"}
