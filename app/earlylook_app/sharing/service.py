"""Granting and revoking research on a clinic's screenings from elsewhere."""

from collections.abc import Sequence
from typing import Annotated, Self
from uuid import UUID

from pydantic import model_validator
from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from earlylook_app.accounts.caller import Caller
from earlylook_app.accounts.tables import User
from earlylook_app.analyses import service as analyses
from earlylook_app.audit import service as audit
from earlylook_app.clinics import directory
from earlylook_app.clinics.tables import Clinic
from earlylook_app.kit.database import insert_once
from earlylook_app.kit.errors import Conflict, NotFound
from earlylook_app.kit.text import BlankIsNone, Email, Entry
from earlylook_app.references import forgetting
from earlylook_app.sharing import reach
from earlylook_app.sharing.tables import EndedShare, Share


class Holder(Entry):
    """A whole clinic, or one researcher or administrator."""

    clinic_id: Annotated[UUID | None, BlankIsNone] = None
    email: Annotated[Email | None, BlankIsNone] = None

    @model_validator(mode="after")
    def _one_of_them(self) -> Self:
        if (self.clinic_id is None) == (self.email is None):
            raise ValueError("name either a clinic or one researcher's email")
        return self


def others(db: Session, caller: Caller) -> list[Clinic]:
    return [one for one in directory.every_clinic(db) if one.id != caller.clinic.id]


def given(db: Session, caller: Caller) -> Sequence[Share]:
    own = select(Share).filter_by(clinic_id=caller.clinic.id)
    return db.scalars(own.order_by(Share.created_at)).all()


def received(db: Session, caller: Caller) -> Sequence[Share]:
    theirs = select(Share).filter_by(to_clinic_id=caller.clinic.id)
    return db.scalars(theirs.order_by(Share.created_at)).all()


def _whom(db: Session, holder: Holder) -> tuple[UUID, UUID | None]:
    if holder.clinic_id:
        if db.get(Clinic, holder.clinic_id) is None:
            raise NotFound("There is no such clinic.")
        return holder.clinic_id, None
    user = db.scalar(select(User).where(User.email == holder.email, reach.does_research()))
    if user is None:
        raise NotFound("No researcher or administrator has that email.")
    return user.clinic_id, user.id


def grant(db: Session, caller: Caller, holder: Holder) -> Share:
    """Granting the same again changes nothing."""
    clinic_id, user_id = _whom(db, holder)
    if clinic_id == caller.clinic.id:
        raise Conflict("Your own clinic's researchers need no grant.")
    whose = {"clinic_id": caller.clinic.id, "to_clinic_id": clinic_id, "to_user_id": user_id}
    if (share := db.scalar(select(Share).filter_by(**whose).limit(1))) is None:
        db.add(share := Share(by=caller.name, **whose))
        db.flush()
        audit.record_at_both(
            db, caller, share.to_clinic, "Began sharing for research", share.holder
        )
    return share


def revoke(db: Session, caller: Caller, share_id: UUID) -> None:
    """What the other clinic stored on single people goes now, so a later grant revives nothing."""
    share = db.get(Share, share_id)
    if share is None or share.clinic_id != caller.clinic.id:
        raise NotFound("There is no such grant.")
    audit.record_at_both(db, caller, share.to_clinic, "Ended sharing for research", share.holder)
    # With any twin that a double click made.
    same = {"to_clinic_id": share.to_clinic_id, "to_user_id": share.to_user_id}
    ended = delete(Share).filter_by(clinic_id=share.clinic_id, **same).returning(Share.id)
    for ended_id in db.scalars(ended).all():
        insert_once(db, EndedShare, id=ended_id)
    analyses.forget_leavers(db)
    forgetting.forget_leavers(db, at=share.to_clinic_id)
