"""Turns a recording into a file in which a browser can seek."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any, BinaryIO

import av
from av.audio.stream import AudioStream
from av.container import InputContainer, OutputContainer
from av.packet import Packet
from av.video.stream import VideoStream

from earlylook.face.container import Source, open_video
from earlylook.face.video import Video

# The container for each codec that all current browsers play, and the sound that it may hold.
_CONTAINERS = {"h264": "mp4", "vp8": "webm", "vp9": "webm"}
_SOUND = {"mp4": {"aac", "mp3", "opus"}, "webm": {"opus", "vorbis"}}
_SILENT_CONTAINERS = {"h264": "mp4", "hevc": "mp4", "mpeg4": "mp4", "vp6f": "flv"}
_PLAYABLE_PIXELS = {"yuv420p", "yuvj420p", "yuva420p"}
_LONGEST_SIDE = 1280
_MILLISECONDS = Fraction(1, 1000)


def remux(source: Source, out: BinaryIO) -> str:
    """Write the video to `out`, which must be seekable, and return its media type.

    Time 0 is the first frame, as for `track`. Packets are copied, unless browsers cannot play
    them: then the picture is encoded anew as H.264, at 720p or less. Sound is kept where it can
    be copied. A damaged tail is left out.
    """
    with Video(source) as video:
        start_s = video.start_s
    with open_video(source) as (container, picture):
        kind = _CONTAINERS.get(picture.codec_context.codec.canonical_name)
        if kind and picture.codec_context.pix_fmt in _PLAYABLE_PIXELS:
            with av.open(out, "w", format=kind) as target:
                _copy(container, picture, target, _SOUND[kind], start_s)
            return f"video/{kind}"
    with Video(source) as video, av.open(out, "w", format="mp4") as target:
        _transcode(video, target)
    return "video/mp4"


def without_sound(source: Source, out: BinaryIO) -> None:
    """Copy the picture's packets alone to `out`, which must be seekable."""
    with Video(source) as video:
        start_s = video.start_s
    with open_video(source) as (container, picture):
        kind = _SILENT_CONTAINERS.get(picture.codec_context.codec.canonical_name, "matroska")
        with av.open(out, "w", format=kind) as target:
            _copy(container, picture, target, set(), start_s)


def _copy(
    container: InputContainer,
    picture: VideoStream,
    target: OutputContainer,
    sound_codecs: set[str],
    start_s: float,
) -> None:
    sounds = [
        sound
        for sound in container.streams.audio
        if sound.codec_context and sound.codec_context.codec.canonical_name in sound_codecs
    ]
    kept: list[VideoStream | AudioStream] = [picture, *sounds[:1]]
    copies = {stream.index: target.add_stream_from_template(stream, opaque=True) for stream in kept}
    last_dts: dict[int, int] = {}
    for packet in _readable_packets(container):
        index = packet.stream.index
        if index not in copies or packet.pts is None or packet.is_corrupt or not packet.time_base:
            continue
        start = round(start_s / packet.time_base)
        pts = packet.pts - start
        # Early pictures are kept, since later ones are decoded from them.
        if pts < 0 and index != picture.index:
            continue
        # Matroska leaves out the decoding times of the first reordered frames, and browsers
        # repeat timestamps. Muxers want them rising.
        dts = pts - round(0.5 / packet.time_base) if packet.dts is None else packet.dts - start
        if index in last_dts:
            dts = last_dts[index] + 1 if packet.dts is None else max(dts, last_dts[index] + 1)
        last_dts[index] = packet.dts = dts
        packet.pts, packet.stream = max(pts, dts), copies[index]
        target.mux(packet)


def _readable_packets(container: InputContainer) -> Iterator["Packet[Any]"]:
    with suppress(av.FFmpegError):
        yield from container.demux()


def _transcode(video: Video, target: OutputContainer) -> None:
    stream = target.add_stream("libx264", 30, options={"preset": "superfast", "crf": "24"})
    scale = min(1, _LONGEST_SIDE / max(video.width, video.height))
    stream.width, stream.height = (
        max(2, round(side * scale / 2) * 2) for side in (video.width, video.height)
    )
    stream.pix_fmt = "yuv420p"
    stream.codec_context.time_base = _MILLISECONDS
    last = -1
    for frame in video.frames():
        picture = av.VideoFrame.from_numpy_buffer(frame.rgb(), format="rgb24")
        last = picture.pts = max(round(frame.time_s * 1000), last + 1)
        picture.time_base = _MILLISECONDS
        target.mux(stream.encode(picture))
    target.mux(stream.encode())
