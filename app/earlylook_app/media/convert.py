"""Checks an uploaded movie or picture, and makes it one that every browser shows."""

import io
from collections.abc import Iterator
from fractions import Fraction
from typing import BinaryIO

import av
import numpy as np
from av.container import OutputContainer
from av.video.reformatter import Colorspace
from numpy.typing import NDArray
from PIL import Image, ImageOps

from earlylook.face.container import MAX_PIXELS, has_sound, open_video
from earlylook.face.sound import placed
from earlylook.face.video import Frame, Video
from earlylook_app.jobs.task import Progress
from earlylook_app.kit.errors import Refusal

FPS = 30
SAMPLE_RATE = 48_000
LONG_SIDE, SHORT_SIDE, SMALLEST_SIDE = 1280, 720, 240
PICTURE_SIDE = 1920
MAX_PICTURE_PIXELS = 4 * MAX_PIXELS
MAY_LACK_S, MAY_EXCEED_S = 0.5, 2.0
_BT709, _PQ = 1, 16  # Code points of ITU-T H.273.
# The rate is capped for families on slow links, who download a movie before it plays.
_X264 = {"crf": "22", "maxrate": "1500k", "bufsize": "3000k", "preset": "veryfast", "threads": "1"}


def _require_size(width: int, height: int) -> None:
    if min(width, height) < SMALLEST_SIDE:
        raise Refusal(
            f"The picture is only {width} x {height} pixels. Each side needs {SMALLEST_SIDE}."
        )


def _wrong_length(found: str, seconds: float) -> Refusal:
    return Refusal(
        f"The movie lasts {found} s, but the step lasts {seconds:g} s. "
        f"Cut it to between {seconds - MAY_LACK_S:g} and {seconds + MAY_EXCEED_S:g} s."
    )


def _steady_frames(video: Video, seconds: float) -> Iterator[Frame]:
    """Exactly the step's length at a steady rate: the end is cut, or the last frame held."""
    stated, given, wanted = video.stated_seconds, 0, round(seconds * FPS)
    if stated and not seconds - MAY_LACK_S <= stated <= seconds + MAY_EXCEED_S:
        raise _wrong_length(f"{stated:.1f}", seconds)
    frames = video.frames()
    shown = next(frames)
    for frame in frames:
        if frame.time_s > seconds + MAY_EXCEED_S:
            raise _wrong_length(f"over {seconds + MAY_EXCEED_S:g}", seconds)
        if frame.time_s - shown.time_s > 1:
            raise Refusal(f"The movie is damaged or frozen at {shown.time_s:.1f} s.")
        while given < min(wanted, round(frame.time_s * FPS)):
            given += 1
            yield shown
        shown = frame
    if video.damaged_at_s is not None:
        raise Refusal(f"The movie is damaged from {video.damaged_at_s:.1f} s on.")
    if video.seconds + 1 / FPS < seconds - MAY_LACK_S:
        raise _wrong_length(f"{video.seconds:.1f}", seconds)
    yield from [shown] * (wanted - given)


def _sound(source: BinaryIO, start_s: float, seconds: float) -> NDArray[np.float32]:
    """Stereo samples, placed by the file's clock so that lips and voice stay together."""
    samples = np.zeros((2, round(seconds * SAMPLE_RATE)), np.float32)
    with open_video(source) as (container, _):
        if not container.streams.audio:
            return samples
        stream = container.streams.audio[0]
        if stream.codec_context is None:
            raise Refusal("The sound's codec is not supported. Save the movie with AAC sound.")
        try:
            for at, piece in placed(container.decode(stream), start_s, SAMPLE_RATE, "stereo"):
                if at >= samples.shape[1]:
                    break
                part = piece[:, max(0, -at) : samples.shape[1] - at]
                samples[:, max(0, at) : max(0, at) + part.shape[1]] = part
        except (av.FFmpegError, ValueError):
            raise Refusal("The movie's sound is damaged. Save it again with AAC sound.") from None
    return samples


