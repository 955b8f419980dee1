"""Reading a cohort's screenings for export, a batch at a time."""

import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from uuid import UUID

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session, undefer

from earlylook.cohort import Rating
from earlylook_app.cohorts.members import tracked_takes
from earlylook_app.cohorts.visits import Visit, in_batches
from earlylook_app.judging import ratings
from earlylook_app.kit.database import Json
from earlylook_app.mchat.covariates import mchat_covariates, with_mchat
from earlylook_app.recordings import takes
from earlylook_app.recordings.files import RecordingFiles, StoredTracks
from earlylook_app.recordings.tables import Chunk, Recording
from earlylook_app.references import remeasuring
from earlylook_app.references.service import active
from earlylook_app.results.tables import Result
from earlylook_app.screenings.tables import Screening
from earlylook_app.site import Site


def public_id(visit: Visit) -> str:
    return f"S{hashlib.sha256(visit.id.bytes).hexdigest()[:12].upper()}"


@dataclass(frozen=True)
class Record:
    visit: Visit
    covariates: Json
    measured: Json
    """A `Measures`, left as plain data for speed."""
    estimated: Json
    inputs: list[tuple[str | None, str, str]]
    """The step, kind and checksum of each."""
    ratings: dict[str, list[Rating]]


def covariates_of(db: Session, visits: Sequence[Visit]) -> Iterator[Json]:
    for batch in in_batches(visits):
        mchats = mchat_covariates(db, [visit.id for visit in batch])
        worn = takes.headphones(db, [visit.id for visit in batch])
        for visit in batch:
            yield with_mchat(visit.covariates, mchats.get(visit.id)) | worn.get(visit.id, {})


def results_of(
    site: Site, db: Session, clinic_id: UUID, study: str, visits: Sequence[Visit]
) -> Iterator[Result]:
    """All with the reference in use, so that a column never mixes two tolerances.

    A signed result stays as signed in the chart, so an outdated one is measured afresh here.
    """
    stored = active(db, clinic_id, study)
    for batch in in_batches(visits):
        theirs = select(Result).where(Result.screening_id.in_([visit.id for visit in batch]))
        whole = theirs.options(undefer(Result.measured), undefer(Result.estimated))
        found = {result.screening_id: result for result in db.scalars(whole)}
        behind = remeasuring.behind(db, clinic_id, study)
        outdated = theirs.with_only_columns(Result.screening_id).where(behind)
        screenings = db.scalars(select(Screening).where(Screening.id.in_(outdated))).all()
        found |= {r.screening_id: r for r in remeasuring.measure(site, db, screenings, stored)}
        yield from (found[visit.id] for visit in batch)


def _inputs(
    site: Site, db: Session, visits: Sequence[Visit]
) -> Iterator[list[tuple[str | None, str, str]]]:
    def checksum(take: Recording, parts: list[str]) -> tuple[str, str]:
        if whole := take.settings.get("input_sha256"):
            return "file", whole
        if len(parts) == 1:
            return "file", parts[0]
        if parts:
            return "parts", hashlib.sha256("".join(parts).encode()).hexdigest()
        signals = np.array(list(RecordingFiles(site, take).signals().signals.values()))
        return "track", hashlib.sha256(signals.tobytes()).hexdigest()

    for batch in in_batches(visits):
        real = [visit.id for visit in batch if not visit.simulated]
        recordings, parts = tracked_takes(db, real), defaultdict(list)
        chunks = select(Chunk.recording_id, Chunk.sha256).join(Recording).order_by(Chunk.number)
        for recording_id, sha256 in db.execute(chunks.where(Recording.screening_id.in_(real))):
            parts[recording_id].append(sha256)
        for visit in batch:
            yield [(t.step, *checksum(t, parts[t.id])) for t in recordings.get(visit.id, [])]


def _ratings(db: Session, visits: Sequence[Visit]) -> Iterator[dict[str, list[Rating]]]:
    for batch in in_batches(visits):
        ids = [visit.id for visit in batch]
        rated = ratings.by_recording(db, ids)
        recordings = tracked_takes(db, ids) if rated else {}
        yield from (ratings.by_step(rated, recordings.get(one, ())) for one in ids)


def records(
    site: Site, db: Session, clinic_id: UUID, study: str, visits: Sequence[Visit]
) -> Iterator[Record]:
    results = results_of(site, db, clinic_id, study, visits)
    for visit, covariates, result, inputs, rated in zip(
        visits,
        covariates_of(db, visits),
        results,
        _inputs(site, db, visits),
        _ratings(db, visits),
        strict=True,
    ):
        yield Record(visit, covariates, result.measured, result.estimated or {}, inputs, rated)


def tracks_of(site: Site, visits: Sequence[Visit]) -> Iterator[tuple[Visit, StoredTracks]]:
    for batch in in_batches(visits):
        with site.sessions() as db:
            recordings = tracked_takes(db, [visit.id for visit in batch])
        yield from ((visit, StoredTracks(site, recordings[visit.id])) for visit in batch)
