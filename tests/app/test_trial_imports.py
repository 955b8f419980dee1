"""Batches of videos and exports that each hold many trials of pictures."""

from sqlalchemy import select

from earlylook_app.results.tables import Result
from tests.expressiveness.test_existing_data import analyzed
from tests.expressiveness.visits import STUDY, affdex_export
from tests.site import SAMPLE, ok, run_command, run_jobs


def imported(site, researcher, folder, manifest):
    people = "id,age in months,consent\n007,400,yes"
    ok(researcher.post("/api/imports?consented=true", content=people))
    (table := folder / "list.csv").write_text(manifest)
    command = ["import-videos", folder, "--no-wait"]
    command += ["--study", STUDY.key, "--manifest", str(table)]
    waiting = run_command(site, *command)
    run_jobs(site)
    assert run_command(site, *command).count(",done,") == waiting.count(",waiting,") > 0, waiting
    with site.sessions() as db:
        return db.scalars(select(Result)).one().measures


def test_a_batch_takes_an_exports_times_from_the_export(site, researcher, tmp_path):
    (folder := tmp_path / "exports").mkdir()
    (folder / "007.txt").write_bytes(
        affdex_export([("b", 31, -25), ("Welcome", 9, 9), ("a", 20, 40)])
    )

    got = imported(site, researcher, folder, "Stimulus;Valence\nA.jpg;pleasant\nb;neg")

    assert [step.condition for step in got.quality.values()] == ["positive", "negative"]
    assert [value for name, value in got.measures.items() if "peak" in name] == [20, 40, 31, -25]


def test_a_batch_and_analyze_cut_a_video_alike(site, researcher, tmp_path):
    (folder := tmp_path / "videos").mkdir()
    (folder / "lab.mp4").write_bytes(SAMPLE.read_bytes())
    table = "file,id,valence,start,empathy,correct\nlab.mp4,007,pos,0,7,1\nlab.mp4,007,neg,3,2,0"

    batch = imported(site, researcher, folder, table).measures
    alone = analyzed(tmp_path, SAMPLE.read_bytes(), "lab.mp4", table)["measures"]

    assert (batch["emotion_recognition"], batch["empathy_rating_pos"]) == (0.5, 7)
    assert batch["trial_01.valid_fraction"] == 0.6 and batch["trial_02.peak_valence"] is not None
    assert batch.keys() == alone.keys()
    assert all(batch[name] == alone[name] for name in batch if "peak" not in name)
