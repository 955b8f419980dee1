"""What people ask of the commands and the library. Each yields (interface, name, call)."""

import subprocess
import sys
from functools import partial
from itertools import count

import numpy as np

import earlylook
from bench.product.site_calls import sheet
from earlylook_app.workbench import Workbench
from tests.access.world import hostile
from tests.clinic import NO_POINTS
from tests.site import SAMPLE, environment

COMMANDS = (
    "--help",
    "migrate",
    "doctor",
    "clinic list",
    "clinic add C{n} --administrator Bo --email bo{n}@example.org",
    "clinic add-operator {email}",
    "reset-password {email}",
    "cohort save C{n}",
    "cohort show {cohort}",
    "model list",
    "model card {version} --out {out}/card{n}",
    "model export {version} {out}/model.json",
    "model import {out}/model.json",
    "export --cohort {cohort} --out {out}/export{n}",
    "import {out}/people.csv --consented",
    "import-videos {out}/videos --dry-run",
)
"""Those that serve, or whose long work has a benchmark of its own, are left out."""
_numbers = count()


def commands(w, rows, out):
    """Each in a new process, so with its start-up."""
    first, content = sheet(rows)
    (out / "people.csv").write_bytes(content)
    (out / "videos").mkdir()
    for n in range(rows):
        (out / "videos" / f"{first}{n}_bubbles.mp4").write_text(f"{first}{n}")
    known = {"email": w.staff["administrator"].email, "cohort": hostile("ZqCohort")}
    known |= {"version": w.version, "out": out}
    settings = environment({"data": w.site.settings.data, "clinic": w.clinic.name})

    def run(line):
        words = [word.format(n=next(_numbers), **known) for word in line.split()]
        command = [sys.executable, "-m", "earlylook_app", *words]
        done = subprocess.run(command, env=settings, capture_output=True, text=True, check=False)
        assert done.returncode == 0, (line, done.stdout[-500:], done.stderr[-2000:])

    for line in COMMANDS:
        yield "commands", " ".join(x for x in line.split()[:2] if "{" not in x), partial(run, line)


def library(w, scale):
    series = np.random.default_rng(0).normal(size=2_000 * scale)
    entropy = partial(earlylook.multiscale_entropy, series, r=0.15)
    yield "library", "multiscale_entropy, 2,000 values and 20,000", entropy
    yield "library", "score_mchat", partial(earlylook.score_mchat, NO_POINTS)
    yield "library", "track, the sample at both sizes", partial(earlylook.track, SAMPLE)
    site, cohort = Workbench(w.site.settings.data, w.clinic.name), hostile("ZqCohort")
    yield "library", "Workbench.flow", partial(site.flow, cohort)
    yield "library", "Workbench.members", partial(site.members, cohort)

    def read_tracks():
        return sum(len(track) for one in site.members(cohort) for track in one.tracks.values())

    yield "library", "Workbench.members, and every track", read_tracks
