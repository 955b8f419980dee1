"""The address to put in links, and how far it reaches."""

from ipaddress import ip_address
from typing import Literal

import segno
from fastapi import Request
from markupsafe import Markup

from earlylook_app.web.context import site_of

Reach = Literal["anywhere", "this network", "this computer"]


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def site_address(request: Request) -> tuple[str, Reach]:
    if public_url := site_of(request).settings.public_url:
        local = _is_loopback(public_url.host or "")
        return str(public_url).rstrip("/"), "this computer" if local else "anywhere"
    if on_network := getattr(request.app.state, "network_address", None):
        return on_network, "this network"
    here = str(request.base_url).rstrip("/")
    # Elsewhere than on this computer, a camera needs HTTPS.
    reaches = request.url.scheme == "https" and not _is_loopback(request.url.hostname or "")
    return here, "this network" if reaches else "this computer"


def qr_code(url: str) -> Markup:
    code = segno.make(url, error="m", micro=False)
    return Markup(code.svg_inline(omitsize=True, light="#fff", svgclass="qr", title="QR code"))
