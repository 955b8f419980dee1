"""Which files the database says that the store holds.

Only columns of the first schema are read, since a site is backed up before it is upgraded.
"""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Set
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import islice
from typing import Any, TypeVar
from uuid import UUID

from sqlalchemy import ColumnElement, Connection, Row, select

from earlylook_app.kit.keys import DamagedFile, Key
from earlylook_app.kit.vault import BLOCK_BYTES
from earlylook_app.media.tables import Replacement, ReplacementState
from earlylook_app.recordings.files import chunk_name
from earlylook_app.recordings.tables import Chunk, Recording, RecordingState

OWNERS: dict[str, type[Recording | Replacement]] = {"recordings": Recording, "media": Replacement}
_DELETED_WHEN_DONE = ("/chunks/", "/excerpts/", "/upload/")
BATCH = 100
THREADS = 8
Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


@dataclass(frozen=True)
class Folder:
    """Of the store, with all its files under one key."""

    name: str
    wrapped_key: bytes
    screening_id: UUID | None
    needed: dict[str, str | None]
    """Names in the store, each with its plain content's SHA-256 where the database has that."""

    def may_hold(self, name: str) -> bool:
        """False for video and sound that the site may have deleted on purpose."""
        return name in self.needed or not any(part in name for part in _DELETED_WHEN_DONE)


def is_whole(key: Key, name: str, sealed: bytes, sha256: str | None = None) -> bool:
    """Every file's AES-GCM tag is a checksum of its name and content."""
    try:
        content = key.open(name, sealed)
    except DamagedFile:
        return False
    return sha256 is None or hashlib.sha256(content).hexdigest() == sha256


def _blocks(name: str, size: int | None) -> list[str]:
    return [f"{name}/{index}" for index, _ in enumerate(range(0, size or 0, BLOCK_BYTES))]


def _of_recording(take: Row[*tuple[Any, ...]], chunks: dict[str, str]) -> Folder:
    names = _blocks("silent", take.silent_bytes) + _blocks("playback", take.playback_bytes)
    if take.state is RecordingState.tracked:
        # Simulated takes were never filmed, and have only signals.
        parts = ["signals"] * bool(take.step) + ["faces"] * bool(take.chunk_count)
        if take.step and take.chunk_count:
            parts += ["landmarks", *(f"thumbnail-{face}" for face in range(take.face_count))]
        names += [f"run-{take.run}/{part}" for part in parts]
    if take.face_picked_in == take.id:
        names.append("picked-face")
    checked = take.state in (RecordingState.tracked, RecordingState.failed)
    video_gone = take.silent_bytes or take.chunk_count == 0 or (checked and take.step is None)
    needed = dict.fromkeys(names) | ({} if video_gone else chunks)
    folder = f"recordings/{take.id}"
    in_store = {f"{folder}/{name}": sha256 for name, sha256 in needed.items()}
    return Folder(folder, take.wrapped_key, take.screening_id, in_store)


def _recordings(connection: Connection, *which: ColumnElement[bool]) -> Iterator[Folder]:
    names = "id screening_id wrapped_key step state run chunk_count face_count face_picked_in"
    names += " silent_bytes playback_bytes"
    query = select(*(getattr(Recording, name) for name in names.split())).where(*which)
    for takes in connection.execute(query.execution_options(yield_per=BATCH)).partitions():
        chunks: dict[UUID, dict[str, str]] = defaultdict(dict)
        theirs = select(Chunk.recording_id, Chunk.number, Chunk.sha256)
        theirs = theirs.where(Chunk.recording_id.in_([take.id for take in takes]))
        for recording_id, number, sha256 in connection.execute(theirs):
            chunks[recording_id][chunk_name(number, sha256)] = sha256
        yield from (_of_recording(take, chunks[take.id]) for take in takes)


def _media(connection: Connection, *which: ColumnElement[bool]) -> Iterator[Folder]:
    sizes = Replacement.upload_bytes, Replacement.converted_bytes
    query = select(Replacement.id, Replacement.wrapped_key, Replacement.state, *sizes)
    for one in connection.execute(query.where(*which)).all():
        names = [
            *_blocks("converted", one.converted_bytes),
            *["poster"] * bool(one.converted_bytes),
        ]
        if one.state is ReplacementState.converting:
            names = _blocks("upload", one.upload_bytes)
        needed = dict.fromkeys(f"media/{one.id}/{name}" for name in names)
        yield Folder(f"media/{one.id}", one.wrapped_key, None, needed)


def folders(connection: Connection) -> Iterator[Folder]:
    yield from _recordings(connection)
    yield from _media(connection)


def folder_named(connection: Connection, name: str) -> Iterator[Folder]:
    """The one, or none."""
    kind, _, owner_id = name.partition("/")
    find = _recordings if kind == "recordings" else _media
    return find(connection, OWNERS[kind].id == UUID(owner_id))


def folders_of_unfinished_erasures(connection: Connection, erased: Set[UUID]) -> set[str]:
    takes = select(Recording.id, Recording.screening_id).execution_options(yield_per=1000)
    return {f"recordings/{one}" for one, whose in connection.execute(takes) if whose in erased}


def is_listed(connection: Connection, folder: str) -> bool:
    """Whether a row owns a folder such as `recordings/<id>`."""
    kind, _, name = folder.partition("/")
    try:
        owner, owner_id = OWNERS[kind], UUID(name)
    except (KeyError, ValueError):
        return False
    return connection.scalar(select(owner.id).where(owner.id == owner_id)) is not None


def in_parallel(work: Callable[[Item], Outcome], items: Iterable[Item]) -> Iterator[Outcome]:
    """In order. Disks and buckets answer several requests in the time of one."""
    pool, rest = ThreadPoolExecutor(THREADS), iter(items)
    try:
        while batch := list(islice(rest, BATCH)):
            yield from pool.map(work, batch)
    finally:
        pool.shutdown(cancel_futures=True)
