"""A video as upright frames in time order, read up to any damage."""

import math
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from typing import Any, Self

import av
from av.packet import Packet
from av.video.frame import VideoFrame

from earlylook.face.container import (
    DECODER_LIMITS,
    MAX_FRAMES,
    MAX_PIXELS,
    MAX_SECONDS,
    PictureTooLarge,
    Source,
    UnreadableVideo,
    VideoTooLong,
    open_video,
)
from earlylook.face.frame import Display, Frame

__all__ = ["Frame", "Video"]

# Intact files end up to this much sooner than their headers say.
_HEADER_SLACK_S = 0.5
# Not every key frame is a clean start. One that is not shows within this time.
_SETTLING_S = 1
_MOST_HELD_BYTES = 32 * 2**20


class Video:
    """A context manager. Time 0 is the first frame that can be decoded."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._open()

    def _open(self) -> None:
        self.seconds = 0.0
        """The time of the latest frame read."""
        self.damaged_at_s: float | None = None
        """Set once `frames` has run out, if the rest of the file could not be decoded."""
        with ExitStack() as stack:
            self._container, self._stream = stack.enter_context(open_video(self._source))
            self._stream.thread_count = 1
            # By default decoders paint over damage, and the paint would be measured as movement.
            self._stream.codec_context.options = {"err_detect": "explode", **DECODER_LIMITS}
            self._broken = self._ever_broken = False
            self._skip_until_s: float | None = None
            self._leapt_to_s: float | None = None
            self._read_until_s = 0.0
            self._decoded = self._decode()
            first = next(self._decoded, None)
            if first is None:
                raise UnreadableVideo("The video is damaged: not one frame can be decoded.")
            self._first = first
            self.start_s = first.time
            """Time 0 on the file's own clock."""
            self._display = Display(first, float(self._stream.sample_aspect_ratio or 1))
            self.width, self.height = self._display.width, self._display.height
            if self.width * self.height > MAX_PIXELS:
                raise PictureTooLarge
            self._resources = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._resources.close()

    @property
    def stated_seconds(self) -> float | None:
        """The length according to the header. Browsers' recordings have none."""
        duration = self._container.duration
        return duration / av.time_base if duration else None

    def frames(self) -> Iterator[Frame]:
        """Each frame, in one pass. One that is no later than the frame before is left out."""
        yield Frame(0.0, self._first, self._display)
        for decoded in self._decoded:
            time_s = decoded.time - self.start_s
            if time_s > MAX_SECONDS:
                raise VideoTooLong
            if time_s > self.seconds:
                self.seconds = time_s
                yield Frame(time_s, decoded, self._display)
        if self._broken or self._read_until_s < (self.stated_seconds or 0) - _HEADER_SLACK_S:
            self.damaged_at_s = self.seconds

    def frames_for(
        self, from_s: float, on_leap: Callable[[], None] = lambda: None
    ) -> Iterator[Frame]:
        """As `frames`, but only the first and those from `from_s` on can be relied on.

        What lies before the last key frame is read, but not decoded. If the decoder stumbles
        there, it starts over and decodes everything. `on_leap` shows that reading goes on.
        """
        self._skip_until_s, self._on_leap = self.start_s + from_s - _SETTLING_S, on_leap
        frames, last_s, wanted = self.frames(), 0.0, []
        for frame in frames:
            if frame.time_s >= from_s:
                wanted.append(frame)
                break
            last_s = frame.time_s
            yield frame
        leap = self._leapt_to_s
        if leap is not None and (self._ever_broken or self.start_s + last_s < leap):
            self._resources.close()
            self._open()
            frames, wanted = self.frames(), []
        yield from wanted
        yield from frames

    def _decode(self) -> Iterator[VideoFrame]:
        """After damage, frames are missing until the next key frame."""
        for packet in self._needed():
            if self._broken and not packet.is_keyframe:
                continue
            try:
                frames = [] if packet.is_corrupt else self._stream.decode(packet)
                self._broken = packet.is_corrupt or any(frame.is_corrupt for frame in frames)
            except av.FFmpegError:
                self._broken = True
            if self._broken:
                self._ever_broken = True
                self._stream.codec_context.flush_buffers()
            else:
                yield from (frame for frame in frames if frame.pts is not None)

    def _needed(self) -> Iterator["Packet[Any]"]:
        """While skipping, packets are held back, and dropped when another key frame comes."""
        held: list[Packet[Any]] = []
        held_bytes = 0
        for packet in self._packets():
            held.append(packet)
            held_bytes += packet.size
            if self._skip_until_s is not None:
                time_s = math.inf if packet.pts is None else float(packet.pts * packet.time_base)
                if time_s > self._skip_until_s:
                    self._skip_until_s = None
                elif packet.is_keyframe:
                    held, held_bytes = [packet], packet.size
                    self._leapt_to_s, self._ever_broken = time_s, False
                    self._stream.codec_context.flush_buffers()
                    self._on_leap()
            if self._skip_until_s is None or held_bytes > _MOST_HELD_BYTES:
                yield from held
                held, held_bytes = [], 0
        # Reading failed while skipping.
        self._ever_broken |= bool(held)

    def _packets(self) -> Iterator["Packet[Any]"]:
        count = 0
        try:
            # All streams are read, because the header's length is that of the longest.
            for packet in self._container.demux():
                if packet.pts is not None and packet.time_base:
                    end_s = float((packet.pts + (packet.duration or 0)) * packet.time_base)
                    self._read_until_s = max(self._read_until_s, end_s)
                if packet.stream is self._stream:
                    count += 1
                    if count > MAX_FRAMES:
                        raise VideoTooLong
                    yield packet
        except av.FFmpegError:
            self._broken = True
