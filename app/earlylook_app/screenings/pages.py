from typing import Literal
from urllib.parse import urlencode
from uuid import UUID

from fastapi import APIRouter, Response

from earlylook_app.accounts import lock
from earlylook_app.kit.text import Entry, Line
from earlylook_app.links.hand_out import hand_out
from earlylook_app.links.pages import show_link
from earlylook_app.links.service import NewLink
from earlylook_app.participants import service as participants
from earlylook_app.recordings import abandoned
from earlylook_app.screenings import service
from earlylook_app.screenings.dependencies import ThisScreening
from earlylook_app.web.access import SIGN_IN_COOKIE, Me, clinical_staff
from earlylook_app.web.context import ThisSite
from earlylook_app.web.cookies import get_cookie
from earlylook_app.web.page import Page

router = APIRouter()


class Playing(Entry):
    on: Literal["locked", "unlocked", "tablet", "home"] = "locked"
    step: Line = ""


@router.post("/children/{child_id}/screenings")
@clinical_staff
def start_screening(page: Page, site: ThisSite, me: Me, child_id: UUID) -> Response:
    child = participants.get(page.db, me, child_id)
    entry = page.entry(service.NewScreening)
    screening = service.unused_today(page.db, me, child, entry)
    return play(page, me, screening or service.start(site, page.db, me, child, entry))


@router.post("/screenings/{screening_id}/play")
@clinical_staff
def play(page: Page, me: Me, screening: ThisScreening) -> Response:
    entry, here = page.entry(Playing), f"/screenings/{screening.id}"
    service.require_changeable(screening)
    if entry.on != "home" and screening.revision == 0:
        screening.setting = "clinic"
    match entry.on:
        case "home":
            return page.redirect(f"{here}/links")
        case "tablet":
            made = hand_out(page.request, page.db, me, screening, NewLink(at_home=False))
            return show_link(page, screening, made, at_home=False)
        case "locked":
            lock.lock(page.db, get_cookie(page.request, SIGN_IN_COOKIE) or "", screening.id)
    return page.redirect(
        f"{here}/player" + f"?{urlencode({'step': entry.step})}" * bool(entry.step)
    )


@router.post("/screenings/{screening_id}/finish")
@clinical_staff
def finish_screening(page: Page, screening: ThisScreening) -> Response:
    abandoned.finish(page.db, screening)
    return page.redirect(f"/screenings/{screening.id}")
