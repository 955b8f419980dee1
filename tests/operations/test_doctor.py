from uuid import uuid4

import pytest
from sqlalchemy import text, update

from earlylook_app.doctor import install
from earlylook_app.kit.settings import Settings
from earlylook_app.recordings.tables import Chunk, Recording
from earlylook_app.shipped import STATIC
from tests.operations.sites import id_of, on_disk, run
from tests.waiting import free_port


@pytest.fixture
def only_the_site(monkeypatch):
    monkeypatch.setattr(install, "examine", lambda _: ())


def problems(settings):
    status, said = run(settings, "doctor")
    found = [line for line in said.splitlines() if line.startswith("PROBLEM")]
    assert status == bool(found)
    return found


def test_a_sound_install_and_an_older_site_pass_untouched(first):
    before = on_disk(first.folder)
    status, said = run(Settings(data=first.folder), "doctor")

    assert status == 0, said
    assert "0001, which the next start upgrades" in said and "13 files match" in said
    assert on_disk(first.folder) == before


def test_every_shipped_movie_has_a_checksum_and_a_changed_one_is_named(tmp_path, monkeypatch):
    listed = install.CHECKSUMS.read_text()
    assert all(path.relative_to(STATIC).as_posix() in listed for path in STATIC.rglob("*.mp4"))
    (tmp_path / "movies").mkdir()
    (tmp_path / "movies/dog.mp4").write_bytes(b"another")
    monkeypatch.setattr(install, "STATIC", tmp_path)

    said = "\n".join(finding.text for finding in install.movies() if finding.remedy)
    assert "dog.mp4 is not the file that was shipped" in said and "top.mp4 is missing" in said


def test_redis_is_asked(network):
    assert install.redis(network.redis.url).remedy is None
    assert install.redis(f"redis://127.0.0.1:{free_port()}").remedy


def test_each_fault_is_named(site, first, only_the_site):
    assert ["before its move" in line for line in problems(site.settings)] in ([], [True])
    take, simulated, orphan = first.take[-36:], list(first.sums), uuid4()
    simulated.remove(take)
    site.store.put(f"recordings/{take}/run-1/landmarks", b"rotten")
    site.store.delete_under(f"media/{first.media[-36:]}/converted")
    site.store.delete_under(f"recordings/{simulated[0]}")
    site.store.put(f"recordings/{orphan}/chunks/0-0", b"nobody's")
    site.store.put(f"erased/{id_of(first.arriving)}", b"")
    with site.sessions.begin() as db:
        db.execute(update(Recording).filter_by(id=id_of(simulated[1])).values(wrapped_key=b"x"))
        chunk = db.get_one(Chunk, (id_of(take), 0))
        chunk.sha256 = chunk.sha256[:16] + "0" * 48
        db.execute(text("DROP INDEX ix_recordings_state"))
    (first.folder / "site.key").chmod(0o644)
    (first.folder / "protocols/posed.toml").write_text("not = [toml")

    found = [line for line in problems(site.settings) if "before its move" not in line]
    expected = [
        "landmarks does not match its checksum",
        f"chunks/0-{chunk.sha256[:16]} does not match its checksum",
        "converted/0 is missing",
        f"{simulated[0]}/run-1/signals is missing",
        f"{orphan} belongs to nothing",
        f"{first.arriving} was erased",
        f"{simulated[1]} does not open",
        "add index ix_recordings_state",
        "others may read",
        "posed.toml",
    ]
    assert [sum(words in line for line in found) for words in expected] == [1] * len(found), found


def test_what_stops_a_start_is_a_problem_and_nothing_is_made(first, tmp_path, only_the_site):
    (empty := tmp_path / "empty").mkdir()
    assert "holds no earlylook site" in problems(Settings(data=empty))[0]
    down = f"postgresql://earlylook@127.0.0.1:{free_port()}/site"
    assert "Database" in problems(Settings(data=empty, database_url=down))[0]
    assert not list(empty.iterdir())

    (first.folder / "store").rename(tmp_path / "unmounted")
    assert "lists recordings that are not in" in problems(Settings(data=first.folder))[0]
    (first.folder / "site.key").unlink()
    assert "key is missing" in problems(Settings(data=first.folder))[0]
    assert not {"store", "site.key"} & {path.name for path in first.folder.iterdir()}
