"""Which language a family's page is in."""

from babel import negotiate_locale
from fastapi import Request

from earlylook_app.kit.language import LANGUAGES, Language
from earlylook_app.web.cookies import get_cookie

LANGUAGE_COOKIE = "language"


def _known(*codes: str | None) -> Language | None:
    return next((language for code in codes for language in LANGUAGES if language == code), None)


def choose_language(request: Request, usual: Language, *, remember: bool) -> Language:
    """A choice is remembered only on a family's own device, never on a shared one."""
    remembered = get_cookie(request, LANGUAGE_COOKIE) if remember else None
    language = _known(request.query_params.get("language"), remembered) or usual
    request.state.language = language
    request.state.remember_language = remember and "language" in request.query_params
    return language


def browser_language(request: Request) -> Language:
    """For a page that belongs to no screening, such as a dead link's."""
    asked = request.headers.get("Accept-Language", "").split(",")
    best = negotiate_locale([code.split(";")[0].strip() for code in asked], LANGUAGES, sep="-")
    return _known(get_cookie(request, LANGUAGE_COOKIE), best) or "en"
