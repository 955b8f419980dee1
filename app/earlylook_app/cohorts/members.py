"""A cohort's screenings as the library's `Member`s."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from uuid import UUID

from sqlalchemy import Text, cast, select
from sqlalchemy.orm import Session

from earlylook.cohort import Member
from earlylook.protocol import Protocol
from earlylook_app.cohorts.visits import Visit, in_batches
from earlylook_app.imports.privacy import exportable
from earlylook_app.judging import ratings
from earlylook_app.mchat.covariates import mchat_covariates, with_mchat
from earlylook_app.recordings import takes
from earlylook_app.recordings.files import StoredTracks
from earlylook_app.recordings.tables import Recording
from earlylook_app.screenings.tables import Screening
from earlylook_app.site import Site


def tracked_takes(db: Session, screening_ids: Sequence[UUID]) -> dict[UUID, list[Recording]]:
    recordings = defaultdict(list)
    for take in db.scalars(select(Recording).where(Recording.screening_id.in_(screening_ids))):
        recordings[take.screening_id].append(take)
    return {one: takes.tracked(recordings[one]) for one in screening_ids}


def without_private(visits: Sequence[Visit]) -> list[Visit]:
    """Without the covariates that could identify someone, which a table of groups would list."""
    safe = {"site", *exportable([visit.covariates for visit in visits])}
    return [
        visit._replace(covariates={k: v for k, v in visit.covariates.items() if k in safe})
        for visit in visits
    ]


def members(site: Site, db: Session, visits: Sequence[Visit]) -> list[Member]:
    """Tracks stay in the store until they are asked for."""
    found = []
    parse = cache(Protocol.model_validate_json)  # Most screenings played the same one.
    for batch in in_batches(without_private(visits)):
        ids = [visit.id for visit in batch]
        recordings, mchats = tracked_takes(db, ids), mchat_covariates(db, ids)
        rated = ratings.by_recording(db, ids)
        worn = takes.headphones(db, ids)
        played = select(Screening.id, cast(Screening.played, Text)).where(Screening.id.in_(ids))
        protocols = {one: parse(text) for one, text in db.execute(played)}
        found += [
            Member(
                participant=visit.pseudonym,
                age_months=visit.age_months,
                sex=visit.sex,
                label=visit.label,
                tracks=StoredTracks(site, recordings[visit.id]),
                stimuli=visit.stimuli,
                label_source=visit.label_source if visit.label else None,
                covariates=with_mchat(visit.covariates, mchats.get(visit.id))
                | worn.get(visit.id, {}),
                site=visit.site,
                setting=visit.setting,
                protocol=protocols[visit.id],
                ratings=ratings.by_step(rated, recordings[visit.id]),
            )
            for visit in batch
        ]
    return found
