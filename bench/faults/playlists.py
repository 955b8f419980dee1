"""Uploads that name other files or addresses: a scratch file and a listener of the rig's own."""

import os
import socket
import struct
import subprocess
import sys
from contextlib import contextmanager

import numpy as np

from bench.faults import ways_in
from tests.face.clips import write_video

DASH = """<?xml version="1.0"?>
<MPD xmlns="urn:mpeg:dash:schema:mpd:2011" profiles="urn:mpeg:dash:profile:isoff-on-demand:2011"
 type="static" mediaPresentationDuration="PT1S"><Period><AdaptationSet mimeType="video/mp4">
<Representation id="1" bandwidth="1"><BaseURL>{}</BaseURL></Representation>
</AdaptationSet></Period></MPD>"""
LISTS = {
    "HLS": "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n",
    "HLS master": "#EXTM3U\n#EXT-X-STREAM-INF:BANDWIDTH=1\n{}\n",
    "concat": "ffconcat version 1.0\nfile '{}'\n",
    "DASH": DASH,
}
SDP = "v=0\no=- 0 0 IN IP4 127.0.0.1\ns=x\nc=IN IP4 127.0.0.1\nt=0 0\nm=video {} RTP/AVP 32\n"


def _with_pictures_elsewhere(movie, path):
    """A QuickTime file whose data reference is an alias of `path`. Its own pictures are blanked."""
    named = os.fsencode(path)
    named += bytes(len(named) % 2)
    alias = bytes(130) + struct.pack(">hh", 1, 1) + bytes(16)
    alias += struct.pack(">hh", 2, len(named)) + named + struct.pack(">hh", -1, 0)
    entry = struct.pack(">I4sI", 12 + len(alias), b"alis", 0) + alias
    movie = bytearray(movie)
    index, pictures = movie.rindex(b"moov"), movie.index(b"mdat") + 4
    movie[pictures : index - 4] = bytes(index - 4 - pictures)
    for box in (b"moov", b"trak", b"mdia", b"minf", b"dinf", b"dref"):
        at = movie.index(box, index) - 4
        struct.pack_into(">I", movie, at, struct.unpack_from(">I", movie, at)[0] + len(entry) - 12)
    movie[at + 16 : at + 28] = entry
    return bytes(movie)


@contextmanager
def _watched(folder):
    """Yields playlists by name. Opening what they name fails the scenario."""
    pictures = [np.full((240, 320, 3), 128, np.uint8)] * 90
    movie = write_video(folder / "secret.mov", pictures).read_bytes()
    secret = write_video(folder / "secret.ts", pictures)
    # Reading a file sets its time of access, since that is older than its last change.
    for path in (secret, folder / "secret.mov"):
        os.utime(path, (1, 2))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
        targets = {"file": secret, "neighbour": secret.name}
        targets["address"] = f"http://127.0.0.1:{port}/secret.ts"
        lists = {
            f"{kind} of {name}": text.format(target).encode()
            for kind, text in LISTS.items()
            for name, target in targets.items()
        }
        lists["SDP of address"] = SDP.format(port).encode()
        lists["QuickTime of file"] = _with_pictures_elsewhere(movie, folder / "secret.mov")
        yield lists
        listener.setblocking(False)
        try:
            listener.accept()
        except BlockingIOError:
            pass
        else:
            raise AssertionError("An address was opened.")
    for path in (secret, folder / "secret.mov"):
        assert path.stat().st_atime == 1, "A file was read."
    secret.read_bytes()
    assert secret.stat().st_atime != 1, "This disk does not show reads. Set TMPDIR to another."


def _analyze(folder, lists):
    """Under the endings that FFmpeg would go by, too."""
    endings = {"HLS": "m3u8", "concat": "ffconcat", "DASH": "mpd", "SDP": "sdp", "QuickTime": "mov"}
    names = []
    for number, (name, content) in enumerate(lists.items()):
        for ending in ("mp4", endings[name.split()[0]]):
            names.append(f"list{number}{ending}.{ending}")
            (folder / names[-1]).write_bytes(content)
    command = [sys.executable, "-m", "earlylook_app", "analyze", *names, "--out", "out"]
    done = subprocess.run([*command, "--jobs", "1"], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 1 and all(f"{name}: " in done.stderr for name in names), done.stderr
    assert "unexpectedly" not in done.stderr and not list(folder.glob("out/*/summary.json"))
    return len(names)


def run(rig, rng, quick):
    with _watched(rig.scratch) as lists:
        tries = [(name, way) for name in lists for way in ways_in.FOR_VIDEOS]
        if quick:
            tries = [(name, rng.choice(ways_in.FOR_VIDEOS)) for name in lists]
        for name, way in tries:
            cause = way(rig, lists[name])
            assert cause and "The analysis" not in cause, (name, way.__name__, cause)
        return {
            "uploads refused": len(tries),
            "files refused by `earlylook analyze`": _analyze(rig.scratch, lists),
            "files read or addresses opened": "none",
        }
