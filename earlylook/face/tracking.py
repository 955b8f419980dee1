"""Video to Track: decode, follow one face, and resample onto the step's clock."""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from earlylook.face.container import MAX_SECONDS, Source, VideoTooLong
from earlylook.face.frame_store import FrameStore
from earlylook.face.geometry import ANCHORS, BROW, EYE_CORNERS, LANDMARKS, MOUTH
from earlylook.face.grid import MAX_GAP_S, Grid, frame_rate
from earlylook.face.keeper import KeeperFactory, watched
from earlylook.face.neutral import FRONTAL, frontal_of_key_points
from earlylook.face.person import FaceHint
from earlylook.face.reel import LEAD_IN_S, Reel
from earlylook.face.repeats import Repeats
from earlylook.face.row_signals import KEY_POINTS, row_signals
from earlylook.face.thinning import Thinning
from earlylook.face.track import RATE_HZ, Capture, Span, Track
from earlylook.face.tracker import VERSION, FaceTracker
from earlylook.face.video import Frame, Video
from earlylook.imports.recognise import is_export
from earlylook.values import Floats

_REGIONS = {"eyebrows": np.array(BROW), "mouth": np.array(MOUTH)}
_EQUAL_WEIGHTS = np.full(LANDMARKS, 1 / LANDMARKS, np.float32)
# One file may hold several steps. What comes long before this one is not tracked.
_LEAD_IN_S = 5


def track(
    source: Source,
    *,
    face: FaceHint | None = None,
    spans: Sequence[Span] | None = None,
    seconds: float | None = None,
    progress: Callable[[float], None] | None = None,
    landmarks: bool = True,
    keep: KeeperFactory | None = None,
    frontal: bool = False,
) -> Track:
    """Follow one face through a video: a path, or a seekable binary file.

    Rows are 1/30 s apart on the step's clock, which `spans` map to the video's; without them the
    two are the same. A row is interpolated between two tracked frames at most 70 ms apart, and is
    otherwise missing. A repeated picture counts as no frame. Nothing is smoothed over time.

    `seconds` fixes the number of rows. `progress` gets the share done, or 0 without a length.
    `landmarks=False` leaves `.landmarks` without rows, which saves 10 MB a minute.
    `keep` makes a `Keeper`, which sees every tracked frame and fills `.extras`.
    `frontal` adds the extra from which `neutral` measures expression against another neutral face.
    Raises a `VideoError` for a file that cannot be read; a video without a face is no error.

    An OpenFace or iMotions export in place of the video is read instead of tracked, and has no
    frames to show to a keeper.
    """
    if seconds is None and spans:
        seconds = max(span.step_s + span.seconds for span in spans)
    if seconds is not None and seconds <= 0:
        raise ValueError("seconds must be positive")
    if seconds is not None and seconds > MAX_SECONDS:
        raise VideoTooLong
    if is_export(source):
        from earlylook.imports.exports import import_track

        return import_track(source, face, spans, seconds, landmarks)
    if spans is None:
        spans = [Span(step_s=0, video_s=0, seconds=seconds or MAX_SECONDS + 1)]
    tracker = FaceTracker(face)
    first_try = _track(source, tracker, spans, seconds, progress, landmarks, keep, frontal)
    if not tracker.mistaken:
        return first_try
    # Only the whole video shows who the participant is: a child may come in after the carer.
    del first_try
    still_at_it = (lambda share: progress(1.0)) if progress else None
    return _track(source, tracker, spans, seconds, still_at_it, landmarks, keep, frontal)


