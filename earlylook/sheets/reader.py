"""Finds the table in a file: its sheet or separator, its header and its rows."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

from earlylook.sheets import delimited, workbook
from earlylook.sheets.problems import NoHeader, SheetError, TooManyRows
from earlylook.sheets.words import tidy

Source = str | os.PathLike[str] | bytes | BinaryIO
Lines = Iterator[tuple[int, list[str]]]
_HEADER_WITHIN = 100
_SPARE_LINES = 2**20
"""Excel may save all of a sheet's empty rows."""
_XLSX, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Limits:
    megabytes: int = 20
    rows: int = 100_000
    columns: int = 2_000
    cells: int = 5_000_000


USUAL = Limits()


class Row(NamedTuple):
    line: int
    cells: list[str]
    """One for each column of the header."""


@dataclass(frozen=True)
class Sheet:
    header: list[str]
    """As typed. A column without a name is ""."""
    rows: Iterable[Row]
    separator: str | None
    """None for a workbook."""
    title: str | None = None
    titles: tuple[str, ...] = ()
    """Of all the workbook's sheets."""

    def column(self, index: int) -> dict[int, str]:
        """Cells by line."""
        return {row.line: row.cells[index] for row in self.rows}


class _Header(NamedTuple):
    known: int
    width: int
    line: int
    cells: list[str]


def read_sheet(
    source: Source, knows: Callable[[str], object], expected: str, *, title: str | None = None
) -> Sheet:
    """Read a table whole, with its cells tidied.

    The header is the early row with most cells that `knows` accepts, so titles above it do no
    harm; `expected` names such cells for the refusal. `title` picks a workbook's sheet. Empty
    rows, remarks after a # and repeats of the header are left out.
    """
    sheet = open_sheet(source, knows, expected, title=title)
    # All are read before any is tidied, so that a table past a limit is refused early.
    rows = list(sheet.rows)
    for row in rows:
        row.cells[:] = map(tidy, row.cells)
    return replace(sheet, rows=[row for row in rows if any(row.cells)])


def open_sheet(
    source: Source,
    knows: Callable[[str], object],
    expected: str,
    *,
    title: str | None = None,
    limits: Limits = USUAL,
) -> Sheet:
    """As `read_sheet`, for large tables: the rows come once, one by one, and untidied."""
    content = content_of(source, limits)
    if content.startswith(_OLD_EXCEL):
        raise SheetError("The workbook is an old .xls, or has a password. Save it as xlsx or CSV.")
    if content.startswith(_XLSX):
        sheets = workbook.worksheets(content, limits.rows, _HEADER_WITHIN)
        headers = {name: _header(workbook.worksheet_rows(s), knows) for name, s in sheets.items()}
        title = _chosen(headers, title)
        header, separator, titles = headers[title], None, tuple(sheets)
        lines = workbook.worksheet_rows(sheets[title])
    else:
        split = partial(delimited.text_rows, content, delimited.encoding_of(content))
        headers = {s: _header(split(s, strict=False), knows) for s in delimited.SEPARATORS}
        separator = max(headers, key=lambda each: headers[each][:2])
        header, title, titles = headers[separator], None, ()
        lines = split(separator, strict=True)
    if not header.width:
        raise SheetError("The file is empty.")
    if not header.known:
        raise NoHeader(expected, header.cells)
    if len(header.cells) > limits.columns:
        raise SheetError(f"The table has more than the limit of {limits.columns:,} columns.")
    return Sheet(header.cells, _rows(lines, header, limits), separator, title, titles)


def content_of(source: Source, limits: Limits) -> bytes:
    most = limits.megabytes * 2**20
    if isinstance(source, str | os.PathLike):
        try:
            with Path(source).open("rb") as file:
                return content_of(file, limits)
        except OSError as error:
            raise SheetError(f"The file cannot be opened: {error.strerror}.") from None
    content = source if isinstance(source, bytes) else source.read(most + 1)
    if len(content) > most:
        raise SheetError(f"The file is larger than the limit of {limits.megabytes} MB.")
    return content


def _header(lines: Lines, knows: Callable[[str], object]) -> _Header:
    best = _Header(0, 0, 0, [])
    for line, raw in islice(lines, _HEADER_WITHIN):
        cells = [tidy(cell) for cell in raw[: 2 * USUAL.columns]]
        named = [cell for cell in cells if cell]
        known = sum(bool(knows(cell)) for cell in set(named) if len(cell) <= 200)
        if (known, len(named)) > best[:2]:
            while not cells[-1]:
                cells.pop()
            best = _Header(known, len(named), line, cells)
    return best


def _chosen(headers: dict[str, _Header], title: str | None) -> str:
    if title is None:
        most = max((header.known for header in headers.values()), default=0)
        fitting = [name for name, header in headers.items() if header.known == most]
        if len(fitting) == 1 or (fitting and not most):
            return fitting[0]
    elif title in headers:
        return title
    raise SheetError(f"Say which sheet to read (--sheet): {', '.join(headers)}.")


def _rows(lines: Lines, header: _Header, limits: Limits) -> Iterator[Row]:
    width, count = len(header.cells), 0
    most = min(limits.rows, limits.cells // width)
    for line, cells in lines:
        if line > limits.rows + _SPARE_LINES:
            raise TooManyRows(most)
        if line <= header.line or not any(map(str.strip, cells)):
            continue
        first = tidy(cells[0])
        remark = first.startswith("#") and " " in first and not any(cells[1:])
        if remark or (first == header.cells[0] and list(map(tidy, cells[:width])) == header.cells):
            continue
        if any(map(str.strip, cells[width:])):
            raise SheetError(
                f"Line {line}: There are more cells than the header on line {header.line} names. "
                "Name every column, and put quotes around a cell that holds the separator."
            )
        if (count := count + 1) > most:
            raise TooManyRows(most)
        yield Row(line, cells[:width] + [""] * (width - len(cells)))
