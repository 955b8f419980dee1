"""A replacement's files in the store, and how they are served."""

import hashlib
import io
from typing import BinaryIO

from fastapi import Response
from sqlalchemy.orm import Session

from earlylook_app.jobs.discarding import discard_after_commit
from earlylook_app.kit.errors import NotFound
from earlylook_app.kit.vault import BLOCK_BYTES, BlockWriter, read_blocks
from earlylook_app.media.tables import Replacement, is_picture
from earlylook_app.recordings import playback
from earlylook_app.site import Site


def discard_upload(db: Session, replacement: Replacement) -> None:
    discard_after_commit(db, replacement.id, f"media/{replacement.id}/upload")


class MediaFiles:
    def __init__(self, site: Site, replacement: Replacement) -> None:
        self._replacement = replacement
        self._vault = site.vault(f"media/{replacement.id}", replacement.wrapped_key)

    def _put(self, name: str, source: BinaryIO) -> int:
        writer = BlockWriter(self._vault, name)
        while part := source.read(BLOCK_BYTES):
            writer.write(part)
        writer.save()
        return writer.size

    def put_upload(self, source: BinaryIO) -> None:
        source.seek(0)
        self._replacement.sha256 = hashlib.file_digest(source, "sha256").hexdigest()  # type: ignore[call-overload]
        source.seek(0)
        self._replacement.upload_bytes = self._put("upload", source)

    def upload(self) -> BinaryIO:
        return io.BufferedReader(read_blocks(self._vault, "upload", self._replacement.upload_bytes))

    def put_converted(self, content: bytes, poster: bytes) -> None:
        self._put("converted", io.BytesIO(content))
        self._vault.put("poster", poster)

    def delete(self) -> None:
        self._vault.store.delete_under(self._vault.folder)

    def response(self, *, poster: bool, byte_range: str) -> Response:
        if not (size := self._replacement.converted_bytes):
            raise NotFound("This file has not been converted.")
        if poster or is_picture(self._replacement.replaces):
            return Response(self._vault.get("poster"), media_type="image/jpeg")
        file = read_blocks(self._vault, "converted", size)
        return playback.in_ranges(file, size, byte_range, "video/mp4")
