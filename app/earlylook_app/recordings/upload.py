"""Receiving a recording in numbered, checksummed chunks. Every call may be repeated."""

import hashlib
import json
from uuid import UUID

from pydantic import Field, JsonValue, StrictInt, TypeAdapter, ValidationError, field_validator
from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from earlylook.face.track import Span
from earlylook.protocol import HEADPHONES
from earlylook_app.accounts.caller import Caller
from earlylook_app.audit import service as audit
from earlylook_app.jobs.queue import Priority
from earlylook_app.kit.clock import now
from earlylook_app.kit.database import insert_once
from earlylook_app.kit.errors import Conflict, Refusal, TooLarge
from earlylook_app.kit.text import Entry, Line
from earlylook_app.recordings import abandoned, takes
from earlylook_app.recordings.files import RecordingFiles
from earlylook_app.recordings.tables import Chunk, Recording, RecordingState
from earlylook_app.screenings import service as screenings
from earlylook_app.screenings.ages import date_from_today
from earlylook_app.screenings.tables import Screening
from earlylook_app.site import Site

MAX_CHUNK_BYTES = 16 * 2**20
MAX_RECORDING_BYTES = 2 * 2**30
MAX_FAMILY_BYTES = 8 * 2**30
MAX_CHUNKS = 10_000
MAX_RECORDINGS = 300
MAX_SETTINGS_CHARACTERS = 8_000
_Spans = TypeAdapter(list[Span])


class ChecksumMismatch(Refusal):
    def __init__(self, number: int) -> None:
        super().__init__(f"Chunk {number} does not match its checksum. Send it again.")


class ChunkConflict(Conflict):
    pass


class ChunksMissing(Conflict):
    def __init__(self, numbers: list[int]) -> None:
        listed = ", ".join(map(str, numbers[:20]))
        super().__init__(f"{len(numbers)} of the recording's chunks have not arrived: {listed}.")


class Tap(Entry):
    x: float = Field(ge=0, le=1)
    y: float = Field(ge=0, le=1)


class NewRecording(Entry):
    step: Line | None
    mime_type: Line = ""
    settings: dict[str, JsonValue] = Field(default_factory=dict)
    face: Tap | None = None

    @field_validator("settings")
    @classmethod
    def _small(cls, settings: dict[str, JsonValue]) -> dict[str, JsonValue]:
        if len(json.dumps(settings, allow_nan=False)) > MAX_SETTINGS_CHARACTERS:
            raise ValueError(f"must be under {MAX_SETTINGS_CHARACTERS} characters")
        return settings


class Shown(Entry):
    """One screen, on the recording's clock. That runs on when the camera has stopped."""

    key: Line
    start_s: float = Field(allow_inf_nan=False)
    end_s: float = Field(allow_inf_nan=False)


class Completion(Entry):
    chunks: int = Field(ge=0, le=MAX_CHUNKS)
    reached_end: bool = True
    spans: list[Span] | None = Field(default=None, max_length=1_000)
    screens: list[Shown] = Field(default_factory=list, max_length=1_000)
    answers: dict[Line, StrictInt] = Field(default_factory=dict)
    """By screen key: a rating from 1, or a choice counted from 0."""
    events: list[dict[str, JsonValue]] = Field(default_factory=list, max_length=10_000)


def register(
    site: Site,
    db: Session,
    caller: Caller,
    screening: Screening,
    recording_id: UUID,
    entry: NewRecording,
) -> Recording:
    if db.get(Recording, recording_id) is None:
        screenings.require_may_record(caller)
        screenings.require_open(screening)
        earlier = takes.of_screening(db, screening)
        if len(earlier) >= MAX_RECORDINGS:
            raise TooLarge(f"A screening can hold {MAX_RECORDINGS} recordings. Start a new one.")
        insert_once(
            db,
            Recording,
            id=recording_id,
            screening_id=screening.id,
            step=None if entry.step is None else screenings.step_of(screening, entry.step).key,
            wrapped_key=site.key.new_wrapped_key(),
            mime_type=entry.mime_type,
            settings=entry.settings,
            tap=entry.face and entry.face.model_dump(),
        )
        if entry.step and screening.finished_at is None and not takes.counting(earlier):
            date_from_today(caller, screening)
    recording = takes.get(db, screening, recording_id)
    if recording.step != entry.step:
        raise Conflict("This recording was begun for another step.")
    return recording


