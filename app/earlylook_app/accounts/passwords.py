from functools import cache
from threading import BoundedSemaphore
from typing import Annotated

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from pydantic import StringConstraints

from earlylook_app.kit.secrets import new_secret

TypedPassword = Annotated[str, StringConstraints(max_length=200, strip_whitespace=False)]
NewPassword = Annotated[TypedPassword, StringConstraints(min_length=12)]

_hasher = PasswordHasher()
# Each hash takes 64 MB, so a rush of sign-ins waits its turn.
_turn = BoundedSemaphore(2)


def hash_password(password: str) -> str:
    with _turn:
        return _hasher.hash(password)


@cache
def _decoy() -> str:
    return hash_password(new_secret())


def password_matches(stored: str | None, password: str) -> bool:
    """Takes as long without a stored hash, so that timing does not tell who has an account."""
    stored = stored or _decoy()
    try:
        with _turn:
            return _hasher.verify(stored, password)
    except VerificationError:
        return False
