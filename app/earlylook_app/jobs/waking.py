"""Celery messages that wake a worker. They carry nothing, so losing one costs only a moment."""

import logging
import threading
from queue import SimpleQueue
from typing import TYPE_CHECKING

from sqlalchemy import event
from sqlalchemy.orm import Session, sessionmaker

from earlylook_app.jobs.queue import NEW_WORK, Lane
from earlylook_app.kit.settings import Settings

if TYPE_CHECKING:
    from celery import Celery

WAKE = "wake"
REDIS_SECONDS = 2
log = logging.getLogger(__name__)


def celery_for(settings: Settings, site_id: str) -> "Celery":
    from celery import Celery

    app = Celery("earlylook", set_as_current=False)
    app.conf.update(
        broker_url=settings.redis_url and settings.redis_url.get_secret_value(),
        broker_transport_options={
            "global_keyprefix": f"earlylook:{site_id}:",
            "socket_connect_timeout": REDIS_SECONDS,
            "socket_timeout": REDIS_SECONDS,
            "max_retries": 0,
        },
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        task_ignore_result=True,
        task_publish_retry=False,
        worker_enable_remote_control=False,
        worker_hijack_root_logger=False,
        worker_prefetch_multiplier=1,
        worker_redirect_stdouts=False,
    )
    return app


class Waker:
    """Sends from a thread of its own, so that no request ever waits for Redis."""

    def __init__(self, settings: Settings, site_id: str) -> None:
        self._lanes: SimpleQueue[Lane] = SimpleQueue()
        threading.Thread(target=self._send, args=(settings, site_id), daemon=True).start()

    def wake(self, lane: Lane) -> None:
        self._lanes.put(lane)

    def _send(self, settings: Settings, site_id: str) -> None:
        lane = self._lanes.get()
        from kombu.exceptions import OperationalError

        app, failing = celery_for(settings, site_id), False
        while True:
            try:
                app.send_task(WAKE, queue=lane.value)
                failing = False
            except OperationalError:
                if not failing:
                    log.warning("Redis does not answer. Workers poll until it is back.")
                failing = True
                while not self._lanes.empty():
                    self._lanes.get()
            lane = self._lanes.get()


def wake_workers_after_commits(
    sessions: sessionmaker[Session], settings: Settings, site_id: str
) -> None:
    """Never before: a worker would look for a job that is not there yet."""
    waker = Waker(settings, site_id)

    @event.listens_for(sessions, "after_commit")
    def wake(db: Session) -> None:
        for lane in db.info.pop(NEW_WORK, ()):
            waker.wake(lane)
