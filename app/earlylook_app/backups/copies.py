"""A backup's copies of one folder of the store. A copy is never changed, only added or removed."""

import hashlib
from collections.abc import Collection
from pathlib import Path

from earlylook_app.backups.archive import FILES
from earlylook_app.kit.files import write_private


class Copies:
    def __init__(self, place: Path, folder: str) -> None:
        self._folder, self.path = folder, place / FILES / folder

    def _stem(self, name: str) -> str:
        return name.removeprefix(f"{self._folder}/").replace("/", "+")

    def name_for(self, name: str, version: str) -> str:
        """A file that has been written again gets another copy."""
        return f"{self._stem(name)}.{hashlib.sha256(version.encode()).hexdigest()[:12]}"

    def holds(self, copy: str, size: int) -> bool:
        try:
            return (self.path / copy).stat().st_size == size
        except FileNotFoundError:
            return False

    def get(self, copy: str) -> bytes:
        """Empty if it is missing, which no sealed file is."""
        try:
            return (self.path / copy).read_bytes()
        except FileNotFoundError:
            return b""

    def put(self, copy: str, sealed: bytes) -> None:
        self.path.mkdir(mode=0o700, exist_ok=True)
        write_private(self.path / copy, sealed)

    def held(self) -> list[tuple[str, str]]:
        """Each copy with its name in the store, newest first."""
        paths = sorted(self.path.glob("*"), key=lambda path: -path.stat().st_mtime_ns)
        return [(f"{self._folder}/{path.stem.replace('+', '/')}", path.name) for path in paths]

    def keep_only(self, copies: Collection[str]) -> None:
        for path in self.path.glob("*"):
            if path.name not in copies:
                path.unlink()
