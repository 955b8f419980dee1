"""The installation's clinics, by name."""

from uuid import UUID

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from earlylook_app.accounts.caller import Caller
from earlylook_app.accounts.tables import Role
from earlylook_app.clinics.tables import Clinic
from earlylook_app.kit.errors import Conflict, Refusal
from earlylook_app.kit.text import fold

COMMAND_LINE = "Command line"


def every_clinic(db: Session) -> list[Clinic]:
    return sorted(db.scalars(select(Clinic)), key=lambda clinic: fold(clinic.name))


def several(db: Session) -> bool:
    return db.execute(select(func.count(Clinic.id))).scalar_one() > 1


def require_free_name(db: Session, name: str, *, but: UUID | None = None) -> None:
    if any(fold(one.name) == fold(name) and one.id != but for one in every_clinic(db)):
        raise Conflict(f"Another clinic is already called “{name}”.")


def named(db: Session, name: str | None) -> Clinic:
    """By name, whatever its case or accents, or by id. An only clinic needs no naming."""
    clinics, wanted = every_clinic(db), fold(" ".join((name or "").split()))
    chosen = [one for one in clinics if name is None or wanted in (fold(one.name), str(one.id))]
    if len(chosen) == 1:
        return chosen[0]
    fault = "Say which clinic, with --clinic" if chosen else f"No clinic is called “{name}”"
    raise Refusal(f"{fault}. This installation has: {'; '.join(one.name for one in clinics)}.")


def at_command_line(db: Session, clinic: str | None = None) -> Caller:
    """Whoever can open the data folder.

    On a new site this makes the clinic, which its founder later takes over.
    """
    if db.scalar(select(Clinic.id).limit(1)) is None:
        db.add(Clinic(name=clinic or "New site"))
        db.flush()
    return Caller(named(db, clinic), COMMAND_LINE, Role.administrator, operator=True)
