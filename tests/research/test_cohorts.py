import io
import re
import zipfile
from datetime import timedelta

import pytest
from pypdf import PdfReader
from sqlalchemy import select

from earlylook.errors import EarlylookError
from earlylook.progress import silent
from earlylook_app.analyses.tables import StoredAnalysis
from earlylook_app.cohorts.filter import Filter
from earlylook_app.jobs import queue
from earlylook_app.jobs.scheduler import queue_housekeeping
from earlylook_app.recordings.tables import Recording
from earlylook_worker.runner import TASKS
from tests.clinic import sign
from tests.research.people import screenings, withdraw
from tests.site import (
    add_clinic,
    add_user,
    client_for,
    make_site,
    ok,
    run_jobs,
    start_screening,
    upload,
)


def test_a_filter_takes_whom_it_says_and_accounts_for_the_rest(lab):
    everyone = lab.bench.members("All")
    wanted = Filter(youngest=18, oldest=24, sex="male", site="simulated clinic a")
    expected = [
        m.participant
        for m in everyone
        if 18 <= m.age_months < 25 and m.sex == "male" and m.site == "Simulated clinic A"
    ]
    assert [m.participant for m in lab.bench.members(wanted)] == expected != []
    flow = lab.bench.flow(wanted)
    assert sum(step.total for step in flow.excluded) == 120 - len(expected)
    assert (
        lab.researcher.post("/api/cohorts", json={"name": "x", "sexx": "male"}).status_code == 422
    )


def test_withdrawal_and_exclusion_show_in_the_flow(lab):
    withdraw(lab)
    first = ok(lab.researcher.get(f"/api{lab.cohort}/screenings"))[0]
    exclusion = f"/api/research/screenings/{first['id']}/exclusion"
    ok(lab.researcher.put(exclusion, json={"reason": "Parent's face"}))

    flow = ok(lab.researcher.get(f"/api{lab.cohort}/flow"))
    left, excluded = flow["excluded"]
    assert (left["total"], left["by_group"], flow["included"]["total"]) == (1, {}, 118)
    assert excluded["title"] == "Excluded on review: Parent's face"
    ok(lab.researcher.delete(exclusion))
    assert lab.bench.flow("All").included.total == 119


def test_names_need_a_grant_and_checking_is_blind(lab):
    page = f"/research{lab.cohort}/screenings"
    assert not re.search("SIM-|child 1|autistic|typical", lab.researcher.get(page).text)
    assert (
        lab.researcher.post(f"/api{lab.cohort}/export", json={"identified": True}).status_code
        == 403
    )
    grant = f"/api/research/grants/{lab.user.id}"
    assert lab.researcher.put(grant, json={"identities": True}).status_code == 403
    ok(lab.admin.put(grant, json={"identities": True}))
    assert "SIM-" in lab.researcher.get(page).text

    outsider = client_for(lab.site, add_user(lab.site, add_clinic(lab.site), "administrator"))
    assert outsider.get(page).status_code == 404


def test_a_private_covariate_reaches_no_analysis(lab):
    with lab.site.sessions.begin() as db:
        for number, screening in enumerate(screenings(db)):
            screening.participant.covariates = {
                "town": f"Elm {number % 2}",
                "arm": "AB"[number % 2],
            }
    page = lab.researcher.get(f"/research{lab.cohort}").text
    assert "Arm" in page and "Elm" not in page
    assert set(lab.bench.members("All")[0].covariates) == {"arm"}


