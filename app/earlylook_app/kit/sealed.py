"""Everything that the site key seals, and a fence that keeps a replaced key from adding to it."""

from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import UUID

from sqlalchemy import Connection, Engine, column, event, select, table, update
from sqlalchemy.engine.default import DefaultExecutionContext

from earlylook_app.kit.errors import Unavailable
from earlylook_app.kit.keys import DamagedFile, Key, install_key, key_file, parse_key, staged
from earlylook_app.kit.language import translatable
from earlylook_app.kit.settings import Settings

COLUMNS: dict[tuple[str, str], str | None] = {
    ("recordings", "wrapped_key"): None,
    ("replacements", "wrapped_key"): None,
    ("users", "code_secret"): "codes/{id}",
}
"""By table and column: None for a wrapped key, else the name that the value is sealed under."""
FILES = ("https/authority.sealed",)
"""In the data folder, each sealed under its own file name."""

_installation = table("installation", column("key_fingerprint"))


class KeyReplaced(Unavailable):
    cause = translatable("The site's key has been changed. The server must be started again.")


def open_value(key: Key, sealed_as: str | None, row_id: UUID, value: bytes) -> Key | bytes:
    return key.open(sealed_as.format(id=row_id), value) if sealed_as else key.unwrap(value)


def require_current(connection: Connection, key: Key) -> None:
    """And keep it so until the transaction ends, since a rotation begins by changing this row."""
    same = _installation.c.key_fingerprint == key.fingerprint
    if connection.dialect.name == "sqlite":
        touch = update(_installation).where(same).values(key_fingerprint=key.fingerprint)
        current = connection.execute(touch).rowcount > 0
    else:
        current = bool(connection.scalar(select(same).with_for_update(read=True)))
    if not current:
        raise KeyReplaced


def fence(engine: Engine, key: Key) -> None:
    """Any statement that writes a sealed column first checks that `key` is still the site's."""

    @event.listens_for(engine, "before_cursor_execute", named=True)
    def check(conn: Connection, context: DefaultExecutionContext, **_: Any) -> None:
        if (context.isinsert or context.isupdate) and context.compiled:
            name = context.compiled.statement.table.name  # type: ignore[union-attr]
            if any((name, written) in COLUMNS for written in context.compiled_parameters[0]):
                require_current(conn, key)


def staged_or_current(path: Path, key: Key) -> Path:
    """Between a rotation's commit and its end, the staged file is the one that `key` opens."""
    with suppress(FileNotFoundError, DamagedFile):
        key.open(path.name, staged(path).read_bytes())
        return staged(path)
    return path


def finish_rotation(settings: Settings, key: Key) -> None:
    """Put in place the files that were staged for `key`, which the database says is the site's."""
    for path in (settings.data / name for name in FILES):
        if (current := staged_or_current(path, key)) != path:
            with suppress(FileNotFoundError):  # Another process was quicker.
                current.replace(path)
    next_key = staged(key_file(settings))
    with suppress(FileNotFoundError):
        if parse_key(next_key.read_bytes()).fingerprint == key.fingerprint:
            install_key(settings, key)
            next_key.unlink()
