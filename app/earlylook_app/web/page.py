"""Rendering pages, and showing a refused form again with what was typed."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Annotated
from urllib.parse import quote, unquote

from fastapi import Depends, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from sqlalchemy.orm import Session

from earlylook.errors import EarlylookError
from earlylook_app.kit.checking import Entered, checked
from earlylook_app.kit.errors import Refusal
from earlylook_app.web import csrf
from earlylook_app.web.context import Db, read_form, site_of
from earlylook_app.web.cookies import clear_cookie, get_cookie, set_cookie
from earlylook_app.web.language import LANGUAGE_COOKIE
from earlylook_app.web.templates import environment


class FormRefused(Exception):
    def __init__(self, response: Response) -> None:
        self.response = response


def render(request: Request, template: str, status: int = 200, /, **context: object) -> Response:
    token, notice = csrf.token_for(request), get_cookie(request, "notice")
    language = getattr(request.state, "language", "en")
    html = (
        environment(language)
        .get_template(template)
        .render(
            {
                "caller": getattr(request.state, "caller", None),
                "csrf_token": token,
                "demo": site_of(request).demo,
                "path": request.url.path,
                "notice": notice and unquote(notice),
                "error": None,
                "typed": {},
            }
            | context
        )
    )
    response = HTMLResponse(html, status)
    csrf.remember(request, response, token)
    if getattr(request.state, "remember_language", False):
        set_cookie(request, response, LANGUAGE_COOKIE, language, max_age=365 * 24 * 3600)
    if notice:
        clear_cookie(request, response, "notice")
    return response


@dataclass
class PageTools:
    request: Request
    db: Session
    typed: dict[str, str] = field(default_factory=dict)
    error: str | None = None

    def render(self, template: str, /, **context: object) -> Response:
        return render(self.request, template, 200, typed=self.typed, error=self.error, **context)

    def redirect(self, path: str, notice: str | None = None) -> Response:
        response = RedirectResponse(path, 303)
        if notice:
            set_cookie(self.request, response, "notice", quote(notice), max_age=30)
        return response

    def entry(self, kind: type[Entered]) -> Entered:
        return checked(kind, self.typed)

    @contextmanager
    def on_refusal(self, show_form: Callable[[], Response]) -> Iterator[None]:
        try:
            yield
        except EarlylookError as refusal:
            self.db.rollback()
            self.error = str(refusal)
            response = show_form()
            response.status_code = getattr(refusal, "status", Refusal.status)
            raise FormRefused(response) from None


async def _page(request: Request, db: Db) -> PageTools:
    form = await read_form(request, site_of(request), db)
    return PageTools(request, db, {k: v for k, v in form.items() if isinstance(v, str)})


Page = Annotated[PageTools, Depends(_page)]
