"""Simulated participants as rows of a site, measured and scored by the real code."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from uuid import uuid4

from dateutil.relativedelta import relativedelta
from sqlalchemy import insert
from sqlalchemy.orm import Session

from earlylook.cohort import Member, UnfitCohort
from earlylook.progress import Progress
from earlylook.studies.base import Study
from earlylook_app.accounts.caller import Caller
from earlylook_app.clinics.tables import Clinic
from earlylook_app.cohorts import service as cohorts
from earlylook_app.cohorts.filter import Filter, first_study
from earlylook_app.cohorts.requests import Source
from earlylook_app.consent.tables import ConsentDecision
from earlylook_app.consent.texts import SHIPPED_VERSION
from earlylook_app.judging import ratings
from earlylook_app.judging.tables import Turn
from earlylook_app.kit.clock import now
from earlylook_app.participants import service as participants
from earlylook_app.participants.ages import ADULT_MONTHS
from earlylook_app.participants.tables import LabelSource, new_pseudonym
from earlylook_app.recordings.files import RecordingFiles
from earlylook_app.recordings.tables import Recording, RecordingState
from earlylook_app.references import learning
from earlylook_app.references.tables import Activation, StoredReference
from earlylook_app.results import service as results
from earlylook_app.screenings.tables import Screening, ScreeningState
from earlylook_app.site import Site

SEED = 1
HOURS_BETWEEN_VISITS = 9


def _screening(clinic: Clinic, study: Study, number: int, member: Member) -> Screening:
    visit = now() - timedelta(hours=HOURS_BETWEEN_VISITS * number)
    months, part = divmod(member.age_months, 1)
    details = participants.Details(
        given_name="Simulated",
        family_name=f"{'child' if member.age_months < ADULT_MONTHS else 'adult'} {number}",
        birth_date=visit.date() - relativedelta(months=int(months), days=int(28 * part)),
        sex=member.sex,
        record_number=f"SIM-{number:03}"
        if study.key == first_study()
        else f"SIM-{study.key}-{number:03}",
    )
    child = participants.build(clinic.id, details)
    child.id, child.simulated, child.created_at, child.active_at = uuid4(), True, visit, visit
    child.label, child.identity.screened_at_months = member.label, member.age_months
    child.label_source = LabelSource(member.label_source) if member.label_source else None
    child.pseudonym = new_pseudonym()
    named = {"site": member.site, "group": member.group}
    child.covariates = {k: v for k, v in {**member.covariates, **named}.items() if v is not None}
    return Screening(
        id=uuid4(),
        clinic_id=clinic.id,
        participant=child,
        participant_id=child.id,
        study=study.key,
        played=study.played_by(member).model_dump(mode="json"),
        setting=member.setting or "clinic",
        day=visit.date(),
        age_months=member.age_months,
        state=ScreeningState.done,
        simulated=True,
        consented=True,
        revision=1,
        created_at=visit,
        finished_at=visit,
    )


def _store_tracks(site: Site, screening: Screening, member: Member) -> list[Recording]:
    recordings = []
    for step, track in member.tracks.items():
        recording = Recording(
            id=uuid4(),
            screening_id=screening.id,
            step=step,
            wrapped_key=site.key.new_wrapped_key(),
            mime_type="",
            settings={},
            state=RecordingState.tracked,
            reached_end=True,
            run=1,
            capture=track.capture.model_dump(),
            face_found=True,
            created_at=screening.created_at,
        )
        RecordingFiles(site, recording).put_signals(track, durable=False)
        recordings.append(recording)
    return recordings


def _consent(screening: Screening) -> ConsentDecision:
    return ConsentDecision(
        participant_id=screening.participant_id,
        screening_id=screening.id,
        care=True,
        research=True,
        text_version=SHIPPED_VERSION,
        recorded_by="Simulation",
        at=screening.created_at,
    )


def _learn(
    site: Site, caller: Caller, source: Source, cohort: list[Member], progress: Progress
) -> StoredReference:
    """A model where the study has one and its paper's cohort is large enough, else a reference."""
    if source.study({}).predictors:
        with suppress(UnfitCohort):
            request = learning.Request(cohort=source, model=True)
            return learning.from_members(site, caller, request, cohort, progress)
    request = learning.Request(cohort=source, options=dict(source.study({}).demo_options))
    return learning.from_members(site, caller, request, cohort, progress)


def source_of(study: Study) -> Source:
    return Source(name=f"Simulated: {study.title}", filter=Filter(study=study.key))


def simulate(
    site: Site, caller: Caller, study: Study, people: Iterable[Member], progress: Progress
) -> Callable[[Session], list[tuple[Screening, Member]]]:
    """Returns what stores them all, with a saved cohort and what was learnt from it, in use."""
    clinic, source = caller.clinic, source_of(study)
    pairs = [(_screening(clinic, study, n, m), m) for n, m in enumerate(people, start=1)]
    with ThreadPoolExecutor(2) as pool:
        storing = pool.submit(lambda: [r for s, m in pairs for r in _store_tracks(site, s, m)])
        cohort = [replace(m, participant=s.participant.pseudonym) for s, m in pairs]
        stored, learnt_at = _learn(site, caller, source, cohort, progress), now()
        measured = list(pool.map(lambda p: results.compute(p[0], p[1].tracks, stored), pairs))

    def save(db: Session) -> list[tuple[Screening, Member]]:
        screenings = [screening for screening, _ in pairs]
        db.add_all([stored, *screenings])
        db.flush()
        in_use = Activation(clinic_id=clinic.id, study=study.key, stored=stored, by=caller.name)
        in_use.prevalence, in_use.at = study.prevalence, learnt_at
        db.add_all([in_use, *storing.result(), *measured, *map(_consent, screenings)])
        db.flush()
        members = {screening.id: member for screening, member in pairs}
        if turns := [
            row
            for take in storing.result()
            for row in ratings.as_rows(
                take, members[take.screening_id].ratings.get(take.step or "", ())
            )
        ]:
            db.execute(insert(Turn), turns)
        cohorts.save(db, caller, cohorts.NewCohort(name=source.name, study=study.key))
        return pairs

    return save
