"""A backup on disk: the store's files as they are, and one sealed file that says which count.

That file is a line of JSON, the header, and then numbered parts, each a 4-byte length and gzipped
JSON sealed with the site key. The last is an `End`. Renaming it into place is the only step that
makes a backup, and until then no file of the previous one is changed.
"""

import gzip
import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import BinaryIO
from uuid import UUID

from pydantic import BaseModel, ConfigDict, ValidationError

from earlylook.errors import EarlylookError
from earlylook_app.backups.departures import Departures
from earlylook_app.backups.rows import Rows
from earlylook_app.kit.files import sync
from earlylook_app.kit.keys import DamagedFile, Key
from earlylook_app.kit.schema import DataIsNewer

FORMAT = 1
CONTENTS = "earlylook-backup"
DRAFT = f"{CONTENTS}.unfinished"
FILES = "files"


class BadBackup(EarlylookError):
    pass


class _Binary(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")


class _Format(BaseModel):
    format: int = FORMAT


class Header(_Format):
    """Readable without the key, so that a backup can tell any other of later erasures."""

    site_id: str
    made_at: datetime
    data_folder: Path
    revision: str
    key_fingerprint: str
    departures: Departures
    last_event: tuple[int, datetime] | None = None
    """Of the audit log. A site that lacks it has been taken back to an earlier time."""


class Listing(_Binary):
    """A folder of the store."""

    name: str
    wrapped_key: bytes
    screening_id: UUID | None
    files: dict[str, str]
    """By name in the store, the name of its copy under `files/`."""


class OwnFile(_Binary):
    """One of the data folder's."""

    name: str
    content: bytes


class End(BaseModel):
    pass


Part = Rows | Listing | OwnFile | End
_KINDS: dict[bytes, type[Part]] = {b"R": Rows, b"L": Listing, b"O": OwnFile, b"E": End}
_LETTERS = {kind: letter for letter, kind in _KINDS.items()}


def _part_names(header_line: bytes) -> Iterator[str]:
    """Bind each part to its place, and to the header."""
    digest = hashlib.sha256(header_line).hexdigest()
    return (f"backup/{digest}/{number}" for number in count())


def _damaged(place: Path) -> BadBackup:
    return BadBackup(f"{place / CONTENTS} has been damaged or cut short. Use another backup.")


def _open(place: Path) -> BinaryIO:
    if not (place / CONTENTS).is_file():
        unfinished = (place / DRAFT).exists() or (place / FILES).exists()
        raise BadBackup(f"{place} holds no {'finished ' * unfinished}earlylook backup.")
    return (place / CONTENTS).open("rb")


def _parse_header(place: Path, line: bytes) -> Header:
    try:
        if _Format.model_validate_json(line).format > FORMAT:
            raise DataIsNewer
        return Header.model_validate_json(line)
    except ValidationError:
        raise _damaged(place) from None


def header_of(place: Path) -> Header:
    with _open(place) as file:
        return _parse_header(place, file.readline())


def read(place: Path, key: Key) -> Iterator[Part]:
    with _open(place) as file:
        size = os.fstat(file.fileno()).st_size
        for name in _part_names(file.readline()):
            length = min(int.from_bytes(file.read(4)), size - file.tell())
            try:
                plain = key.open(name, file.read(length))
            except DamagedFile:
                raise _damaged(place) from None
            part = _KINDS[plain[:1]].model_validate_json(gzip.decompress(plain[1:]))
            if isinstance(part, End):
                return
            yield part


class Draft:
    def __init__(self, file: BinaryIO, key: Key, header: Header) -> None:
        line = header.model_dump_json().encode() + b"\n"
        file.write(line)
        self._file, self._key, self._names = file, key, _part_names(line)

    def add(self, part: Part) -> None:
        plain = _LETTERS[type(part)] + gzip.compress(part.model_dump_json().encode(), 1)
        sealed = self._key.seal(next(self._names), plain)
        self._file.write(len(sealed).to_bytes(4) + sealed)


@contextmanager
def drafting(place: Path, key: Key, header: Header) -> Iterator[Draft]:
    (place / DRAFT).touch(mode=0o600)
    with (place / DRAFT).open("wb") as file:
        yield (draft := Draft(file, key, header))
        draft.add(End())


def publish(place: Path) -> None:
    sync(place / DRAFT)
    (place / DRAFT).replace(place / CONTENTS)
    sync(place)
