"""Checks of the software and the machine, which need no site."""

import hashlib
import platform
import shutil
import sys
from collections.abc import Iterator

from earlylook.errors import EarlylookError
from earlylook_app.doctor.finding import Finding
from earlylook_app.kit.settings import Settings
from earlylook_app.shipped import CHECKSUMS, STATIC

PYTHONS = ((3, 11), (3, 12))
LEAST_FREE_BYTES = 2**30
REINSTALL = "Install earlylook again, in a new virtual environment."


def python() -> Finding:
    remedy = (
        None if sys.version_info[:2] in PYTHONS else "Install earlylook on Python 3.11 or 3.12."
    )
    return Finding("Python", platform.python_version(), remedy)


def opencv() -> Finding:
    try:
        import cv2
    except ImportError as error:
        remedy = f"On Debian: apt-get install libgl1 libglib2.0-0. Otherwise: {REINSTALL}"
        return Finding("OpenCV", f"does not load: {error}", remedy)
    return Finding("OpenCV", cv2.__version__)


def face_models() -> Finding:
    import earlylook
    from earlylook_app.demo.sample import SAMPLE

    try:
        found = earlylook.track(SAMPLE, seconds=0.5).faces
    except (EarlylookError, ImportError, OSError, RuntimeError) as error:
        return Finding("MediaPipe", f"cannot track the sample video: {error}", REINSTALL)
    if not found:
        return Finding("MediaPipe", "its models find no face in the sample video", REINSTALL)
    return Finding("MediaPipe", "its models find the face in the sample video")


def movies() -> Iterator[Finding]:
    lines, whole = CHECKSUMS.read_text().splitlines(), 0
    for checksum, name in (line.split(maxsplit=1) for line in lines):
        if not (path := STATIC / name).is_file():
            yield Finding("Movies", f"{path} is missing", REINSTALL)
        elif hashlib.sha256(path.read_bytes()).hexdigest() != checksum:
            remedy = f"{REINSTALL} To show your own movies, upload them under Admin."
            yield Finding("Movies", f"{path} is not the file that was shipped", remedy)
        else:
            whole += 1
    yield Finding("Movies", f"{whole} movies and pictures match their checksums")


def disk(settings: Settings) -> Finding:
    existing = next(path for path in (settings.data, *settings.data.parents) if path.exists())
    free = shutil.disk_usage(existing).free
    remedy = "Free some space: uploads will soon be refused." if free < LEAST_FREE_BYTES else None
    return Finding("Disk", f"{free / 1e9:,.1f} GB free for {settings.data}", remedy)


def redis(url: str) -> Finding:
    from redis import Redis, RedisError

    try:
        with Redis.from_url(url, socket_connect_timeout=2, socket_timeout=2) as server:
            server.ping()
    except (RedisError, ValueError) as error:
        remedy = "Start it, or correct EARLYLOOK_REDIS_URL. Until then jobs start a little later."
        return Finding("Redis", f"does not answer: {error}", remedy)
    return Finding("Redis", "answers")


def examine(settings: Settings) -> Iterator[Finding]:
    yield python()
    yield opencv()
    yield face_models()
    yield from movies()
    yield disk(settings)
    if settings.redis_url:
        yield redis(settings.redis_url.get_secret_value())
