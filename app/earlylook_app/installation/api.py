from uuid import UUID

from fastapi import APIRouter

from earlylook_app.accounts.tables import User
from earlylook_app.installation import clinics, operators
from earlylook_app.kit.text import View
from earlylook_app.web import access
from earlylook_app.web.access import Me
from earlylook_app.web.context import Db

router = APIRouter(tags=["Clinics and operators"])


class Operator(View):
    id: UUID
    name: str
    email: str
    clinic: str


def _operator(user: User) -> Operator:
    return Operator(id=user.id, name=user.name, email=user.email, clinic=user.clinic.name)


@router.get("/clinics")
@access.operators
def list_clinics(db: Db) -> list[clinics.Listed]:
    return clinics.listed(db)


@router.post("/clinics", status_code=201)
@access.operators
def add_clinic(db: Db, me: Me, entry: clinics.NewClinic) -> clinics.Invited:
    """Its first administrator, `name`, chooses a password at the one-time `password_path`."""
    return clinics.add(db, me, entry)


@router.post("/clinics/{clinic_id}/invitation")
@access.operators
def invite_again(
    db: Db, me: Me, clinic_id: UUID, entry: clinics.FirstAdministrator
) -> clinics.Invited:
    """Replaces an invitation that has not been used."""
    return clinics.invite_again(db, me, clinic_id, entry)


@router.get("/operators")
@access.operators
def list_operators(db: Db) -> list[Operator]:
    return [_operator(user) for user in operators.everyone(db)]


@router.post("/operators", status_code=201)
@access.operators
def name_operator(db: Db, me: Me, entry: operators.NewOperator) -> Operator:
    """An administrator of any clinic."""
    return _operator(operators.name(db, me, entry))


@router.delete("/operators/{user_id}", status_code=204)
@access.operators
def remove_operator(db: Db, me: Me, user_id: UUID) -> None:
    """They stay an administrator of their clinic. The last operator cannot be removed."""
    operators.remove(db, me, user_id)
