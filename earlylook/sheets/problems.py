"""What can be wrong with a table."""

from collections.abc import Iterable
from dataclasses import dataclass

from earlylook.errors import EarlylookError


class SheetError(EarlylookError):
    """The file as a whole cannot be read."""


class TooManyRows(SheetError):
    def __init__(self, limit: int) -> None:
        super().__init__(f"The table has more than the limit of {limit:,} rows.")


class NoHeader(SheetError):
    def __init__(self, expected: str, first_row: Iterable[str]) -> None:
        self.start = found = ", ".join(first_row)
        super().__init__(f"No row names the columns ({expected}). The table starts {shown(found)}.")


@dataclass(frozen=True, order=True)
class Problem:
    line: int
    """In the user's file, counted from 1."""
    column: str
    message: str

    def __str__(self) -> str:
        return f"Line {self.line}{f', {self.column}' if self.column else ''}: {self.message}"


class BadRows(SheetError):
    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = sorted(problems)
        super().__init__("\n".join(map(str, self.problems)))


def shown(text: str) -> str:
    """A cell for a message: quoted, short, and without control characters."""
    return repr(text if len(text) <= 60 else f"{text[:60]}…")
