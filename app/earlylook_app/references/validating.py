"""Model cards, and trying a model on people whom it never saw."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from uuid import UUID, uuid4

from sqlalchemy.orm import Session

from earlylook.analysis import Analysis
from earlylook.cohort import Member
from earlylook.models.model import Model
from earlylook.models.performance import Accuracy
from earlylook.progress import Progress
from earlylook_app.accounts.caller import Caller
from earlylook_app.audit import service as audit
from earlylook_app.cohorts import runs
from earlylook_app.cohorts.requests import Source
from earlylook_app.kit.errors import Conflict, NotFound
from earlylook_app.kit.text import Entry
from earlylook_app.references import service
from earlylook_app.references.tables import StoredReference, StoredValidation
from earlylook_app.sharing import reach
from earlylook_app.site import Site

VALIDATE = "validate"
TRAINING = "training"


class Request(Entry):
    version: UUID
    cohort: Source


def model_of(stored: StoredReference) -> Model:
    if stored.scoring_model is None:
        raise Conflict("That is a reference, without a model.")
    return stored.scoring_model


def _checked(db: Session, caller: Caller, request: Request) -> Model:
    model = model_of(service.get(db, caller, request.version))
    if model.study != request.cohort.filter.study:
        raise Conflict(f"The model belongs to the {model.study} study, and the cohort to another.")
    return model


def start(db: Session, caller: Caller, request: Request) -> runs.Run:
    _checked(db, caller, request)
    return runs.start(db, caller, VALIDATE, f"Validating on {request.cohort.name}", request)


def on_members(
    caller: Caller, request: Request, model: Model, members: Sequence[Member], progress: Progress
) -> StoredValidation:
    from earlylook.models import validation

    found = validation.validate(model, members, progress=progress)
    return StoredValidation(
        id=uuid4(),
        stored_id=request.version,
        cohort=request.cohort.name,
        by=caller.name,
        shortfall=shortfall(found.accuracy),
        card_json=found.card.model_dump_json(),
    )


def shortfall(accuracy: Accuracy) -> str | None:
    """The least that an approval needs. Whether it is enough is the administrator's judgement."""
    if accuracy.auc.interval[0] <= 0.5:
        return "It did no better than chance could: the AUC's 95% interval reaches 0.5."
    if accuracy.sensitivity.value + accuracy.specificity.value <= 1:
        return "Its threshold flags typical participants as often as autistic ones."
    return None


def validate(
    site: Site, caller: Caller, request: Request, progress: Progress
) -> Callable[[Session], StoredValidation]:
    with site.sessions() as db:
        model = _checked(db, caller, request)
    chosen, members = request.cohort.read(site, caller, "Validation")
    found = on_members(caller, request, model, members, progress)

    def keep(db: Session) -> StoredValidation:
        reach.require_still(db, caller, chosen.clinics)
        db.add(found)
        audit.record(db, caller, "Validated a model", detail=f"{found.cohort}: {found.stored_id}")
        return found

    return keep


@lru_cache(maxsize=4)
def _training_card(model_json: str, prevalence: float) -> Analysis:
    from earlylook.models.card import model_card

    return model_card(Model.model_validate_json(model_json), prevalence=prevalence)


def card(db: Session, stored: StoredReference, which: str) -> Analysis:
    """From training, or from the validation with this id."""
    if which == TRAINING and stored.model_json:
        return _training_card(
            stored.model_json, service.prevalence(db, stored.clinic_id, stored.study)
        )
    for one in service.validations(db, stored):
        if str(one.id) == which:
            return Analysis.model_validate_json(one.card_json)
    raise NotFound("This model has no such card.")
