"""A clinic's screenings that consent to research."""

from collections.abc import Iterator, Sequence
from datetime import date
from itertools import starmap
from typing import NamedTuple, TypeVar
from uuid import UUID

from sqlalchemy import ColumnElement, exists, func, select
from sqlalchemy.orm import Session

from earlylook.cohort import Label, LabelSource, Setting, Sex
from earlylook_app.cohorts.tables import Exclusion
from earlylook_app.consent.service import in_research
from earlylook_app.imports.repeats import visit_covariates
from earlylook_app.kit.database import Json
from earlylook_app.participants.tables import Participant
from earlylook_app.recordings.tables import Recording, RecordingState
from earlylook_app.results.tables import Result
from earlylook_app.screenings.tables import Screening, ScreeningState

Item = TypeVar("Item")
AT_ONCE = 200


def in_batches(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    return (items[start : start + AT_ONCE] for start in range(0, len(items), AT_ONCE))


class Visit(NamedTuple):
    """One screening, as a filter sees it."""

    id: UUID
    pseudonym: str
    day: date
    age_months: float
    sex: Sex
    label: Label | None
    label_source: LabelSource | None
    covariates: Json
    setting: Setting
    simulated: bool
    measured: bool
    usable_steps: int | None
    tracker: str | None
    stimuli: str
    exclusion: str | None
    clinic: str | None = None
    """Named only in a cohort that spans clinics."""

    @property
    def site(self) -> str | None:
        return None if (site := self.covariates.get("site")) is None else str(site)


def may_be_studied() -> ColumnElement[bool]:
    """For a query that joins screenings to participants."""
    return in_research() & Screening.erase_at.is_(None)


def settled() -> ColumnElement[bool]:
    """The screening has its result, and none of its recordings waits to be tracked again."""
    waiting = exists().where(
        Recording.screening_id == Screening.id, Recording.state == RecordingState.queued
    )
    return (Screening.state == ScreeningState.done) & ~waiting


def consenting(db: Session, clinic_id: UUID, study: str) -> list[Visit]:
    """By pseudonym and then age."""
    return _visits(db, Screening.clinic_id == clinic_id, Screening.study == study)


def one_by_one(
    db: Session, clinic_id: UUID, study: str, first: UUID | None = None
) -> Iterator[Visit]:
    """As `consenting`, from the screening `first` on, and read only as far as they are used."""
    keys = select(Participant.pseudonym, Screening.age_months, Screening.id).join(Screening)
    own = db.execute(keys.where(Screening.clinic_id == clinic_id, Screening.study == study))
    ids = [key[-1] for key in sorted(map(tuple, own))]
    if first:
        ids = ids[ids.index(first) :] if first in ids else []
    for batch in in_batches(ids):
        yield from _visits(db, Screening.id.in_(batch))


def _visits(db: Session, *which: ColumnElement[bool]) -> list[Visit]:
    rows = db.execute(
        select(
            Screening.id,
            Participant.pseudonym,
            Screening.day,
            Screening.age_months,
            Participant.sex,
            Participant.label,
            Participant.label_source,
            Participant.covariates,
            Screening.setting,
            Screening.simulated,
            settled() & Result.screening_id.is_not(None),
            Result.usable_steps,
            func.coalesce(Result.tracker, Result.measured[("versions", "tracker")].as_string()),
            Screening.played["stimuli"].as_string(),
            Exclusion.reason,
        )
        .join_from(Screening, Participant)
        .outerjoin(Result)
        .outerjoin(Exclusion)
        .where(*which, may_be_studied())
    )
    own = visit_covariates(db, select(Screening.id).where(*which))
    visits = (
        v._replace(covariates=v.covariates | own[v.id]) if v.id in own else v
        for v in starmap(Visit, rows)
    )
    return sorted(visits, key=lambda v: (v.pseudonym, v.age_months, v.id))
