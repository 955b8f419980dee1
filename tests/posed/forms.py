"""Short forms of the protocol, and real faces as features."""

from pathlib import Path

import cv2
import numpy as np

from earlylook.studies import posed
from earlylook.studies.posed.settings import OPTIONS, Reading
from tests.face.clips import write_video


def short_form(*keys, seconds=1.5):
    """The shipped protocol with only these steps, all in one block order."""
    text = Path(posed.__file__).with_name("protocol.toml").read_text()
    for usual in ("seconds = 3", "seconds = 4"):
        text = text.replace(usual, f"seconds = {seconds}")
    head, *steps = text.replace("seconds = 2\n", "seconds = 0.2\n").split("[[steps]]")
    return "[[steps]]".join([head, *(s for s in steps if s.split('"')[1] in keys)])


def portraits(folder, scratch):
    """By person, the tracks of a visit: a relaxed face, a neutral one and a smile.

    There is one neutral photograph of each. So the relaxed face is its mirror image, at another
    size, tilt and light: the two then differ by the face's asymmetry and by all tracking error.
    """
    study, visits = posed.PosedStudy(), {}
    for path in sorted(folder.glob("neutral/*.jpg")):
        neutral, smile = (
            cv2.resize(cv2.imread(str(one)), (480, 480), interpolation=cv2.INTER_AREA)[..., ::-1]
            for one in (path, folder / "smiling" / path.name)
        )
        tilt = cv2.getRotationMatrix2D((240, 240), 4, 0.9)
        relaxed = cv2.convertScaleAbs(cv2.warpAffine(neutral[:, ::-1], tilt, (480, 480)), alpha=0.8)
        films = {"baseline": [relaxed] * 31, "rv_neutral": [neutral] * 2, "rv_joy": [smile] * 2}
        visits[path.stem] = {
            key: study.track(write_video(scratch / "face.mp4", film), study.protocol.step(key))
            for key, film in films.items()
        }
    return visits


def smiles_told(visits, trees, splits, **options):
    """The share read rightly, for each of several random splits of the people into ten folds.

    With two photographs of each, 40 rows to a split would allow no split at all.
    """
    from earlylook.stats.forest_growing import grow
    from earlylook.studies.posed.clips import apexes
    from earlylook.studies.posed.learning import RULES

    reading = Reading.of({name: one.value for name, one in OPTIONS.items()} | options)
    found = [apexes(tracks, reading) for tracks in visits.values()]
    x = np.array([one[key].features for one in found for key in ("rv_neutral", "rv_joy")])
    smiling, rules = np.arange(len(x)) % 2, RULES._replace(trees=trees, min_samples_split=2)
    right = np.empty((splits, len(x)))
    for seed in range(splits):
        folds = np.random.default_rng(seed).permutation(len(visits)).repeat(2) % 10
        for held in (folds == fold for fold in range(10)):
            forest = grow(x[~held], smiling[~held], 2, rules, seed).forest
            right[seed, held] = forest.predict(x[held]).argmax(axis=1) == smiling[held]
    return right.mean(axis=1)
