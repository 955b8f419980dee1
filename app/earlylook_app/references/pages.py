from fastapi import APIRouter, Response, UploadFile

from earlylook.studies import STUDIES, get_study
from earlylook_app.cohorts import runs
from earlylook_app.cohorts import service as cohorts
from earlylook_app.cohorts.dependencies import ThisCohort
from earlylook_app.cohorts.filter import first_study
from earlylook_app.cohorts.pages import cohort_page
from earlylook_app.cohorts.requests import from_form
from earlylook_app.kit.checking import checked
from earlylook_app.references import api, exchanging, learning, remeasuring, service, validating
from earlylook_app.references.api import ThisVersion
from earlylook_app.references.tables import STAGES
from earlylook_app.web.access import Me, administrators, research_staff, staff
from earlylook_app.web.context import ThisSite
from earlylook_app.web.page import Page

router = APIRouter()


def _back(page: Page, study: str, notice: str | None = None) -> Response:
    return page.redirect(f"/references?study={study}", notice)


@router.get("/references")
@staff
def references(page: Page, me: Me, study: str = "") -> Response:
    db, chosen = page.db, get_study(study or first_study())
    own, may_change = (me.clinic.id, chosen.key), research_staff.allows(me)
    return page.render(
        "references/page.html",
        study=chosen,
        studies=STUDIES,
        stages=STAGES,
        stored=service.active(db, *own),
        prevalence=service.prevalence(db, *own),
        versions=service.versions(db, me, chosen.key),
        history=db.scalars(service.activations(*own).limit(50)).all(),
        waiting=remeasuring.count_waiting(db, *own),
        run=runs.latest(db, me) if may_change else None,
        may_change=may_change,
    )


@router.post("/references/{study}/use")
@research_staff
def use(page: Page, site: ThisSite, me: Me, study: str) -> Response:
    with page.on_refusal(lambda: references(page, me, study)):
        api.use(site, page.db, me, study, page.entry(service.Choice))
    return _back(page, study, "Saved. Signed results stay as they were signed.")


@router.post("/references/{study}/roll-back")
@research_staff
def roll_back(page: Page, site: ThisSite, me: Me, study: str) -> Response:
    with page.on_refusal(lambda: references(page, me, study)):
        service.roll_back(site, page.db, me, study)
    return _back(page, study, "Rolled back.")


@router.post("/research/cohorts/{cohort_id}/references")
@research_staff
def learn(page: Page, site: ThisSite, me: Me, cohort: ThisCohort) -> Response:
    with page.on_refusal(lambda: cohort_page(page, site, me, cohort)):
        api.learn(page.db, me, cohort, checked(learning.Learning, from_form(page.typed)))
    return _back(page, cohort.filter.study)


@router.post("/references/versions", max_body_size=exchanging.MAX_BYTES)
@research_staff
def take_in(page: Page, me: Me, file: UploadFile) -> Response:
    with page.on_refusal(lambda: references(page, me)):
        stored = exchanging.take_in(page.db, me, file.file.read())
    return page.redirect(f"/references/versions/{stored.id}", "Imported. It is not yet in use.")


@router.get("/references/versions/{version_id}")
@staff
def version(page: Page, me: Me, stored: ThisVersion, card: str = validating.TRAINING) -> Response:
    db, may_change = page.db, research_staff.allows(me)
    saved = cohorts.saved(db, me) if may_change else []
    return page.render(
        "references/version.html",
        stored=stored,
        in_use=service.active(db, me.clinic.id, stored.study) is stored,
        validations=service.validations(db, stored),
        obstacle=service.why_not_approvable(db, stored),
        cohorts=[(one.id, one.name) for one in saved if one.filter.study == stored.study],
        which=card,
        card=validating.card(db, stored, card) if stored.model_id else None,
        run=runs.latest(db, me) if may_change else None,
        may_change=may_change,
    )


@router.post("/references/versions/{version_id}/validate")
@research_staff
def validate(page: Page, me: Me, stored: ThisVersion) -> Response:
    with page.on_refusal(lambda: version(page, me, stored)):
        api.validate(page.db, me, stored, page.entry(api.Trial))
    return page.redirect(f"/references/versions/{stored.id}")


@router.post("/references/versions/{version_id}/approve")
@administrators
def approve(page: Page, me: Me, stored: ThisVersion) -> Response:
    with page.on_refusal(lambda: version(page, me, stored)):
        service.approve(page.db, me, stored)
    return page.redirect(f"/references/versions/{stored.id}", "Approved for clinical use.")


@router.post("/references/versions/{version_id}/withdraw")
@administrators
def withdraw(page: Page, me: Me, stored: ThisVersion) -> Response:
    service.withdraw_approval(page.db, me, stored)
    return page.redirect(f"/references/versions/{stored.id}", "It is for research use again.")
