from fastapi import APIRouter, Request, Response

from earlylook_app.certificates.https import https_of
from earlylook_app.certificates.set_up import certificate_file
from earlylook_app.kit.errors import NotFound
from earlylook_app.web.access import administrators
from earlylook_app.web.address import qr_code, site_address
from earlylook_app.web.page import Page

router = APIRouter(prefix="/admin/devices")


@router.get("")
@administrators
def devices(page: Page) -> Response:
    address, reach = site_address(page.request)
    https = https_of(page.request)
    return page.render(
        "certificates/devices.html", address=address, reach=reach, https=https, qr_code=qr_code
    )


@router.get("/earlylook.crt")
@administrators
def certificate(request: Request) -> Response:
    if (https := https_of(request)) is None:
        raise NotFound("There is no certificate: the site was started without --https.")
    return certificate_file(https.authority)
