import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack
from typing import Annotated

from fastapi import APIRouter, Depends, Query

from earlylook.sheets import Problem
from earlylook.sheets.reader import USUAL
from earlylook_app.imports import service
from earlylook_app.imports.cells import Column
from earlylook_app.imports.options import Options
from earlylook_app.kit.text import View
from earlylook_app.web.access import Me, research_staff
from earlylook_app.web.context import BINARY_BODY, Body, Db, ThisSite, away_from_the_database

router = APIRouter(prefix="/imports", tags=["Imports"])
MAX_SHEET_BYTES = USUAL.megabytes * 2**20
Chosen = Annotated[Options, Query()]
_turn = asyncio.Lock()


async def _in_turn(site: ThisSite, db: Db, content: Body) -> AsyncIterator[bytes]:
    """One table at a time in each process, since the largest takes hundreds of megabytes."""
    async with AsyncExitStack() as held:
        async with away_from_the_database(site, db):
            await held.enter_async_context(_turn)
        yield content


Table = Annotated[bytes, Depends(_in_turn, scope="function")]


class SheetPreview(View):
    columns: list[Column]
    problems: list[Problem]
    table: list[list[str]]


class Imported(View):
    added: int
    updated: int
    unchanged: int
    out_of_research: int


@router.post("/preview", max_body_size=MAX_SHEET_BYTES, openapi_extra=BINARY_BODY)
@research_staff
def preview_participants(db: Db, me: Me, options: Chosen, content: Table) -> SheetPreview:
    """How a CSV or xlsx file, sent as the body, is understood. Changes nothing."""
    found = service.preview(db, me, content, options)
    return SheetPreview(columns=found.columns, problems=found.problems, table=found.table())


@router.post("", max_body_size=MAX_SHEET_BYTES, openapi_extra=BINARY_BODY)
@research_staff
def import_participants(db: Db, me: Me, options: Chosen, content: Table) -> Imported:
    """Import the file: all of it or, with any bad row, nothing."""
    return Imported.model_validate(service.import_participants(db, me, content, options))
