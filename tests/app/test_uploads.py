import shutil
from uuid import UUID, uuid4

import pytest

from earlylook_app.kit.keys import DamagedFile
from earlylook_app.recordings.files import RecordingFiles
from earlylook_app.recordings.tables import Recording
from tests.site import add_child, begin_recording, ok, put_chunk, start_screening, stored_names


@pytest.fixture
def recording(clinician):
    return begin_recording(clinician, start_screening(clinician), "bubbles")


def stored_video(site, recording):
    with site.sessions() as db:
        row = db.get_one(Recording, UUID(recording.split("/")[-1]))
        return RecordingFiles(site, row).video(db).read()


def error_of(response):
    return response.status_code, response.json()["error"]


def test_chunks_in_any_order_and_repeated_give_the_same_file(site, clinician, recording):
    chunks = [b"first ", b"", b"second ", b"third", b""]
    for number in (3, 0, 4, 2, 0, 1, 3):
        ok(put_chunk(clinician, recording, number, chunks[number]))
    for _ in range(2):
        ok(clinician.post(f"{recording}/complete", json={"chunks": 5}))
    ok(put_chunk(clinician, recording, 2, chunks[2]))

    assert stored_video(site, recording) == b"first second third"


def test_a_gap_is_named_and_can_be_filled(clinician, recording):
    for number in (0, 2):
        put_chunk(clinician, recording, number, b"x")
    refusal = clinician.post(f"{recording}/complete", json={"chunks": 3})
    assert error_of(refusal) == (409, "ChunksMissing")
    assert refusal.json()["detail"].endswith(": 1.")

    put_chunk(clinician, recording, 1, b"x")
    assert ok(clinician.post(f"{recording}/complete", json={"chunks": 3}))["state"] == "queued"


def test_altered_chunks_are_refused(site, clinician, recording):
    put_chunk(clinician, recording, 0, b"true")
    garbled = clinician.put(
        f"{recording}/chunks/1", content=b"x", headers={"X-Checksum-SHA256": "0"}
    )

    assert error_of(garbled) == (422, "ChecksumMismatch")
    assert error_of(put_chunk(clinician, recording, 0, b"false")) == (409, "ChunkConflict")
    assert put_chunk(clinician, recording, 1, bytes(16 * 2**20 + 1)).status_code == 413
    assert stored_video(site, recording) == b"true"


def test_nothing_is_recorded_without_consent(clinician):
    child = add_child(clinician)
    screening = ok(clinician.post(f"/api/participants/{child['id']}/screenings", json={}))["id"]
    ok(clinician.post(f"/api/screenings/{screening}/consent", json={"care": False}))

    begun = clinician.put(f"/api/screenings/{screening}/recordings/{uuid4()}", json={"step": None})
    assert error_of(begun) == (409, "ConsentNeeded")
    assert clinician.get(f"/screenings/{screening}/player").url.path.endswith("/consent")


def test_the_disk_holds_no_readable_video_and_tampering_shows(site, clinician, recording):
    put_chunk(clinician, recording, 0, b"a child's face " * 100)
    files = [path for path in site.settings.data.rglob("*") if path.is_file()]
    assert not any(b"child's face" in path.read_bytes() for path in files)

    [chunk] = stored_names(site, "/chunks/.*")
    assert b"child's face" not in site.store.get(chunk)
    site.store.put(chunk, site.store.get(chunk)[::-1])
    with pytest.raises(DamagedFile):
        stored_video(site, recording)


@pytest.mark.parametrize("stack", ["laptop"], indirect=True)
def test_a_full_disk_is_a_refusal_that_can_be_retried(site, clinician, recording, monkeypatch):
    with monkeypatch.context() as patch:
        full = shutil.disk_usage(site.settings.data)._replace(free=1000)
        patch.setattr(shutil, "disk_usage", lambda _: full)
        assert error_of(put_chunk(clinician, recording, 0, b"x")) == (507, "StorageFull")
    ok(put_chunk(clinician, recording, 0, b"x"))
    assert stored_video(site, recording) == b"x"
