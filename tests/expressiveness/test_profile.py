from dataclasses import replace

import numpy as np
import pytest

from earlylook.face import expression
from earlylook.face.neutral import FRONTAL
from earlylook.face.track import Track
from earlylook.studies.expressiveness.steadying import steadied
from tests.expressiveness.visits import ONSET, ROWS, STUDY, trial, visit
from tests.site import SAMPLE

ROW = np.arange(ROWS)


def test_the_methods_own_example():
    pleasant = [trial(40, 20), trial(-10, 30), trial(0, 10)] * 5
    got = STUDY.measure(visit(pleasant, [trial(-30, 60)] * 5 + [trial(-30, 60, yaw=31)] * 3))
    assert (
        "15 pleasant" in got.withheld["congruence"] and "5 unpleasant" in got.withheld["congruence"]
    )

    steps = [s.model_copy(update={"key": s.key + n}) for n in "ab" for s in STUDY.protocol.steps]
    long = STUDY.protocol.model_copy(update={"steps": tuple(steps)})
    got = STUDY.measure(visit(pleasant[:3] * 8, [trial(-30, 60)] * 8, long), None, long).measures

    assert (got["valence_pos"], got["valence_neg"]) == (10, -30)
    assert (got["congruence"], got["flat_share"]) == (0.5, 0.25)
    assert (got["expressiveness_pos"], got["mean_expressiveness"]) == (20, 40)


@pytest.mark.parametrize(
    ("track", "peak"),
    [
        (trial(20 * (ROW == 50) - 35 * (ROW == 120)), -35),
        (trial(-20 * (ROW == 50) + 20 * (ROW == 120)), -20),
        (trial(90 * (ROW < ONSET) + 5 * (ROW == ONSET)), 5),
        (trial(90 * (ROW == 50) + 7 * (ROW == 60), pitch=-31 * (ROW == 50) + 30 * (ROW == 60)), 7),
        (trial(9, face_found=ROW < ONSET + 75), 9),
        (trial(9, face_found=ROW < ONSET + 74), None),
    ],
    ids=["signed", "tie", "cross", "angles", "half", "under half"],
)
def test_a_peak_is_the_signed_extreme_of_the_valid_window(track, peak):
    assert STUDY.measure({"pleasant_01": track}).measures["pleasant_01.peak_valence"] == peak


def test_answers_are_scored_by_the_protocol_that_was_played():
    def answered(empathy):
        return trial(answers={"empathy": empathy, "arousal": 3, "recognition": 0}, face_found=0)

    steps = [
        s.model_copy(update={"correct": int(n >= 8)}) for n, s in enumerate(STUDY.protocol.steps)
    ]
    own = STUDY.protocol.model_copy(update={"steps": tuple(steps)})

    got = STUDY.measure(visit([answered(9), answered(6)] * 8, [answered(2)] * 16), None, own)

    assert got.measures["emotion_recognition"] == 0.25
    assert (got.measures["empathy_rating_pos"], got.measures["empathy_rating_neg"]) == (7.5, 2)
    assert "face not found (100%)" in got.quality["pleasant_01"].reason
    assert "1 of 32" in STUDY.measure(visit([answered(9)], [])).withheld["emotion_recognition"]


@pytest.fixture(scope="module")
def resting():
    filmed = STUDY.track(SAMPLE, STUDY.protocol.steps[0], seconds=1, landmarks=False)
    assert not len(filmed.landmarks)
    return np.nanmedian(Track.from_signal_bytes(filmed.signals_to_bytes()).extras[FRONTAL], axis=0)


def smiling(resting, rows, **signals):
    """Both corners of the mouth are up by 7% of the eye distance: half of a full smile."""
    points = np.tile(resting, (ROWS, 1, 1))
    for corner in (61, 291):
        points[rows, expression.POINTS.index(corner), 1] -= 7
    return replace(trial(**signals), extras={FRONTAL: points})


def test_a_smile_that_fills_every_picture_is_measured_from_all_the_crosses(resting):
    tracks = visit([smiling(resting, ROW >= 0), *[smiling(resting, ROW >= ONSET)] * 2], [])

    got = STUDY.measure(tracks).measures

    assert got["pleasant_01.peak_valence"] == pytest.approx(100 * 0.75 * 0.5, abs=0.1)
    assert got["pleasant_03.peak_expressiveness"] == pytest.approx(50 * 0.5, abs=0.1)


def test_without_a_usable_cross_the_whole_visit_gives_the_neutral_face(resting):
    away = {"yaw": 25 * (ROW < ONSET)}
    tracks = visit([smiling(resting, ROW >= 0, **away)], [smiling(resting, ROW < 0, **away)] * 2)

    got = STUDY.measure(tracks).measures

    assert got["pleasant_01.peak_valence"] == pytest.approx(37.5, abs=0.1)
    assert got["unpleasant_01.peak_valence"] == 0
    aside = STUDY.measure({"pleasant_01": smiling(resting, ROW < 0, yaw=25)})
    assert "no neutral face" in aside.withheld["pleasant_01.peak_valence"]


def test_an_empty_visit_is_laid_out_and_every_measure_is_described():
    empty = STUDY.measure({})

    assert "0 unpleasant and 0 pleasant" in STUDY.summary(empty, None)[0]
    assert not any(section.figures for section in STUDY.sections(empty, None))
    assert all(STUDY.describe(name.rpartition(".")[2])[1] for name in empty.measures)


@pytest.mark.parametrize("clip", ["still-001.mp4", "head-001.mp4", "head-042.mp4"])
def test_a_filmed_photograph_shows_no_expression(shared, clip):
    step = STUDY.protocol.steps[0]
    track = STUDY.track(shared / "data/known-motion" / clip, step, seconds=step.seconds)

    got = STUDY.measure({step.key: track}).measures

    assert (got["pleasant_01.peak_expressiveness"], got["pleasant_01.peak_valence"]) == (0, 0)


def test_the_mesh_moves_a_part_of_the_face_only_if_the_picture_moved_too(resting):
    smile = smiling(resting, ROW > 120).extras[FRONTAL]
    wandering = smile.copy()
    wandering[40:60, :2] += 1.5

    got = steadied(wandering, path=0.4 * (smile - resting))

    np.testing.assert_allclose(got, smile, atol=1e-4)
