"""The site key, and the keys that it wraps."""

import base64
import hmac
import os
from pathlib import Path

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.keywrap import InvalidUnwrap, aes_key_unwrap, aes_key_wrap

from earlylook.errors import EarlylookError
from earlylook_app.kit.files import write_private
from earlylook_app.kit.settings import Settings

KEY_BYTES = 32
NONCE_BYTES = 12
NEXT = ".next"
"""Ends the name of a file that takes its place once a rotation has been committed."""


class BadSiteKey(EarlylookError):
    pass


class DamagedFile(EarlylookError):
    def __init__(self) -> None:
        super().__init__("A stored file has been damaged or altered. Restore it from a backup.")


class Key:
    def __init__(self, material: bytes) -> None:
        self._material = material

    def seal(self, name: str, content: bytes) -> bytes:
        """Encrypt, bound to `name` so that one file cannot pass for another."""
        nonce = os.urandom(NONCE_BYTES)
        return nonce + AESGCM(self._material).encrypt(nonce, content, name.encode())

    def open(self, name: str, sealed: bytes) -> bytes:
        nonce, ciphertext = sealed[:NONCE_BYTES], memoryview(sealed)[NONCE_BYTES:]
        try:
            return AESGCM(self._material).decrypt(nonce, ciphertext, name.encode())
        except (InvalidTag, ValueError):
            raise DamagedFile from None

    def new_wrapped_key(self) -> bytes:
        return aes_key_wrap(self._material, os.urandom(KEY_BYTES))

    def unwrap(self, wrapped: bytes) -> "Key":
        try:
            return Key(aes_key_unwrap(self._material, wrapped))
        except (InvalidUnwrap, ValueError):
            raise DamagedFile from None

    def wrap(self, key: "Key") -> bytes:
        return aes_key_wrap(self._material, key._material)

    def save(self, path: Path) -> None:
        write_private(path, base64.b64encode(self._material) + b"\n")

    @property
    def fingerprint(self) -> str:
        return hmac.digest(self._material, b"fingerprint", "sha256").hex()


def key_file(settings: Settings) -> Path:
    return settings.data / "site.key"


def where_the_key_is(settings: Settings) -> str:
    return "EARLYLOOK_SITE_KEY" if settings.site_key else str(key_file(settings))


def new_key() -> Key:
    return Key(os.urandom(KEY_BYTES))


def parse_key(text: str | bytes) -> Key:
    try:
        material = base64.urlsafe_b64decode(text)
    except ValueError:
        material = b""
    if len(material) != KEY_BYTES:
        raise BadSiteKey("The site key must be 32 bytes in base64: `openssl rand -base64 32`.")
    return Key(material)


def staged(path: Path) -> Path:
    return path.with_name(path.name + NEXT)


def load_site_key(settings: Settings, fingerprint: str | None) -> Key:
    """Without a fingerprint the site is new, and gets a key if it was given none."""
    path = key_file(settings)
    if settings.site_key:
        key = parse_key(settings.site_key.get_secret_value())
    elif path.exists():
        key = parse_key(path.read_bytes())
        if key.fingerprint != fingerprint and staged(path).exists():
            key = parse_key(staged(path).read_bytes())
    elif fingerprint is None:
        (key := new_key()).save(path)
    else:
        raise BadSiteKey(
            f"The site key is missing. Put your copy back at {path}, or set EARLYLOOK_SITE_KEY."
        )
    if fingerprint and key.fingerprint != fingerprint:
        raise BadSiteKey(
            "This site key is not the one that this site's data was made with, or last rotated "
            f"to. That one's fingerprint begins {fingerprint[:8]}, and this one's "
            f"{key.fingerprint[:8]}."
        )
    return key


def install_key(settings: Settings, key: Key) -> None:
    """The key that it replaces is kept beside it, since backups may need that."""
    path = key_file(settings)
    if path.exists() and (old := parse_key(path.read_bytes())).fingerprint != key.fingerprint:
        old.save(retired_key_file(settings, old))
    key.save(path)


def retired_key_file(settings: Settings, key: Key) -> Path:
    return settings.data / f"retired-{key.fingerprint[:8]}.key"
