"""Chunks that are repeated, reordered, missing or altered, and two tabs on one link."""

import hashlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from bench.faults import client
from bench.faults.client import VIDEO, pieces
from tests.site import begin_recording, make_link, ok, put_chunk, start_screening, use_csrf_header

COUNT = 12


def _tab(rig, link):
    tab = rig.client()
    use_csrf_header(tab, f"{link}/player")
    return tab


def _complete(tab, recording, chunks=COUNT):
    return tab.post(f"{recording}/complete", json={"chunks": chunks})


def _refused(response, error):
    assert response.json()["error"] == error, response.text
    return response.json()["detail"]


def _at_once(rng, calls):
    rng.shuffle(calls)
    with ThreadPoolExecutor(6) as pool:
        return list(pool.map(lambda call: call[0](*call[1:]), calls))


def _jumbled(rng, tabs, screening, step):
    """All but the last call, which completes it."""
    recording, parts = begin_recording(tabs[0], screening, step), pieces(VIDEO, COUNT)
    late = rng.randrange(COUNT)
    numbers = [n for n in range(COUNT) if n != late for _ in range(rng.randint(1, 3))]
    for response in _at_once(
        rng, [(put_chunk, rng.choice(tabs), recording, n, parts[n]) for n in numbers]
    ):
        ok(response)
    assert _refused(_complete(tabs[1], recording), "ChunksMissing").endswith(f": {late}.")
    altered = bytearray(parts[late])
    altered[rng.randrange(len(altered))] ^= 1
    checksum = {"X-Checksum-SHA256": hashlib.sha256(parts[late]).hexdigest()}
    for content in (bytes(altered), parts[late][:-1]):
        sent = tabs[0].put(f"{recording}/chunks/{late}", content=content, headers=checksum)
        _refused(sent, "ChecksumMismatch")
    ok(put_chunk(tabs[1], recording, late, parts[late]))
    _refused(put_chunk(tabs[0], recording, late, bytes(altered)), "ChunkConflict")
    _refused(_complete(tabs[0], recording, COUNT - 1), "ChunkConflict")
    return recording


def _raced(rig, rng, tabs, screening):
    """Two different first chunks at once, and then one chunk too many against the completion."""
    recording = begin_recording(tabs[0], screening, "bubbles")

    def put(tab, number, content):
        response = put_chunk(tab, recording, number, content)
        return content if response.is_success else _refused(response, "ChunkConflict") and b""

    def complete():
        response = _complete(tabs[0], recording, 1)
        return b"!" if response.is_success else _refused(response, "ChunkConflict") and b""

    [first] = filter(None, _at_once(rng, [(put, tabs[0], 0, b"A"), (put, tabs[1], 0, b"B")]))
    [winner] = filter(None, _at_once(rng, [(complete,), (put, tabs[1], 1, b"C")]))
    assert client.stored(rig, recording) == first + winner.strip(b"!")
    return "completion won" if winner == b"!" else "chunk won"


def run(rig, rng, quick):
    rounds, races = 1 if quick else 10, Counter()
    for _ in range(rounds):
        screening = start_screening(rig.api)
        link = make_link(rig.api, screening)
        tabs = [_tab(rig, link), _tab(rig, link)]
        recordings = [_jumbled(rng, tabs, screening, step) for step in ("bubbles", "puppy")]
        for response in _at_once(rng, [(_complete, t, r) for t in tabs for r in recordings]):
            ok(response)
        client.require_whole(rig, screening, recordings)
        races.update(_raced(rig, rng, tabs, screening) for _ in range(5))
    return {"screenings from two tabs, each whole and equal": rounds, "races": dict(races)}
