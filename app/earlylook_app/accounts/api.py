from datetime import datetime
from uuid import UUID

from fastapi import APIRouter, Request

from earlylook_app.accounts import codes, own, tokens
from earlylook_app.accounts.tables import Role
from earlylook_app.kit.text import View
from earlylook_app.web.access import SIGN_IN_COOKIE, Me, signed_in
from earlylook_app.web.context import Db, ThisSite
from earlylook_app.web.cookies import get_cookie

router = APIRouter(tags=["Account"])


class Account(View):
    name: str
    role: Role
    clinic: str


class Token(View):
    id: UUID
    name: str
    expires_at: datetime


@router.get("/me")
@signed_in
def who_am_i(me: Me) -> Account:
    return Account(name=me.name, role=me.role, clinic=me.clinic.name)


@router.get("/tokens")
@signed_in
def list_tokens(db: Db, me: Me) -> list[Token]:
    return [Token.model_validate(token) for token in tokens.owned(db, me)]


@router.delete("/tokens/{token_id}", status_code=204)
@signed_in
def revoke_token(db: Db, me: Me, token_id: UUID) -> None:
    tokens.revoke(db, me, token_id)


@router.put("/me/password", status_code=204)
@signed_in
def change_password(request: Request, db: Db, me: Me, entry: own.PasswordChange) -> None:
    """Ends every other sign-in. API tokens go on working."""
    own.change_password(db, me, entry, get_cookie(request, SIGN_IN_COOKIE) or "")


@router.post("/me/codes")
@signed_in
def begin_codes(site: ThisSite, db: Db, me: Me, entry: own.Confirmation) -> own.Enrolment:
    """A secret for an authenticator app. Codes are on once one is confirmed."""
    return own.begin_codes(site.key, db, me, entry)


@router.post("/me/codes/confirm", status_code=204)
@signed_in
def confirm_codes(request: Request, site: ThisSite, db: Db, me: Me, entry: codes.TypedCode) -> None:
    own.confirm_codes(site.key, db, me, entry, get_cookie(request, SIGN_IN_COOKIE) or "")


@router.post("/me/codes/off", status_code=204)
@signed_in
def end_codes(db: Db, me: Me, entry: own.Confirmation) -> None:
    own.end_codes(db, me, entry)
