from functools import partial

import pytest
from sqlalchemy import select

from earlylook.models.model import HeldOut
from earlylook.progress import silent
from earlylook.studies import get_study
from earlylook_app.cohorts.filter import Filter
from earlylook_app.cohorts.requests import Source
from earlylook_app.erasure import service as erasure
from earlylook_app.kit.clock import now
from earlylook_app.references import forgetting, learning, service
from earlylook_app.results.tables import Result
from earlylook_worker.runner import run_next
from tests.races import another_worker
from tests.research.people import screenings, withdraw
from tests.site import add_clinic, add_user, client_for, make_site, ok, run_jobs

STUDY = "/api/references/complexity"


def results(lab):
    with lab.site.sessions() as db:
        return {result.screening_id: result.measures for result in db.scalars(select(Result))}


@pytest.mark.usually_on("network")
def test_a_new_reference_remeasures_quietly_spares_the_signed_and_rolls_back(lab, tmp_path):
    with lab.site.sessions.begin() as db:
        signed, other = screenings(db)[:2]
        signed.signed_at = now()
    before = results(lab)
    ok(
        lab.researcher.post(
            f"/api{lab.cohort}/references", json={"options": {"tolerance_factor": 0.3}}
        )
    )
    run_jobs(lab.site)
    ok(
        lab.researcher.put(
            STUDY, json={"version": ok(lab.researcher.get(STUDY))["versions"][0]["id"]}
        )
    )
    assert ok(lab.researcher.get(STUDY))["remeasuring"] == 119
    jobs = 0
    while run_next(lab.site):
        jobs += 1
        with lab.site.sessions() as db:
            assert {screening.state for screening in screenings(db)} == {"done"}

    after, tolerance = results(lab), "tolerance.mouth"
    assert jobs <= 3
    assert after[signed.id] == before[signed.id]
    assert after[other.id].settings[tolerance] == pytest.approx(
        2 * before[other.id].settings[tolerance]
    )
    assert ok(lab.admin.get(f"/api/screenings/{other.id}/result"))["stage"] == 2
    lab.bench.export("All", tmp_path / "out")
    assert before[signed.id].versions["reference"] not in (tmp_path / "out/cohort.csv").read_text()

    lab.bench.roll_back("complexity")
    assert results(lab)[other.id].versions == before[other.id].versions
    assert len(ok(lab.researcher.get(STUDY))["history"]) == 3


@pytest.mark.usually_on("laptop")
def test_approval_needs_an_administrator_and_people_whom_the_model_never_saw(lab):
    with lab.site.sessions.begin() as db:
        everyone = screenings(db)
        for number, screening in enumerate(everyone):
            screening.setting = "home" if number % 2 else "clinic"
    stored = lab.bench.train(Filter(setting="clinic"), include=["attention"])
    approval = f"/api/versions/{stored.id}/approval"
    assert lab.admin.put(approval).status_code == 409

    ok(
        lab.researcher.post(
            f"/api/versions/{stored.id}/validations", json={"cohort_id": lab.cohort[9:]}
        )
    )
    run_jobs(lab.site)
    assert lab.researcher.put(approval).status_code == 403
    ok(lab.admin.put(approval))
    assert lab.researcher.put(STUDY, json={"version": str(stored.id)}).status_code == 403
    lab.bench.use(stored.id, prevalence_percent=10)

    with lab.site.sessions() as db:
        scored = db.scalars(select(Result.screening_id).filter_by(outcome="higher")).first()
    result = ok(lab.admin.get(f"/api/screenings/{scored}/result"))
    assert (result["stage"], result["estimate"]["prevalence"]) == (4, 0.1)
    assert result["estimate"]["versions"]["model"] == stored.model_id
    page = lab.admin.get(f"/screenings/{scored}").text
    assert "Stage 4" in page and "What drove the estimate" in page
    assert "It held up" in lab.admin.get(f"/references/versions/{stored.id}").text


def test_a_model_travels_without_people_and_a_simulated_one_never_serves_a_real_site(lab, tmp_path):
    stored = lab.bench.in_use("complexity")
    content = lab.researcher.get(f"/api/versions/{stored.id}/file").content
    assert not any(member.participant.encode() in content for member in lab.bench.members("All"))

    assert lab.bench.import_version(content).id == stored.id

    site = make_site(tmp_path / "real", None)
    admin = client_for(site, add_user(site, add_clinic(site), "administrator"))
    assert admin.post("/api/versions", files={"file": content[:-9]}).status_code == 422
    version = ok(admin.post("/api/versions", files={"file": content}))
    assert (version["model_id"], version["approved_by"]) == (stored.model_id, None)
    assert "Simulated" in admin.get(f"/references/versions/{version['id']}").text
    refusal = admin.put(STUDY, json={"version": version["id"]})
    assert "never scores a real person" in refusal.text


@pytest.mark.usually_on("laptop")
def test_leavers_go_from_the_training_record_and_its_card_outlives_them_all(lab):
    before = lab.bench.in_use("complexity")
    page, people = f"/references/versions/{before.id}", trained_on(lab)
    gone = withdraw(lab)
    with lab.site.sessions.begin() as db:
        forgetting.forget_leavers(db)
    assert people[gone].trial
    assert trained_on(lab) == people | {gone: HeldOut(fold=people[gone].fold)}
    with lab.site.sessions.begin() as db:
        forgetting.forget(db, before.clinic_id, people.keys(), "complexity")
    assert "Sensitivity" in lab.admin.get(page).text


def trained_on(lab):
    with lab.site.sessions() as db:
        return service.active(db, lab.user.clinic_id, "complexity").model.training.participants


def test_a_model_made_of_peoples_values_goes_when_one_of_them_leaves(lab, monkeypatch):
    monkeypatch.setattr(get_study("complexity").classifier, "personal", True)
    withdraw(lab)
    with lab.site.sessions.begin() as db:
        forgetting.forget_leavers(db)
    assert lab.bench.in_use("complexity").model_id is None
    assert ok(lab.researcher.get(STUDY))["remeasuring"] == 120
    assert "Train again" in lab.researcher.get("/references").text


def test_two_workers_that_forget_at_once_bring_nobody_back(lab):
    clinic_id, first, second = lab.user.clinic_id, *list(trained_on(lab))[:2]

    def forget(pseudonym, db):
        forgetting.forget(db, clinic_id, {pseudonym}, "complexity")
        db.flush()

    with (
        another_worker(lab.site, partial(forget, second)) as start,
        lab.site.sessions.begin() as db,
    ):
        forget(first, db)
        start()

    people = trained_on(lab)
    assert (people[first].trial, people[second].trial) == (None, None)


@pytest.mark.usually_on("network")
def test_a_child_who_is_erased_during_training_is_not_stored_with_the_model(lab):
    request = learning.Request(cohort=Source(name="All", filter=Filter()), model=True)
    keep = learning.learn(lab.site, lab.bench.caller, request, silent)
    with lab.site.sessions.begin() as db:
        gone, other = screenings(db)[:2]
        gone.erase_at = now()
        names = gone.participant.pseudonym, other.participant.pseudonym
    erasure.erase(lab.site, gone.id)

    with lab.site.sessions.begin() as db:
        people = keep(db).model.training.participants
    assert [bool(people[name].trial) for name in names] == [False, True]
