import jax
import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import r2_score, roc_auc_score

from earlylook.progress import silent
from earlylook.stats.forest import Forest
from earlylook.studies.conversation import forests, nets, training, validation
from earlylook.studies.conversation.tables import sign_test
from earlylook.studies.conversation.validation import Scheme

RANDOM = np.random.default_rng(0)
LABELS = np.arange(80) % 2 == 0
SHUFFLED = RANDOM.permutation(LABELS)
X = RANDOM.standard_normal((80, 30)) + np.outer(LABELS, np.arange(30) < 6) * 1.5
PARTS = (30, 20)
FRAMES = RANDOM.normal(3, 2, (80, 50, 3)).astype(np.float32)
FRAMES[LABELS, 32:48] += 6
FRAMES[:, 5:8] = np.nan
STACKED = nets.Stacked(PARTS, kernel=2, pool=5)
POOLED = nets.Pooled(PARTS, kernel=2)


def by_net(*candidates):
    def run(labels):
        def fit(held, progress):
            return training.fit_and_score(candidates, FRAMES, labels, held, progress)

        return validation.validate(fit, labels, False, silent)

    return run


LEARNERS = {
    "forest": lambda labels: validation.forest(X, labels, Scheme(trees=50), silent),
    "svm": lambda labels: validation.svm(X, labels, Scheme(), silent),
    "stacked": by_net(STACKED),
    "pooled": by_net(POOLED),
}


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_planted_signal_is_learnt_and_shuffled_labels_are_not(learner):
    run = LEARNERS[learner]

    assert roc_auc_score(LABELS, run(LABELS).scores) > 0.85
    assert roc_auc_score(SHUFFLED, run(SHUFFLED).scores) == pytest.approx(0.5, abs=0.16)


def test_a_planted_severity_is_estimated_and_a_shuffled_one_is_not():
    scores = 16 + 4 * X[:, :3].sum(axis=1)

    planted, shuffled = (
        r2_score(true, validation.forest(X, true, Scheme(trees=50), silent).scores)
        for true in (scores, np.random.default_rng(1).permutation(scores))
    )

    assert planted > 0.4
    assert shuffled < 0.05


def test_the_stacked_net_finds_one_channel_of_one_part_among_many():
    frames = np.random.default_rng(1).standard_normal((80, 1400, 37), np.float32)
    frames[LABELS, 600:800, 8] += 1.5
    net, held = nets.Stacked((200,) * 7, pool=10), np.arange(80) < 20

    scores, _ = training.fit_and_score([net], frames, LABELS, held, silent)

    assert roc_auc_score(LABELS[held], scores) > 0.9


@pytest.mark.parametrize(
    ("kind", "settings", "smallest", "largest"),
    [(nets.Stacked, 720, 135, 938_769), (nets.Pooled, 210, 618, 110_343)],
)
def test_the_grids_span_the_published_parameter_counts(kind, settings, smallest, largest):
    grid = kind((11_310 - 6 * 900, *[900] * 6)).grid()
    ends = sorted(grid, key=lambda net: (net.filters, net.kernel, net.width, net.dense))

    weights = [nets.initial_weights(net, 41, RANDOM) for net in (ends[0], ends[-1])]

    assert [sum(map(np.size, jax.tree.leaves(one))) for one in weights] == [smallest, largest]
    assert (len(grid), len(set(nets.drawn(grid[0])))) == (settings, 20)


def test_the_convolution_is_the_usual_one():
    x, weights = FRAMES[0, 10:], RANDOM.standard_normal((4, 3, 2), np.float32)
    layout = ("NWC", "WIO", "NWC")
    usual = jax.lax.conv_general_dilated(x[None], weights, (1,), "SAME", dimension_numbers=layout)

    got = jax.jit(nets.convolve)(x, weights, np.ones(2, np.float32))

    np.testing.assert_allclose(got, np.maximum(np.asarray(usual)[0] + 1, 0), atol=1e-4)


def test_tuning_passes_over_a_net_that_cannot_see_the_signal():
    blind = nets.Pooled(PARTS[:1], kernel=2)

    _, chosen = training.fit_and_score([blind, POOLED], FRAMES, LABELS, np.arange(80) < 8, silent)

    assert chosen == POOLED


@pytest.mark.parametrize("learner", ["forest", "svm", "net"])
def test_a_score_owes_nothing_to_others_who_were_held_out(learner, monkeypatch):
    held = np.arange(80) < 10
    monkeypatch.setattr(validation, "validate", lambda fit, *_, **__: fit(held, silent))

    def first_score(x, frames, labels):
        if learner == "net":
            return training.fit_and_score([POOLED], frames, labels, held, silent)[0][0]
        return getattr(validation, learner)(x, labels, Scheme(trees=20), silent)[0][0]

    x, frames = X.copy(), FRAMES.copy()
    x[0, :6] = np.nan
    before = first_score(x, frames, LABELS)
    x[1:10] += 50
    frames[1:10] += 50

    assert first_score(x, frames, LABELS ^ held) == before


def test_the_full_form_leaves_one_out():
    found = validation.svm(X[:11], LABELS[:11], Scheme(full=True), silent)

    assert (found.scheme, found.chosen.total()) == ("leave-one-out", 11)
    assert found.baseline == pytest.approx(np.where(LABELS[:11], 0.5, 0.6))


def test_a_deep_forest_cut_short_votes_like_scikit_learns_shallow_one():
    x, labels = X[:60][np.arange(60) % 4 != 0], LABELS[:60][np.arange(60) % 4 != 0]
    trees, _ = forests.grow(x, labels, 400, None, 3)
    theirs = RandomForestClassifier(
        400, max_depth=2, min_samples_leaf=3, class_weight="balanced", random_state=0
    )

    shallow, _, deep = (one.mean(axis=0) for one in forests.votes(trees, X[60:]))

    assert shallow == pytest.approx(theirs.fit(x, labels).predict_proba(X[60:])[:, 1], abs=0.08)
    assert deep == pytest.approx(Forest.of(trees, 30).predict(X[60:])[:, 0], abs=1e-4)


def test_a_rare_group_is_still_found_at_half_of_the_vote():
    rare = LABELS & (np.arange(80) < 16) | ~LABELS

    forest = forests.tune(X[rare], LABELS[rare], 100).forest

    assert np.mean(forest.predict(X[~rare]) > 0.5) > 0.4


def test_a_tie_goes_to_the_simplest_forest():
    tuned = forests.tune(X[:, :1] + 20 * LABELS[:, None], LABELS, 20)

    assert (tuned.depth, tuned.leaf) == (2, 5)


def test_the_sign_test_counts_only_disagreements():
    first, second = np.array([[1] * 8 + [0] + [1, 0] * 5, [0] * 8 + [1] + [1, 0] * 5], bool)

    assert sign_test(first, second) == pytest.approx((8, 1, 2 * 10 / 2**9))
