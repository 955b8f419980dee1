from typing import Annotated, Self
from uuid import UUID

from fastapi import APIRouter, Depends, Header, Path, Response

from earlylook.face.track import Capture
from earlylook.quality import capture_problems
from earlylook_app.audit import service as audit
from earlylook_app.kit.errors import NotFound
from earlylook_app.kit.text import View
from earlylook_app.recordings import faces, playback, takes, upload
from earlylook_app.recordings.files import RecordingFiles
from earlylook_app.recordings.tables import Recording, RecordingState
from earlylook_app.screenings.dependencies import ThisScreening, unblocked
from earlylook_app.site import Site
from earlylook_app.web.access import Me, clinical_staff, with_the_child
from earlylook_app.web.context import BINARY_BODY, Body, Db, ThisSite

router = APIRouter(prefix="/screenings/{screening_id}/recordings", tags=["Recordings"])


def _recording(db: Db, me: Me, screening_id: UUID, recording_id: UUID) -> Recording:
    return takes.get(db, unblocked(db, me, screening_id), recording_id)


ThisRecording = Annotated[Recording, Depends(_recording)]


class Take(View):
    id: UUID
    step: str | None
    state: RecordingState
    error: str | None
    reached_end: bool
    answers: dict[str, int]
    face_found: bool
    faces: int = 0
    problems: tuple[str, ...] = ()
    measured_face: upload.Tap | None = None

    @classmethod
    def of(cls, site: Site, recording: Recording) -> Self:
        take = cls.model_validate(recording)
        if recording.state is RecordingState.tracked and recording.capture:
            take.faces = recording.face_count
            take.problems = tuple(p.code for p in capture_problems(Capture(**recording.capture)))
            if take.faces and take.face_found:
                x, y = RecordingFiles(site, recording).hints()[0].point or (0.5, 0.5)
                take.measured_face = upload.Tap.model_construct(x=x, y=y)
        return take


@router.get("")
@clinical_staff
def list_recordings(site: ThisSite, db: Db, screening: ThisScreening) -> list[Take]:
    return [Take.of(site, take) for take in takes.of_screening(db, screening) if take.step]


@router.put("/{recording_id}")
@with_the_child
def begin_recording(
    site: ThisSite,
    db: Db,
    me: Me,
    screening: ThisScreening,
    recording_id: UUID,
    entry: upload.NewRecording,
) -> Take:
    """Begin a recording under a random UUID of your own making."""
    return Take.of(site, upload.register(site, db, me, screening, recording_id, entry))


@router.put(
    "/{recording_id}/chunks/{number}",
    status_code=204,
    max_body_size=upload.MAX_CHUNK_BYTES,
    openapi_extra=BINARY_BODY,
)
@with_the_child
def put_chunk(
    site: ThisSite,
    db: Db,
    content: Body,
    me: Me,
    screening_id: UUID,
    recording_id: UUID,
    number: Annotated[int, Path(ge=0, lt=upload.MAX_CHUNKS)],
    x_checksum_sha256: Annotated[str, Header()],
    x_spans: Annotated[str | None, Header()] = None,
) -> None:
    """The next part of the file, up to 16 MB, numbered from 0. An answer means it is on disk.

    With `X-Spans`, the spans so far as JSON, a recording that is never completed is still measured.
    """
    # The busiest route finds its rows and commits in this one thread, holding the lock briefly.
    recording = _recording(db, me, screening_id, recording_id)
    upload.add_chunk(site, db, recording, number, x_checksum_sha256, content, by_family=not me.role)
    upload.note_spans(recording, x_spans)
    db.commit()


@router.post("/{recording_id}/complete")
@with_the_child
def complete_recording(
    site: ThisSite, db: Db, me: Me, recording: ThisRecording, entry: upload.Completion
) -> Take:
    """Declare the number of chunks. Without `spans`, the video starts with the movie."""
    upload.complete(db, me, recording, entry)
    return Take.of(site, recording)


@router.get("/{recording_id}")
@with_the_child
def get_recording(site: ThisSite, recording: ThisRecording) -> Take:
    return Take.of(site, recording)


@router.get("/{recording_id}/faces/{index}", response_class=Response)
@clinical_staff
def face_thumbnail(
    site: ThisSite, db: Db, me: Me, recording: ThisRecording, index: int
) -> Response:
    """A JPEG of one of the faces seen. The measured face is number 0."""
    faces.require_face(recording, index)
    audit.record_view(db, me, "Viewed a result", recording.screening.participant_id)
    return Response(RecordingFiles(site, recording).thumbnail(index), media_type="image/jpeg")


@router.post("/{recording_id}/faces/{index}/pick", status_code=204)
@clinical_staff
def pick_face(site: ThisSite, db: Db, me: Me, recording: ThisRecording, index: int) -> None:
    """Track the screening again, measuring this face."""
    faces.pick(site, db, me, recording, index)


@router.post("/{recording_id}/playback")
@clinical_staff
def prepare_playback(db: Db, recording: ThisRecording) -> playback.Playback:
    """Ask for a playable copy. Repeat until it is ready, then fetch `video`."""
    return playback.prepare(db, recording)


@router.get("/{recording_id}/video", response_class=Response)
@clinical_staff
def video(
    site: ThisSite,
    db: Db,
    me: Me,
    recording: ThisRecording,
    byte_range: Annotated[str, Header(alias="Range")] = "",
) -> Response:
    if not (size := recording.playback_bytes):
        raise NotFound("Ask for this recording's playback first.")
    audit.record_view(
        db, me, "Watched a recording", recording.screening.participant_id, recording.step or ""
    )
    file = RecordingFiles(site, recording).playback()
    return playback.in_ranges(file, size, byte_range, recording.playback_type)


@router.get("/{recording_id}/landmarks")
@clinical_staff
def landmarks(site: ThisSite, db: Db, me: Me, recording: ThisRecording) -> playback.Overlay:
    audit.record_view(
        db, me, "Watched a recording", recording.screening.participant_id, recording.step or ""
    )
    return playback.overlay(site, recording)
