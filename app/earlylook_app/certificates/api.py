from fastapi import APIRouter, Request

from earlylook_app.certificates.https import https_of
from earlylook_app.kit.text import View
from earlylook_app.web.access import administrators
from earlylook_app.web.address import Reach, site_address

router = APIRouter(tags=["Site settings"])


class Certificate(View):
    pem: str
    sha256: str
    set_up_address: str


class Network(View):
    address: str
    reach: Reach
    certificate: Certificate | None = None


@router.get("/network")
@administrators
def network(request: Request) -> Network:
    """The address in links and, under `--https`, the certificate for devices to install."""
    address, reach = site_address(request)
    answer = Network(address=address, reach=reach)
    if https := https_of(request):
        answer.certificate = Certificate(
            pem=https.authority.pem,
            sha256=https.authority.fingerprint,
            set_up_address=https.set_up_address,
        )
    return answer
