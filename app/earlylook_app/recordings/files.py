"""What is stored for a recording, all under its own key."""

import io
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import BinaryIO

import numpy as np
from pydantic import ConfigDict, TypeAdapter
from sqlalchemy import select
from sqlalchemy.orm import Session

from earlylook.face.person import FaceHint
from earlylook.face.track import Track
from earlylook.values import Floats
from earlylook_app.jobs.discarding import discard_after_commit
from earlylook_app.kit.vault import BlockWriter, JoinedFile, read_blocks
from earlylook_app.recordings.tables import Chunk, Recording
from earlylook_app.site import Site

_Hints = TypeAdapter(list[FaceHint])
_Stills = TypeAdapter(
    tuple[bytes, ...], config=ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")
)


def chunk_name(number: int, sha256: str) -> str:
    # With the checksum in the name, two different uploads of one number cannot meet.
    return f"chunks/{number}-{sha256[:16]}"


def discard_chunks(db: Session, recording: Recording) -> None:
    discard_after_commit(db, recording.id, f"recordings/{recording.id}/chunks")


class RecordingFiles:
    def __init__(self, site: Site, recording: Recording) -> None:
        self._site, self._recording = site, recording
        self._vault = site.vault(f"recordings/{recording.id}", recording.wrapped_key)
        self._run = f"run-{recording.run}"

    def put_chunk(self, number: int, sha256: str, content: bytes) -> None:
        self._vault.put(chunk_name(number, sha256), content)

    def video(self, db: Session) -> BinaryIO:
        if holder := self._recording.video_in:
            return RecordingFiles(self._site, db.get_one(Recording, holder)).video(db)
        if size := self._recording.silent_bytes:
            return io.BufferedReader(read_blocks(self._vault, "silent", size))
        own = select(Chunk).where(Chunk.recording_id == self._recording.id).order_by(Chunk.number)
        pieces = [(chunk_name(chunk.number, chunk.sha256), chunk.size) for chunk in db.scalars(own)]
        return io.BufferedReader(JoinedFile(self._vault, pieces))

    def silent_writer(self) -> BlockWriter:
        return BlockWriter(self._vault, "silent")

    def delete_video(self) -> None:
        self._vault.delete_under("chunks")
        self._vault.delete_under("excerpts")

    def put_signals(self, track: Track, *, durable: bool = True) -> None:
        self._vault.put(f"{self._run}/signals", track.signals_to_bytes(), durable=durable)

    def put_hints(self, track: Track) -> None:
        self._vault.put(f"{self._run}/faces", _Hints.dump_json([f.hint for f in track.faces]))

    def put_track(self, track: Track) -> None:
        self.put_signals(track)
        self.put_hints(track)
        if track.stills:
            self._vault.put(f"{self._run}/stills", _Stills.dump_json(track.stills))
        landmarks = io.BytesIO()
        np.save(landmarks, track.landmarks)
        self._vault.put(f"{self._run}/landmarks", landmarks.getvalue())
        for index, face in enumerate(track.faces):
            self._vault.put(f"{self._run}/thumbnail-{index}", face.thumbnail)

    def signals(self) -> Track:
        return Track.from_signal_bytes(self._vault.get(f"{self._run}/signals"))

    def stills(self) -> tuple[bytes, ...]:
        try:
            return _Stills.validate_json(self._vault.get(f"{self._run}/stills"))
        except FileNotFoundError:
            return ()

    def landmarks(self) -> Floats:
        stored: Floats = np.load(io.BytesIO(self._vault.get(f"{self._run}/landmarks")))
        return stored

    def hints(self) -> list[FaceHint]:
        """One for each face that was seen, the measured one first."""
        return _Hints.validate_json(self._vault.get(f"{self._run}/faces"))

    def thumbnail(self, index: int) -> bytes:
        return self._vault.get(f"{self._run}/thumbnail-{index}")

    def put_picked_face(self, hint: FaceHint) -> None:
        self._vault.put("picked-face", hint.model_dump_json().encode())

    def picked_face(self) -> FaceHint:
        return FaceHint.model_validate_json(self._vault.get("picked-face"))

    def put_excerpt(self, name: str, clip: bytes) -> None:
        self._vault.put(f"excerpts/{name}", clip)

    def excerpt(self, name: str) -> bytes:
        return self._vault.get(f"excerpts/{name}")

    def playback_writer(self) -> BlockWriter:
        return BlockWriter(self._vault, "playback")

    def playback(self) -> JoinedFile:
        return read_blocks(self._vault, "playback", self._recording.playback_bytes or 0)


class StoredTracks(Mapping[str, Track]):
    """Tracks by step, without landmarks. Each is read when asked for, and not kept."""

    def __init__(self, site: Site, recordings: Sequence[Recording]) -> None:
        self._site = site
        self._recordings = {take.step: take for take in recordings if take.step}

    def __getitem__(self, step: str) -> Track:
        return RecordingFiles(self._site, self._recordings[step]).signals()

    def with_stills(self, step: str) -> Track:
        files = RecordingFiles(self._site, self._recordings[step])
        return replace(files.signals(), stills=files.stills())

    def __contains__(self, step: object) -> bool:
        return step in self._recordings

    def __iter__(self) -> Iterator[str]:
        return iter(self._recordings)

    def __len__(self) -> int:
        return len(self._recordings)