def _require_unfinished(db: Session, recording: Recording, number: int) -> None:
    finished = recording.state is not RecordingState.uploading and not recording.given_up
    if finished and db.get(Chunk, (recording.id, number)) is None:
        raise ChunkConflict("This recording is already complete.")


_own, _bytes = Chunk.recording_id == bindparam("take"), select(func.sum(Chunk.size))
_HELD = select(
    select(Chunk.sha256).where(_own, Chunk.number == bindparam("number")).scalar_subquery(),
    _bytes.where(_own).scalar_subquery(),
    _bytes.join(Recording)
    .where(Recording.screening_id == bindparam("screening"))
    .scalar_subquery(),
)
"""The checksum that a number has, and the bytes in the recording and in its screening."""


def add_chunk(
    site: Site,
    db: Session,
    recording: Recording,
    number: int,
    sha256: str,
    content: bytes,
    *,
    by_family: bool = False,
) -> None:
    sha256 = sha256.lower()
    if hashlib.sha256(content).hexdigest() != sha256:
        raise ChecksumMismatch(number)
    which = {"take": recording.id, "number": number, "screening": recording.screening_id}
    arrived, in_recording, in_screening = db.execute(_HELD, which).one()
    if arrived is None:
        # Whoever has a link must not be able to fill the disk.
        if by_family and (in_screening or 0) >= MAX_FAMILY_BYTES:
            raise TooLarge(f"A screening may hold {MAX_FAMILY_BYTES // 2**30} GB. Start a new one.")
        _require_unfinished(db, recording, number)
        if (in_recording or 0) + len(content) > MAX_RECORDING_BYTES:
            raise TooLarge(f"A recording may be {MAX_RECORDING_BYTES // 2**30} GB at most.")
        RecordingFiles(site, recording).put_chunk(number, sha256, content)
        abandoned.reopen(db, recording)
        # Again under the lock, since it may have been completed while the file was written.
        _require_unfinished(db, recording, number)
        row = {"recording_id": recording.id, "number": number, "size": len(content)}
        if insert_once(db, Chunk, sha256=sha256, **row):
            return
        arrived = db.get_one(Chunk, (recording.id, number)).sha256
    if arrived != sha256:
        raise ChunkConflict(f"A different chunk {number} has already arrived.")


def note_spans(recording: Recording, as_json: str | None) -> None:
    """Until the recording is complete, in case it never is."""
    if as_json and recording.chunk_count is None:
        try:
            spans = _Spans.validate_json(as_json)
        except ValidationError:
            raise Refusal("X-Spans must be a JSON list of spans, as in a completion.") from None
        recording.spans = [span.model_dump() for span in spans]


def _check_answers(recording: Recording, answers: dict[str, int]) -> None:
    protocol = recording.screening.protocol
    step = protocol.step(recording.step or "")
    asked = protocol.answers(step) if step else {}
    if step and step.microphone:
        asked[HEADPHONES] = range(2)
    for key, answer in answers.items():
        if key not in asked:
            raise Refusal(f"This step has no question called {key}.")
        if answer not in asked[key]:
            raise Refusal(f"The answer to {key} must be from {asked[key][0]} to {asked[key][-1]}.")


def complete(db: Session, caller: Caller, recording: Recording, entry: Completion) -> None:
    abandoned.reopen(db, recording)
    held = set(db.scalars(select(Chunk.number).where(Chunk.recording_id == recording.id)))
    if missing := sorted(set(range(entry.chunks)) - held):
        raise ChunksMissing(missing)
    if len(held) > entry.chunks:
        raise ChunkConflict(f"{len(held)} chunks have arrived, not {entry.chunks}.")
    _check_answers(recording, entry.answers)
    if recording.chunk_count is not None:
        return
    recording.chunk_count = entry.chunks
    recording.reached_end, recording.events = entry.reached_end, entry.events
    recording.spans = None if entry.spans is None else [span.model_dump() for span in entry.spans]
    recording.screens = [screen.model_dump() for screen in entry.screens]
    recording.answers = dict(entry.answers)
    takes.queue_tracking(db, recording, Priority.live if recording.step else Priority.watched)
    if recording.step is None:
        return
    screening = recording.screening
    screening.participant.active_at = now()
    # Two last steps may complete at once, and the later must see the earlier.
    screenings.lock(db, screening)
    screenings.ask_for_review(screening)
    audit.record(db, caller, "Added a recording", screening.participant_id, recording.step)
    if takes.all_settled(db, screening):
        screening.finished_at = screening.finished_at or now()
    screenings.remeasure(db, screening)