def test_video_needs_a_grant_and_an_older_track_is_made_again(tmp_path):
    site = make_site(tmp_path, {"bubbles": 1})
    clinic = add_clinic(site)
    user = add_user(site, clinic, "researcher")
    admin, researcher = (
        client_for(site, add_user(site, clinic, "administrator")),
        client_for(site, user),
    )
    screening = start_screening(admin, research=True)
    take = upload(admin, screening, "bubbles").replace("/api", "/api/research")
    run_jobs(site)
    cohort = f"/cohorts/{ok(researcher.post('/api/cohorts', json={'name': 'All'}))['id']}"

    assert researcher.get(f"{take}/landmarks").status_code == 403
    ok(admin.put(f"/api/research/grants/{user.id}", json={"video": True}))
    assert len(ok(researcher.get(f"{take}/landmarks"))["points"]) == 30
    assert take in researcher.get(f"/research{cohort}{screening}").text

    export = zipfile.ZipFile(io.BytesIO(researcher.post(f"/api{cohort}/export", json={}).content))
    assert re.search(r"bubbles,(file|parts),[0-9a-f]{64}", export.read("inputs.csv").decode())

    ok(sign(admin, screening))
    signed = admin.get(f"/api{screening}/report/chart.pdf").content
    with site.sessions.begin() as db:
        recording = db.scalars(select(Recording)).one()
        today = recording.capture["tracker"]
        recording.capture = recording.capture | {"tracker": "mesh-0"}
    assert [ok(researcher.post(f"/api{cohort}/track-again")) for _ in "12"] == [1, 0]
    run_jobs(site)
    with site.sessions() as db:
        assert db.scalars(select(Recording)).one().capture["tracker"] == today
    assert admin.get(f"/api{screening}/report/chart.pdf").content == signed
    assert "measured again after signing" in admin.get(screening).text


@pytest.mark.usually_on("network")
def test_an_analysis_gives_its_files_until_someone_in_it_leaves(lab):
    form = {"first": "sex\tfemale", "second": "sex\tmale", "option.tolerance_factor": "0.2"}
    assert lab.researcher.post(f"/research{lab.cohort}/analyses", data=form).is_success
    run_jobs(lab.site)
    assert ok(lab.researcher.get("/api/research/run"))["error"] is None
    stored = ok(lab.researcher.get("/api/analyses"))[0]
    here = f"/analyses/{stored['id']}"
    analysis = ok(lab.researcher.get(f"/api{here}"))
    assert stored["title"] == "All: female against male, tolerance_factor 0.2"
    assert "0.2 " in analysis["methods"]
    assert analysis["items"][-1]["title"] in lab.researcher.get(f"/research{here}").text

    files = zipfile.ZipFile(io.BytesIO(lab.researcher.get(f"/api{here}/all.zip").content))
    assert {f"{item['key']}.csv" for item in analysis["items"]} < set(files.namelist())
    assert "Simulated data" in PdfReader(files.open("report.pdf")).pages[0].extract_text()

    withdraw(lab)
    assert lab.researcher.get(f"/api{here}/all.zip").status_code == 409
    assert "has since left research" in lab.researcher.get(f"/research{here}").text
    queue_housekeeping(lab.site)
    run_jobs(lab.site)
    with lab.site.sessions() as db:
        assert db.scalar(select(StoredAnalysis.content)) is None


def test_a_run_stops_when_it_is_cancelled_and_makes_way_for_another(lab):
    def start():
        return lab.researcher.post(f"/api{lab.cohort}/analyses", json={})

    run = ok(start())
    assert start().status_code == 409
    with lab.site.sessions.begin() as db:
        job = queue.claim(db, timedelta(minutes=1))
    ok(lab.researcher.post(f"/api/research/run/{run['id']}/cancel"))
    with pytest.raises(EarlylookError, match="cancelled"):
        TASKS[job.task].run(lab.site, job, silent)
    assert start().status_code == 202


def test_checking_goes_through_a_cohort_in_order_of_pseudonym(lab, monkeypatch):
    monkeypatch.setattr("earlylook_app.cohorts.visits.AT_ONCE", 7)
    listed = f"{lab.cohort}/screenings"
    people = [p for n in (0, 100) for p in ok(lab.researcher.get(f"/api{listed}?skip={n}"))]
    pseudonyms = [person["pseudonym"] for person in people]
    assert pseudonyms == sorted(set(pseudonyms))
    assert len(people) == 120
    assert ok(lab.researcher.get(f"/api{listed}?skip={10**30}")) == []
    for at in (0, 6, 118):
        page = lab.researcher.get(f"/research{listed}/{people[at]['id']}").text
        assert [p["id"] for p in people if f'/{p["id"]}"' in page and p != people[at]] == [
            people[at + 1]["id"]
        ]
