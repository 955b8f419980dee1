import shutil
import threading
from datetime import timedelta

import pytest
from sqlalchemy import select

from earlylook.errors import EarlylookError
from earlylook_app.backups import archive, backup, copies, departures
from earlylook_app.backups import restore as restoring
from earlylook_app.backups.backup import back_up
from earlylook_app.backups.restore import restore
from earlylook_app.consent.service import in_research
from earlylook_app.erasure.service import erase
from earlylook_app.kit.clock import now
from earlylook_app.participants.tables import Participant
from earlylook_app.recordings.files import RecordingFiles
from earlylook_app.recordings.tables import Recording
from earlylook_app.screenings.tables import Screening
from earlylook_app.sharing.tables import Share
from earlylook_app.site import Site
from tests.operations.sites import (
    Crash,
    administrator_of,
    crash,
    files_of,
    id_of,
    on_disk,
    rows_of,
    run,
)
from tests.site import add_child, add_clinic, begin_recording, make_site, ok, put_chunk
from tests.stack import STACKS

laptop_only = pytest.mark.parametrize("stack", [{}], ids=["laptop"])


@pytest.fixture
def place(tmp_path):
    return tmp_path / "backups" / "monday"


@pytest.fixture
def restored(site, first, place, new_place):
    def restore_like_the_site(name="restored", **options):
        restore(place, settings := new_place(site, name), key_file=first.key_file, **options)
        return Site.open(settings)

    return restore_like_the_site


def screening_in(site, path):
    with site.sessions() as db:
        return db.get_one(Screening, id_of(path))


def assert_erased(site, first):
    rows = rows_of(site)
    assert screening_in(site, first.filmed).erased
    assert (id_of(first.take),) not in rows["recordings"] and not rows["judging_turns"]
    assert (id_of(first.filmed),) not in rows["results"]
    names = set(site.store.names())
    assert f"erased/{id_of(first.filmed)}" in names
    assert not any(first.take[-36:] in name for name in names)


@pytest.mark.parametrize("target", STACKS)
def test_every_row_and_file_comes_back_on_either_stack(site, first, place, new_place, target):
    status, said = run(site.settings, "backup", place)
    assert status == 0 and "does not hold the site key" in said
    settings = new_place(target)
    assert run(settings, "restore", place, "--key", first.key_file)[0] == 0

    again = Site.open(settings)
    assert rows_of(again) == rows_of(site) and files_of(again) == files_of(site)
    for name in ("protocols/complexity.toml", "https/authority.sealed", "site.key"):
        assert (settings.data / name).read_bytes() == (first.folder / name).read_bytes()
    assert add_child(administrator_of(again))
    stored = on_disk(place)
    assert not any(path.stat().st_mode & 0o077 for path in (place, place / archive.CONTENTS))
    for secret in (b"Okafor", b"H4sI", first.key_file.read_bytes().strip()):
        assert not any(secret in content for content in stored.values())
    with pytest.raises(EarlylookError, match="already holds a site"):
        restore(place, settings)


def test_a_backup_amid_uploads_and_an_erasure_is_whole(site, first, place, restored, monkeypatch):
    api, sent, stop = administrator_of(site), [], threading.Event()
    take = begin_recording(api, first.arriving, "bubbles")

    def send():
        while len(sent) < 5 or not (stop.is_set() or len(sent) > 200):
            ok(put_chunk(api, take, len(sent), content := bytes([len(sent)]) * 100))
            sent.append(content)

    def erase_after_the_snapshot(_, own_files=backup._own_files):
        if not screening_in(site, first.filmed).erased:
            erase(site, id_of(first.filmed))
        return own_files(site)

    monkeypatch.setattr(backup, "_own_files", erase_after_the_snapshot)
    ok(put_chunk(api, take, 0, b"first"))
    sent.append(b"first")
    (sender := threading.Thread(target=send)).start()
    try:
        assert not back_up(site, place).lost
    finally:
        stop.set()
        sender.join()

    assert not any(first.take[-36:] in str(path) for path in place.rglob("*"))
    assert_erased(again := restored(), first)
    with again.sessions() as db:
        video = RecordingFiles(again, db.get_one(Recording, id_of(take))).video(db).read()
    assert video and b"".join(sent).startswith(video)


