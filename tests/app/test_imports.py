import csv
import hashlib

import pytest
from sqlalchemy import select
from typer.testing import CliRunner

from earlylook_app.accounts import invitations
from earlylook_app.batches.files import describe
from earlylook_app.cli import app
from earlylook_app.consent.service import in_research
from earlylook_app.erasure.service import erase
from earlylook_app.jobs.queue import Lane
from earlylook_app.mchat.covariates import with_mchat
from earlylook_app.participants.tables import Participant
from earlylook_app.recordings.tables import Recording
from earlylook_app.screenings.tables import Screening
from earlylook_worker.runner import run_next
from tests.imports.exports import openface_csv
from tests.site import (
    PASSWORD,
    SAMPLE,
    add_child,
    client_for,
    make_site,
    ok,
    put_chunk,
    run_command,
    run_jobs,
)

SHEET = """ID,Date of Birth,Sex,Diagnosis,Visit date,ADOS total,Parent email
007,13/02/2023,F,ASD,2024-11-13,14,a@example.org
7,01/03/2023,boy,pending,2024-12-01,,
008,2023-01-05,M,DD,2024-10-05,3,
008,2023-01-05,M,DD,2025-01-05,4,
"""


def send(client, sheet=SHEET):
    return client.post("/api/imports?consented=true", content=sheet)


def people(site, *where):
    with site.sessions() as db:
        found = db.scalars(select(Participant).where(*where))
        return {p.identity.record_number: (p.label, p.covariates) for p in found}


def test_the_command_fills_a_new_folder_that_its_founder_then_sees(tmp_path):
    (sheet := tmp_path / "people.csv").write_text(SHEET)
    command = ["import", str(sheet), "--data", str(data := tmp_path / "new")]
    rows = CliRunner().invoke(app, [*command, "--dry-run"]).stdout.splitlines()
    assert rows[2].startswith("7,2023-03-01,male,pending,") and not data.exists()
    assert "3 added" in CliRunner().invoke(app, command).stdout
    assert "0 added, 0 updated" in CliRunner().invoke(app, command).stdout
    site = make_site(data)
    assert people(site, in_research()) == {
        "007": ("autistic", {"ados_total": 14}),
        "7": (None, {}),
        "008": (None, {"group": "DD", "ados_total": 3}),
    }
    with site.sessions.begin() as db:
        entry = invitations.Founding(clinic="Lab", name="A", email="a@b.org", password=PASSWORD)
        user = invitations.found_site(db, invitations.invite_founder(db).split("/")[-1], entry)
    assert len(ok(client_for(site, user).get("/api/participants"))["participants"]) == 3


def test_bad_rows_are_named_and_nothing_is_stored(site, researcher):
    answer = send(researcher, SHEET + "\n9,30/02/2023,F\n,,M\n").json()["detail"]
    assert [line[:6] for line in answer.splitlines()] == ["Line 7", "Line 8"]
    assert people(site) == {}


def test_an_import_never_revives_consent(site, researcher):
    for sheet in (SHEET, "id,consent\n007,withdrawn", SHEET, "id,consent\n007,yes"):
        ok(send(researcher, sheet))
    assert set(people(site, in_research())) == {"7", "008"}


def test_a_researcher_cannot_test_a_guess_at_a_birth_date(administrator, researcher):
    add_child(administrator, record_number="M1", birth_date="2023-02-13")
    ok(send(administrator))
    for code in ("M1", "007"):
        right, wrong = (send(researcher, f"id,dob\n{code},2023-02-{d}").text for d in (13, 14))
        assert right == wrong


@pytest.fixture
def folder(tmp_path, researcher):
    ok(send(researcher))
    (folder := tmp_path / "files").mkdir()
    names = ["007_bubbles", "008_2025-01-05_Puppy", "008_puppy", "99_puppy", "7_bubbles"]
    for seed, name in enumerate(names):
        (folder / f"{name}.csv").write_bytes(
            openface_csv(seed=seed, rate=1000 if seed == 4 else 30)
        )
    (folder / "007_bubbles copy.csv").write_bytes(openface_csv())
    return folder


