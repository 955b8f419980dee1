"""Limits how many requests one sender makes in a minute, over all web processes.

A process counts in memory, and adds each hundredth of the limit to a shared row. So ordinary use
writes next to nothing, a refusal costs no query, and each process overshoots by 1% at most.
"""

import threading
import time
from collections import Counter
from dataclasses import dataclass, field

from sqlalchemy import delete, update
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from earlylook_app.accounts.caller import Caller
from earlylook_app.kit.database import insert_once
from earlylook_app.kit.errors import TooManyTries
from earlylook_app.kit.language import translatable
from earlylook_app.kit.secrets import digest
from earlylook_app.site import Site
from earlylook_app.web.tables import RequestCount

STAFF_FACTOR = 10
"""One account may run a script, a batch or many tablets."""
_REPORTS = 100


class TooManyRequests(TooManyTries):
    def __init__(self, wait_seconds: int) -> None:
        super().__init__(translatable("Too many requests in one minute. Please wait a moment."))
        self.retry_after = wait_seconds


@dataclass
class _Minute:
    number: int = 0
    seen: Counter[str] = field(default_factory=Counter)
    spent: set[str] = field(default_factory=set)


_lock, _latest = threading.Lock(), _Minute()


def count_request(site: Site, db: Session, caller: Caller | None, address: str) -> None:
    """Only strangers count by address, since a whole clinic may share one. May commit."""
    global _latest
    limit = site.settings.requests_per_minute * (STAFF_FACTOR if caller and caller.role else 1)
    sender = f"{site.id} {(caller.screening_id or caller.user_id) if caller else address}"
    number, second = divmod(int(time.time()), 60)
    with _lock:
        minute = _latest = _latest if _latest.number == number else _Minute(number)
        minute.seen[sender] += 1
        seen = minute.seen[sender]
    if seen > limit or sender in minute.spent:
        raise TooManyRequests(60 - second)
    step = -(-limit // _REPORTS)
    if seen % step == 0:
        try:
            if _report(db, number, digest(sender), step) >= limit:
                minute.spent.add(sender)
            db.commit()
        except OperationalError:
            db.rollback()  # With a full disk, pages are still served, under this process's count.


def _report(db: Session, minute: int, sender: str, requests: int) -> int:
    if insert_once(db, RequestCount, minute=minute, sender=sender, requests=0):
        db.execute(delete(RequestCount).where(RequestCount.minute < minute - 1))
    own = update(RequestCount).filter_by(minute=minute, sender=sender)
    added = own.values(requests=RequestCount.requests + requests)
    return db.execute(added.returning(RequestCount.requests)).scalar_one()
