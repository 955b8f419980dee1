"""The posed study's speed, in CPU time, and how well its features tell real smiles.

python -m bench.posed            features, one full-size forest beside scikit-learn's, smiles
python -m bench.posed analysis   the whole analysis of 193 children with 24 clips each
"""

import sys
import tempfile
import time
from pathlib import Path

import cv2
import numpy as np
from sklearn.ensemble import RandomForestClassifier
from threadpoolctl import threadpool_limits

from earlylook.face.tracker.layout import FACE
from earlylook.progress import silent
from earlylook.stats.forest_growing import grow
from earlylook.studies import get_study
from earlylook.studies.posed import features
from earlylook.studies.posed.learning import RULES, Clips
from earlylook.studies.posed.settings import Reading
from tests.outside_data import SHARED
from tests.posed.forms import portraits, smiles_told

STUDY = get_study("posed")
PEER_TREES = 25


def cpu(work):
    start = time.process_time()
    return work(), time.process_time() - start


def one_frame():
    grey = np.random.default_rng(0).integers(0, 256, (720, 1280), np.uint8)
    points = 1.5 * FACE[features.POINTS] + (640, 300)

    def all_features():
        return features.geometry(points), features.appearance(grey, points)

    _, seconds = cpu(lambda: [all_features() for _ in range(500)])
    print(f"1,617 features of a 720p frame: {2 * seconds:.2f} ms")


def one_forest():
    clips = Clips.of(list(STUDY.simulate(1)), STUDY.protocol, Reading(from_rest=True), silent)
    typical = np.array([member.label == "typical" for member in clips.members])[clips.member]
    x, y = clips.x[typical & clips.kept], clips.prompted[typical & clips.kept]
    grow(x[:99], y[:99], 4, RULES._replace(trees=1))  # Compiles.
    ours, seconds = cpu(lambda: grow(x, y, 4, RULES).forest)
    rules = {name: value for name, value in RULES._asdict().items() if name != "trees"}
    peer = RandomForestClassifier(PEER_TREES, class_weight="balanced", random_state=0, **rules)
    _, peer_seconds = cpu(lambda: peer.fit(x, y))
    unseen, asked = clips.x[~typical], clips.prompted[~typical]
    for name, trees, took, read in (
        ("earlylook", RULES.trees, seconds, ours.predict(unseen).argmax(axis=1)),
        ("scikit-learn", PEER_TREES, peer_seconds, peer.predict(unseen)),
    ):
        print(
            f"{name}: {trees} trees on {len(x):,} clips in {took:.1f} s, "
            f"{1000 * took / trees:.0f} ms a tree; {(read == asked).mean():.1%} of others right"
        )


def real_smiles():
    with tempfile.TemporaryDirectory() as scratch:
        visits = portraits(SHARED / "data" / "portraits", Path(scratch))
    for from_rest in (1, 0):
        shares = smiles_told(visits, RULES.trees, 20, from_rest=from_rest)
        print(
            f"Smiling or neutral, {len(visits)} people, {from_rest=}: {shares.mean():.1%} "
            f"over {len(shares)} splits ({shares.min():.1%} to {shares.max():.1%})"
        )


def analysis():
    cohort, start = list(STUDY.simulate(1)), time.monotonic()
    found, seconds = cpu(lambda: STUDY.analyse(cohort))
    print(found["recognition"].to_frame().round(2).to_string())
    print(f"The analysis: {seconds:.0f} s of CPU, {time.monotonic() - start:.0f} s on the clock")


if __name__ == "__main__":
    cv2.setNumThreads(1)
    with threadpool_limits(1):
        for job in (
            [analysis] if sys.argv[1:] == ["analysis"] else [one_frame, one_forest, real_smiles]
        ):
            job()
