"""Measured motion against the motion that was put in."""

import cv2
import numpy as np
import pandas as pd
import pytest

import earlylook
from earlylook.face.geometry import BROW, MOUTH
from earlylook.face.tracker import FaceTracker
from earlylook.face.video import Video
from tests.tracker.filming import Acting, film, film_acting, mesh_of, perform

SIZE = (320, 320)
CAMERA = {"size": SIZE, "bit_rate": 1_500_000}
REGIONS = ["eyebrows", "mouth"]
JAW_LINE = [127, 234, 93, 132, 58, 136, 150, 176, 152, 400, 379, 365, 288, 361, 323, 454, 356]
EYELIDS = [160, 158, 153, 144, 385, 387, 373, 380]


def sightings(path):
    with Video(path) as video:
        return list(FaceTracker().follow(video.frames()))


@pytest.fixture(scope="module")
def swaying(child, tmp_path_factory):
    path = tmp_path_factory.mktemp("swaying") / "clip.mp4"
    # With seed 0 the sway itself peaks near the mesh's beat, even when the mesh never runs.
    film_acting(path, child, Acting(0, 3), 200, seed=2, **CAMERA)
    return path


@pytest.fixture(scope="module")
def seen_swaying(swaying):
    return sightings(swaying)


@pytest.mark.parametrize("name", ["clip.mp4", "clip.webm"])
def test_a_still_face_shows_no_motion(child, tmp_path, name):
    film_acting(tmp_path / name, child, Acting(), 45, **CAMERA)

    rows = earlylook.track(tmp_path / name).to_frame()

    assert rows.face_found.all()
    assert rows[REGIONS].mean().max() < 0.03


def test_head_movement_is_not_taken_for_expression(swaying):
    rows = earlylook.track(swaying).to_frame()

    assert rows.yaw.std() > 1
    assert rows[REGIONS].mean().max() < 0.09


@pytest.mark.parametrize(
    ("acting", "camera"),
    [
        (Acting(3, 4), {}),
        (Acting(3, 4), {"light": 0.5, "flicker": 0.03}),
        (Acting(8, 4, one_sided=True), {}),
    ],
    ids=["expressive", "dim and flickering", "one-sided with parting lips"],
)
def test_expression_is_measured_in_time_and_size(child, tmp_path, acting, camera):
    truth = film_acting(tmp_path / "clip.mp4", child, acting, 90, **CAMERA, **camera)[1:]

    measured = earlylook.track(tmp_path / "clip.mp4").to_frame()[REGIONS].to_numpy()[1:]

    for region in (0, 1):
        assert np.corrcoef(measured[:, region], truth[:, region])[0, 1] > 0.8
    brows, mouth = measured.mean(axis=0) / truth.mean(axis=0)
    assert mouth == pytest.approx(1, abs=0.2)
    # The rim of this portrait's glasses hides the brows' own edges.
    assert brows == pytest.approx(1, abs=0.35)


def test_nothing_is_smoothed_over_time(child, tmp_path):
    raise_brows = child.muscles(one_sided=False)[0]
    raised = np.arange(30) == 15
    pictures = (
        child.draw(SIZE, 80, (160, 160), (0, 0, 0), raise_brows * up, 0)[0] for up in raised
    )

    brows = earlylook.track(film(tmp_path / "twitch.mp4", pictures)).to_frame().eyebrows

    assert brows[[15, 16]].min() > 0.5
    assert brows.drop([15, 16]).max() < 0.1


@pytest.mark.parametrize(
    "points", [BROW, MOUTH, JAW_LINE, EYELIDS], ids=["brows", "lips", "jaw", "lids"]
)
def test_the_mesh_leaves_no_beat_in_the_spectrum(seen_swaying, points):
    motion = np.array([each.motion[points] for each in seen_swaying[1:]])
    acceleration = np.diff([each.landmarks[points, :2] for each in seen_swaying], 2, axis=0)

    for series in (motion, acceleration):
        speed = np.linalg.norm(series, axis=2).mean(axis=1)
        power = np.abs(np.fft.rfft(speed - speed.mean()))[7:] ** 2
        around = pd.Series(power).rolling(21, center=True, min_periods=1).median()
        assert speed.max() > 0
        # The lines below the beat (1.5 Hz) are the sway's own. By chance, one of the other 90
        # passes 17 times the median once in a thousand runs.
        assert (power / around)[3:].max() < 17


