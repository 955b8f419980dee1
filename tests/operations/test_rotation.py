import base64
import re
import threading
from pathlib import Path

import pytest
from pydantic import SecretStr
from sqlalchemy import LargeBinary

import earlylook_app
from earlylook.errors import EarlylookError
from earlylook_app.backups.backup import back_up
from earlylook_app.backups.restore import restore
from earlylook_app.installation import rotation
from earlylook_app.installation.rotation import rotate
from earlylook_app.kit import keys, sealed
from earlylook_app.kit.database import Base
from earlylook_app.kit.keys import DamagedFile
from earlylook_app.kit.settings import Settings
from earlylook_app.recordings.tables import Recording
from earlylook_app.site import Site
from tests.operations.sites import Crash, administrator_of, crash, id_of, rows_of, run
from tests.operations.test_first_site import assert_keys_open, assert_opens_whole
from tests.site import PASSWORD

NEW = base64.b64encode(bytes(range(32))).decode()


def test_nothing_is_sealed_that_a_rotation_does_not_know():
    """If this fails, add the new column or file to kit/sealed.py, and then here."""
    columns = (column for table in Base.metadata.tables.values() for column in table.c)
    binary = {(c.table.name, c.name) for c in columns if isinstance(c.type, LargeBinary)}
    assert binary - {("signed_files", "content")} == set(sealed.COLUMNS)
    package = Path(earlylook_app.__file__).parent
    sealing = {
        path.relative_to(package).as_posix()
        for path in package.rglob("*.py")
        if re.search(r"\.seal\(", path.read_text())
    }
    under_the_site_key = {"accounts/codes.py", "certificates/authority.py", "backups/archive.py"}
    assert sealing == under_the_site_key | {"kit/vault.py", "installation/rotation.py"}


def test_a_new_key_opens_everything_and_the_old_only_old_backups(site, first, new_place, tmp_path):
    back_up(site, place := tmp_path / "backup")
    before, stale = rows_of(site), administrator_of(site)

    status, said = run(site.settings, "rotate-key")
    assert status == 0 and "Older backups open only with the old key" in said
    assert_opens_whole(rotated := Site.open(site.settings), first)
    for row in rows_of(rotated)["recordings"].values():
        with pytest.raises(DamagedFile):
            site.key.unwrap(row.wrapped_key)

    new_take = f"{first.take[:-36]}{id_of(first.filmed)}".replace(first.filmed, first.arriving)
    for answer in (
        stale.put(new_take, json={"step": "bubbles"}),
        stale.post("/api/me/codes", json={"password": PASSWORD}),
        stale.get(f"{first.take}/faces/0"),
    ):
        assert answer.status_code == 503 and "key has been changed" in answer.text
    assert rows_of(rotated)["recordings"].keys() == before["recordings"].keys()

    with pytest.raises(EarlylookError, match="not the key"):
        restore(place, new_place("laptop"), key_file=first.folder / "site.key")
    restore(place, new_place("laptop"), key_file=next(first.folder.glob("retired-*.key")))
    assert rows_of(Site.open(new_place("laptop"))) == before
    assert back_up(rotated, place).copied == 0


def test_a_rotation_waits_for_a_key_that_is_being_written(site, first):
    with site.sessions.begin() as db:
        take = Recording(screening_id=id_of(first.arriving), mime_type="", settings={})
        take.wrapped_key = site.key.new_wrapped_key()
        db.add(take)
        db.flush()
        (rotating := threading.Thread(target=rotate, args=(site.settings, NEW))).start()
        rotating.join(1)
    rotating.join()

    assert keys.parse_key(NEW).unwrap(rows_of(site)["recordings"][(take.id,)].wrapped_key)


STEPS = {
    "before the commit": (rotation, "_rewrap"),
    "after it": (sealed, "staged_or_current"),
    "between the files": (sealed, "install_key"),
    "after the key": (Path, "unlink"),
}


@pytest.mark.parametrize("step", STEPS)
def test_a_crash_at_any_point_leaves_a_site_that_opens(first, monkeypatch, step):
    settings, rewrap = Settings(data=first.folder), rotation._rewrap
    with monkeypatch.context() as patch, pytest.raises(Crash):

        def rewrap_and_arm(*arguments):
            unreadable = rewrap(*arguments)
            patch.setattr(*STEPS[step], crash)
            return crash() if step == "before the commit" else unreadable

        patch.setattr(rotation, "_rewrap", rewrap_and_arm)
        rotate(settings, NEW)

    assert_keys_open(site := Site.open(settings), first)
    has_new = site.key.fingerprint == keys.parse_key(NEW).fingerprint
    assert has_new == (step != "before the commit")
    assert first.key_file.read_bytes() in {path.read_bytes() for path in first.folder.glob("*.key")}


def test_a_key_in_the_environment_is_rotated_to_one_that_the_operator_holds(first):
    (first.folder / "site.key").unlink()
    settings = Settings(data=first.folder, site_key=first.key_file.read_text())

    assert "EARLYLOOK_NEW_SITE_KEY" in run(settings, "rotate-key")[1]
    assert "has a new key" in run(settings, "rotate-key", EARLYLOOK_NEW_SITE_KEY=NEW)[1]
    assert "that key already" in run(settings, "rotate-key", EARLYLOOK_NEW_SITE_KEY=NEW)[1]
    with pytest.raises(EarlylookError, match="last rotated"):
        Site.open(settings)
    assert_keys_open(Site.open(settings.model_copy(update={"site_key": SecretStr(NEW)})), first)
    assert not list(first.folder.glob("*.key*"))