def test_a_batch_resumes_and_stays_out_of_the_urgent_lane(site, researcher, folder):
    offer = {"files": [describe(path.name, path).model_dump() for path in folder.iterdir()]}
    planned = ok(researcher.post("/api/batches/dry-run", json=offer))
    assert planned["counts"] == {"ready": 3, "duplicate": 1, "unmatched": 2}
    for left in (3, 2, 1):
        batch = ok(researcher.post("/api/batches", json=offer))
        assert len(batch["uploads"]) == left
        first = batch["uploads"][0]
        take = f"/api/batches/{batch['id']}/recordings/{first['recording_id']}"
        assert researcher.post(f"{take}/complete").status_code == 409
        ok(put_chunk(researcher, take, 0, (folder / first["path"]).read_bytes()))
        ok(researcher.post(f"{take}/complete"))
        while run_next(site, Lane.background):
            assert not run_next(site, Lane.urgent)
    files = {f["path"]: f for f in ok(researcher.get(f"/api/batches/{batch['id']}"))["files"]}
    assert "impossible frame rate" in files["7_bubbles.csv"]["reason"]
    done = files["008_2025-01-05_Puppy.csv"]
    checksum = hashlib.sha256(openface_csv(seed=1)).hexdigest()
    assert (done["status"], done["sha256"]) == ("done", checksum)
    with site.sessions() as db:
        oldest = db.scalars(select(Screening).order_by(Screening.age_months)).all()[-1]
    assert (oldest.age_months, oldest.review_asked_at) == (24, None)
    erase(site, oldest.id)
    page = researcher.get(f"/research/videos/{batch['id']}").text
    assert not any(name in page for name in (done["path"], "008_puppy", "99_puppy"))


def test_a_manifest_cuts_two_movies_from_one_video(site, researcher, tmp_path):
    ok(send(researcher))
    (folder := tmp_path / "videos").mkdir()
    (folder / "IMG_1.mp4").write_bytes(SAMPLE.read_bytes())
    (manifest := folder / "list.csv").write_text("File;ID;Bubbles;Puppy\nimg_1.mp4;007;0,5;0:04")
    command = ["import-videos", folder, "--no-wait"]
    command += ["--manifest", str(manifest)]
    assert run_command(site, *command).count(",waiting,") == 2
    run_jobs(site)
    assert run_command(site, *command).count(",done,") == 2
    assert not run_next(site)


def test_a_failed_file_is_tried_again_when_it_is_brought_again(site, researcher, tmp_path):
    ok(send(researcher))
    (folder := tmp_path / "files").mkdir()
    (folder / "007_bubbles.csv").write_bytes(openface_csv())
    command = ["import-videos", folder, "--no-wait"]
    run_command(site, *command)
    run_jobs(site)
    with site.sessions.begin() as db:
        take = db.scalars(select(Recording)).one()
        take.state, take.error = "failed", "The disk was full."
    assert ",waiting," in run_command(site, *command)
    run_jobs(site)
    assert ",done," in run_command(site, *command)


def test_an_imported_mchat_decides_where_its_total_or_its_words_do(site, researcher):
    assert "total or a result" in send(researcher, "id,M-CHAT\n1,yes\n2,no").text
    assert "from 0 to 20" in send(researcher, "id,M-CHAT score\n1,99\n2,4").text
    sheet = "id,M-CHAT-R total,M-CHAT-R/F\na,2,\nb,3,\nc,7,Negative\nd,8,\ne,4,pos"
    ok(send(researcher, sheet))
    found = {code: with_mchat(own, None) for code, (_, own) in people(site).items()}
    assert [found[code].get("mchat_positive") for code in "abcde"] == [0, None, 0, 1, 1]
    assert found["b"] == {"mchat_total": 3}


def test_each_visit_is_exported_with_its_own_covariates(site, researcher, tmp_path):
    sheet = "id,visit,age in months,ADOS,M-CHAT,race\nA1,1,18,14,9,Asian\nA1,2,24,6,4,"
    ok(send(researcher, sheet))
    (folder := tmp_path / "files").mkdir()
    for visit in (1, 2):
        (folder / f"A1_visit{visit}_bubbles.csv").write_bytes(openface_csv(seed=visit))
    run_command(site, "import-videos", str(folder), "--no-wait")
    run_jobs(site)
    run_command(site, "export", "--out", str(tmp_path / "out"))

    rows = csv.DictReader((tmp_path / "out/cohort.csv").read_text().splitlines())
    assert [(r["ados"], r["mchat_total"], r["mchat_positive"], r["race"]) for r in rows] == [
        ("14.0", "9.0", "1", "Asian"),
        ("6.0", "4.0", "", "Asian"),
    ]
