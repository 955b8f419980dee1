"""Logs: JSON lines, or readable text on a terminal. They never hold what a user sent.

An exception's message may quote a name, a token or a row, and so may the values that a library
puts in its own messages. So an exception is logged as its type, its codes and its frames, and a
library's message without its values. Our own lines add fields with `extra={"fields": {...}}`.
"""

import logging
import re
import sys
import threading
import traceback
import warnings
from collections.abc import Iterator
from pathlib import Path

import structlog
from structlog.typing import EventDict, Processor

from earlylook_app.kit.settings import Settings

OURS = ("earlylook_app", "earlylook_worker")
_PLACEHOLDER = re.compile(r"%(\(\w+\))?[-#0 +.\d]*[a-z]")
log = logging.getLogger(__name__)


def _chain(error: BaseException | None, seen: set[int]) -> Iterator[BaseException]:
    while error and id(error) not in seen:
        seen.add(id(error))
        yield error
        for member in error.exceptions if isinstance(error, BaseExceptionGroup) else ():
            yield from _chain(member, seen)
        error = error.__cause__ or error.__context__


def _place(file: str, line: int | None) -> str:
    return f"{'/'.join(Path(file).parts[-3:])}:{line}"


def kind_of(error: BaseException) -> str:
    codes = [getattr(error, name, None) for name in ("errno", "sqlstate", "sqlite_errorname")]
    codes.append(getattr(getattr(error, "diag", None), "constraint_name", None))
    known = ", ".join(str(code) for code in codes if code)
    return type(error).__name__ + f" ({known})" * bool(known)


def describe(error: BaseException) -> str:
    """A traceback without messages or variables. Causes come first, as in Python's own."""
    lines = []
    for link in reversed(list(_chain(error, set()))):
        for frame, line in traceback.walk_tb(link.__traceback__):
            lines.append(f"  {_place(frame.f_code.co_filename, line)} in {frame.f_code.co_name}")
        lines.append(kind_of(link))
    return "\n".join(lines)


def _without_messages(logger: object, level: str, event: EventDict) -> EventDict:
    _, error, _ = event.pop("exc_info", (None, None, None))
    if error:
        event["error"], event["exception"] = kind_of(error), describe(error)
    return event


def _without_values(logger: object, level: str, event: EventDict) -> EventDict:
    record: logging.LogRecord = event["_record"]
    if record.name.startswith(OURS):
        event.update(getattr(record, "fields", {}))
    elif record.name == "py.warnings":  # Celery sends warnings here, with their text.
        kind = re.search(r"\w*Warning", record.getMessage())
        event["event"] = kind[0] if kind else "Warning"
    else:
        template = record.msg if isinstance(record.msg, str) else type(record.msg).__name__
        # asyncio, for one, lists objects on the lines that follow.
        event["event"] = _PLACEHOLDER.sub("…", template.strip().partition("\n")[0])
        event["at"] = _place(record.pathname, record.lineno)
    return event


def _warned(message: object, kind: type[Warning], file: str, line: int, *_: object) -> None:
    log.warning(kind.__name__, extra={"fields": {"at": _place(file, line)}})


def _uncaught(error: BaseException | None) -> None:
    if not isinstance(error, SystemExit | KeyboardInterrupt):
        log.error("Uncaught exception", exc_info=error)


def start_logging(settings: Settings, service: str) -> None:
    """Takes over the whole process's logs, warnings and uncaught exceptions."""
    watched = sys.stderr.isatty()
    # On a terminal, a line for each request would scroll the site's address away.
    level = (settings.log_level or ("warning" if watched else "info")).upper()

    def add_service(logger: object, level: str, event: EventDict) -> EventDict:
        return {"service": service, **event}

    steps: list[Processor] = [
        _without_values,
        structlog.contextvars.merge_contextvars,
        structlog.stdlib.add_log_level,
        structlog.stdlib.add_logger_name,
        structlog.processors.TimeStamper("iso", key="timestamp"),
        add_service,
        _without_messages,
    ]
    formatter = structlog.stdlib.ProcessorFormatter
    render = structlog.dev.ConsoleRenderer() if watched else structlog.processors.JSONRenderer()
    handler = logging.StreamHandler()
    handler.setFormatter(formatter(render, foreign_pre_chain=steps))
    # Below warnings, libraries tell of every query and message.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.raiseExceptions = False  # A failed write would print the record's values.
    for name in OURS:
        logging.getLogger(name).setLevel(level)
    # The request's own line has the same traceback, and its id.
    logging.getLogger("uvicorn.error").addFilter(lambda line: "in ASGI app" not in str(line.msg))
    warnings.showwarning = _warned  # type: ignore[assignment]
    sys.excepthook = lambda kind, error, frames: _uncaught(error)
    threading.excepthook = lambda raised: _uncaught(raised.exc_value)
    sys.unraisablehook = lambda raised: _uncaught(raised.exc_value)
