"""Sending screenings as the player does, and checking what became of them."""

import time
from collections import Counter
from contextlib import contextmanager
from threading import Event, Thread
from uuid import UUID

import httpx

from earlylook_app.recordings.files import RecordingFiles
from earlylook_app.recordings.tables import Recording
from tests.site import SAMPLE, begin_recording, ok, put_chunk, start_screening, wait_until

VIDEO = SAMPLE.read_bytes()
PATIENCE_SECONDS = 600


class Insistent(httpx.Client):
    """Repeats a request until it is answered. What was acknowledged is never sent again."""

    def __init__(self, **options):
        super().__init__(**options)
        self.obstacles = Counter()

    def request(self, *given, **options):
        deadline, met = time.monotonic() + PATIENCE_SECONDS, set()
        while time.monotonic() < deadline:
            try:
                response = super().request(*given, **options)
                if response.status_code < 500 and response.status_code != 429:
                    self.obstacles.update(met)
                    return response
                met.add(response.status_code)
            except httpx.TransportError as error:
                met.add("no server" if isinstance(error, httpx.ConnectError) else "cut off")
            time.sleep(0.2)
        raise TimeoutError(f"Never answered: {met}")


def pieces(content, count):
    return [
        content[len(content) * n // count : len(content) * (n + 1) // count] for n in range(count)
    ]


def id_of(path):
    return UUID(path.rpartition("/")[2])


def send(client, screening, step, video=VIDEO, chunks=1, pause=0):
    recording = begin_recording(client, screening, step)
    for number, piece in enumerate(pieces(video, chunks)):
        ok(put_chunk(client, recording, number, piece))
        time.sleep(pause)
    ok(client.post(f"{recording}/complete", json={"chunks": chunks}))
    return recording


def send_screening(client, **how):
    """The set-up test and both steps. Returns the screening, and the steps' recordings."""
    screening = start_screening(client)
    send(client, screening, None)
    return screening, [send(client, screening, step, **how) for step in ("bubbles", "puppy")]


def stored(rig, recording):
    with rig.site.sessions() as db:
        return RecordingFiles(rig.site, db.get_one(Recording, id_of(recording))).video(db).read()


def _polled(rig, path, states):
    def settled():
        answer = ok(rig.insistent.get(path))
        return answer if answer["state"] in states else time.sleep(0.15)

    return wait_until(settled, PATIENCE_SECONDS)


def outcome(rig, path):
    """Of a recording or a replacement, once a worker has dealt with it."""
    return _polled(rig, path, ("tracked", "failed", "ready", "refused"))


def result(rig, screening):
    _polled(rig, f"/api{screening}", ("done", "failed"))
    return ok(rig.insistent.get(f"/api{screening}/result"))["summary"]


def undisturbed(rig):
    if not hasattr(rig, "undisturbed"):
        rig.undisturbed = result(rig, send_screening(rig.api)[0])
        assert any(value is not None for value in rig.undisturbed["measures"].values())
    return rig.undisturbed


def require_whole(rig, screening, recordings):
    assert result(rig, screening) == undisturbed(rig), "The result differs."
    assert all(stored(rig, one) == VIDEO for one in recordings), "A chunk was lost."
    assert len(ok(rig.insistent.get(f"/api{screening}/recordings"))) == len(recordings)


@contextmanager
def steady_traffic(rig, families):
    """Each family sends one screening after another. In the end, all must be whole."""
    undisturbed(rig)
    rig.insistent.obstacles.clear()
    sent, errors, stopping = [], [], Event()

    def family():
        try:
            own = []
            while not (stopping.is_set() and own):
                own.append(send_screening(rig.insistent, chunks=20, pause=0.05))
                if len(own) > 1:  # Keeps the queue short, but never empty.
                    result(rig, own[-2][0])
            sent.extend(own)
        except Exception as error:
            errors.append(error)

    threads = [Thread(target=family, daemon=True) for _ in range(families)]
    for thread in threads:
        thread.start()
    try:
        yield sent
    finally:
        stopping.set()
    for thread in threads:
        thread.join()
    if errors:
        raise errors[0]
    for screening, recordings in sent:
        require_whole(rig, screening, recordings)
    assert 500 not in rig.insistent.obstacles, "A request met an unnamed fault."