@pytest.mark.usually_on("laptop")
def test_a_repeat_copies_what_is_new_and_drops_what_was_erased(site, first, place):
    assert back_up(site, place).copied == len(files_of(site)) - 1
    assert back_up(site, place).copied == 0
    api = administrator_of(site)
    ok(put_chunk(api, begin_recording(api, first.arriving, "bubbles"), 0, b"new"))
    erase(site, id_of(first.filmed))

    assert back_up(site, place).copied == 1
    kept = [content for name, content in files_of(site).items() if "erased/" not in name]
    assert sorted(on_disk(place / "files").values()) == sorted(kept)


@laptop_only
@pytest.mark.parametrize("step", [(copies.Copies, "put"), (archive, "publish")])
def test_an_interrupted_backup_is_none_and_spoils_none(
    site, first, place, restored, monkeypatch, step
):
    def interrupted():
        with monkeypatch.context() as patch, pytest.raises(Crash):
            patch.setattr(*step, crash)
            back_up(site, place)

    interrupted()
    with pytest.raises(EarlylookError, match="no finished earlylook backup"):
        restored()
    back_up(site, place)
    rows, files = rows_of(site), files_of(site)
    add_child(administrator_of(site))
    with site.sessions() as db:
        RecordingFiles(site, db.get_one(Recording, id_of(first.take))).playback_writer().save()
    interrupted()

    assert (rows_of(again := restored()), files_of(again)) == (rows, files)


@laptop_only
def test_damage_in_a_backup_is_named_and_can_be_mended(site, first, place, restored, new_place):
    back_up(site, place)
    chunk = next(place.glob(f"files/recordings/{first.take[-36:]}/chunks*"))
    chunk.write_bytes(chunk.read_bytes()[::-1])
    with pytest.raises(
        EarlylookError, match=f"(?s)damaged or missing.*{first.take[-36:]}/chunks/0"
    ):
        restored()
    with pytest.raises(EarlylookError, match=r"restore .* was interrupted"):
        Site.open(new_place(site))
    assert len(files_of(restored(despite_damage=True))) == len(files_of(site)) - 1
    assert back_up(site, place, verify=True).copied == 1

    whole = (contents := place / archive.CONTENTS).read_bytes()
    header = whole.replace(b'"erased":["', b'"erased":[ "')
    for spoilt in (whole[:-60], whole[:5000] + whole[5001:], header, b""):
        contents.write_bytes(spoilt)
        with pytest.raises(EarlylookError, match="damaged or cut short"):
            restored("other")
    contents.write_bytes(whole.replace(b'"format":1', b'"format":2'))
    with pytest.raises(EarlylookError, match="newer earlylook"):
        restored("other")
    assert not new_place(site, "other").data.exists()


@laptop_only
def test_files_that_the_site_loses_stay_in_its_backup_and_come_back(site, first, place):
    files, folder = files_of(site), f"recordings/{first.take[-36:]}"
    back_up(site, place)
    site.store.delete_under(f"{folder}/chunks")
    site.store.put(f"{folder}/run-1/signals", b"rotten")

    status, said = run(site.settings, "backup", place)
    assert status == 1 and "earlier copies of 2 of the 2" in said
    assert "Brought back 2 files" in run(site.settings, "restore", place, "--lost-files")[1]
    assert files_of(site) == files


@laptop_only
def test_a_backup_takes_no_folder_that_is_not_its_own(site, place, tmp_path):
    back_up(make_site(tmp_path / "other"), place)
    inside = site.settings.data / "backup"
    causes = {place: "another site", tmp_path: "holds other files", inside: "within the data"}
    for taken, cause in causes.items():
        with pytest.raises(EarlylookError, match=cause):
            back_up(site, taken)


