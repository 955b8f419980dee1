"""Refusals, each with the HTTP status that it becomes."""

from earlylook.errors import EarlylookError


class Refusal(EarlylookError):
    status = 422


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


class StorageFull(Refusal):
    status = 507


class Unavailable(Refusal):
    """The database or the store does not answer. The same request will work later."""

    status = 503
