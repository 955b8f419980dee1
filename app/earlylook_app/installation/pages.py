from uuid import UUID

from fastapi import APIRouter, Response

from earlylook_app.clinics.time_zones import time_zones
from earlylook_app.installation import clinics, operators
from earlylook_app.web import access
from earlylook_app.web.access import Me
from earlylook_app.web.address import site_address
from earlylook_app.web.page import Page

HERE = "/admin/clinics"
router = APIRouter(prefix=HERE)


def _show(page: Page, invited: clinics.Invited | None = None, form: str = "") -> Response:
    """Several forms share field names, and only the refused `form` shows what was typed."""
    refused, page.typed = page.typed, page.typed if form == "clinic" else {}
    return page.render(
        "installation/clinics.html",
        clinics=clinics.listed(page.db),
        operators=operators.everyone(page.db),
        time_zones=time_zones(),
        refused={form: refused},
        invited=invited and invited.clinic.invited,
        link=invited and site_address(page.request)[0] + invited.password_path,
    )


@router.get("")
@access.operators
def clinics_page(page: Page) -> Response:
    return _show(page)


@router.post("")
@access.operators
def add_clinic(page: Page, me: Me) -> Response:
    with page.on_refusal(lambda: _show(page, form="clinic")):
        invited = clinics.add(page.db, me, page.entry(clinics.NewClinic))
    return _show(page, invited)


@router.post("/{clinic_id}/invitation")
@access.operators
def invite_again(page: Page, me: Me, clinic_id: UUID) -> Response:
    with page.on_refusal(lambda: _show(page, form=str(clinic_id))):
        entry = page.entry(clinics.FirstAdministrator)
        invited = clinics.invite_again(page.db, me, clinic_id, entry)
    return _show(page, invited)


@router.post("/operators")
@access.operators
def name_operator(page: Page, me: Me) -> Response:
    with page.on_refusal(lambda: _show(page, form="operator")):
        user = operators.name(page.db, me, page.entry(operators.NewOperator))
    return page.redirect(HERE, f"{user.name} is an operator.")


@router.post("/operators/{user_id}/remove")
@access.operators
def remove_operator(page: Page, me: Me, user_id: UUID) -> Response:
    with page.on_refusal(lambda: _show(page)):
        operators.remove(page.db, me, user_id)
    if user_id == me.user_id:
        return page.redirect("/admin/users", "You are no longer an operator.")
    return page.redirect(HERE, "Removed. They are still an administrator of their clinic.")
