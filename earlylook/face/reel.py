"""One file that holds several steps, and is read once for all of them."""

import os
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Self

from earlylook.face.video import Frame, Video

if TYPE_CHECKING:
    from earlylook.imports.frames import Frames

LEAD_IN_S = 0.2
_REMEMBERED_S = 0.5


class _Resumed(Video):
    """Stays open, and goes on from shortly before where its last reader stopped."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._rest = super().frames()
        self.recent: deque[Frame] = deque()

    def __exit__(self, *_: object) -> None:
        pass

    def close(self) -> None:
        super().__exit__()

    def frames(self) -> Iterator[Frame]:
        yield from list(self.recent)
        for frame in self._rest:
            self.recent.append(frame)
            while frame.time_s - self.recent[0].time_s > _REMEMBERED_S:
                self.recent.popleft()
            yield frame

    def frames_for(
        self, from_s: float, on_leap: Callable[[], None] = lambda: None
    ) -> Iterator[Frame]:
        return self.frames()


class Reel(os.PathLike[str]):
    """A path for `track`, as a context manager. Steps tracked in time order share one pass."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._video: _Resumed | None = None
        self.export: Frames | None = None
        """Another tracker's file, once it has been read."""

    def __fspath__(self) -> str:
        return os.fspath(self._path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._video:
            self._video.close()
        self._video = None

    def video_from(self, from_s: float) -> Video:
        """Starts over only if that moment has been passed."""
        if self._video and self._video.recent and self._video.recent[0].time_s > max(from_s, 0):
            self.__exit__()
        self._video = self._video or _Resumed(self._path)
        return self._video
