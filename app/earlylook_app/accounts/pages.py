import re
from urllib.parse import urlencode
from uuid import UUID

from fastapi import APIRouter, Response

from earlylook_app.accounts import codes, invitations, own, sign_in, tokens
from earlylook_app.accounts.tables import User
from earlylook_app.clinics.time_zones import time_zones
from earlylook_app.web.access import SIGN_IN_COOKIE, Me, public, signed_in
from earlylook_app.web.address import qr_code
from earlylook_app.web.context import ThisSite, client_address
from earlylook_app.web.cookies import clear_cookie, get_cookie, set_cookie
from earlylook_app.web.page import Page

router = APIRouter()


def _cookie(page: Page) -> str:
    return get_cookie(page.request, SIGN_IN_COOKIE) or ""


def _enter(page: Page, user: User, destination: str = "/", *, code_given: bool = False) -> Response:
    if user.codes_on and not code_given:
        destination = f"/sign-in?{urlencode({'step': 'code', 'next': destination})}"
    on_this_site = re.fullmatch(r"/(?![/\\])[!-~]*", destination)
    response = page.redirect(destination if on_this_site else "/")
    sign_in.end(page.db, _cookie(page))
    secret = sign_in.start(page.db, user, code_given=code_given)
    set_cookie(page.request, response, SIGN_IN_COOKIE, secret)
    return response


@router.get("/sign-in")
@public
def sign_in_form(page: Page, step: str = "") -> Response:
    if step == "code" and sign_in.awaiting_code(page.db, _cookie(page)):
        return page.render("accounts/code.html")
    return page.render("accounts/sign_in.html", founded=invitations.is_founded(page.db))


@router.post("/sign-in")
@public
def submit_sign_in(page: Page, site: ThisSite, next: str = "/") -> Response:
    if "code" in page.typed:
        with page.on_refusal(lambda: sign_in_form(page, "code")):
            user = sign_in.check_code(site.key, page.db, _cookie(page), page.entry(codes.TypedCode))
        return _enter(page, user, next, code_given=True)
    with page.on_refusal(lambda: sign_in_form(page)):
        user = sign_in.check_password(
            page.db, page.entry(sign_in.Credentials), client_address(page.request)
        )
    return _enter(page, user, next)


@router.post("/sign-out")
@signed_in
def sign_out(page: Page) -> Response:
    sign_in.end(page.db, _cookie(page))
    response = page.redirect("/sign-in", "You have signed out.")
    clear_cookie(page.request, response, SIGN_IN_COOKIE)
    return response


@router.get("/set-up/{secret}")
@public
def founding_form(page: Page, secret: str) -> Response:
    invitations.find(page.db, secret, founding=True)
    return page.render("accounts/set_up.html", time_zones=time_zones())


@router.post("/set-up/{secret}")
@public
def found_site(page: Page, secret: str) -> Response:
    with page.on_refusal(lambda: founding_form(page, secret)):
        user = invitations.found_site(page.db, secret, page.entry(invitations.Founding))
    return _enter(page, user)


@router.get("/welcome/{secret}")
@public
def password_form(page: Page, secret: str) -> Response:
    invitation = invitations.find(page.db, secret, founding=False)
    return page.render("accounts/welcome.html", user=invitation.user)


@router.post("/welcome/{secret}")
@public
def choose_password(page: Page, secret: str) -> Response:
    with page.on_refusal(lambda: password_form(page, secret)):
        invitations.choose_password(page.db, secret, page.entry(invitations.ChosenPassword))
    return page.redirect("/sign-in", "Your password is saved. Please sign in.")


def _account(page: Page, me: Me, new_token: str | None = None) -> Response:
    return page.render(
        "accounts/account.html",
        tokens=tokens.owned(page.db, me),
        new_token=new_token,
        user=own.user_of(page.db, me),
    )


@router.get("/account")
@signed_in
def account(page: Page, me: Me) -> Response:
    return _account(page, me)


@router.post("/account/tokens")
@signed_in
def create_token(page: Page, me: Me) -> Response:
    with page.on_refusal(lambda: _account(page, me)):
        secret = tokens.create(page.db, me, page.entry(tokens.NewToken))
    return _account(page, me, secret)


@router.post("/account/tokens/{token_id}/revoke")
@signed_in
def revoke_token(page: Page, me: Me, token_id: UUID) -> Response:
    tokens.revoke(page.db, me, token_id)
    return page.redirect("/account", "The token no longer works.")


@router.post("/account/password")
@signed_in
def change_password(page: Page, me: Me) -> Response:
    with page.on_refusal(lambda: _account(page, me)):
        own.change_password(page.db, me, page.entry(own.PasswordChange), _cookie(page))
    return page.redirect("/account", "Your password is changed, and other devices are signed out.")


@router.post("/account/codes")
@signed_in
def begin_codes(page: Page, site: ThisSite, me: Me) -> Response:
    with page.on_refusal(lambda: _account(page, me)):
        enrolment = own.begin_codes(site.key, page.db, me, page.entry(own.Confirmation))
    return page.render("accounts/enrol.html", secret=enrolment.secret, qr=qr_code(enrolment.uri))


@router.post("/account/codes/confirm")
@signed_in
def confirm_codes(page: Page, site: ThisSite, me: Me) -> Response:
    # A refusal does not show the secret again: seeing it takes the password.
    with page.on_refusal(lambda: page.render("accounts/enrol.html", secret=None)):
        own.confirm_codes(site.key, page.db, me, page.entry(codes.TypedCode), _cookie(page))
    return page.redirect("/account", "One-time codes are on.")


@router.post("/account/codes/off")
@signed_in
def end_codes(page: Page, me: Me) -> Response:
    with page.on_refusal(lambda: _account(page, me)):
        own.end_codes(page.db, me, page.entry(own.Confirmation))
    return page.redirect("/account", "One-time codes are off.")