def _encode(
    output: OutputContainer,
    video: Video,
    sound: NDArray[np.float32],
    seconds: float,
    progress: Progress,
) -> Image.Image:
    """Returns the middle frame."""
    long, short = max(video.width, video.height), min(video.width, video.height)
    scale = min(1, LONG_SIDE / long, SHORT_SIDE / short)
    width, height = (2 * round(side * scale / 2) for side in (video.width, video.height))
    picture = output.add_stream("libx264", FPS, _X264)
    picture.width, picture.height, picture.pix_fmt = width, height, "yuv420p"
    codec = picture.codec_context
    codec.colorspace = codec.color_primaries = codec.color_trc = _BT709
    voice = output.add_stream("aac", SAMPLE_RATE, layout="stereo", bit_rate=128_000)
    per_frame = SAMPLE_RATE // FPS
    for index, frame in enumerate(_steady_frames(video, seconds)):
        progress(index / (seconds * FPS))
        if frame.decoded.color_trc == _PQ:
            raise Refusal("The movie is in HDR, and would look grey. Save it without HDR.")
        if index == int(seconds * FPS) // 2:
            middle = Image.fromarray(frame.rgb())
        shown = av.VideoFrame.from_ndarray(frame.rgb(), "rgb24").reformat(
            width, height, "yuv420p", dst_colorspace=Colorspace.ITU709, dst_color_range="MPEG"
        )
        shown.pts, shown.time_base = index, Fraction(1, FPS)
        output.mux(picture.encode(shown))
        if (part := sound[:, index * per_frame : (index + 1) * per_frame]).size:
            heard = av.AudioFrame.from_ndarray(part.copy(), "fltp", "stereo")
            heard.sample_rate, heard.pts = SAMPLE_RATE, index * per_frame
            output.mux(voice.encode(heard))
    output.mux(picture.encode())
    output.mux(voice.encode())
    return middle


def _jpeg(image: Image.Image, side: int) -> bytes:
    image.thumbnail((side, side))
    image.save(file := io.BytesIO(), "JPEG", quality=90, comment=b"")
    return file.getvalue()


def convert_movie(
    source: BinaryIO, seconds: float, *, needs_sound: bool, progress: Progress
) -> tuple[bytes, bytes]:
    """An upright H.264 and AAC MP4 of at most 720p without the source's tags, and its poster."""
    if needs_sound and not has_sound(source):
        raise Refusal("The movie has no sound track, and the one that it replaces has sound.")
    with Video(source) as video:
        _require_size(video.width, video.height)
        start_s = video.start_s
    sound, file = _sound(source, start_s, seconds), io.BytesIO()
    with Video(source) as video, av.open(file, "w", "mp4") as output:
        poster = _encode(output, video, sound, seconds, progress)
    return file.getvalue(), _jpeg(poster, LONG_SIDE // 2)


def convert_picture(source: BinaryIO) -> bytes:
    """An upright JPEG without the source's tags. What was transparent is white."""
    too_large = Refusal(f"The picture has more than {MAX_PICTURE_PIXELS // 10**6} megapixels.")
    try:
        image = Image.open(source, formats=("JPEG", "PNG", "WEBP"))
        if image.width * image.height > MAX_PICTURE_PIXELS:
            raise too_large
        _require_size(*image.size)
        # Made small first, because each copy of the largest picture takes 270 MB.
        small = image if image.mode in ("RGB", "RGBA", "CMYK") else image.convert("RGBA")
        small.thumbnail((PICTURE_SIDE, PICTURE_SIDE))
        upright = ImageOps.exif_transpose(small).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, SyntaxError):
        raise Refusal("The file is not a readable JPEG, PNG or WebP picture.") from None
    page = Image.new("RGB", upright.size, "white")
    page.paste(upright, mask=upright)
    return _jpeg(page, PICTURE_SIDE)
