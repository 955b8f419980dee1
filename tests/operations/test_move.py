"""Moving a site, and starting one with settings that do not lead to its data."""

import sqlite3
from contextlib import closing

import pytest

from earlylook.errors import EarlylookError
from earlylook_app.backups import arrival
from earlylook_app.backups import move as moving
from earlylook_app.backups.rows import Loader
from earlylook_app.commands import options
from earlylook_app.kit.settings import Settings
from earlylook_app.site import Site
from tests.operations.sites import Crash, crash, files_of, on_disk, rows_of, run
from tests.waiting import free_port


@pytest.fixture
def target(first, new_place):
    return new_place("network").model_copy(update={"data": first.folder})


def refusal(settings, **changes):
    with pytest.raises(EarlylookError) as raised:
        Site.open(settings.model_copy(update=changes))
    return str(raised.value)


def test_a_move_can_be_interrupted_anywhere_and_only_one_side_ever_serves(
    first, target, monkeypatch
):
    local = Settings(data=first.folder)
    rows, files = rows_of(site := Site.open(local)), files_of(site)
    assert "holds a SQLite site" in refusal(target)

    for step in ((arrival, "deliver"), (Loader, "finish"), (moving, "_set_aside")):
        assert rows_of(Site.open(local)) == rows
        with monkeypatch.context() as patch, pytest.raises(Crash):
            patch.setattr(*step, crash)
            moving.move(target)
        assert "earlylook move" in refusal(target)
    assert "half moved" in refusal(local)

    assert "The site has moved" in run(target, "move")[1]
    assert "had moved already" in run(target, "move")[1]
    assert (rows_of(moved := Site.open(target)), files_of(moved)) == (rows, files)
    assert "EARLYLOOK_DATABASE_URL is not set" in refusal(local)


def test_a_move_refuses_a_site_in_use_or_with_lost_files(first, target, monkeypatch):
    monkeypatch.setattr(options, "_held", [])
    options.open_site(first.folder)
    with options._held[0], pytest.raises(EarlylookError, match="is being served"):
        moving.move(target)

    next(first.folder.glob(f"store/recordings/{first.take[-36:]}/chunks/*")).unlink()
    with pytest.raises(EarlylookError, match=r"(?s)stays on SQLite.*chunks/0"):
        moving.move(target)
    assert Site.open(Settings(data=first.folder))


def test_wrong_settings_stop_a_start_but_a_store_that_is_down_does_not(
    first, target, new_place, tmp_path
):
    moving.move(target)
    empty = new_place("network").database_url

    for wrong in ({"s3_bucket": None}, {"s3_bucket": "mistyped"}, {"s3_prefix": "another"}):
        assert "lists recordings that are not in" in refusal(target, **wrong)
    assert "names an empty database" in refusal(target, database_url=empty)
    for database_url in (empty, None):
        said = refusal(target, database_url=database_url, data=tmp_path / "another machine")
        assert "holds a site's recordings" in said
    assert Site.open(target.model_copy(update={"s3_endpoint": f"http://127.0.0.1:{free_port()}"}))


COMMANDS = [
    *(["migrate"], ["web", "--port", 0], ["serve", "--port", 0], ["worker"], ["scheduler"]),
    *(["reset-password", "a@example.org"], ["clinic", "list"], ["cohort", "show"]),
    *(["rotate-key"], ["backup", "never-made"]),
]


@pytest.mark.parametrize("cause", ["key is missing", "newer earlylook"])
def test_every_command_stops_at_a_missing_key_or_newer_data(first, cause, monkeypatch):
    monkeypatch.chdir(first.folder)
    if "key" in cause:
        (first.folder / "site.key").unlink()
    else:
        with closing(sqlite3.connect(first.folder / "earlylook.sqlite")) as database, database:
            database.execute("UPDATE alembic_version SET version_num = '9999'")
    before = on_disk(first.folder)

    for command in COMMANDS:
        status, said = run(Settings(data=first.folder), *command)
        assert status == 1 and cause in said, command
    assert on_disk(first.folder) == before | {first.folder / "in-use.lock": b""}
