from dataclasses import replace

import numpy as np
import pytest
from scipy import ndimage

from earlylook.face.track import Track
from earlylook.face.tracker.layout import FACE
from earlylook.studies import get_study
from earlylook.studies.posed import clips, features, simulation
from earlylook.studies.posed.keeping import FRONTAL_POINTS, packed
from earlylook.studies.posed.screening import child_values
from earlylook.studies.posed.settings import Reading
from tests.posed.forms import portraits, smiles_told
from tests.site import SAMPLE

STUDY = get_study("posed")
POINTS = features.moved(FACE[features.POINTS], features.upright(FACE[features.POINTS]))


def test_geometry_is_the_same_after_rotating_scaling_and_shifting():
    turned = features.moved(POINTS, np.array([[2.4, -1.1, 310], [1.1, 2.4, -55]]))

    assert len(features.geometry(POINTS)) == 1176
    np.testing.assert_allclose(features.geometry(turned), features.geometry(POINTS))
    assert features.geometry(POINTS)[0] == pytest.approx(np.hypot(*(POINTS[0] - POINTS[1])) / 80)


def test_appearance_equals_a_direct_count_of_each_window():
    grey = np.random.default_rng(0).integers(0, 256, (256, 256), np.uint8)
    down, across = (ndimage.sobel(grey.astype(float), axis, mode="nearest") for axis in (0, 1))
    size, angle = np.hypot(across, down), np.degrees(np.arctan2(down, across)).round(6) % 180
    expected = []
    for x, y in POINTS.round().astype(int):
        window = np.s_[y - 8 : y + 8, x - 8 : x + 8]
        sums = np.histogram(angle[window], 8, (0, 180), weights=size[window])[0]
        expected.append([size[window].mean() / size.mean(), *sums / sums.sum()])

    got = features.appearance(grey, POINTS).reshape(49, 9)

    np.testing.assert_allclose(got, expected, atol=1e-5)
    np.testing.assert_allclose(got[:, 1:].sum(axis=1), 1)
    assert not features.appearance(grey * 0, POINTS).any()


def smiling(strengths, yaw=0.0):
    frontal = FACE[FRONTAL_POINTS] + np.multiply.outer(strengths, simulation.MOVES[0])
    rows = len(frontal)
    signals = {"time_s": np.arange(rows) / 30, "face_found": np.ones(rows)}
    signals |= {"exclusion": np.zeros(rows), "pitch": np.zeros(rows), "yaw": yaw + np.zeros(rows)}
    extras = packed(np.arange(rows), frontal[:, :49] + 128, frontal)
    return Track(signals, simulation.CAPTURE, np.empty((0, 478, 3)), extras=extras)


def test_the_apex_is_at_the_90th_percentile_from_the_baseline_and_ignores_the_prompt():
    rising = smiling(np.linspace(0, 1, 121))
    tracks = {"baseline": smiling(np.zeros(90)), "rv_joy": rising, "rv_anger": rising}

    measures = STUDY.measure(tracks).measures

    assert measures["rv_joy.apex_s"] == measures["rv_anger.apex_s"] == 108 / 30
    assert measures["rv_joy.au12"] > 0.6
    assert clips.apexes(tracks | {"baseline": smiling(np.ones(90))}, Reading())["rv_joy"].row == 12
    assert clips.apexes(tracks, Reading(trimmed=True))["rv_joy"].row == 120


def test_a_grin_at_the_start_is_not_taken_for_the_relaxed_face():
    keys = [step.key for step in STUDY.protocol.steps[1:]]
    tracks = {key: smiling(np.full(60, float("joy" in key))) for key in keys}

    found = [
        clips.apexes(tracks | {"baseline": smiling(np.full(60, grin))}, Reading(from_rest=True))
        for grin in (0.0, 1.0)
    ]

    for apexes in found:
        assert not apexes["rv_neutral"].features.any()
        assert apexes["rv_joy"].action_units["au12"] > 0.6


def test_a_clip_needs_half_of_its_frames_within_30_degrees():
    def quality(turned):
        track = smiling(np.ones(120), np.where(np.arange(120) < turned, 31, 29))
        return STUDY.measure({"baseline": smiling(np.zeros(90)), "rv_joy": track}).quality["rv_joy"]

    assert quality(60).usable
    assert "head turned aside" in quality(61).reason


def test_a_childs_measures_weigh_the_four_emotions_alike():
    prompted = np.repeat([0, 1, 2, 3], [6, 2, 2, 2])
    read = np.eye(4)[[0] * 6 + [1, 1, 1, 2, 0, 0]]
    read[0] = 0.25

    rate, target, ambiguity, anger_as_joy = child_values(prompted, read)

    assert (rate, anger_as_joy) == (pytest.approx(2.5 / 4), 0.5)
    assert (target, ambiguity) == pytest.approx(((5.25 / 6 + 1.5) / 4, 1 / 24))
    assert np.isnan(child_values(prompted[1:], read[1:])).all()


def test_a_video_keeps_its_features_and_its_pictures_stay_out_of_what_is_stored_and_drawn():
    track = STUDY.track(SAMPLE, STUDY.protocol.step("rv_joy"), seconds=2, landmarks=False)
    stored = track.signals_to_bytes()
    measures = STUDY.measure({"rv_joy": Track.from_signal_bytes(stored)})

    assert clips.apexes({"rv_joy": track}, Reading())["rv_joy"].features.shape == (1617,)
    assert "no usable relaxed face" in measures.quality["rv_joy"].notes[-1]
    assert track.stills[0].startswith(b"\xff\xd8")
    assert track.stills[0] not in stored
    assert "<image" not in STUDY.draw("apex-rv-joy", measures, {"rv_joy": track}, None)
    assert "<image" in STUDY.draw_filmed("rv_joy", measures, track)
    assert "<image" not in STUDY.draw_filmed("rv_joy", measures, replace(track, stills=()))


def test_a_forest_tells_real_smiles_from_neutral_faces_of_other_people(shared, tmp_path):
    visits = portraits(shared / "data" / "portraits", tmp_path)

    assert smiles_told(visits, trees=40, splits=5).mean() >= 0.9
