"""Workers and schedulers have no port, so they leave signs of life: a row, and maybe a file."""

import math
import time
from collections import Counter
from contextlib import suppress
from datetime import timedelta
from uuid import uuid4

from sqlalchemy import delete, select
from sqlalchemy.exc import SQLAlchemyError
from sqlalchemy.orm import Session

from earlylook_app.kit.clock import now
from earlylook_app.monitoring.tables import Heartbeat
from earlylook_app.site import Site

SCHEDULER = "scheduler"
BEAT_SECONDS = 5
SILENCE = timedelta(seconds=20)


class Heart:
    def __init__(self, site: Site, role: str) -> None:
        self._site, self._role, self._id, self._last = site, role, uuid4(), -math.inf

    def beat(self) -> None:
        """Free when none is due. The file is touched only once the database has the row."""
        if time.monotonic() - self._last < BEAT_SECONDS:
            return
        with suppress(SQLAlchemyError, OSError):
            with self._site.sessions.begin() as db:
                if self._last == -math.inf:
                    db.execute(delete(Heartbeat).where(Heartbeat.at < now() - timedelta(hours=1)))
                db.merge(Heartbeat(id=self._id, role=self._role, at=now()))
            self._last = time.monotonic()
            if folder := self._site.settings.heartbeat_folder:
                (folder / self._role).touch()


def alive(db: Session) -> Counter[str]:
    """How many processes have each role."""
    return Counter(db.scalars(select(Heartbeat.role).where(Heartbeat.at > now() - SILENCE)))
