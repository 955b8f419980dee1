"""Giving a site a new key.

The new key and the files sealed with it are staged beside the old, and one transaction then
rewraps every column. Whichever key the database names is the site's, and a start finishes the rest.
"""

from dataclasses import dataclass
from pathlib import Path

from pydantic import SecretStr
from sqlalchemy import Connection, bindparam, select, update

from earlylook_app.clinics.tables import Installation
from earlylook_app.kit import keys, sealed
from earlylook_app.kit.database import Base
from earlylook_app.kit.files import write_private
from earlylook_app.kit.keys import BadSiteKey, DamagedFile, Key
from earlylook_app.kit.locks import to_itself
from earlylook_app.kit.schema import migrate
from earlylook_app.kit.settings import Settings
from earlylook_app.site import Site

BATCH = 1000


@dataclass(frozen=True)
class Rotated:
    key: Key
    retired_file: Path | None
    """Where the old key now is, unless it came from the environment."""
    unreadable: int
    """Values that the old key did not open either."""


def _rewrap(connection: Connection, old: Key, new: Key) -> int:
    unreadable = 0
    for (table_name, column_name), sealed_as in sealed.COLUMNS.items():
        table = Base.metadata.tables[table_name]
        column = table.c[column_name]
        write = (
            update(table).where(table.c.id == bindparam("row")).values({column: bindparam("to")})
        )
        page = first = select(table.c.id, column).where(column.is_not(None)).order_by(table.c.id)
        while found := connection.execute(page.limit(BATCH)).all():
            changes = []
            for row_id, value in found:
                try:
                    inner = sealed.open_value(old, sealed_as, row_id, value)
                except DamagedFile:
                    unreadable += 1
                    continue
                name = (sealed_as or "").format(id=row_id)
                again = new.wrap(inner) if isinstance(inner, Key) else new.seal(name, inner)
                changes.append({"row": row_id, "to": again})
            if changes:
                connection.execute(write, changes)
            page = first.where(table.c.id > found[-1].id)
    return unreadable


def _stage(settings: Settings, old: Key, new: Key) -> int:
    unreadable = 0
    if not settings.site_key:
        new.save(keys.staged(keys.key_file(settings)))
    for path in (settings.data / name for name in sealed.FILES):
        try:
            content = old.open(path.name, path.read_bytes())
        except FileNotFoundError:
            continue
        except DamagedFile:
            unreadable += 1
        else:
            write_private(keys.staged(path), new.seal(path.name, content))
    return unreadable


def _has_key(settings: Settings, key_text: str) -> bool:
    try:
        Site.as_it_is(
            settings.model_copy(update={"site_key": SecretStr(key_text)})
        ).engine.dispose()
    except BadSiteKey:
        return False
    return True


def rotate(settings: Settings, new_key_text: str | None) -> Rotated | None:
    """None if the site has that key already, as after an interrupted rotation."""
    if settings.site_key and not new_key_text:
        raise BadSiteKey(
            "The key comes from the environment, so make the new one yourself "
            "(`openssl rand -base64 32`), keep a copy, and set EARLYLOOK_NEW_SITE_KEY to it."
        )
    new = keys.parse_key(new_key_text) if new_key_text else keys.new_key()
    if new_key_text and _has_key(settings, new_key_text):
        sealed.finish_rotation(settings, new)
        return None
    site = Site.as_it_is(settings)
    settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
    with to_itself(settings.data):
        migrate(site.engine)
        sealed.finish_rotation(settings, site.key)
        with site.engine.begin() as connection:
            # First, so that it waits for those who are sealing something, and stops the next.
            mine = update(Installation).filter_by(key_fingerprint=site.key.fingerprint)
            if not connection.execute(mine.values(key_fingerprint=new.fingerprint)).rowcount:
                raise sealed.KeyReplaced
            unreadable = _stage(settings, site.key, new) + _rewrap(connection, site.key, new)
        sealed.finish_rotation(settings, new)
        site.engine.dispose()
    retired = None if settings.site_key else keys.retired_key_file(settings, site.key)
    return Rotated(new, retired, unreadable)
