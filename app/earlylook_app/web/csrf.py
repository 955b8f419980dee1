"""Refuses requests that another site made a browser send."""

import hmac

from fastapi import Request, Response

from earlylook_app.kit.errors import Forbidden
from earlylook_app.kit.language import translatable
from earlylook_app.kit.secrets import digest, new_secret
from earlylook_app.web.access import Bearer
from earlylook_app.web.context import Db, read_form, site_of
from earlylook_app.web.cookies import get_cookie, set_cookie

COOKIE = "csrf"


class ForgedRequest(Forbidden):
    def __init__(self) -> None:
        super().__init__(
            translatable("This form is out of date, or cookies are off. Reload it and try again.")
        )


def token_for(request: Request) -> str:
    return get_cookie(request, COOKIE) or new_secret()


def remember(request: Request, response: Response, token: str) -> None:
    if token != get_cookie(request, COOKIE):
        set_cookie(request, response, COOKIE, token)


async def enforce_csrf(request: Request, db: Db, bearer: Bearer) -> None:
    # A browser never adds a bearer token by itself.
    if request.method in ("GET", "HEAD", "OPTIONS") or (bearer and request.state.caller):
        return
    # Sibling hosts and ports can plant cookies, so the token alone would not do.
    if request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site"):
        raise ForgedRequest
    expected = get_cookie(request, COOKIE)
    sent: object = request.headers.get("X-CSRF-Token")
    sent = sent or (await read_form(request, site_of(request), db)).get("csrf_token")
    if not expected or not hmac.compare_digest(digest(expected), digest(str(sent))):
        raise ForgedRequest
