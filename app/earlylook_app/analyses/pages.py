from uuid import UUID

from fastapi import APIRouter, Response

from earlylook_app.analyses import api, service
from earlylook_app.cohorts import runs
from earlylook_app.cohorts.dependencies import ThisCohort
from earlylook_app.cohorts.pages import cohort_page
from earlylook_app.cohorts.requests import from_form
from earlylook_app.kit.checking import checked
from earlylook_app.kit.errors import Refusal
from earlylook_app.web.access import Me, research_staff
from earlylook_app.web.context import ThisSite
from earlylook_app.web.page import Page

router = APIRouter(prefix="/research")


@router.get("/analyses")
@research_staff
def analyses(page: Page, me: Me) -> Response:
    saved, run = service.saved(page.db, me), runs.latest(page.db, me)
    return page.render("analyses/list.html", analyses=saved, run=run)


@router.post("/cohorts/{cohort_id}/analyses")
@research_staff
def analyse(page: Page, site: ThisSite, me: Me, cohort: ThisCohort) -> Response:
    with page.on_refusal(lambda: cohort_page(page, site, me, cohort)):
        # Each choice is "category<tab>value". Names and values hold no tab.
        (by, _, first), (also_by, _, second) = (
            page.typed.get(side, "").partition("\t") for side in ("first", "second")
        )
        if by != also_by or first == second:
            raise Refusal("Choose two different groups of the same category.")
        typed = from_form(page.typed) | {"by": by, "groups": (first, second)}
        api.analyse(page.db, me, cohort, checked(service.Comparison, typed))
    return page.redirect("/research/analyses")


@router.get("/analyses/{analysis_id}")
@research_staff
def analysis_page(page: Page, me: Me, analysis_id: UUID) -> Response:
    stored = service.get(page.db, me, analysis_id)
    analysis = None if service.is_void(page.db, stored) else service.read(page.db, me, stored)
    return page.render(
        "analyses/analysis.html", stored=stored, analysis=analysis, gone=service.SOMEONE_LEFT
    )


@router.post("/analyses/{analysis_id}/again")
@research_staff
def again(page: Page, me: Me, analysis_id: UUID) -> Response:
    with page.on_refusal(lambda: analysis_page(page, me, analysis_id)):
        request = service.Request.model_validate(service.get(page.db, me, analysis_id).request)
        service.start(page.db, me, request)
    return page.redirect("/research/analyses")
