"""Tells a database that is full or out of reach, which passes, from a fault in the code."""

import errno

from sqlalchemy.exc import DBAPIError, OperationalError
from sqlalchemy.exc import TimeoutError as NoFreeConnection

from earlylook_app.kit.errors import Outage, StorageFull, Unavailable
from earlylook_app.kit.language import translatable

CAUSES = (DBAPIError, NoFreeConnection, OSError)
# SQLite's result codes and PostgreSQL's SQLSTATEs.
_FULL = ("SQLITE_FULL", "53100")
_PASSING = ("SQLITE_BUSY", "SQLITE_IOERR", "SQLITE_CANTOPEN", "08", "25006", "40", "53", "57", "58")


class DatabaseUnavailable(Unavailable):
    cause = translatable("The server cannot reach its database. Please try again.")


def outage_behind(error: BaseException) -> Outage | None:
    if isinstance(error, Outage):
        return error
    if isinstance(error, OSError):
        return StorageFull() if error.errno in (errno.ENOSPC, errno.EDQUOT) else None
    if isinstance(error, DBAPIError):
        code = getattr(error.orig, "sqlite_errorname", None) or getattr(error.orig, "sqlstate", "")
        if code in _FULL:
            return StorageFull()
        # A connection that fails or breaks has no code.
        passing = code.startswith(_PASSING) if code else isinstance(error, OperationalError)
        return DatabaseUnavailable() if passing else None
    return Unavailable() if isinstance(error, NoFreeConnection) else None
