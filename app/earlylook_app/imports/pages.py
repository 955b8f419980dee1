from fastapi import APIRouter, Response

from earlylook_app.imports import service
from earlylook_app.imports.api import MAX_SHEET_BYTES, Chosen, Table
from earlylook_app.imports.columns import CHOICES, MEANINGS
from earlylook_app.web.access import Me, research_staff
from earlylook_app.web.page import Page

router = APIRouter(prefix="/research/import")


@router.get("")
@research_staff
def import_page(page: Page) -> Response:
    return page.render("imports/page.html")


@router.post("/preview", max_body_size=MAX_SHEET_BYTES)
@research_staff
def preview(page: Page, me: Me, options: Chosen, content: Table) -> Response:
    """The file stays in the browser, which sends it again with each correction."""
    return page.render(
        "imports/preview.html",
        understood=service.preview(page.db, me, content, options),
        meanings=MEANINGS,
        choices=CHOICES,
    )
