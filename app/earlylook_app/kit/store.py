"""The store for recordings and tracks: a folder, or an S3 bucket. It only sees ciphertext."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from typing import TYPE_CHECKING

from obstore.exceptions import BaseError
from obstore.store import LocalStore, MemoryStore, S3Store

from earlylook_app.kit.errors import StorageFull, Unavailable
from earlylook_app.kit.files import sync
from earlylook_app.kit.language import translatable
from earlylook_app.kit.settings import Settings

if TYPE_CHECKING:
    from obstore.store import S3Config

# The database and its journal share the disk, and must never be the ones to find it full.
RESERVE_BYTES = 64 * 2**20
# obstore passes on the system's or the server's answer only as text.
_SIGNS_OF_NO_SPACE = ("No space left", "Insufficient Storage", "QuotaExceeded")


class StoreUnavailable(Unavailable):
    cause = translatable("The server cannot reach its storage. Please try again.")


@contextmanager
def _reachable() -> Iterator[None]:
    try:
        yield
    except BaseError as error:
        full = any(sign in str(error) for sign in _SIGNS_OF_NO_SPACE)
        raise (StorageFull if full else StoreUnavailable) from error


def is_hidden(name: str) -> bool:
    """File managers leave such files in folders that they show."""
    return "/." in f"/{name}"


class Store:
    def __init__(self, objects: LocalStore | S3Store | MemoryStore) -> None:
        self._objects = objects

    def put(
        self, name: str, content: bytes, *, durable: bool = True, despite_low_space: bool = False
    ) -> None:
        """Once this returns, the content is on disk, unless it can be made again and says so."""
        with _reachable():
            self._objects.put(name, content, use_multipart=False)

    def get(self, name: str) -> bytes:
        """Raises FileNotFoundError for a name that the store does not hold."""
        with _reachable():
            return self._objects.get(name).bytes().to_bytes()

    def names(self, prefix: str | None = None) -> Iterator[str]:
        with _reachable():
            for batch in self._objects.list(prefix):
                yield from (item["path"] for item in batch)

    def holds(self, prefix: str) -> bool:
        try:
            return next(self.names(prefix), None) is not None
        except StoreUnavailable as error:
            if "NoSuchBucket" in str(error.__cause__):
                return False
            raise

    def versions(self, prefix: str) -> dict[str, tuple[int, str]]:
        """By name, the size and a mark that changes whenever the file is written."""
        with _reachable():
            items = self._objects.list(prefix).collect()
        ours = (item for item in items if not is_hidden(item["path"]))
        return {item["path"]: (item["size"], str(item["e_tag"])) for item in ours}

    def check(self) -> None:
        """Raises unless the store answers. Unlike a read, a listing notices a missing bucket."""
        next(self.names("nothing"), None)

    def delete_under(self, prefix: str) -> None:
        with _reachable():
            self._objects.delete(list(self.names(prefix)))


class FolderStore(Store):
    def __init__(self, folder: Path) -> None:
        super().__init__(LocalStore(folder, mkdir=True, automatic_cleanup=True))
        self._folder = folder

    def check(self) -> None:
        if not os.access(self._folder, os.W_OK):
            raise StoreUnavailable

    def put(
        self, name: str, content: bytes, *, durable: bool = True, despite_low_space: bool = False
    ) -> None:
        needed = 0 if despite_low_space else len(content) + RESERVE_BYTES
        if shutil.disk_usage(self._folder).free < needed:
            raise StorageFull
        super().put(name, content)
        if durable:
            for path in (Path(name), *Path(name).parents):
                sync(self._folder / path)

    def delete_under(self, prefix: str) -> None:
        super().delete_under(prefix)
        # A write that was cut off leaves a draft, which no listing shows.
        shutil.rmtree(self._folder / prefix, ignore_errors=True)


def store_folder(settings: Settings) -> Path:
    return settings.data / "store"


def empty_store() -> Store:
    return Store(MemoryStore())


def open_store(settings: Settings) -> Store:
    if not (settings.s3_bucket and settings.s3_access_key and settings.s3_secret_key):
        return FolderStore(store_folder(settings))
    config: S3Config = {
        "region": settings.s3_region,
        "access_key_id": settings.s3_access_key,
        "secret_access_key": settings.s3_secret_key.get_secret_value(),
    }
    if settings.s3_endpoint:
        config["endpoint"] = str(settings.s3_endpoint).rstrip("/")
    return Store(
        S3Store(
            settings.s3_bucket,
            prefix=settings.s3_prefix,
            config=config,
            client_options={"allow_http": config.get("endpoint", "").startswith("http:")},
            # Browsers and jobs try again by themselves, without holding a connection meanwhile.
            retry_config={"max_retries": 2, "retry_timeout": timedelta(seconds=5)},
        )
    )
