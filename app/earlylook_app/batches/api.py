from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Depends, Header, Path

from earlylook_app.batches import report, service
from earlylook_app.batches.plan import Offer
from earlylook_app.recordings import upload
from earlylook_app.recordings.tables import Recording
from earlylook_app.web.access import Me, research_staff
from earlylook_app.web.context import BINARY_BODY, Body, Db, ThisSite

router = APIRouter(prefix="/batches", tags=["Batches"])
MAX_OFFER_BYTES = 40 * 2**20


def _recording(db: Db, me: Me, batch_id: UUID, take_id: UUID) -> Recording:
    return service.recording_of(db, service.get(db, me, batch_id), take_id)


Sent = Annotated[Recording, Depends(_recording)]


@router.post("/dry-run", max_body_size=MAX_OFFER_BYTES)
@research_staff
def dry_run_batch(site: ThisSite, db: Db, me: Me, offer: Offer) -> report.Report:
    """What would become of each file. Changes nothing."""
    return report.of_plan(service.dry_run(site, db, me, offer))


@router.post("", max_body_size=MAX_OFFER_BYTES)
@research_staff
def start_batch(site: ThisSite, db: Db, me: Me, offer: Offer) -> service.Started:
    """Start or resume a batch. Send each of `uploads` in chunks of `chunk_bytes`."""
    return service.start(site, db, me, offer)


@router.get("/{batch_id}")
@research_staff
def get_batch(db: Db, me: Me, batch_id: UUID) -> report.Report:
    return report.of_batch(db, service.get(db, me, batch_id))


@router.put(
    "/{batch_id}/recordings/{take_id}/chunks/{number}",
    status_code=204,
    max_body_size=service.CHUNK_BYTES,
    openapi_extra=BINARY_BODY,
)
@research_staff
def put_batch_chunk(
    site: ThisSite,
    db: Db,
    recording: Sent,
    number: Annotated[int, Path(ge=0, lt=upload.MAX_CHUNKS)],
    x_checksum_sha256: Annotated[str, Header()],
    content: Body,
) -> None:
    upload.add_chunk(site, db, recording, number, x_checksum_sha256, content)


@router.post("/{batch_id}/recordings/{take_id}/complete", status_code=204)
@research_staff
def complete_batch_file(db: Db, me: Me, recording: Sent) -> None:
    service.complete(db, me, recording)