def test_positions_recover_from_a_cut_and_a_hand(child, tmp_path):
    places = lambda time_s: np.array((130, 150) if time_s < 0.5 else (200, 170))  # noqa: E731
    pictures = [each[0] for each in perform(child, Acting(3, 2), 60, SIZE, path=places)]
    for number in range(30, 42):
        cv2.circle(pictures[number], (60 + 25 * (number - 30), 180), 75, (200, 140, 110), -1)

    seen = sightings(film(tmp_path / "cut.mp4", pictures))

    assert seen[15].motion is None
    for number in (18, 45, 59):
        off = (seen[number].landmarks - mesh_of(pictures[number]))[BROW + MOUTH, :2]
        assert np.linalg.norm(off, axis=1).mean() < 0.025 * 80
        assert seen[number].motion is not None


def test_a_toy_waved_over_the_mouth_is_not_measured(child, tmp_path):
    pictures = [each[0] for each in perform(child, Acting(1, 1), 40, SIZE)]
    x, y = mesh_of(pictures[0])[14, :2].astype(int)
    toy = cv2.resize(np.random.default_rng(0).integers(60, 230, (6, 8, 3), np.uint8), (70, 50))
    for number in range(15, 28):
        left = x - 35 + round(6 * np.sin(number))
        pictures[number][y - 15 : y + 35, left : left + 70] = toy

    rows = earlylook.track(film(tmp_path / "toy.mp4", pictures)).to_frame()

    assert rows.mouth[15:29].isna().all()
    assert rows.mouth.drop([0, *range(15, 31)]).notna().all()


def test_the_noise_floor_is_what_a_face_at_rest_shows(child, swaying, tmp_path):
    poor, lively = tmp_path / "poor.mp4", tmp_path / "lively.mp4"
    film_acting(poor, child, Acting(0, 3, eye_px=45), 90, size=SIZE, bit_rate=200_000, light=0.3)
    film_acting(lively, child, Acting(3, 3), 90, **CAMERA)

    good, poor, lively = (earlylook.track(path) for path in (swaying, poor, lively))

    for track in (good, poor):
        shown = track.to_frame()[REGIONS].mean().mean()
        assert track.capture.noise_floor == pytest.approx(shown, rel=0.4)
    assert poor.capture.noise_floor > 2 * good.capture.noise_floor
    assert lively.capture.noise_floor == pytest.approx(good.capture.noise_floor, rel=0.5)
    assert poor.capture.light == pytest.approx(0.3 * good.capture.light, rel=0.2)


@pytest.mark.parametrize(("clip", "least"), [("subtle-001", 0.7), ("expressive-001", 0.92)])
def test_clips_from_another_generator(shared, clip, least):
    truth = pd.read_csv(shared / f"data/known-motion/{clip}.csv")

    rows = earlylook.track(shared / f"data/known-motion/{clip}.mp4").to_frame()

    assert rows[REGIONS].corrwith(truth[REGIONS]).mean() > least


def test_a_real_blink_and_speech_keep_to_the_mesh(shared):
    path = shared / "data/faces/cremad_1001_DFA_NEU_XX.flv"
    with Video(path) as video:
        fresh = np.array([mesh_of(frame.rgb()) for frame in video.frames()])

    ours = np.array([each.landmarks for each in sightings(path)])

    eye_px = np.linalg.norm(fresh[0, 263] - fresh[0, 33])
    assert np.linalg.norm((ours - fresh)[:, BROW + MOUTH, :2], axis=2).mean() < 0.025 * eye_px
    for upper, lower in ((159, 145), (13, 14)):
        gaps = [each[:, lower, 1] - each[:, upper, 1] for each in (ours, fresh)]
        assert np.corrcoef(gaps)[0, 1] > 0.9
