"""Pose, expression, gaze and blinks against outside data: python -m bench.signals"""

import tempfile
from pathlib import Path

import cv2
import numpy as np
import pandas as pd

import earlylook
from bench.tracker.material import HELD_OUT_PORTRAITS
from bench.tracker.material import acted as acted_clip
from earlylook.face.video import Video
from earlylook.studies import get_study
from tests.face.clips import write_video
from tests.outside_data import SHARED
from tests.tracker.filming import Acting

DATA = SHARED / "data"


def signals(path):
    return earlylook.track(path, landmarks=False).to_frame()


def error_about_mean(ours, theirs):
    difference = ours - theirs
    return (difference - difference.mean()).abs().mean()


def known_pose():
    print("Pose against known motion, degrees (the truth's signs are matched once per angle)")
    clips = [
        (signals(video), pd.read_csv(video.with_suffix(".csv")))
        for kind in ("head", "expressive", "dim")
        for video in sorted(DATA.glob(f"known-motion/{kind}-*"))
        if video.suffix != ".csv"
    ]
    for angle in ("yaw", "pitch", "roll"):
        r = np.mean([ours[angle].corr(truth[angle]) for ours, truth in clips])
        errors = [error_about_mean(ours[angle], np.sign(r) * truth[angle]) for ours, truth in clips]
        print(f"  {angle}: mean {np.mean(errors):.2f}, worst clip {max(errors):.2f}, r {r:.2f}")
    # The portraits' eyes are fixed in the head, so their gaze must turn with it.
    for angle in ("yaw", "pitch"):
        errors = [error_about_mean(ours[f"gaze_{angle}"], ours[angle]) for ours, _ in clips]
        print(f"  gaze_{angle} less {angle}, truth 0: {np.mean(errors):.2f}")
    every = pd.concat(ours for ours, _ in clips)
    print(f"  false blinks: {every.blink.sum():.0f} of {len(every)} rows")


def head_alone():
    print("Only the head moves, so every value should be 0")
    study = get_study("expressiveness")
    step = study.protocol.steps[0]
    shipped = sorted(DATA.glob("known-motion/head-*.[mw]*"))
    groups = {"known-motion": shipped} | {
        f"held out, SD {degrees} degrees": [
            acted_clip(f"{kind}-{face}.mp4", face, Acting(0, degrees, eye_px=eye_px))[0]
            for face in HELD_OUT_PORTRAITS
        ]
        for kind, degrees, eye_px in (("head", 4, 80), ("turns", 9, 140))
    }
    for name, videos in groups.items():
        rows = pd.concat(map(signals, videos))
        tracks = (study.track(video, step, seconds=step.seconds) for video in videos)
        peaks = [study.measure({step.key: t}).measures[f"{step.key}.peak_valence"] for t in tracks]
        print(f"  {name}: valence in {(rows.valence.dropna() != 0).mean():.1%} of rows,", end=" ")
        print(
            f"mean {rows.valence.mean():.1f}; the study's peaks", np.round(np.array(peaks, float))
        )


def openface():
    print("Against OpenFace on one real clip")
    ours = signals(DATA / "faces/opendbm_subj01.mp4")
    theirs = pd.read_csv(DATA / "exports/opendbm_subj01_openface.csv", skipinitialspace=True)
    # OpenFace's yaw is positive to the picture's left, but its gaze, like ours, to the right.
    for name, column, sign in [
        ("yaw", "pose_Ry", -1),
        ("pitch", "pose_Rx", 1),
        ("roll", "pose_Rz", 1),
        ("gaze_yaw", "gaze_angle_x", 1),
        ("gaze_pitch", "gaze_angle_y", 1),
    ]:
        other = sign * np.degrees(theirs[column])
        error, r = error_about_mean(ours[name], other), ours[name].corr(other)
        print(f"  {name}: {error:.2f} degrees, r {r:.2f} (OpenFace's SD {other.std():.2f})")
    print(f"  OpenFace's two eyes, sideways: r {theirs.gaze_0_x.corr(theirs.gaze_1_x):.2f}")
    print(f"  au45: r {ours.au45.corr(theirs.AU45_r):.2f}")
    for who, closed in (("ours", ours.blink == 1), ("OpenFace", theirs.AU45_c == 1)):
        print(
            f"  blinks start at rows, {who}:",
            np.flatnonzero(closed & ~closed.shift(fill_value=False)),
        )


def portraits(scratch):
    """Each pair as one clip, mostly neutral, so that the neutral face is the person's own."""
    changes = []
    for path in sorted(DATA.glob("portraits/neutral/*.jpg")):
        neutral, smiling = (
            cv2.resize(cv2.imread(str(each)), (480, 480), interpolation=cv2.INTER_AREA)[..., ::-1]
            for each in (path, DATA / "portraits/smiling" / path.name)
        )
        table = signals(write_video(scratch / "pair.mp4", [neutral] * 40 + [smiling] * 20))
        changes.append((table[50:].mean() - table[:40].mean()).rename(path.stem))
    change = pd.DataFrame(changes)
    print(f"Smiling against neutral, {len(change)} portraits")
    for name in ("au12", "valence", "au06", "au25"):
        higher = change[name] > 0
        print(f"  {name}: higher in {higher.sum()}, median {change[name].median():.2f}", end="")
        print(f", largest {change[name].max():.2f}; not in {list(change.index[~higher])}")


def acted():
    print("Acted emotions, each clip against its own neutral face (mean valence, au12)")
    for emotion in ("HAP", "NEU", "SAD", "ANG"):
        table = signals(DATA / f"faces/cremad_1001_DFA_{emotion}_XX.flv")
        print(f"  {emotion}: {table.valence.mean():.0f}, {table.au12.mean():.2f}")


def acted_together(scratch):
    print("The same clips joined, sharing one neutral face")
    pictures, emotions = [], []
    for emotion in ("NEU", "HAP", "SAD", "ANG"):
        with Video(DATA / f"faces/cremad_1001_DFA_{emotion}_XX.flv") as video:
            pictures += [frame.rgb() for frame in video.frames()]
        emotions += [emotion] * (len(pictures) - len(emotions))
    table = signals(write_video(scratch / "acted.mp4", pictures))
    for emotion, rows in table.groupby(np.array(emotions)):
        print(f"  {emotion}: {rows.valence.mean():.0f}, {rows.au12.mean():.2f}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        known_pose()
        head_alone()
        openface()
        portraits(Path(folder))
        acted()
        acted_together(Path(folder))
