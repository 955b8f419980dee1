"""Rows of an xlsx workbook as the text that its cells show."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, time
from typing import Any

from earlylook.sheets.problems import SheetError

_PADDED = re.compile(r'(?:0|"[^"]*"|\\.|[- ])+')
_FORMAT_PART = re.compile(r'"([^"]*)"|\\(.)|(.)')


@contextmanager
def _named_damage() -> Iterator[None]:
    try:
        yield
    except SheetError:
        raise
    # A damaged workbook can fail anywhere in the zip, XML or cell parsers.
    except Exception:
        raise SheetError("The file is damaged, or not xlsx. Save it as xlsx or CSV.") from None


def worksheets(content: bytes, most_rows: int, spare_rows: int) -> dict[str, Any]:
    """The visible ones, by title."""
    from earlylook.sheets.package import visible_worksheets

    with _named_damage(), warnings.catch_warnings(action="ignore"):
        return visible_worksheets(content, most_rows, spare_rows)


def worksheet_rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
    """Those that hold a value."""
    from earlylook.sheets.package import LAST_ROW, MAX_UNPACKED_BYTES

    characters = 0
    with _named_damage():
        for line, cells in enumerate(sheet.iter_rows(), start=1):
            if line > LAST_ROW:
                raise SheetError("The sheet has more rows than a workbook can hold.")
            if cells:
                texts = ["" if cell.value is None else _text(cell) for cell in cells]
                # A workbook stores a text once, however many cells show it.
                if (characters := characters + sum(map(len, texts))) > MAX_UNPACKED_BYTES:
                    raise SheetError(
                        f"The sheet has over the limit of {MAX_UNPACKED_BYTES // 2**20} MB of text."
                    )
                yield line, texts


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, datetime):
        return str(value.date() if value.time() == time() else value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if value != int(value):
        return f"{value:.15g}"
    if value >= 0 and _PADDED.fullmatch(cell.number_format or ""):
        return _padded(int(value), cell.number_format)
    return str(int(value))


def _padded(number: int, number_format: str) -> str:
    """As formats such as 000 or "P"-000 show an id."""
    parts = _FORMAT_PART.findall(number_format)
    places = sum(plain == "0" for _, _, plain in parts)
    digits = str(number).zfill(places)
    first = len(digits) - places + 1
    fill = iter([digits[:first], *digits[first:]])
    return "".join(next(fill) if part[2] == "0" else "".join(part) for part in parts)
