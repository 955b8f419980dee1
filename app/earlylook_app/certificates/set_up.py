"""All that is served without TLS beside an HTTPS site: the certificate and how to install it."""

from cryptography.hazmat.primitives.serialization import Encoding
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp

from earlylook_app.certificates.authority import Authority
from earlylook_app.certificates.https import Https
from earlylook_app.shipped import STATIC
from earlylook_app.web.headers import SafeHeaders
from earlylook_app.web.templates import environment


def certificate_file(authority: Authority) -> Response:
    # Safari offers to install a file of this type, unless it comes as an attachment.
    content = authority.certificate.public_bytes(Encoding.DER)
    return Response(content, media_type="application/x-x509-ca-cert")


def set_up_app(https: Https) -> ASGIApp:
    def steps(request: Request) -> Response:
        template = environment("en").get_template("certificates/set_up.html")
        return HTMLResponse(template.render(https=https, csrf_token="", error=None, notice=None))

    routes = [
        Route("/", steps),
        Route("/earlylook.crt", lambda _: certificate_file(https.authority)),
        Route("/static/css/base.css", lambda _: FileResponse(STATIC / "css" / "base.css")),
        Route("/static/icon.svg", lambda _: FileResponse(STATIC / "icon.svg")),
    ]
    return SafeHeaders(Starlette(routes=routes))
