"""Bringing a batch in. Every call may be repeated, and does only what is still undone."""

from collections.abc import Sequence
from uuid import UUID, uuid5

from sqlalchemy import Select, delete, select
from sqlalchemy.orm import Session

from earlylook.face.track import Span
from earlylook.imports.trials import marked_span
from earlylook.protocol import Protocol
from earlylook_app.accounts.caller import Caller
from earlylook_app.accounts.tables import Role
from earlylook_app.audit import service as audit
from earlylook_app.batches.pictures import with_step
from earlylook_app.batches.plan import Item, Offer, plan
from earlylook_app.batches.tables import Batch, BatchItem
from earlylook_app.imports.tables import ImportedScreening, Visit
from earlylook_app.jobs import queue
from earlylook_app.kit.clock import now
from earlylook_app.kit.errors import Conflict, NotFound
from earlylook_app.kit.text import View
from earlylook_app.recordings import abandoned, takes, upload
from earlylook_app.recordings.tables import STIMULUS, Chunk, Recording, RecordingState
from earlylook_app.screenings import service as screenings
from earlylook_app.screenings.protocols import protocol_for
from earlylook_app.screenings.tables import Screening, ScreeningState
from earlylook_app.site import Site

CHECKSUM = "checksum"
CHUNK_BYTES = 8 * 2**20


class Upload(View):
    path: str
    recording_id: UUID
    held: list[int]
    """The chunks that have already arrived."""


class Started(View):
    id: UUID
    chunk_bytes: int = CHUNK_BYTES
    uploads: list[Upload]


def visible(caller: Caller) -> Select[Batch]:
    """File names may name children, so a researcher sees only their own."""
    own = select(Batch).where(Batch.clinic_id == caller.clinic.id)
    return own if caller.role is Role.administrator else own.where(Batch.user_id == caller.user_id)


def get(db: Session, caller: Caller, batch_id: UUID) -> Batch:
    if batch := db.scalar(visible(caller).where(Batch.id == batch_id)):
        return batch
    raise NotFound("There is no such batch.")


def recent(db: Session, caller: Caller) -> Sequence[Batch]:
    return db.scalars(visible(caller).order_by(Batch.created_at.desc()).limit(50)).all()


def dry_run(site: Site, db: Session, caller: Caller, offer: Offer) -> list[Item]:
    return plan(db, caller, protocol_for(site, db, caller.clinic.id, offer.study), offer)


def start(site: Site, db: Session, caller: Caller, offer: Offer) -> Started:
    """Make the screenings and recordings that are missing, and say which files to send."""
    protocol = protocol_for(site, db, caller.clinic.id, offer.study)
    items = plan(db, caller, protocol, offer)
    contents = sorted(file.content for file in offer.files)
    batch_id = uuid5(caller.user_id or caller.clinic.id, repr((offer.study, contents)))
    who = {"clinic_id": caller.clinic.id, "user_id": caller.user_id, "author": caller.name}
    db.merge(Batch(id=batch_id, study=offer.study, **who))
    db.execute(delete(BatchItem).where(BatchItem.batch_id == batch_id))

    uploads: dict[str, Upload] = {}
    for item in items:
        row = BatchItem(batch_id=batch_id, path=item.path, status=item.status, reason=item.reason)
        if item.target:
            take = db.get(Recording, item.recording_id) or _begin(site, db, caller, protocol, item)
            row.recording = take
            _retry_if_failed(db, take)
            if take.state is RecordingState.uploading:
                # A file with several steps is sent and stored once.
                held = db.scalars(select(Chunk.number).where(Chunk.recording_id == take.id))
                mine = Upload(path=item.path, recording_id=take.id, held=list(held))
                holder = uploads.setdefault(item.path, mine).recording_id
                take.video_in = None if holder == take.id else holder
        db.add(row)
    if uploads:
        audit.record(db, caller, "Started a batch", detail=f"{len(uploads)} files")
    return Started(id=batch_id, uploads=list(uploads.values()))


