"""Opens an xlsx package, measuring each part before a parser sees it.

A few kilobytes can unpack to millions of elements, which take a minute and gigabytes to parse.
"""

import io
import re
from itertools import islice
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.worksheet._read_only import ReadOnlyWorksheet
from openpyxl.xml.constants import SHARED_STRINGS

from earlylook.sheets.problems import SheetError, TooManyRows

MAX_UNPACKED_BYTES = 64 * 2**20
MAX_SHEETS = 200
MAX_STRING_ELEMENTS = 1_000_000
"""A plain text takes two."""
MAX_OTHER_ELEMENTS = 250_000
"""In a part such as the styles, and in a sheet beside its cells."""
LAST_ROW = 2**20
_ROW_START = re.compile(rb"row(?<=[<:]row)[ >/]")
_FILLED = re.compile(rb"</(?:\w+:)?(?:v|is)>")
_NO_CELL = re.compile(rb"<(?!/|(?:\w+:)?(?:c|v|row|f|is|t)[ >/])")


def _too_many(what: str, limit: int) -> SheetError:
    return SheetError(f"The workbook has more than the limit of {limit:,} {what}. Save it as CSV.")


class _Archive(ZipFile):
    def markup(self, name: str | ZipInfo) -> bytes:
        """For measuring only. Without its zeros, UTF-16 markup reads as ASCII."""
        with self.open(name) as part:
            # Asked for everything, zipfile would unpack past the stated size before it noticed.
            markup = part.read(MAX_UNPACKED_BYTES).replace(b"\0", b"")
        if b"<!DOCTYPE" in markup:
            raise SheetError("The workbook defines XML entities, as no spreadsheet program does.")
        return markup

    def elements(self, name: str | ZipInfo) -> int:
        markup = self.markup(name)
        return markup.count(b"<") - markup.count(b"</")

    def read(self, name: str | ZipInfo, pwd: bytes | None = None) -> bytes:
        """openpyxl calls this for the parts that it parses whole."""
        if self.elements(name) > MAX_OTHER_ELEMENTS:
            raise _too_many("styles, names or settings", MAX_OTHER_ELEMENTS)
        with self.open(name) as part:
            return part.read(MAX_UNPACKED_BYTES)


class _Worksheet(ReadOnlyWorksheet):
    def _get_size(self) -> None:
        """Some programs state a wrong size, which would cut rows off or pad them hugely."""

    def _get_row(self, row: list[dict[str, Any]], *bounds: Any) -> Any:
        """An empty cell in the last column would pad its row to 16,384."""
        filled = [c for c in row if c["value"] is not None and str(c["value"]).strip()]
        return super()._get_row(filled, *bounds)  # type: ignore[misc]


def _has_more_rows(markup: bytes, most: int) -> bool:
    """Of those that hold a value. Also refuses a sheet that the parser would have to keep whole."""
    filled = start = 0
    for rows, row in enumerate(_ROW_START.finditer(markup)):
        if rows > LAST_ROW:
            raise TooManyRows(LAST_ROW)
        _require_narrow(markup, start, row.start())
        filled += bool(_FILLED.search(markup, start, row.start()))
        if filled > most:
            return True
        start = row.start()
    _require_narrow(markup, start, len(markup))
    if next(islice(_NO_CELL.finditer(markup), MAX_OTHER_ELEMENTS, None), None):
        raise _too_many("elements that are not cells", MAX_OTHER_ELEMENTS)
    return False


def _require_narrow(markup: bytes, start: int, end: int) -> None:
    if end - start > MAX_OTHER_ELEMENTS < markup.count(b"<", start, end):
        raise _too_many("elements in one row", MAX_OTHER_ELEMENTS)


def visible_worksheets(content: bytes, most_rows: int, spare_rows: int) -> dict[str, Any]:
    """By title. `spare_rows` may lie above a table. Charts, pictures and links are never read."""
    reader: Any = ExcelReader(io.BytesIO(content), read_only=True, data_only=True, keep_links=False)
    archive = reader.archive = _Archive(io.BytesIO(content))
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise SheetError(
            f"The workbook unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**20} MB."
        )
    # Other methods are unpacked without a bound.
    if any(part.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for part in archive.infolist()):
        raise BadZipFile
    reader.read_manifest()
    reader.read_workbook()
    if len(reader.parser.sheets) > MAX_SHEETS:
        raise _too_many("sheets", MAX_SHEETS)
    titles = {
        link.target: sheet.name
        for sheet, link in reader.parser.find_sheets()
        if sheet.state == "visible"
        and link.Type.endswith("/worksheet")
        and link.target in reader.valid_files
    }
    too_long = [_has_more_rows(archive.markup(path), most_rows + spare_rows) for path in titles]
    if too_long and all(too_long):
        raise TooManyRows(most_rows)
    strings = reader.package.find(SHARED_STRINGS)
    if strings is not None and archive.elements(strings.PartName[1:]) > MAX_STRING_ELEMENTS:
        raise _too_many("different texts", MAX_STRING_ELEMENTS // 2)
    apply_stylesheet(archive, reader.wb)
    reader.read_strings()
    return {
        title: _Worksheet(reader.wb, title, path, reader.shared_strings)
        for path, title in titles.items()
    }