@laptop_only
def test_restore_asks_for_the_key_and_takes_the_place_of_an_unused_site(site, first, place, stack):
    back_up(site, place)
    unused = make_site(place.parent / "unused").settings
    with pytest.raises(EarlylookError, match=f"not the key.*{site.key.fingerprint[:8]}"):
        restore(place, unused)
    pasted = first.key_file.read_text().strip()
    status, said = run(unused, "restore", place, "--key", pasted)
    assert status == 1 and "names no file" in said and pasted not in said
    restore(place, unused, key_file=first.key_file)
    assert rows_of(Site.open(unused)) == rows_of(site)


@laptop_only
def test_with_only_backups_left_an_old_one_learns_of_erasures(site, first, place, restored):
    back_up(site, place)
    erase(site, id_of(first.filmed))
    back_up(site, newest := place.with_name("tuesday"))
    shutil.rmtree(first.folder)

    assert_erased(again := restored(), first)
    with pytest.raises(EarlylookError, match="holds work that this site lacks"):
        back_up(again, newest)
    assert not back_up(again, place).lost


def test_a_rolled_back_site_keeps_its_erasures(site, first, place, new_place):
    """The old data folder is set aside, or the database is new and the bucket is the same."""
    back_up(site, place)
    erase(site, id_of(first.filmed))
    first.folder.rename(first.folder.with_name("set-aside"))
    settings = site.settings.model_copy(update={"database_url": new_place(site).database_url})
    restore(place, settings, key_file=first.key_file)

    assert_erased(Site.open(settings), first)


@laptop_only
def test_later_requests_hold_and_so_does_taking_one_back(site, first, place, restored):
    api = administrator_of(site)
    filmed, arriving = (screening_in(site, path) for path in (first.filmed, first.arriving))
    ok(api.put(f"/api/participants/{arriving.participant_id}/deletion"))
    back_up(site, place)
    ok(api.delete(f"/api/participants/{arriving.participant_id}/deletion"))
    ok(api.post(f"/api/participants/{filmed.participant_id}/leave-research"))
    ok(api.put(f"/api/participants/{filmed.participant_id}/deletion"))

    again = restored()
    assert screening_in(again, first.filmed).erase_at == screening_in(site, first.filmed).erase_at
    assert screening_in(again, first.filmed).erase_at > now()
    assert screening_in(again, first.arriving).erase_at is None
    with again.sessions() as db:
        assert filmed.participant_id not in db.scalars(select(Participant.id).where(in_research()))


@laptop_only
def test_a_grant_that_was_revoked_since_stays_revoked(site, place, restored):
    api = administrator_of(site)
    holders = [{"clinic_id": str(add_clinic(site, name).id)} for name in ("Birch", "Cedar")]
    ended, kept = (ok(api.post("/api/research/shares", json=holder)) for holder in holders)
    back_up(site, place)
    ok(api.delete(f"/api/research/shares/{ended['id']}"))

    with restored().sessions() as db:
        assert [str(share.id) for share in db.scalars(select(Share))] == [kept["id"]]


@laptop_only
def test_an_old_backup_alone_is_not_taken_for_the_last_word(
    site, first, place, restored, tmp_path, monkeypatch
):
    back_up(site, place)
    erase(site, id_of(first.filmed))
    back_up(site, far_away := tmp_path / "other disk" / "backup")
    shutil.rmtree(first.folder)
    monkeypatch.setattr(restoring, "now", lambda: now() + timedelta(days=8))

    with pytest.raises(EarlylookError, match="may have been erased since"):
        restored()
    with pytest.raises(EarlylookError, match="neither a backup nor a data folder"):
        restored(newer_places=[tmp_path / "mistyped"])
    assert_erased(restored(newer_places=[far_away], nothing_newer=True), first)


@pytest.mark.usually_on("laptop")
def test_an_interrupted_restore_is_no_site_and_can_be_repeated(
    site, first, place, new_place, monkeypatch
):
    back_up(site, place)
    settings = new_place(site)
    with monkeypatch.context() as patch, pytest.raises(Crash):
        patch.setattr(departures, "replay", crash)
        restore(place, settings, key_file=first.key_file)
    with pytest.raises(EarlylookError, match="was interrupted"):
        Site.open(settings)

    restore(place, settings)
    assert rows_of(Site.open(settings)) == rows_of(site)
