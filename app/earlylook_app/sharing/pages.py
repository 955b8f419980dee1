from uuid import UUID

from fastapi import APIRouter, Response

from earlylook_app.sharing import service
from earlylook_app.web.access import Me, administrators
from earlylook_app.web.page import Page

router = APIRouter(prefix="/research/sharing")


@router.get("")
@administrators
def sharing(page: Page, me: Me) -> Response:
    return page.render(
        "sharing/page.html",
        given=service.given(page.db, me),
        received=service.received(page.db, me),
        others=[(one.id, one.name) for one in service.others(page.db, me)],
    )


@router.post("")
@administrators
def share(page: Page, me: Me) -> Response:
    with page.on_refusal(lambda: sharing(page, me)):
        service.grant(page.db, me, page.entry(service.Holder))
    return page.redirect(router.prefix, "Shared. They can now add your clinic to a cohort.")


@router.post("/{share_id}/revoke")
@administrators
def stop_sharing(page: Page, me: Me, share_id: UUID) -> Response:
    service.revoke(page.db, me, share_id)
    return page.redirect(router.prefix, "That grant has ended.")
