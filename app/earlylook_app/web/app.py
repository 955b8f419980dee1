"""Assembles the web application from the features' `pages` and `api` modules."""

import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from importlib.metadata import version
from pathlib import Path

from fastapi import APIRouter, Depends, FastAPI, Request
from fastapi.staticfiles import StaticFiles
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from earlylook_app.kit.errors import Refusal
from earlylook_app.monitoring import totals
from earlylook_app.monitoring.requests import Observed
from earlylook_app.shipped import STATIC
from earlylook_app.site import Site
from earlylook_app.web import health
from earlylook_app.web.access import enforce_rule
from earlylook_app.web.bodies import BoundedBodies
from earlylook_app.web.csrf import enforce_csrf
from earlylook_app.web.errors import Problem, handle_errors
from earlylook_app.web.headers import SafeHeaders

MAX_BODY_BYTES = 2**20
"""For every route that does not state its own."""


def _routers(module: str) -> list[APIRouter]:
    paths = sorted(Path(__file__).parents[1].glob(f"*/{module}.py"))
    return [import_module(f"earlylook_app.{path.parent.name}.{module}").router for path in paths]


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    # A full collection would walk every imported module, and hold up all requests meanwhile.
    gc.freeze()
    with totals.saved_regularly(app.state.site):
        yield


async def _refuse_nul(request: Request) -> None:
    """PostgreSQL would fail on it. `Entry` checks bodies."""
    if any(
        "\x00" in str(value)
        for value in (*request.path_params.values(), *request.query_params.values())
    ):
        raise Refusal("The address must not hold control characters.")


def create_app(site: Site) -> FastAPI:
    app = FastAPI(
        title="earlylook",
        version=version("earlylook"),
        summary="A screening research tool. It gives no diagnosis.",
        lifespan=_lifespan,
        dependencies=[Depends(enforce_rule), Depends(enforce_csrf), Depends(_refuse_nul)],
        # The built-in documentation pages load their scripts from a third party.
        docs_url=None,
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.site = site
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MAX_BODY_BYTES)
    app.add_middleware(BoundedBodies)
    app.add_middleware(SafeHeaders)
    app.add_middleware(Observed)
    handle_errors(app)
    app.mount("/static", StaticFiles(directory=STATIC))
    app.include_router(health.router)
    for router in _routers("api"):
        refused = {"model": Problem, "description": "Refused, with the cause"}
        app.include_router(router, prefix="/api", responses={"4XX": refused})
    for router in _routers("pages"):
        app.include_router(router, include_in_schema=False)
    return app
