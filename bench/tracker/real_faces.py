"""Real videos, which have no truth: drift, large movements, and the same clip filmed otherwise."""

import av
import cv2
import numpy as np
import pandas as pd

import earlylook
from bench.tracker import material, stock
from bench.tracker.material import DATA, REAL_VIDEOS, cached, correlations, show
from earlylook.face.geometry import BROW, MOUTH, eye_distance
from earlylook.face.tracker import FaceTracker
from earlylook.face.tracker.follower import own_motion
from earlylook.face.video import Video
from earlylook.studies.complexity.settings import PROVISIONAL_TOLERANCE

SPAN, FAR = 6, 5
"""Over this many frames, the stock mesh's travel beyond which a movement counts as large."""
CAMERAS = {
    "third of the bits": (lambda picture: picture, 1 / 3),
    "two thirds the size": (
        lambda picture: cv2.resize(picture, None, fx=2 / 3, fy=2 / 3, interpolation=cv2.INTER_AREA),
        1,
    ),
    "half the light": (lambda picture: picture // 2, 1),
    "mirrored": (lambda picture: picture[:, ::-1], 1),
    "mirrored, no loss": (lambda picture: picture[:, ::-1], None),
}
"""What is done to each picture, and the share of the original's bit rate."""


def refilmed(path, camera):
    """Encoded again as H.264, with the same timestamps."""
    change, share = CAMERAS[camera]

    def make(out):
        with av.open(str(path)) as source:
            sizes = [packet.size for packet in source.demux(video=0) if packet.size]
            rate = source.streams.video[0].guessed_rate
        with Video(path) as video, av.open(str(out), "w") as container:
            if share is None:
                lossless = {"x264-params": "threads=1", "qp": "0", "preset": "ultrafast"}
                stream = container.add_stream("libx264", rate, lossless)
            else:
                stream = container.add_stream("libx264", rate, {"x264-params": "threads=1"})
                stream.bit_rate = int(8 * np.mean(sizes) * rate * share)
            for number, frame in enumerate(video.frames()):
                picture = change(frame.rgb())
                picture = picture[: len(picture) // 2 * 2, : picture.shape[1] // 2 * 2].copy()
                if number == 0:
                    stream.height, stream.width = picture.shape[:2]
                container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="rgb24")))
            container.mux(stream.encode())

    return cached(f"{path.stem}, {camera}.mp4", make)


def by_frame(path):
    """Landmarks and their motion, at the video's own frame rate."""
    with Video(path) as video:
        sightings = list(FaceTracker().follow(video.frames()))
    missing = np.full((478, 3), np.nan)
    points = np.array([missing if each.landmarks is None else each.landmarks for each in sightings])
    moves = [missing[:, :2] if each.motion is None else each.motion for each in sightings]
    return points, np.array(moves)


def against_the_mesh(path):
    points, moves = by_frame(path)
    fresh = material.stock_landmarks(path, fresh=True)
    off = np.linalg.norm((points - fresh)[..., :2], axis=2) / eye_distance(fresh)[:, None] * 100
    stock_moves = stock.moves(material.stock_landmarks(path))
    ours, theirs = stock.travel(moves), stock.travel(stock_moves)
    # Frames picked for being large are partly picked for the stock mesh's own jitter. Its answer
    # on the mirrored clip shows how much even a repeat of itself falls short.
    again = stock.dynamics(material.stock_landmarks(refilmed(path, "mirrored")))
    large = (theirs > stock.LARGE) & ~np.isnan(ours)
    return {
        "brow drift": np.nanmean(off[:, BROW]),
        "lip drift": np.nanmean(off[:, MOUTH]),
        "withheld": ((theirs > stock.LARGE) & ~large).sum(),
        "large": large.sum(),
        "stock": theirs[large].sum(),
        "ours": ours[large].sum(),
        "stock again": np.nansum(again[large]),
        **_over_a_span("affine", moves, stock_moves),
        **_over_a_span("3-D", moves, _without_the_head(material.stock_landmarks(path))),
    }


def _over_a_span(name, moves, stock_moves):
    """Movement adds up over several frames, and jitter does not."""
    ours, theirs = stock.travel(moves, SPAN), stock.travel(stock_moves, SPAN)
    far = (theirs > FAR) & ~np.isnan(ours)
    return {f"{name} spans": far.sum(), name: ours[far].sum(), f"stock {name}": theirs[far].sum()}


def _without_the_head(points):
    """Unlike a flat affine fit, this does not take a turn or a nod for movement of the lips."""
    moves = np.full((*points.shape[:2], 2), np.nan)
    for i in np.flatnonzero(np.isfinite(np.diff(points, axis=0)).all(axis=(1, 2))):
        moves[i + 1] = own_motion(points[i].T, points[i + 1].T).T
    return moves


def _entropy(motion):
    """Summed over the scales that a short clip can fill."""
    return np.array(
        [
            earlylook.multiscale_entropy(series, r=PROVISIONAL_TOLERANCE[region], scales=5).sum()
            for region, series in zip(material.REGIONS, motion.T, strict=True)
        ]
    )


def other_cameras(path):
    original = material.dynamics(earlylook.track(path, landmarks=False))
    for camera in CAMERAS:
        other = material.dynamics(earlylook.track(refilmed(path, camera), landmarks=False))
        change = np.abs(_entropy(other) / _entropy(original) - 1)
        yield camera, *correlations(original, other), *np.where(len(other) >= 300, change, np.nan)


def main():
    for group, names in REAL_VIDEOS.items():
        paths = {name: DATA / "faces" / name for name in names}
        table = pd.DataFrame({name: against_the_mesh(path) for name, path in paths.items()}).T
        table.loc["all"] = [*table.iloc[:, :2].mean(), *table.iloc[:, 2:].sum()]
        for column in ("ours", "stock again"):
            table[column] /= table["stock"]
        for column in ("affine", "3-D"):
            table[column] /= table.pop(f"stock {column}")
        show(f"Against the mesh, {group}", table.drop(columns="stock"))
        rows = [(name, *row) for name, path in paths.items() for row in other_cameras(path)]
        columns = ["video", "camera", "brow r", "mouth r", "brow entropy", "mouth entropy"]
        table = pd.DataFrame(rows, columns=columns)
        for key in ("video", "camera"):
            show(f"Filmed otherwise, {group}", table.groupby(key).mean(numeric_only=True))
