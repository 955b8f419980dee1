"""Jobs that read a recording's video."""

from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import BinaryIO, cast

from sqlalchemy.orm import Session

import earlylook
from earlylook.face.track import Span
from earlylook.imports.channels import require_channels
from earlylook.studies import get_study
from earlylook_app.jobs.queue import priority_of
from earlylook_app.jobs.tables import Job
from earlylook_app.jobs.task import Progress, Save, Task, save_nothing
from earlylook_app.kit.errors import Conflict
from earlylook_app.recordings import abandoned, sound
from earlylook_app.recordings.faces import hint_for
from earlylook_app.recordings.files import RecordingFiles, discard_chunks
from earlylook_app.recordings.playback import PREPARE_PLAYBACK
from earlylook_app.recordings.tables import STIMULUS, Recording, RecordingState
from earlylook_app.recordings.takes import TRACK, queue_tracking
from earlylook_app.screenings import service as screenings
from earlylook_app.site import Site

SET_UP_TEST_SECONDS = 3


def _still_wanted(db: Session, job: Job) -> Recording | None:
    """Locked, so that a take that is being opened again is not marked as finished."""
    recording = db.get(Recording, job.subject_id, with_for_update={"key_share": True})
    return recording if recording and recording.run == job.arguments["run"] else None


def _follow_up(db: Session, recording: Recording) -> None:
    if recording.step:
        screenings.remeasure(db, recording.screening)
    else:
        discard_chunks(db, recording)


def _track(site: Site, job: Job, progress: Progress) -> Save:
    sound.remove_if_declined(site, job.subject_id)
    with site.sessions() as db:
        if (recording := _still_wanted(db, job)) is None:
            return save_nothing
        files = RecordingFiles(site, recording)
        video, hint = files.video(db), hint_for(site, db, recording)
        screening = recording.screening
    step = screening.protocol.step(recording.step or "")
    spans = None if recording.spans is None else [Span(**span) for span in recording.spans]
    study = get_study(screening.study)
    if step and (stimulus := recording.settings.get(STIMULUS)):
        from earlylook.imports.exports import span_of

        spans = [span_of(video, study.protocol, str(stimulus), step.seconds)]
    follow = partial(study.track, step=step) if step else earlylook.track
    track = follow(
        video,
        face=hint,
        spans=spans if step else None,
        seconds=step.seconds if step else SET_UP_TEST_SECONDS,
        progress=progress,
    )
    require_channels(track, study.protocol)
    if screening.simulated:
        track = replace(track, capture=track.capture.model_copy(update={"simulated": True}))
    if step:
        files.put_track(replace(track, answers={**track.answers, **recording.answers}))
    else:
        files.put_hints(track)

    def save(db: Session) -> None:
        if recording := _still_wanted(db, job):
            recording.state = RecordingState.tracked
            recording.capture = track.capture.model_dump()
            recording.face_found = any(face.measured for face in track.faces)
            recording.face_count = len(track.faces)
            _follow_up(db, recording)

    return save


def _tracking_failed(db: Session, job: Job, reason: str) -> None:
    if recording := _still_wanted(db, job):
        recording.state, recording.error = RecordingState.failed, reason
        _follow_up(db, recording)


def _check_retry(db: Session, job: Job) -> None:
    if (recording := _still_wanted(db, job)) is None:
        raise Conflict("The recording has changed since.")
    if recording.step is None:
        raise Conflict("The test during set-up keeps no video.")
    screenings.require_unsigned(recording.screening)


def _retry(db: Session, job: Job) -> None:
    recording = db.get_one(Recording, job.subject_id)
    queue_tracking(db, recording, priority_of(job))
    screenings.remeasure(db, recording.screening)


def _prepare_playback(site: Site, job: Job, progress: Progress) -> Save:
    from earlylook.face.playback import remux

    sound.remove_if_declined(site, job.subject_id)
    with site.sessions() as db:
        recording = db.get(Recording, job.subject_id)
        if recording is None or recording.playback_bytes:
            return save_nothing
        files = RecordingFiles(site, recording)
        video = files.video(db)
    copy = files.playback_writer()
    media_type = remux(video, cast(BinaryIO, copy))
    copy.save()

    def save(db: Session) -> None:
        if recording := db.get(Recording, job.subject_id):
            recording.playback_bytes, recording.playback_type = copy.size, media_type

    return save


TASKS = (
    Task("close_abandoned", lambda *_: abandoned.close_silent, every=timedelta(minutes=10)),
    Task(TRACK, _track, _tracking_failed, check_retry=_check_retry, retry=_retry),
    Task(PREPARE_PLAYBACK, _prepare_playback, silent_seconds=900),
)
