import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from earlylook.errors import EarlylookError
from earlylook_app.analyze.plan import plan, source_id
from earlylook_app.analyze.run import run
from tests.face.clips import swaying_face, write_video


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    home = tmp_path_factory.mktemp("analyze")
    clip = write_video(home / "<b>.mp4", swaying_face(np.arange(45) / 30))
    (home / "visit").mkdir()
    for name in ("visit/Puppy.MP4", "visit/bubbles.mp4", "visit/other.mp4", "dog.mp4"):
        shutil.copy(clip, home / name)
    (home / "visit/top.mp4").touch()
    write_video(home / "wall.mp4", [np.zeros((48, 64, 3), np.uint8)] * 3)
    command = [
        Path(sys.executable).with_name("earlylook"),
        "analyze",
        "--out",
        "out",
        "--jobs",
        "2",
    ]
    inputs = ["wall.mp4", "<b>.mp4", "visit", "dog.mp4"]
    done = subprocess.run([*command, *inputs], cwd=home, capture_output=True, text=True)
    return home, done


def summary(home, name):
    return json.loads((home / "out" / name / "summary.json").read_text())


def test_bad_files_get_one_line_each_and_stop_nothing(batch):
    home, done = batch
    assert done.returncode == 1
    assert all(line.startswith("earlylook: ") for line in done.stderr.splitlines())
    assert "wall.mp4: No face was found" in done.stderr
    assert "top.mp4: The file is empty" in done.stderr
    assert "other.mp4: Left out" in done.stderr
    assert sorted(path.name for path in (home / "out").iterdir()) == ["<b>", "dog", "visit"]


def test_a_lone_video_is_its_named_step_or_a_clip_of_its_own_length(batch):
    home, _ = batch
    assert summary(home, "<b>")["measures"]["clip.valid_fraction"] > 0.9
    assert summary(home, "dog")["measures"]["dog.valid_fraction"] < 0.05
    assert "40%" in summary(home, "dog")["withheld"]["dog.integrated_entropy.mouth"]


def test_a_folder_is_one_screening(batch):
    home, _ = batch
    table = pd.read_csv(home / "out/visit/frames.csv", na_values="", keep_default_na=False)
    assert table.step.tolist() == ["bubbles"] * 45 + ["puppy"] * 45
    assert np.flatnonzero(table.mouth.isna()).tolist() == [0, 45]
    assert summary(home, "visit")["withheld"]["top.valid_fraction"] == "The file is empty."


def test_the_report_is_self_contained_and_keeps_names_as_text(batch):
    report = (batch[0] / "out/<b>/report.html").read_text()
    assert "<h1>&lt;b&gt;</h1>" in report
    assert "<svg" in report
    assert report.count(" src=") == report.count(' src="data:image/jpeg') == 1


def test_a_face_outside_the_picture_is_refused(batch, tmp_path):
    (task,) = plan([batch[0] / "dog.mp4"], tmp_path, "complexity", None, (400, 10))
    assert "320 x 240" in run(task, lambda share: None).errors[0]


def test_inputs_never_share_a_folder_even_across_runs(tmp_path):
    def folders(*names):
        tasks = plan([Path(name) for name in names], tmp_path, "complexity", None, None)
        return [task.results.name for task in tasks]

    assert folders("a/x.mp4", "b/X.webm", "x-2.mp4", "a/x.mp4") == ["x", "X-3", "x-2"]
    (tmp_path / "x").mkdir()
    (tmp_path / "x/summary.json").write_text(json.dumps({"source_id": source_id(Path("a/x.mp4"))}))
    assert folders("b/x.mp4") == ["x-2"]
    assert folders("a/x.mp4") == ["x"]


def test_an_unknown_step_lists_the_choices(tmp_path):
    with pytest.raises(EarlylookError, match="bubbles, puppy"):
        plan([Path("a.mp4")], tmp_path, "complexity", "bubles", None)


def test_a_hung_decoder_is_given_up_with_one_line(tmp_path):
    script = (
        "import time; from earlylook_app.analyze import plan, pool, run; from pathlib import Path\n"
        "pool.SILENT_SECONDS, run.run = 0.1, lambda task, progress: time.sleep(60)\n"
        "list(pool.run_all([plan.Task(Path('a.mp4'), Path(), '', None, None)], 1, print))"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr.startswith("earlylook: a.mp4: Reading it made no progress")
