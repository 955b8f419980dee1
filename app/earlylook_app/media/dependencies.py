from typing import Annotated, BinaryIO
from uuid import UUID

from fastapi import Depends, Request
from starlette.datastructures import FormData

from earlylook_app.kit.errors import Refusal
from earlylook_app.media import service
from earlylook_app.media.tables import Replacement
from earlylook_app.web.access import Me
from earlylook_app.web.context import Db, ThisSite, read_form


def _replacement(db: Db, me: Me, replacement_id: UUID) -> Replacement:
    return service.get(db, me, replacement_id)


async def _form(request: Request, site: ThisSite, db: Db) -> FormData:
    # A declared file parameter would be read before the caller's access is checked.
    return await read_form(request, site, db)


async def _file(form: Annotated[FormData, Depends(_form)]) -> BinaryIO:
    upload = form.get("file")
    if upload is None or isinstance(upload, str):
        raise Refusal("Choose a file. Programs send it as the form field `file`.")
    return upload.file


async def _set(form: Annotated[FormData, Depends(_form)]) -> tuple[BinaryIO, dict[str, BinaryIO]]:
    uploads = [one for one in form.getlist("photographs") if not isinstance(one, str)]
    files = {one.filename or "": one.file for one in uploads}
    if len(files) < len(uploads):
        raise Refusal("Two photographs have the same name.")
    return await _file(form), files


UploadedSet = Annotated[tuple[BinaryIO, dict[str, BinaryIO]], Depends(_set)]
"""The spreadsheet, and the photographs by name."""
ThisReplacement = Annotated[Replacement, Depends(_replacement)]
UploadedFile = Annotated[BinaryIO, Depends(_file)]
