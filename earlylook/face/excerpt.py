"""A step's measured stretch as a new clip, which tells nothing but what the person did.

Every clip of a given length has the same size, frame rate, streams and metadata, whatever device
recorded it and whether or not it had sound.
"""

import io
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

import av
import cv2
import numpy as np

from earlylook.face.container import Source, UnreadableVideo, open_video
from earlylook.face.frame import Pixels
from earlylook.face.track import RATE_HZ, Span, Track
from earlylook.face.video import Video
from earlylook.values import Floats

SIDE = 400
FACE_WIDTHS = 3.4
"""The square's side, in eye distances: the head, with little of the room."""
SOUND_HZ = 48_000
MUTED_S = 0.4
"""At the start of each span, where a slow loudspeaker may still be playing what came before."""


def excerpt(source: Source, track: Track, spans: Sequence[Span] | None, *, sound: bool) -> bytes:
    """An MP4 of the track's length. A missing picture is bridged by the one before it."""
    seconds = len(track) / RATE_HZ
    spans = spans or [Span(step_s=0, video_s=0, seconds=seconds)]
    with Video(source) as video:
        pictures, start_s = _pictures(video, track, spans), video.start_s
    samples = np.zeros(round(seconds * SOUND_HZ), np.float32)
    if sound:
        _fill_sound(samples, source, start_s, spans)
    out = io.BytesIO()
    with av.open(out, "w", format="mp4") as target:
        options = {"preset": "veryfast", "crf": "21", "threads": "1"}
        moving = target.add_stream("libx264", RATE_HZ, options=options)
        moving.width, moving.height, moving.pix_fmt = SIDE, SIDE, "yuv420p"
        voice = target.add_stream("aac", SOUND_HZ, layout="mono")
        for picture in pictures:
            target.mux(moving.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
        whole = av.AudioFrame.from_ndarray(samples[None], format="flt", layout="mono")
        whole.sample_rate, whole.pts, whole.time_base = SOUND_HZ, 0, Fraction(1, SOUND_HZ)
        target.mux([*moving.encode(), *voice.encode(whole), *voice.encode()])
    return out.getvalue()


def _pictures(video: Video, track: Track, spans: Sequence[Span]) -> list[Pixels]:
    side = FACE_WIDTHS * (track.capture.eye_distance_px or video.height / FACE_WIDTHS)
    x, y = (np.nanmedian(track.signals[name]) - side / 2 for name in ("face_x", "face_y"))
    crop = np.array([[1, 0, -x], [0, 1, -y]]) * SIDE / side
    by_row: dict[int, Pixels] = {}
    for frame in video.frames_for(min(span.video_s for span in spans)):
        if all(frame.time_s >= span.video_s + span.seconds for span in spans):
            break
        for span in spans:
            into = frame.time_s - span.video_s
            if 0 <= into < span.seconds:
                row = round((span.step_s + into) * RATE_HZ)
                by_row[row] = np.asarray(cv2.warpAffine(frame.rgb(), crop, (SIDE, SIDE)), np.uint8)
    if not by_row:
        raise UnreadableVideo("The video has no picture of the measured stretch.")
    last = by_row[min(by_row)]
    return [last := by_row.get(row, last) for row in range(len(track))]


def _fill_sound(samples: Floats, source: Source, start_s: float, spans: Sequence[Span]) -> None:
    """Each piece is placed by its own time, so that a dropout moves nothing. Damage is silence."""
    resampler = av.AudioResampler("flt", "mono", SOUND_HZ)
    with open_video(source) as (container, _), suppress(av.FFmpegError):
        for frame in container.decode(audio=0) if container.streams.audio else ():
            for piece in resampler.resample(frame) if frame.pts is not None else ():
                heard, at_s = piece.to_ndarray()[0], (piece.time or 0) - start_s
                for span in spans:
                    into = at_s - span.video_s + np.arange(len(heard)) / SOUND_HZ
                    first = round((span.step_s + into[0]) * SOUND_HZ)
                    places = first + np.arange(len(heard))
                    kept = (into >= MUTED_S) & (into < span.seconds) & (places < len(samples))
                    samples[places[kept]] = heard[kept]
