"""Taking someone who has left out of what models hold on single participants."""

from collections.abc import Sequence, Set
from uuid import UUID

from sqlalchemy import select
from sqlalchemy.orm import Session

from earlylook.models.model import HeldOut
from earlylook_app.accounts.caller import Caller
from earlylook_app.audit import service as audit
from earlylook_app.clinics.tables import Clinic
from earlylook_app.cohorts.visits import Visit, in_batches
from earlylook_app.consent.service import in_research
from earlylook_app.kit.clock import now
from earlylook_app.participants.tables import Participant
from earlylook_app.references import service
from earlylook_app.references.tables import StoredReference
from earlylook_app.screenings.tables import Screening
from earlylook_app.sharing import reach

MODEL_GONE = "Its model was deleted, as it held the values of someone who has left. Train again."
# Locked, or of two workers that each rewrite a model, one would put back whom the other took out.
_MODELS = (
    select(StoredReference)
    .where(StoredReference.model_id.is_not(None))
    .order_by(StoredReference.id)
    .with_for_update(key_share=True)
)


def forget_leavers(db: Session, *, at: UUID | None = None) -> None:
    """Those who left research, and those whose clinic no longer shares with the model's."""
    for stored in db.scalars(_MODELS.filter_by(clinic_id=at) if at else _MODELS).all():
        training = stored.model and stored.model.training
        stays = in_research() & reach.open_to(Participant.clinic_id, stored.clinic_id)
        left: set[str] = set()
        for batch in in_batches(list(training.participants) if training else []):
            theirs = select(Participant.pseudonym).where(Participant.pseudonym.in_(batch))
            left.update(db.scalars(theirs.where(~stays)))
        _forget_in(db, stored, left)


def forget(db: Session, clinic_id: UUID, pseudonyms: Set[str], study: str) -> None:
    """At their own clinic, and at every clinic that it shares with."""
    holders = StoredReference.clinic_id.in_(reach.receiving(db, clinic_id))
    for stored in db.scalars(_MODELS.filter_by(study=study).where(holders)).all():
        _forget_in(db, stored, pseudonyms)


def forget_erased(db: Session, stored: StoredReference, visits: Sequence[Visit]) -> None:
    """For a model just trained on these: an erasure meanwhile could not reach it."""
    erased = select(Participant.pseudonym).join(Screening).where(Screening.erase_at <= now())
    gone: set[str] = set()
    for batch in in_batches([visit.id for visit in visits]):
        gone.update(db.scalars(erased.where(Screening.id.in_(batch))))
    _forget_in(db, stored, gone)


def _forget_in(db: Session, stored: StoredReference, pseudonyms: Set[str]) -> None:
    """Only their fold stays, so that a model still never scores someone whom it learnt from."""
    if (model := stored.model) is None or model.training is None:
        return
    people = model.training.participants
    held = [key for key in pseudonyms & people.keys() if people[key].trial]
    if model.classifier.personal and any(people[key].predictors for key in held):
        _delete_model(db, stored)
    elif held:
        rest = people | {key: HeldOut(fold=people[key].fold) for key in held}
        training = model.training.model_copy(update={"participants": rest})
        stored.model_json = model.model_copy(update={"training": training}).model_dump_json()


def _delete_model(db: Session, stored: StoredReference) -> None:
    """Without one of its rows it would be another model, of unknown accuracy."""
    system = Caller.automatic(db.get_one(Clinic, stored.clinic_id))
    audit.record(db, system, "Deleted a model that held a leaver", detail=str(stored.model_id))
    stored.model_id = stored.model_json = stored.approved_by = stored.approved_at = None
    stored.origin = f"{stored.origin}. {MODEL_GONE}"
    in_use = service.current(db, stored.clinic_id, stored.study)
    if in_use and in_use.stored_id == stored.id:
        service.put_in_use(db, system, stored.study, stored, in_use.prevalence)
