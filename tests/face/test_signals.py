import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from earlylook.face import expression, geometry
from earlylook.face.frame_store import FrameStore
from earlylook.face.grid import Grid
from earlylook.face.track import Span
from earlylook.face.tracker.layout import FACE
from earlylook.face.validity import Exclusion, exclusions

WHOLE = [Span(step_s=0, video_s=0, seconds=100)]


@pytest.mark.parametrize("rate", [15, 24, 29.97, 60])
def test_a_steady_speed_is_the_same_at_any_frame_rate(rate):
    times = np.arange(int(12 * rate)) / rate
    grid, store = Grid.over(times, 330, WHOLE), FrameStore(1)
    for time_s in times:
        store.append(6 * time_s)
    assert store.drain_onto(grid)[:, 0] == pytest.approx(np.arange(330) / 5, abs=0.01)
    steps = grid.steps(6 * np.diff(times, prepend=np.nan), np.arange(len(times)) == 0)
    assert steps[1:] == pytest.approx(0.2, abs=0.01)


def test_gaps_over_70_ms_stay_missing():
    times = np.array([0, 1, 3, 6, 7]) / 30
    assert Grid.over(times, 9, WHOLE).recorded.tolist() == [1, 1, 1, 1, 0, 0, 1, 1, 0]


def test_no_step_crosses_a_pause_or_a_lost_frame():
    times = np.arange(60) / 30
    spans = [Span(step_s=0, video_s=0.2, seconds=0.2), Span(step_s=0.2, video_s=1, seconds=0.2)]
    grid = Grid.over(times, 13, spans)
    assert grid.sample(times)[[0, 5, 6]] == pytest.approx([0.2, 11 / 30, 1])
    steps = grid.steps(np.ones(60), broken=np.arange(60) == 33)
    assert np.flatnonzero(np.isnan(steps)).tolist() == [0, 6, 9, 12]


@pytest.mark.parametrize(
    ("axis", "angles"), [("y", (-15, 0, 0)), ("x", (0, 15, 0)), ("z", (0, 0, 15))]
)
def test_the_head_fit_recovers_a_known_turn(axis, angles):
    seen = 1.7 * Rotation.from_euler(axis, 15, degrees=True).apply(geometry.TEMPLATE) + 200
    fit = geometry.head_fit(seen)
    assert geometry.head_angles(fit[0]) == pytest.approx(angles, abs=1e-6)
    assert geometry.frontal(seen, *fit) == pytest.approx(geometry.TEMPLATE, abs=1e-6)


def test_each_row_gets_the_first_cause_that_applies():
    rows = [
        (1, 0, 0, 0, Exclusion.NONE),
        (1, 6, 0, 0, Exclusion.FAST_MOVEMENT),
        (0, np.nan, np.nan, np.nan, Exclusion.NO_FACE),
        (1, 20, -20, 45, Exclusion.NONE),
        (1, -21, 30, 0, Exclusion.TURNED_AWAY),
        (1, 0, 21, 0, Exclusion.UP_OR_DOWN),
        (1, 0, 0, -46, Exclusion.TILTED),
    ]
    *signals, expected = np.array(rows).T
    assert exclusions(*signals).tolist() == expected.tolist()


def test_a_held_smile_counts_and_a_one_row_flicker_does_not():
    neutral = np.random.default_rng(0).uniform(-50, 50, (len(expression.POINTS), 2))
    points = np.tile(neutral, (30, 1, 1))
    for corner in (61, 291):
        points[[3, *range(10, 20)], expression.POINTS.index(corner), 1] -= 7
    points[25] = np.nan
    smile = expression.action_units(expression.Face(points, neutral))["au12"]
    assert np.flatnonzero(smile > 0).tolist() == list(range(10, 20))
    assert smile[15] == pytest.approx(0.5)
    assert np.flatnonzero(np.isnan(smile)).tolist() == [25]


def smiles(lifts):
    points = np.tile(FACE[expression.POINTS], (len(lifts), 1, 1))
    for corner in (61, 291):
        points[:, expression.POINTS.index(corner), 1] -= lifts
    return points


def test_a_broad_smile_through_most_of_a_recording_is_not_its_neutral_face():
    points = smiles(np.repeat([0, 12], [8, 52]))

    np.testing.assert_allclose(expression.neutral_face(points), points[0])
    np.testing.assert_allclose(expression.neutral_face(points[8:]), points[8])


def test_a_turned_head_hides_a_slight_action_and_leaves_a_clear_one_whole():
    angles = np.c_[np.zeros(150), np.repeat([0, 0, 10], 50)]
    turn = expression.head_turn(angles, expression.usual_angles(angles))

    slight, clear = (
        expression.action_units(expression.Face(smiles([lift] * 150), smiles([0])[0]), turn)["au15"]
        for lift in (-1, -2)
    )

    assert (slight[:85], slight[85:], clear) == tuple(map(pytest.approx, (0.25, 0, 0.5)))


def test_gaze_is_the_heads_angle_plus_the_eyes():
    neutral = np.zeros((len(expression.POINTS), 2))
    points = np.tile(neutral, (6, 1, 1))
    points[0, [expression.POINTS.index(iris) for iris in geometry.IRISES], 0] = 0.6 * 6.5
    yaw, closing = np.array([5.0, 0, 0, 0, 0, 0]), np.array([0, 0, 0, 0, 0, 1.0])
    gaze = expression.gaze(expression.Face(points, neutral), yaw, np.zeros(6), closing)
    assert gaze["gaze_yaw"] == pytest.approx([35, 0, 0, 0, 0, np.nan], nan_ok=True)
