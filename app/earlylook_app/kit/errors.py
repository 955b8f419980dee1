"""Refusals, each with the HTTP status that it becomes."""

from earlylook.errors import EarlylookError
from earlylook_app.kit.language import translatable


class Refusal(EarlylookError):
    status = 422
    retry_after: int | None = None
    """Seconds after which the same request may succeed."""


class NotSignedIn(Refusal):
    status = 401


class Forbidden(Refusal):
    status = 403


class NotFound(Refusal):
    """Also the answer for what exists but is not the caller's to see."""

    status = 404


class Conflict(Refusal):
    status = 409


class TooLarge(Refusal):
    status = 413


class TooManyTries(Refusal):
    status = 429


class Outage(Refusal):
    """No fault of the request or job, which should be tried again unchanged."""

    retry_after = 5
    cause: str

    def __init__(self, cause: str | None = None) -> None:
        super().__init__(cause or self.cause)


class Unavailable(Outage):
    status = 503
    cause = translatable("The server is busy. Please try again in a moment.")


class StorageFull(Outage):
    status = 507
    cause = translatable("The server's disk is full. Ask the administrator to free space.")
