"""The pages that a family sees are the same on a clinic's device and under a link."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response

from earlylook_app.kit.language import Language
from earlylook_app.links.tables import Link
from earlylook_app.screenings import service as screenings
from earlylook_app.screenings.tables import Screening
from earlylook_app.web.access import LINK_COOKIE, Endpoint, Me
from earlylook_app.web.context import Db
from earlylook_app.web.cookies import set_cookie
from earlylook_app.web.language import choose_language
from earlylook_app.web.page import Page

UNDER_LINK = "/link/{link_secret}"
ON_DEVICE = "/screenings/{screening_id:uuid}"


@dataclass(frozen=True)
class FamilyVisit:
    page: Page
    screening: Screening
    language: Language
    link: Link | None
    base: str
    """The path that these pages lie under."""
    home: str
    """Where the family goes when done."""

    @property
    def at_home(self) -> bool:
        return self.link is not None and self.link.at_home

    @property
    def api(self) -> str:
        return f"/api/screenings/{self.screening.id}"

    def render(self, template: str, /, **context: object) -> Response:
        response = self.page.render(template, visit=self, screening=self.screening, **context)
        request = self.page.request
        if secret := request.path_params.get("link_secret"):
            set_cookie(request, response, LINK_COOKIE, secret, path=self.api)
        return response


def _visit(request: Request, page: Page, db: Db, me: Me) -> FamilyVisit:
    link: Link | None = getattr(request.state, "link", None)
    if link:
        screening = link.screening
        base = home = UNDER_LINK.format_map(request.path_params)
    else:
        screening = screenings.get(db, me, request.path_params["screening_id"])
        base = f"/screenings/{screening.id}"
        home = f"{base}/handed-over" if me.handed_over else base
    usual = screening.language or (link.language if link else "en")
    if link and link.at_home:  # Staff may have recorded consent in their own language.
        usual = link.language
    language = choose_language(request, usual, remember=link is not None and link.at_home)
    return FamilyVisit(page, screening, language, link, base, home)


Visit = Annotated[FamilyVisit, Depends(_visit)]


def in_both_places(router: APIRouter, method: str, path: str) -> Callable[[Endpoint], Endpoint]:
    def register(endpoint: Endpoint) -> Endpoint:
        for base in (UNDER_LINK, ON_DEVICE):
            router.add_api_route(base + path, endpoint, methods=[method])
        return endpoint

    return register
