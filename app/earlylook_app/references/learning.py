"""Freezing references and training models."""

from collections.abc import Callable, Sequence
from uuid import uuid4

from pydantic import Field
from sqlalchemy.orm import Session

from earlylook.cohort import Member
from earlylook.models.model import Model, fit_model
from earlylook.progress import Progress
from earlylook.reference import Reference
from earlylook_app.accounts.caller import Caller
from earlylook_app.audit import service as audit
from earlylook_app.cohorts import runs
from earlylook_app.cohorts.requests import Options, Source
from earlylook_app.kit.text import Line
from earlylook_app.references import forgetting, service
from earlylook_app.references.tables import StoredReference
from earlylook_app.sharing import reach
from earlylook_app.site import Site

LEARN = "learn"


class Learning(Options):
    model: bool = False
    """Train a model on top of the reference."""
    include: list[Line] = Field(default_factory=list, max_length=50)
    """Any of the study's optional groups of predictors."""


class Request(Learning):
    cohort: Source


def as_stored(caller: Caller, learnt: Reference | Model, origin: str) -> StoredReference:
    reference = learnt.reference if isinstance(learnt, Model) else learnt
    stored = StoredReference(
        id=uuid4(),
        clinic_id=caller.clinic.id,
        study=reference.study,
        origin=origin,
        by=caller.name,
        reference_json=reference.model_dump_json(),
    )
    if isinstance(learnt, Model):
        stored.model_id, stored.model_json = learnt.id, learnt.model_dump_json()
    return stored


def start(db: Session, caller: Caller, request: Request) -> runs.Run:
    study = request.cohort.study(request.options)
    if request.model:
        study.chosen_predictors(request.include)
    doing = "Training a model on" if request.model else "Freezing a reference from"
    return runs.start(db, caller, LEARN, f"{doing} {request.cohort.name}", request)


def from_members(
    site: Site, caller: Caller, request: Request, members: Sequence[Member], progress: Progress
) -> StoredReference:
    study, name = request.cohort.study(request.options), request.cohort.name
    if not request.model:
        return as_stored(caller, study.fit_reference(members, progress), f"Frozen from “{name}”")
    with site.sessions() as db:
        prevalence = service.prevalence(db, caller.clinic.id, study.key)
    model = fit_model(
        study, members, prevalence=prevalence, include=request.include, progress=progress
    )
    return as_stored(caller, model, f"Trained on “{name}”")


def learn(
    site: Site, caller: Caller, request: Request, progress: Progress
) -> Callable[[Session], StoredReference]:
    chosen, members = request.cohort.read(
        site, caller, "Training" if request.model else "A reference"
    )
    stored = from_members(site, caller, request, members, progress)
    if chosen.flow.by_clinic:
        stored.origin += f" ({'; '.join(name for name, n in chosen.flow.by_clinic.items() if n)})"

    def keep(db: Session) -> StoredReference:
        reach.require_still(db, caller, chosen.clinics)
        db.add(stored)
        action = "Trained a model" if request.model else "Froze a reference"
        audit.record(db, caller, action, detail=f"{request.cohort.name}: {stored.id}")
        forgetting.forget_erased(db, stored, chosen.visits)
        return stored

    return keep
