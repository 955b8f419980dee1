from typing import Annotated
from uuid import UUID

from fastapi import APIRouter, Query, Response

from earlylook.studies import STUDIES, get_study
from earlylook_app.analyses.groups import categories
from earlylook_app.clinics import directory
from earlylook_app.cohorts import across, checking, grants, retracking, runs, selection, service
from earlylook_app.cohorts.dependencies import Studied, ThisCohort
from earlylook_app.cohorts.filter import first_study
from earlylook_app.jobs.queue import JobId
from earlylook_app.kit.checking import checked
from earlylook_app.kit.errors import Refusal
from earlylook_app.recordings import takes
from earlylook_app.results import service as results
from earlylook_app.sharing import reach
from earlylook_app.web.access import Me, administrators, research_staff
from earlylook_app.web.context import ThisSite
from earlylook_app.web.page import Page

router = APIRouter(prefix="/research")


@router.get("/cohorts")
@research_staff
def cohorts(page: Page, me: Me) -> Response:
    return page.render(
        "cohorts/list.html",
        cohorts=service.saved(page.db, me),
        studies=STUDIES,
        several_clinics=directory.several(page.db),
    )


@router.get("/cohorts/new")
@research_staff
def new_cohort(page: Page, me: Me, study: str = "") -> Response:
    chosen = get_study(study or first_study())
    clinics = reach.clinics(page.db, me)
    visits = [v for one in clinics for v in across.visits_at(page.db, me, one, chosen.key)]
    offered = {
        name: sorted({(value, value) for visit in visits if (value := getattr(visit, name))})
        for name in ("site", "tracker", "stimuli")
    }
    return page.render(
        "cohorts/form.html", study=chosen, studies=STUDIES, offered=offered, clinics=clinics
    )


@router.post("/cohorts/new")
@research_staff
def save(page: Page, me: Me, study: str = "") -> Response:
    with page.on_refusal(lambda: new_cohort(page, me, study)):
        page.typed.pop("csrf_token", None)
        typed: dict[str, object] = {k: v for k, v in page.typed.items() if "." not in k}
        if "clinics" in typed:
            ticked = [k.removeprefix("clinics.") for k in page.typed if k.startswith("clinics.")]
            if not ticked:
                raise Refusal("Choose at least one clinic.")
            typed["clinics"] = ticked
        cohort = service.save(page.db, me, checked(service.NewCohort, typed))
    return page.redirect(f"/research/cohorts/{cohort.id}")


@router.get("/cohorts/{cohort_id}")
@research_staff
def cohort_page(page: Page, site: ThisSite, me: Me, cohort: ThisCohort) -> Response:
    chosen = selection.apply(site, page.db, me, cohort.filter)
    study = get_study(cohort.filter.study)
    return page.render(
        "cohorts/cohort.html",
        cohort=cohort,
        study=study,
        flow=chosen.flow,
        simulated=any(visit.simulated for visit in chosen.visits),
        categories=categories(chosen.visits),
        older=len(retracking.to_track_again(page.db, me, study.key)),
        sight=grants.of(page.db, me),
    )


@router.post("/cohorts/{cohort_id}/remove")
@research_staff
def remove(page: Page, me: Me, cohort: ThisCohort) -> Response:
    service.remove(page.db, me, cohort)
    return page.redirect("/research/cohorts", "The cohort is removed. Its screenings are kept.")


@router.post("/cohorts/{cohort_id}/track-again")
@research_staff
def track_again(page: Page, me: Me, cohort: ThisCohort) -> Response:
    retracking.track_again(page.db, me, cohort.filter.study)
    return page.redirect(f"/research/cohorts/{cohort.id}", "Tracking again, in the background.")


@router.get("/cohorts/{cohort_id}/screenings")
@research_staff
def screenings(
    page: Page, site: ThisSite, me: Me, cohort: ThisCohort, skip: Annotated[int, Query(ge=0)] = 0
) -> Response:
    people, more = checking.page(site, page.db, me, cohort.filter, skip)
    return page.render(
        "cohorts/screenings.html",
        cohort=cohort,
        people=people,
        sight=grants.of(page.db, me),
        more=skip + checking.PAGE_SIZE if more else None,
    )


@router.get("/cohorts/{cohort_id}/screenings/{screening_id}")
@research_staff
def check(page: Page, site: ThisSite, me: Me, cohort: ThisCohort, screening: Studied) -> Response:
    result = results.of(page.db, screening)
    return page.render(
        "cohorts/check.html",
        cohort=cohort,
        screening=screening,
        quality=result.measures.quality if result else {},
        takes={t.step: t for t in takes.tracked(takes.of_screening(page.db, screening))},
        exclusion=checking.exclusion(page.db, screening),
        following=checking.following(site, page.db, me, cohort.filter, screening),
        sight=grants.of(page.db, me),
    )


@router.post("/cohorts/{cohort_id}/screenings/{screening_id}")
@research_staff
def decide(page: Page, site: ThisSite, me: Me, cohort: ThisCohort, screening: Studied) -> Response:
    with page.on_refusal(lambda: check(page, site, me, cohort, screening)):
        if "reason" in page.typed:
            checking.exclude(page.db, me, screening, page.entry(checking.Reason))
        else:
            checking.include(page.db, me, screening)
    return page.redirect(page.request.url.path)


@router.post("/run/{run_id}/cancel")
@research_staff
def cancel(page: Page, me: Me, run_id: JobId) -> Response:
    runs.cancel(page.db, me, run_id)
    return page.redirect("/research/cohorts", "Cancelled.")


@router.get("/grants")
@administrators
def grants_page(page: Page, me: Me) -> Response:
    return page.render("cohorts/grants.html", researchers=grants.researchers(page.db, me))


@router.post("/grants/{user_id}")
@administrators
def grant(page: Page, me: Me, user_id: UUID) -> Response:
    grants.give(page.db, me, user_id, page.entry(grants.Sight))
    return page.redirect("/research/grants", "Saved.")