def _track(
    source: Source,
    tracker: FaceTracker,
    spans: Sequence[Span],
    seconds: float | None,
    progress: Callable[[float], None] | None,
    landmarks: bool,
    keep: KeeperFactory | None,
    frontal: bool,
) -> Track:
    ends = (s.video_s + min(s.seconds, (seconds or math.inf) - s.step_s) for s in spans)
    until_s = max(ends, default=0)
    from_s = min((span.video_s for span in spans), default=0)
    from_s -= LEAD_IN_S if isinstance(source, Reel) else _LEAD_IN_S
    opened = source.video_from(from_s) if isinstance(source, Reel) else Video(source)

    repeats, thinning, keeper = Repeats(), Thinning(), keep() if keep else None
    key_points, centres, mesh = (
        FrameStore(len(KEY_POINTS), 3),
        FrameStore(3),
        FrameStore(LANDMARKS, 3),
    )
    moves = {name: FrameStore(len(indices), 2) for name, indices in _REGIONS.items()}
    frame_times = []
    # Idle BLAS threads would spin through half of the time that a frame takes.
    with opened as video, threadpool_limits(1):
        frames = thinning.thin(repeats.watch(_frames(video, from_s, until_s, progress)))
        for seen in watched(tracker.follow, frames, keeper):
            frame_times.append(seen.time_s)
            points, motion = seen.landmarks, seen.motion
            key_points.append(None if points is None else points.take(KEY_POINTS, axis=0))
            centres.append(None if points is None else _EQUAL_WEIGHTS @ points)
            for name, indices in _REGIONS.items():
                moves[name].append(None if motion is None else motion.take(indices, axis=0))
            if landmarks:
                mesh.append(points)
        stated_seconds = video.stated_seconds

    times, repeated = np.array(thinning.times), repeats.found()
    distinct = thinning.distinct(repeated)
    rows = round(seconds * RATE_HZ) if seconds else math.floor(times[-1] * RATE_HZ + 0.05) + 1
    grid = Grid.over(np.array(frame_times)[distinct], max(rows, 1), spans).renumbered(distinct)
    on_grid = key_points.drain_onto(grid)
    movement = {name: grid.displacement(store.drain()) for name, store in moves.items()}
    signals = row_signals(on_grid, centres.drain_onto(grid), movement, grid.recorded)
    capture = Capture(
        tracker=VERSION,
        width=video.width,
        height=video.height,
        frame_rate=frame_rate(times[~repeated], spans),
        video_seconds=(times[-1] > until_s and stated_seconds) or _length(times),
        eye_distance_px=_median_eye_distance(on_grid),
        light=tracker.light,
        noise_floor=tracker.noise_floor,
        damaged_at_s=video.damaged_at_s,
    )
    extras = {FRONTAL: frontal_of_key_points(on_grid)} if frontal else {}
    del on_grid
    if progress:
        progress(1.0)
    return Track(
        {"time_s": np.arange(len(grid.weight)) / RATE_HZ, **signals},
        capture,
        mesh.drain_onto(grid) if landmarks else np.empty((0, LANDMARKS, 3), np.float32),
        tracker.faces,
        {**extras, **keeper.extras(grid)} if keeper else extras,
    )


def _frames(
    video: Video, from_s: float, until_s: float, progress: Callable[[float], None] | None
) -> Iterator[Frame]:
    total_s = min(until_s, video.stated_seconds or math.inf)

    def report(time_s: float) -> None:
        # Without a length there is no share, but the call still shows that nothing has hung.
        if progress:
            progress(min(time_s / total_s, 1) if 0 < total_s <= MAX_SECONDS else 0)

    for count, frame in enumerate(video.frames_for(from_s, lambda: report(video.seconds))):
        if count % RATE_HZ == 0:
            report(frame.time_s)
        if count == 0 or frame.time_s >= from_s:
            yield frame
        if frame.time_s > until_s + MAX_GAP_S:
            return


def _length(times: Floats) -> float:
    """Up to the end of the last frame."""
    return round(float(times[-1] + (np.median(np.diff(times)) if len(times) > 1 else 0)), 3)


def _median_eye_distance(key_points: Floats) -> float | None:
    left, right = (key_points[:, ANCHORS.index(corner), :2] for corner in EYE_CORNERS)
    distances = np.linalg.norm(right - left, axis=1)
    return None if np.isnan(distances).all() else round(float(np.nanmedian(distances)), 1)
