"""Applying a filter: who is in, and who was left out at which step."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import date

from pydantic import Field
from sqlalchemy.orm import Session

from earlylook_app.accounts.caller import Caller
from earlylook_app.clinics.tables import Clinic
from earlylook_app.cohorts import across
from earlylook_app.cohorts.filter import Filter
from earlylook_app.cohorts.visits import Visit
from earlylook_app.kit.text import View, fold
from earlylook_app.screenings.tables import Screening
from earlylook_app.sharing import reach
from earlylook_app.site import Site

NOT_CONSENTED = "No consent to research, withdrawn or deleted"


class Count(View):
    """Of screenings."""

    title: str
    total: int
    by_group: dict[str, int] = Field(default_factory=dict)
    """By label. Empty for those who gave no consent, whose labels are not for research."""


class Flow(View):
    started: int
    excluded: list[Count]
    included: Count
    participants: int
    by_clinic: dict[str, int] = Field(default_factory=dict)
    """The included screenings of a cohort that spans clinics."""
    not_shared: list[str] = Field(default_factory=list)
    """The cohort's clinics that are left out, as they do not share with you today."""

    @property
    def warnings(self) -> list[str]:
        return [
            f"{name} does not share its screenings with you, so they are left out."
            for name in self.not_shared
        ]


@dataclass(frozen=True)
class Selection:
    visits: list[Visit]
    """By pseudonym and then age, an order that says nothing of dates."""
    flow: Flow
    clinics: list[Clinic]


def _rules(site: Site, wanted: Filter) -> Iterator[Callable[[Visit], str | None]]:
    """Each gives the reason to leave a screening out. The first that does is the one counted."""

    def unless(keep: Callable[[Visit], object], reason: str) -> Callable[[Visit], str | None]:
        return lambda visit: None if keep(visit) else reason

    simulated = site.demo if wanted.simulated is None else wanted.simulated
    oldest = math.inf if wanted.oldest is None else wanted.oldest + 1
    first, last = wanted.first_day or date.min, wanted.last_day or date.max
    labels = {"known": ("autistic", "typical"), "pending": (None,)}.get(
        wanted.label or "", (wanted.label,)
    )
    yield unless(lambda v: v.simulated == simulated, "Not simulated" if simulated else "Simulated")
    yield unless(lambda v: v.measured, "Unfinished, or not yet measured")
    yield unless(lambda v: first <= v.day <= last, "Outside the dates")
    yield unless(lambda v: (wanted.youngest or 0) <= v.age_months < oldest, "Outside the ages")
    yield unless(lambda v: wanted.sex in (None, v.sex), "Another sex")
    yield unless(
        lambda v: not wanted.site or fold(wanted.site) == fold(v.site or ""), "Another site"
    )
    yield unless(lambda v: wanted.setting in (None, v.setting), "Another setting")
    yield unless(lambda v: not wanted.label or v.label in labels, "Another label, or none")
    yield unless(lambda v: wanted.tracker in (None, v.tracker), "Another tracker")
    yield unless(lambda v: wanted.stimuli in (None, v.stimuli), "Other stimuli")
    yield unless(
        lambda v: (v.usable_steps or 0) >= (wanted.usable_steps or 0), "Too few usable recordings"
    )


def _on_review(visit: Visit) -> str | None:
    return visit.exclusion and f"Excluded on review: {visit.exclusion}"


def _count(title: str, visits: list[Visit]) -> Count:
    groups = Counter(visit.label or "pending" for visit in visits)
    return Count(title=title, total=len(visits), by_group=dict(sorted(groups.items())))


def matching(site: Site, wanted: Filter, visits: Iterable[Visit]) -> Iterator[Visit]:
    """With those that were excluded on review."""
    rules = list(_rules(site, wanted))
    return (visit for visit in visits if not any(rule(visit) for rule in rules))


def apply(site: Site, db: Session, caller: Caller, wanted: Filter) -> Selection:
    clinics, closed = across.clinics_of(db, caller, wanted)
    visits = [v for one in clinics for v in across.visits_at(db, caller, one, wanted.study)]
    # Another clinic does not even tell how many of its families said no.
    started = sum(visit.clinic is not None for visit in visits)
    if any(one.id == caller.clinic.id for one in clinics):
        own = db.query(Screening.id).filter_by(clinic_id=caller.clinic.id, study=wanted.study)
        started += own.count()
    excluded = [Count(title=NOT_CONSENTED, total=started - len(visits))]
    for rule in (*_rules(site, wanted), _on_review):
        by_reason: dict[str | None, list[Visit]] = {}
        for visit in visits:
            by_reason.setdefault(rule(visit), []).append(visit)
        visits = by_reason.pop(None, [])
        excluded += [_count(str(reason), out) for reason, out in by_reason.items()]
    by_clinic = {}
    if across.spans(caller, wanted):
        visits = sorted(across.among_others(caller, visits), key=lambda visit: visit.pseudonym)
        counts = Counter(visit.clinic for visit in visits)
        by_clinic = {one.name: counts[one.name] for one in clinics}
    flow = Flow(
        started=started,
        excluded=[step for step in excluded if step.total > 0],
        included=_count("In the cohort", visits),
        participants=len({visit.pseudonym for visit in visits}),
        by_clinic=by_clinic,
        not_shared=closed,
    )
    return Selection(visits, flow, clinics)


def record_use(db: Session, caller: Caller, chosen: Selection, purpose: str) -> None:
    for clinic in chosen.clinics:
        reach.record_use(db, caller, clinic, purpose, chosen.flow.by_clinic.get(clinic.name, 0))
