"""Who may call a route. A route that carries no rule is closed to everyone."""

import hmac
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Annotated, TypeVar

from fastapi import Depends, Request
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from sqlalchemy.orm import Session

from earlylook_app.accounts import sign_in, tokens
from earlylook_app.accounts.caller import Caller
from earlylook_app.accounts.tables import RESEARCH_ROLES, Role
from earlylook_app.kit.errors import Forbidden, NotSignedIn
from earlylook_app.kit.secrets import digest
from earlylook_app.links import service as links
from earlylook_app.site import Site
from earlylook_app.web.context import Db, client_address, site_of
from earlylook_app.web.cookies import get_cookie
from earlylook_app.web.rates import count_request

Endpoint = TypeVar("Endpoint", bound=Callable[..., object])
SIGN_IN_COOKIE = "sign-in"
LINK_COOKIE = "link"
"""Lets the player under a link call the API. Its path is that one screening's."""
POLL_HEADER = "X-Poll"
"""Sent by pages that refresh themselves, which must not keep an idle sign-in alive."""


class DeviceLocked(Forbidden):
    pass


@dataclass(frozen=True)
class Rule:
    """Decorates an endpoint."""

    roles: frozenset[Role] = frozenset()
    families: bool = False
    """Also open to a link's holder or a locked device, for their one screening."""
    public: bool = False
    operators_only: bool = False
    scrapers: bool = False
    """Also open to the bearer of the metrics token."""

    def __call__(self, endpoint: Endpoint) -> Endpoint:
        vars(endpoint)["access_rule"] = self
        return endpoint

    def allows(self, caller: Caller | None) -> bool:
        if self.public or caller is None:
            return self.public
        if self.operators_only and not caller.operator:
            return False
        return caller.role in self.roles if caller.role else self.families


public = Rule(public=True)
signed_in = Rule(frozenset(Role))
"""Only for a person's own account: a judge sees nothing else but clips."""
judges = Rule(frozenset({Role.judge}))
staff = Rule(signed_in.roles - judges.roles)
administrators = Rule(frozenset({Role.administrator}))
operators = Rule(administrators.roles, operators_only=True)
"""For what belongs to the whole installation. Such a route shows no clinic's children."""
monitors = replace(operators, scrapers=True)
clinical_staff = Rule(frozenset({Role.administrator, Role.clinician}))
research_staff = Rule(frozenset(RESEARCH_ROLES))
with_the_child = Rule(clinical_staff.roles, families=True)
link_holders = Rule(families=True)


def rule_of(endpoint: object) -> Rule | None:
    return getattr(endpoint, "access_rule", None)


Bearer = Annotated[
    HTTPAuthorizationCredentials | None,
    Depends(HTTPBearer(auto_error=False, description="A token from the Account page.")),
]


def _signed_in(request: Request, site: Site, db: Session) -> Caller | None:
    if secret := get_cookie(request, SIGN_IN_COOKIE):
        idle = timedelta(minutes=site.settings.idle_minutes)
        in_use = POLL_HEADER not in request.headers
        return sign_in.resume(db, secret, idle=idle, counts_as_use=in_use)
    return None


def _identify(request: Request, site: Site, db: Session, bearer: Bearer) -> Caller | None:
    if secret := request.path_params.get("link_secret"):
        if (link := links.find(db, secret)) is None:
            raise links.LinkClosed
        request.state.link = link
        return links.holder(link)
    if bearer:
        return tokens.bearer(db, bearer.credentials)
    caller = _signed_in(request, site, db)
    if (
        (caller is None or caller.role not in clinical_staff.roles)
        and (secret := get_cookie(request, LINK_COOKIE))
        and (link := links.find(db, secret))
    ):
        return links.holder(link)
    return caller


def _counted(request: Request, db: Session, bearer: Bearer) -> Caller | None:
    site, caller = site_of(request), None
    try:
        caller = _identify(request, site, db, bearer)
    finally:
        # A flood from the proxy's address must not make the site look dead.
        if request.url.path not in ("/healthz", "/readyz"):
            count_request(site, db, caller, client_address(request))
    return caller


async def _known(request: Request) -> Caller:
    """As `enforce_rule` found them. FastAPI would walk a dependency's whole tree at each use."""
    caller: Caller | None = request.state.caller
    if caller is None:
        raise NotSignedIn("Please sign in.")
    return caller


Me = Annotated[Caller, Depends(_known)]


def _is_scraper(site: Site, bearer: HTTPAuthorizationCredentials | None) -> bool:
    if not (bearer and (token := site.settings.metrics_token)):
        return False
    return hmac.compare_digest(digest(bearer.credentials), digest(token.get_secret_value()))


async def enforce_rule(request: Request, db: Db, bearer: Bearer) -> None:
    """The first dependency of every route."""
    request.state.caller = caller = await run_in_threadpool(_counted, request, db, bearer)
    rule = rule_of(request.scope["endpoint"]) or Rule()
    if not (rule.allows(caller) or (rule.scrapers and _is_scraper(site_of(request), bearer))):
        if (await _known(request)).handed_over:
            raise DeviceLocked("This device is locked to one screening until staff unlock it.")
        raise Forbidden("Your role does not allow this.")
