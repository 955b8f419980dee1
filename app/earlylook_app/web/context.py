"""What every route can ask for: the site, a transaction, and the request's body."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Annotated

import anyio
from anyio.lowlevel import RunVar
from fastapi import Depends, Request
from fastapi.concurrency import run_in_threadpool
from sqlalchemy.orm import Session
from starlette.datastructures import FormData

from earlylook_app.site import Site


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


async def _site(request: Request) -> Site:
    return site_of(request)


ThisSite = Annotated[Site, Depends(_site)]
_turns: RunVar[anyio.Semaphore] = RunVar("turns at the database")


def _turns_at_the_database(site: Site) -> anyio.Semaphore:
    """Requests wait here for a connection.

    Waiting in the pool, they would use up the threads that those ahead of them need to finish.
    """
    if (turns := _turns.get(None)) is None:
        _turns.set(turns := anyio.Semaphore(site.settings.database_connections))
    return turns


def _finish(db: Session, commit: bool) -> None:
    with db:
        if commit:
            db.commit()


async def _transaction(request: Request) -> AsyncIterator[Session]:
    site = site_of(request)
    turns, db, succeeded = _turns_at_the_database(site), site.sessions(), False
    await turns.acquire()
    try:
        yield db
        succeeded = True
    finally:
        with anyio.CancelScope(shield=True):
            try:
                if db.in_transaction():
                    await run_in_threadpool(_finish, db, succeeded)
            finally:
                turns.release()


# Function scope commits before the response leaves, so that an answer means "stored".
Db = Annotated[Session, Depends(_transaction, scope="function")]


@asynccontextmanager
async def away_from_the_database(site: Site, db: Session) -> AsyncIterator[None]:
    """While a slow sender sends, others get its connection."""
    await run_in_threadpool(db.commit)
    turns = _turns_at_the_database(site)
    turns.release()
    try:
        yield
    finally:
        with anyio.CancelScope(shield=True):
            await turns.acquire()


async def _body(request: Request, db: Db) -> bytes:
    async with away_from_the_database(site_of(request), db):
        return await request.body()


async def read_form(request: Request, site: Site, db: Session) -> FormData:
    if request.method == "GET":
        return FormData()
    async with away_from_the_database(site, db):
        return await request.form()


Body = Annotated[bytes, Depends(_body)]
"""Read only once the caller is known."""
_BINARY = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
BINARY_BODY = {"requestBody": {"content": _BINARY}}


def client_address(request: Request) -> str:
    return request.client.host if request.client else ""
