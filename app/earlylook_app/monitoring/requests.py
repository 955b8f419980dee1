"""Counts and logs each request, under its route's template: a path may hold a link's secret."""

import logging
import secrets
import time
from functools import cache

from fastapi import FastAPI
from fastapi.routing import iter_route_contexts
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from structlog.contextvars import bound_contextvars

from earlylook_app.monitoring import totals

_METHODS = {"GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"}
_ROUTINE = ("/static", "/healthz", "/readyz", "/api/metrics", "/chunks/{number}")
"""Like polls, these are logged only when they fail, or at the debug level."""
log = logging.getLogger(__name__)


@cache
def _templates(app: FastAPI) -> dict[int, str | None]:
    return {id(route.original_route): route.path for route in iter_route_contexts(app.routes)}


class Observed:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        began, request_id = time.perf_counter(), secrets.token_hex(8)
        scope["request_id"] = request_id
        status, received, fault = 500, 0, None

        async def counting() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            return message

        async def noting(message: Message) -> None:
            nonlocal status
            if message["type"] == "http.response.start":
                status = message["status"]
                message["headers"] = [*message["headers"], (b"x-request-id", request_id.encode())]
            await send(message)

        with bound_contextvars(request_id=request_id):
            try:
                await self.app(scope, counting, noting)
            except Exception as error:
                fault = error
                raise
            finally:
                _record(scope, status, time.perf_counter() - began, received, fault)


def _record(scope: Scope, status: int, seconds: float, size: int, fault: Exception | None) -> None:
    method = scope["method"] if scope["method"] in _METHODS else "other"
    unrouted = "/static" if scope["path"].startswith("/static/") else "other"
    route = _templates(scope["app"]).get(id(scope.get("route"))) or unrouted
    totals.REQUESTS.add(method, route, str(status))
    totals.REQUEST_SECONDS.observe(seconds, method, route)
    if size:
        totals.RECEIVED.add(route, amount=size)
    level = logging.ERROR if fault else logging.INFO
    if status < 400 and not fault and (route.endswith(_ROUTINE) or _is_poll(scope)):
        level = logging.DEBUG
    fields = {"method": method, "route": route, "status": status, "seconds": round(seconds, 4)}
    log.log(level, "request", exc_info=fault, extra={"fields": fields})


def _is_poll(scope: Scope) -> bool:
    return any(name == b"x-poll" for name, _ in scope["headers"])
