"""The site's cookies."""

from fastapi import Request, Response

from earlylook_app.web.context import site_of


def _cookie_name(request: Request, name: str) -> str:
    # Browsers share cookies between ports, and a demo may run beside a real site.
    return f"earlylook-{site_of(request).id[:8]}-{name}"


def get_cookie(request: Request, name: str) -> str | None:
    return request.cookies.get(_cookie_name(request, name))


def set_cookie(
    request: Request,
    response: Response,
    name: str,
    value: str,
    max_age: int | None = None,
    path: str = "/",
) -> None:
    # Not every proxy says that it was reached by HTTPS.
    public = site_of(request).settings.public_url
    proxied = public and public.scheme == "https" and public.host == request.url.hostname
    secure = request.url.scheme == "https" or bool(proxied)
    response.set_cookie(
        _cookie_name(request, name), value, max_age, path=path, httponly=True, secure=secure
    )


def clear_cookie(request: Request, response: Response, name: str) -> None:
    set_cookie(request, response, name, "", max_age=0)
