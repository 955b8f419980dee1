"""Whether this web process can do its work. The answer is public, so it is only yes or no."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Literal

from earlylook_app.kit import schema
from earlylook_app.kit.logs import kind_of
from earlylook_app.kit.text import View
from earlylook_app.site import Site

FRESH_SECONDS = 1
_own_revision = cache(schema.head)
log = logging.getLogger(__name__)


class Readiness(View):
    status: Literal["ready", "not ready"]
    checks: dict[str, bool]


def _passes(name: str, check: Callable[[], object]) -> bool:
    try:
        check()
    except Exception as error:
        log.warning("check failed", extra={"fields": {"check": name, "error": kind_of(error)}})
        return False
    return True


def _ping_redis(url: str) -> None:
    from redis import Redis

    with Redis.from_url(url, socket_connect_timeout=1, socket_timeout=1) as redis:
        redis.ping()


def check(site: Site) -> Readiness:
    checks = {"schema": False}

    def read_revision() -> None:
        with site.sessions() as db, suppress(schema.DataIsNewer):
            checks["schema"] = schema.revision_of(db.connection()) == _own_revision()

    checks["database"] = _passes("database", read_revision)
    checks["store"] = _passes("store", site.store.check)
    ready = all(checks.values())
    # Workers poll while Redis is away, so it has no say.
    if url := site.settings.redis_url:
        checks["redis"] = _passes("redis", lambda: _ping_redis(url.get_secret_value()))
    return Readiness(status="ready" if ready else "not ready", checks=checks)


_checking = threading.Lock()
_latest: dict[str, tuple[float, Readiness]] = {}


def recent(site: Site) -> Readiness:
    """Anyone may ask at any rate, so one request checks, and the others get its last answer."""
    at, known = _latest.get(site.id, (0, None))
    if known and (time.monotonic() - at < FRESH_SECONDS or _checking.locked()):
        return known
    with _checking:
        known = check(site)
        _latest[site.id] = time.monotonic(), known
    return known