def _retry_if_failed(db: Session, take: Recording) -> None:
    """The cause may have passed, as a full disk or a killed worker does."""
    if take.state is RecordingState.failed or take.screening.state is ScreeningState.failed:
        if take.state is RecordingState.failed:
            takes.queue_tracking(db, take, queue.Priority.batch)
        screenings.remeasure(db, take.screening, queue.Priority.batch)


def _begin(site: Site, db: Session, caller: Caller, protocol: Protocol, item: Item) -> Recording:
    target, claim = item.target, item.claim
    assert target and item.file
    if (screening := db.get(Screening, target.screening_id)) is None:
        visit = db.get(Visit, target.visit.id) or db.merge(target.visit)
        screening = Screening(
            id=target.screening_id,
            clinic_id=caller.clinic.id,
            participant_id=target.participant.id,
            study=protocol.key,
            played=protocol.model_dump(mode="json"),
            setting=visit.setting or "clinic",
            consented=True,
            sound_consented=protocol.microphone,
            day=visit.day or caller.clinic.today,
            age_months=target.age_months,
            state=ScreeningState.recording,
        )
        db.add(screening)
        db.flush()
        db.add(ImportedScreening(screening_id=screening.id, visit_id=visit.id))
    if claim.trial:
        earlier = [take.step for take in takes.of_screening(db, screening)]
        screening.played = with_step(screening.protocol, earlier, claim.trial).model_dump(
            mode="json"
        )
    step = screenings.step_of(screening, claim.step)
    spans = claim.trial.spans if claim.trial else (Span(step_s=0, video_s=0, seconds=step.seconds),)
    if not claim.trial and (claim.start_s or claim.end_s):
        spans = (marked_span(screening.protocol, step, claim.start_s, claim.end_s),)
    recording = Recording(
        id=item.recording_id,
        screening_id=screening.id,
        step=claim.step,
        wrapped_key=site.key.new_wrapped_key(),
        mime_type="",
        settings={"input": item.file.content}
        | ({STIMULUS: claim.stimulus} if claim.stimulus else {}),
        spans=[span.model_dump() for span in spans],
        answers=dict(claim.trial.answers) if claim.trial else {},
        face_id=claim.face_id,
    )
    db.add(recording)
    db.flush()
    return recording


def recording_of(db: Session, batch: Batch, recording_id: UUID) -> Recording:
    own = select(BatchItem).filter_by(batch_id=batch.id, recording_id=recording_id)
    if (item := db.scalar(own)) is None or item.recording is None:
        raise NotFound("There is no such recording in this batch.")
    screenings.require_open(item.recording.screening)
    return item.recording


def complete(db: Session, caller: Caller, holder: Recording) -> None:
    """The whole file has arrived: queue each step in it, behind all other work."""
    abandoned.reopen(db, holder)
    screenings.lock(db, screening := holder.screening)
    if holder.state is not RecordingState.uploading:
        return
    size = int(holder.settings["input"].partition("-")[0])
    chunks = db.scalars(
        select(Chunk).filter_by(recording_id=holder.id).order_by(Chunk.number)
    ).all()
    if missing := sorted(set(range(-(-size // CHUNK_BYTES))) - {chunk.number for chunk in chunks}):
        raise upload.ChunksMissing(missing)
    if sum(chunk.size for chunk in chunks) != size:
        raise Conflict("The file changed while it was being sent. Import it again.")
    recordings = takes.of_screening(db, screening)
    queue.enqueue(db, CHECKSUM, holder.id, queue.Priority.batch)
    for take in recordings:
        if holder.id in (take.id, take.video_in) and take.state is RecordingState.uploading:
            take.chunk_count, take.reached_end = len(chunks), True
            takes.queue_tracking(db, take, queue.Priority.batch)
    audit.record(db, caller, "Imported a recording", screening.participant_id, holder.step or "")
    if all(take.chunk_count for take in takes.counting(recordings).values()):
        screening.finished_at = screening.finished_at or now()
    screenings.remeasure(db, screening, queue.Priority.batch)
