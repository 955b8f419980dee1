"""Turns every refusal into JSON for the API, or a page for a browser."""

import logging
from urllib.parse import urlencode

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from pydantic import BaseModel
from sqlalchemy.exc import IntegrityError
from starlette.exceptions import HTTPException

from earlylook.errors import EarlylookError
from earlylook_app.kit import outages
from earlylook_app.kit.checking import describe
from earlylook_app.kit.errors import Conflict, NotSignedIn, Outage, Refusal
from earlylook_app.kit.language import translatable, translations
from earlylook_app.web.access import DeviceLocked
from earlylook_app.web.language import browser_language
from earlylook_app.web.page import FormRefused, render

log = logging.getLogger(__name__)


class Problem(BaseModel):
    error: str
    detail: str


def _answer(request: Request, status: int, error: str, detail: str) -> Response:
    if request.url.path.startswith("/api/"):
        if (caller := getattr(request.state, "caller", None)) and caller.role is None:
            detail = translations(browser_language(request)).gettext(detail)  # The player shows it.
        headers = {"WWW-Authenticate": "Bearer"} if status == NotSignedIn.status else None
        return JSONResponse(Problem(error=error, detail=detail).model_dump(), status, headers)
    if error == NotSignedIn.__name__:
        back = f"{request.url.path}?{request.url.query}".rstrip("?")
        wanted = request.method == "GET" and back != "/"
        return RedirectResponse("/sign-in" + (f"?{urlencode({'next': back})}" * wanted), 303)
    if error == DeviceLocked.__name__:
        return RedirectResponse(f"/screenings/{request.state.caller.screening_id}/handed-over", 303)
    if request.url.path.startswith("/link/") and not hasattr(request.state, "language"):
        request.state.language = browser_language(request)
    return render(request, "error.html", status, code=status, detail=detail)


def refusal_response(request: Request, error: EarlylookError) -> Response:
    if isinstance(error, Outage):
        request.state.caller = None  # A page's menu would ask the database about them.
    status = getattr(error, "status", Refusal.status)
    response = _answer(request, status, type(error).__name__, str(error))
    if seconds := getattr(error, "retry_after", None):
        response.headers["Retry-After"] = str(seconds)
    return response


def _outage_response(request: Request, error: Exception) -> Response:
    if (outage := outages.outage_behind(error)) is None:
        raise error
    log.warning("Refused a request: %s (%s)", outage, type(error).__name__)
    return refusal_response(request, outage)


def handle_errors(app: FastAPI) -> None:
    for cause in outages.CAUSES:
        app.add_exception_handler(cause, _outage_response)

    @app.exception_handler(EarlylookError)
    def refused(request: Request, error: EarlylookError) -> Response:
        return refusal_response(request, error)

    @app.exception_handler(IntegrityError)
    def raced(request: Request, error: IntegrityError) -> Response:
        if "unique constraint" not in str(error.orig).lower():
            raise error
        # Services check first, so two requests have passed that check at the same moment.
        cause = "Someone made a conflicting change at the same moment. Reload and try again."
        return refusal_response(request, Conflict(cause))

    @app.exception_handler(FormRefused)
    def form_refused(request: Request, error: FormRefused) -> Response:
        return error.response

    @app.exception_handler(RequestValidationError)
    def invalid(request: Request, error: RequestValidationError) -> Response:
        return _answer(request, Refusal.status, "Invalid", describe(error.errors()))

    @app.exception_handler(HTTPException)
    def not_served(request: Request, error: HTTPException) -> Response:
        detail = (
            translatable("There is nothing at this address.")
            if error.status_code == 404
            else error.detail
        )
        response = _answer(request, error.status_code, "NotServed", detail)
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(Exception)
    def broke(request: Request, error: Exception) -> Response:
        detail = translatable("The server met a fault. Please try again.")
        response = _answer(request, 500, "ServerError", detail)
        # This answer passes through no middleware.
        response.headers["X-Request-ID"] = request.scope.get("request_id", "")
        response.headers["Connection"] = "close"  # Uvicorn hangs up after a fault.
        return response
