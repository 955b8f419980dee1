from typing import Annotated

from fastapi import APIRouter, Depends, Response
from fastapi.responses import StreamingResponse

from earlylook_app.accounts import lock
from earlylook_app.accounts.caller import Caller
from earlylook_app.consent import service as consent
from earlylook_app.erasure import service as erasure
from earlylook_app.family.copy import archive_of
from earlylook_app.family.proof import require_birth_date
from earlylook_app.family.visit import ON_DEVICE, UNDER_LINK, FamilyVisit, Visit
from earlylook_app.kit.errors import NotFound
from earlylook_app.kit.language import translatable
from earlylook_app.mchat.service import questions_for_family
from earlylook_app.player.plan import plan
from earlylook_app.reports import service as reports
from earlylook_app.reports.api import pdf_response
from earlylook_app.screenings.service import ScreeningBlocked, of_participants
from earlylook_app.web.access import SIGN_IN_COOKIE, Me, link_holders, with_the_child
from earlylook_app.web.context import ThisSite, client_address
from earlylook_app.web.cookies import get_cookie

router = APIRouter()


def _own_link(visit: Visit) -> FamilyVisit:
    if not visit.at_home:
        raise NotFound(translatable("Please ask the clinic's staff about this."))
    return visit


HomeVisit = Annotated[FamilyVisit, Depends(_own_link)]


def confirm_birth_date(visit: FamilyVisit) -> None:
    typed = visit.page.typed.get("birth_date", "")
    link_id = visit.link.id if visit.link else None
    require_birth_date(visit.page.db, visit.screening.participant, link_id, typed)


def _with_progress(template: str, me: Caller, visit: FamilyVisit) -> Response:
    db, screening = visit.page.db, visit.screening
    return visit.render(
        template,
        plan=plan(db, screening, visit.language),
        asking=bool(questions_for_family(db, me, screening, visit.language)),
        released=reports.is_released(db, screening),
    )


@router.get(UNDER_LINK)
@link_holders
def first_page(me: Me, visit: Visit) -> Response:
    if visit.screening.erase_at and visit.at_home:
        return visit.page.redirect(f"{visit.base}/your-data")
    if visit.screening.erase_at:
        raise ScreeningBlocked
    return _with_progress("family/home.html", me, visit)


@router.post(f"{UNDER_LINK}/report")
@link_holders
def download_report(me: Me, visit: HomeVisit) -> Response:
    blocked = visit.screening.erase_at
    with visit.page.on_refusal(lambda: your_data(visit) if blocked else first_page(me, visit)):
        confirm_birth_date(visit)
        pdf = reports.released_pdf(visit.page.db, me, visit.screening, visit.language)
    return pdf_response(pdf, str(visit.screening.day), "attachment")


@router.get(f"{UNDER_LINK}/how-to")
@link_holders
def how_to(visit: Visit) -> Response:
    return visit.render("family/how_to.html")


@router.get(f"{UNDER_LINK}/your-data")
@link_holders
def your_data(visit: HomeVisit) -> Response:
    decisions = consent.history(visit.page.db, visit.screening.participant)
    theirs = of_participants(visit.page.db, [visit.screening.participant])
    return visit.render(
        "family/your_data.html",
        # The link's own screening may have passed its retention period while later ones remain.
        anything_kept=any(screening.erase_at is None for screening in theirs),
        in_research=decisions and decisions[0].research,
        released=reports.is_released(visit.page.db, visit.screening),
    )


@router.post(f"{UNDER_LINK}/leave-research")
@link_holders
def leave_research(me: Me, visit: HomeVisit) -> Response:
    consent.leave_research(visit.page.db, me, visit.screening.participant)
    notice = translatable("Done. The data is no longer used for research.")
    return visit.page.redirect(f"{visit.base}/your-data", notice)


@router.post(f"{UNDER_LINK}/delete")
@link_holders
def ask_for_deletion(me: Me, visit: HomeVisit) -> Response:
    with visit.page.on_refusal(lambda: your_data(visit)):
        confirm_birth_date(visit)
        erasure.request(visit.page.db, me, visit.screening.participant)
    return visit.page.redirect(f"{visit.base}/your-data")


@router.post(f"{UNDER_LINK}/keep")
@link_holders
def undo_deletion(me: Me, visit: HomeVisit) -> Response:
    with visit.page.on_refusal(lambda: your_data(visit)):
        confirm_birth_date(visit)
        erasure.undo(visit.page.db, me, visit.screening.participant)
    return visit.page.redirect(f"{visit.base}/your-data", translatable("Nothing will be deleted."))


@router.post(f"{UNDER_LINK}/copy")
@link_holders
def download_copy(site: ThisSite, me: Me, visit: HomeVisit) -> Response:
    with visit.page.on_refusal(lambda: your_data(visit)):
        confirm_birth_date(visit)
    archive = archive_of(site, visit.page.db, me, visit.screening.participant)
    headers = {"Content-Disposition": 'attachment; filename="earlylook.zip"'}
    return StreamingResponse(archive, headers=headers, media_type="application/zip")


@router.get(f"{ON_DEVICE}/handed-over")
@with_the_child
def handed_over(me: Me, visit: Visit) -> Response:
    if not me.handed_over:
        return visit.page.redirect(visit.base)
    return _with_progress("family/handed_over.html", me, visit)


@router.post(f"{ON_DEVICE}/handed-over")
@with_the_child
def unlock(me: Me, visit: Visit) -> Response:
    page = visit.page
    with page.on_refusal(lambda: handed_over(me, visit)):
        secret = get_cookie(page.request, SIGN_IN_COOKIE) or ""
        lock.unlock(page.db, secret, page.entry(lock.Unlocking), client_address(page.request))
    return page.redirect(visit.base)
