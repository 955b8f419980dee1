"""Gives the demo a version, and a simulated child's signed result, at each of the four stages."""

from dataclasses import replace
from uuid import UUID

from sqlalchemy import select
from sqlalchemy.orm import Session

from earlylook.progress import Progress, part
from earlylook.studies import STUDIES
from earlylook_app.accounts.caller import Caller
from earlylook_app.cohorts.filter import first_study
from earlylook_app.demo import cohort
from earlylook_app.demo.clinic_day import sign_referral
from earlylook_app.jobs.task import Save
from earlylook_app.kit.clock import now
from earlylook_app.participants.tables import Participant
from earlylook_app.references import learning, remeasuring, service, validating
from earlylook_app.results.tables import Result
from earlylook_app.review.tables import Review
from earlylook_app.screenings.tables import Screening
from earlylook_app.site import Site


def example(db: Session, caller: Caller, stage: int) -> UUID | None:
    signed = select(Review).join(Screening).where(Screening.simulated, Screening.signed_at <= now())
    for review in db.scalars(signed.where(Review.clinic_id == caller.clinic.id)):
        if review.signed and review.signed["findings"]["video"].get("stage") == stage:
            return review.screening_id
    return None


def add_stages(site: Site, caller: Caller, progress: Progress) -> Save:
    """The model in use is at stage 3. A wider one is validated on a second simulation."""
    study = STUDIES[first_study()]
    source = cohort.source_of(study)
    from_video = [
        key
        for key, group in study.predictor_groups.items()
        if not any(predictor.covariate for predictor in group.predictors)
    ]
    request = learning.Request(cohort=source, model=True, include=from_video)
    members = source.read(site, caller, "Training")[1]
    wider = learning.from_members(site, caller, request, members, part(progress, 0, 0.5))
    alone = learning.as_stored(caller, wider.reference, f"Frozen from “{source.name}”")
    later = source.model_copy(update={"name": "A second simulated cohort"})
    validation = validating.on_members(
        caller,
        validating.Request(version=wider.id, cohort=later),
        validating.model_of(wider),
        [replace(m, participant=f"later-{m.participant}") for m in study.simulate(cohort.SEED + 1)],
        part(progress, 0.5, 1),
    )

    def save(db: Session) -> None:
        db.add_all([alone, wider])
        db.flush()
        db.add(validation)
        if validation.shortfall is None:
            service.approve(db, caller, wider)
        flagged = (
            select(Screening)
            .join(Participant)
            .join(Result)
            .where(Screening.simulated, Result.outcome == "higher", Participant.label == "autistic")
            .where(Screening.clinic_id == caller.clinic.id)
            .where(Screening.signed_at.is_(None), Screening.erase_at.is_(None))
        )
        examples = db.scalars(flagged.order_by(Screening.day).limit(3)).all()
        for screening, stored in zip(examples, (None, alone, wider), strict=False):
            db.merge(remeasuring.measure(site, db, [screening], stored)[0])
            db.flush()
            db.expire_all()
            sign_referral(db, screening)

    return save
