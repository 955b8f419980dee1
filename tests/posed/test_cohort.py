from dataclasses import replace

import numpy as np
import pytest

from earlylook.cohort import UnfitCohort
from earlylook.models import exchange
from earlylook.studies import get_study
from earlylook.studies.posed import simulation
from earlylook.studies.posed.analysis import importance, recognition
from earlylook.studies.posed.learning import Clips, Grower
from earlylook.studies.posed.settings import Reading

STUDY = get_study("posed").with_options(trees=5)


@pytest.fixture(scope="module")
def cohort():
    return list(simulation.simulate(1, STUDY.protocol, (30, 10)))


@pytest.fixture(scope="module")
def clips(cohort):
    return Clips.of(cohort, STUDY.protocol, Reading(from_rest=True), lambda share: None)


@pytest.fixture(scope="module")
def reference(cohort):
    return STUDY.fit_reference(cohort)


def test_the_analysis_recovers_what_was_planted(cohort):
    shares = []
    analysis = STUDY.analyse(cohort, progress=shares.append)

    accuracy = analysis["recognition"].to_frame().query("clips == 'all'").overall.tolist()
    terms = analysis["mixed-models"].to_frame().query("model == 'Main'").set_index("term")
    children = analysis["children"].to_frame().set_index("measure")
    assert accuracy[0] > 0.65 > accuracy[2] > 0.4
    assert terms.beta["Emotion: joy, against sadness"] == pytest.approx(1.45, abs=0.45)
    assert terms.beta["On request, against imitation"] == pytest.approx(0.54, abs=0.3)
    assert "Order: 4, against 1" in terms.index
    assert children.auc["Recognition rate"] < 0.3 < 0.7 < children.auc["Anger read as joy"]
    assert analysis["agreement"].to_frame().groupby("group").icc.mean().is_monotonic_increasing
    confusions = analysis["matched-confusions"].to_frame()
    np.testing.assert_allclose(confusions.iloc[:, -4:].sum(axis=1), 1)
    assert shares == sorted(shares)
    assert "<image" not in analysis.model_dump_json()


def test_shuffled_prompts_are_recognised_by_chance(clips):
    steps = [clips.steps[row] for row in np.random.default_rng(0).permutation(len(clips.x))]
    unrated = [replace(member, ratings={}) for member in clips.members]
    shuffled = replace(clips, steps=steps, members=unrated, x=clips.x[:, ::20])

    read, _ = Grower(shuffled, 5, list).held_out(np.ones(len(steps), bool))

    assert (read.argmax(axis=1) == shuffled.prompted).mean() == pytest.approx(0.25, abs=0.05)


def test_a_reference_child_is_scored_by_a_forest_that_never_saw_them(cohort, reference):
    child = cohort[0]
    joy, anger = child.tracks["rv_joy"], child.tracks["rv_anger"]
    other = replace(child, tracks={**child.tracks, "rv_joy": anger, "rv_anger": joy}, ratings={})

    changed = STUDY.fit_reference([other, *cohort[1:]])
    rates = [m.measures["recognition_rate"] for m in STUDY.measure_cohort(cohort[:30], reference)]

    assert changed.forest != reference.forest
    assert changed.forest_for(child.participant) == reference.forest_for(child.participant)
    assert np.mean(rates) == pytest.approx(reference.norms["recognition_rate"].mean)


def test_a_reference_travels_without_its_children_and_never_scores_a_real_one(cohort, reference):
    sent = exchange.dump(reference)
    received, tracks = exchange.load(sent), cohort[-1].tracks
    real = {
        key: replace(track, capture=track.capture.model_copy(update={"simulated": False}))
        for key, track in tracks.items()
    }

    assert cohort[0].participant.encode() not in sent
    measures = STUDY.measure(tracks, received)
    assert measures == STUDY.measure(tracks, reference)
    assert "simulated" in STUDY.measure(real, received).withheld["recognition_rate"]
    sections = STUDY.sections(measures, received, 100)
    assert "5 trees (the method has 500)" in sections[1].explanation
    assert len(sections[2].figures) == 24
    for section in sections:
        assert "<svg" in STUDY.draw(section.figures[0].key, measures, tracks, received)


def test_a_lone_clip_is_not_read_against_itself(cohort, reference):
    tracks = cohort[-1].tracks
    lone, paired = (
        STUDY.measure({key: tracks[key] for key in keys}, reference)
        for keys in (["rv_joy"], ["baseline", "rv_joy"])
    )

    assert "needs the relaxed face" in lone.withheld["rv_joy.probability.joy"]
    assert paired.measures["rv_joy.probability.joy"] is not None


def test_matched_subgroups_are_separate_and_alike_in_sex(clips):
    first = np.arange(40) >= 30
    boys = np.array([member.sex == "male" for member in clips.members])

    one, two = recognition.matched(clips, first)

    assert (one.sum(), two.sum(), (one & two | first & (one | two)).sum()) == (10, 10, 0)
    assert boys[one].sum() == boys[first].sum()


def test_a_distance_gives_half_of_its_importance_to_each_end():
    weights = np.zeros(1617)
    weights[[48, 1176 + 9 * 5 + 3]] = 0.6, 0.4

    maps = importance.by_point(weights)

    assert maps["geometry"][:4].tolist() == [0, 0.3, 0.3, 0]
    assert maps["appearance"][5] == 0.4
    assert importance.Map("", "", "", maps["geometry"]).landmarks_needed == 2


def test_a_small_unrated_cohort_without_pixels_says_what_it_lacks(cohort):
    def bare(track):
        return replace(track, extras={k: v for k, v in track.extras.items() if k != "appearance"})

    few = [
        replace(one, ratings={}, tracks={key: bare(track) for key, track in one.tracks.items()})
        for one in cohort[20:33]
    ]

    analysis = STUDY.analyse(few)

    assert any("unrated" in warning for warning in analysis.warnings)
    assert "10 folds need 10 children" in analysis["recognition"].rows[1][-1]
    assert "10 × the probability" in analysis["mixed-models"].note
    assert "1,176 features" in analysis.methods
    with pytest.raises(UnfitCohort, match="at least 20 typical"):
        STUDY.fit_reference(few)
