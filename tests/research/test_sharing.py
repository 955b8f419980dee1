"""Maple Pediatrics shares its screenings with Birch, where Ines does research."""

import csv
import io
import zipfile
from datetime import timedelta
from uuid import UUID

import pytest
from sqlalchemy import select

from earlylook_app.accounts.caller import Caller
from earlylook_app.analyses.tables import StoredAnalysis
from earlylook_app.cohorts.filter import Filter
from earlylook_app.cohorts.requests import Source
from earlylook_app.cohorts.tables import Exclusion
from earlylook_app.erasure import service as erasure
from earlylook_app.kit.clock import now
from earlylook_app.kit.errors import Conflict
from earlylook_app.references import forgetting, learning
from earlylook_app.references.tables import StoredReference
from tests.research.people import screenings, withdraw
from tests.site import add_clinic, add_user, client_for, ok, run_command, run_jobs, submit

SECRETS = ("Okafor", "MRN-", "Elm Street", "mother was upset", "North wing")


@pytest.fixture
def net(lab):
    """Each clinic has 60 children, with the same record numbers and the same names of sites."""
    birch = add_clinic(lab.site, "Birch")
    with lab.site.sessions.begin() as db:
        everyone = screenings(db)
        for number, screening in enumerate(everyone):
            child = screening.participant
            child.covariates = child.covariates | {
                "site": "North wing",
                "home_address": "Elm Street",
            }
            child.identity.family_name, child.identity.record_number = (
                "Okafor",
                f"MRN-{number % 60}",
            )
            if number >= 60:
                screening.clinic_id = child.clinic_id = child.identity.clinic_id = birch.id
        db.add(Exclusion(screening_id=everyone[59].id, reason="mother was upset", by="Dr. Chen"))
        lab.maples = [(one.id, one.participant.pseudonym) for one in everyone[:60]]
    lab.ines_user = add_user(lab.site, birch, "researcher", "Ines")
    lab.ines = client_for(lab.site, lab.ines_user)
    lab.birch_admin = client_for(lab.site, add_user(lab.site, birch, "administrator", "Bo"))
    lab.birch, lab.maple = str(birch.id), str(lab.bench.caller.clinic.id)
    lab.both = {"name": "Both", "clinics": [lab.birch, lab.maple]}
    return lab


def share(net, **holder):
    grant = ok(net.admin.post("/api/research/shares", json=holder or {"clinic_id": net.birch}))
    cohort = ok(net.ines.post("/api/cohorts", json=net.both))
    return f"/api/research/shares/{grant['id']}", f"/api/cohorts/{cohort['id']}"


def exported(client, cohort, **options):
    archive = zipfile.ZipFile(io.BytesIO(client.post(f"{cohort}/export", json=options).content))
    return {name: archive.read(name).decode("utf-8-sig") for name in archive.namelist()}


def logged(client):
    return [(one["actor"], one["action"], one["detail"]) for one in ok(client.get("/api/audit"))]


def test_a_cohort_spans_clinics_only_by_grant_and_only_with_consent(net, tmp_path):
    assert net.ines.post("/api/cohorts", json=net.both).status_code == 403
    grant, cohort = share(net)
    own = ok(net.ines.post("/api/cohorts", json={"name": "Own"}))["id"]
    withdraw(net)

    flow = ok(net.ines.get(f"{cohort}/flow"))
    assert (flow["started"], flow["by_clinic"]) == (119, {"Birch": 60, "Maple Pediatrics": 58})
    assert [step["title"] for step in flow["excluded"]] == ["Excluded on review: by its own clinic"]
    assert ok(net.ines.get(f"/api/cohorts/{own}/flow"))["started"] == 60
    assert net.researcher.post("/api/cohorts", json=net.both).status_code == 403

    assert net.birch_admin.delete(grant).status_code == 404
    ok(net.admin.delete(grant))
    flow = ok(net.ines.get(f"{cohort}/flow"))
    assert (flow["by_clinic"], flow["not_shared"]) == ({"Birch": 60}, ["Maple Pediatrics"])
    assert "does not share" in net.ines.get(cohort.replace("/api", "/research")).text
    assert '"clinics_not_sharing": 1' in exported(net.ines, cohort)["manifest.json"]
    said = run_command(
        net.site, "export", "--clinic", "Birch", "--cohort", "Both", "--out", tmp_path / "out"
    )
    assert "Maple Pediatrics does not share" in said
    actions = [action for _, action, _ in logged(net.admin)]
    assert {"Began sharing for research", "Ended sharing for research"} <= set(actions)


@pytest.mark.usually_on("laptop")
def test_nothing_that_identifies_crosses_even_to_an_administrator(net):
    _, cohort = share(net)
    files = exported(net.birch_admin, cohort)
    rows = list(csv.DictReader(io.StringIO(files["cohort.csv"])))

    assert len({row["participant"] for row in rows}) == len(rows) == 119
    assert len({row["site"] for row in rows}) == len({row["clinic"] for row in rows}) == 2
    maples = {pseudonym for _, pseudonym in net.maples}
    # Maple's results were made with its own reference, which Birch does not use.
    assert {row["reference"] for row in rows if row["participant"] in maples} == {"provisional"}
    assert not [s for s in (*SECRETS, "Maple", net.maple) if s in "".join(files.values())]
    assert ("Bo, of Birch", "Used shared screenings", "Export: 59 screenings") in logged(net.admin)

    assert net.birch_admin.post(f"{cohort}/export", json={"identified": True}).status_code == 403
    listed = ok(net.birch_admin.get(f"{cohort}/screenings"))
    assert len(listed) == 60
    assert not maples & {person["pseudonym"] for person in listed}
    theirs = f"/api/research/screenings/{net.maples[0][0]}/exclusion"
    assert net.birch_admin.put(theirs, json={"reason": "Mine now"}).status_code == 404
    by_day = net.both | {"name": "Spring", "first_day": "2026-03-01"}
    assert "only the year" in net.ines.post("/api/cohorts", json=by_day).text
    ok(net.ines.post("/api/cohorts", json=by_day | {"first_day": "2026-01-01"}))


@pytest.mark.usually_on("laptop")
def test_an_analysis_under_one_persons_grant_is_theirs_until_it_is_revoked(net):
    grant, cohort = share(net, email=net.ines_user.email)
    groups = {"by": "clinic", "groups": ["Birch", "Maple Pediatrics"]}
    ok(net.ines.post(f"{cohort}/analyses", json=groups))
    run_jobs(net.site)
    (stored,) = ok(net.ines.get("/api/analyses"))
    analysis = f"/api/analyses/{stored['id']}"

    assert "Birch, 60; Maple Pediatrics, 59" in net.ines.get(analysis).text
    assert not [secret for secret in SECRETS[:4] if secret in net.ines.get(analysis).text]
    assert ok(net.birch_admin.get("/api/analyses")) == []
    assert net.birch_admin.get(analysis).status_code == 404
    assert ok(net.birch_admin.get(f"{cohort}/flow"))["by_clinic"] == {"Birch": 60}
    assert ("Ines, of Birch", "Used shared screenings", "Analysis: 59 screenings") in logged(
        net.admin
    )

    # The grant lapses while its holder has another role.
    for role, seen in (("clinician", 409), ("researcher", 404)):
        changed = {"role": role, "active": True}
        ok(net.birch_admin.put(f"/api/users/{net.ines_user.id}", json=changed))
        assert net.birch_admin.get(analysis).status_code == seen

    ok(net.admin.delete(grant))
    share(net)
    assert net.ines.get(analysis).status_code == 409
    with net.site.sessions() as db:
        assert db.scalars(select(StoredAnalysis.content)).all() == [None]


@pytest.mark.usually_on("laptop")
def test_a_model_forgets_who_leaves_is_erased_or_is_no_longer_shared(net):
    grant, cohort = share(net)
    ok(net.ines.post(f"{cohort}/references", json={"model": True}))
    run_jobs(net.site)
    (version,) = ok(net.ines.get("/api/references/complexity"))["versions"]

    def remembered():
        with net.site.sessions() as db:
            people = db.get(StoredReference, UUID(version["id"])).model.training.participants
        return {pseudonym for pseudonym, held in people.items() if held.trial}

    maples, at_first = {pseudonym for _, pseudonym in net.maples}, remembered()
    left, (erased_id, erased) = withdraw(net), net.maples[1]
    assert {left, erased} < at_first & maples
    with net.site.sessions.begin() as db:
        forgetting.forget_leavers(db)
        screenings(db)[1].erase_at = now() - timedelta(days=1)
    erasure.erase(net.site, erased_id)
    assert remembered() == at_first - {left, erased}

    ok(net.admin.delete(grant))
    assert remembered() == at_first - maples != set()


def test_work_that_outlasts_its_grant_stores_nothing(net):
    grant, _ = share(net)
    request = learning.Request(cohort=Source(name="Theirs", filter=Filter(clinics=[net.maple])))
    keep = learning.learn(net.site, Caller.of(net.ines_user), request, lambda share: None)
    ok(net.admin.delete(grant))
    with net.site.sessions.begin() as db, pytest.raises(Conflict, match="stopped sharing"):
        keep(db)


@pytest.mark.usually_on("laptop")
def test_pages_and_commands_save_a_cohort_across_clinics(net):
    submit(net.admin, "/research/sharing", "/research/sharing", clinic_id=net.birch)
    form = {"name": "Theirs", "clinics": "", f"clinics.{net.maple}": "true"}
    page = submit(net.ines, "/research/cohorts/new", "/research/cohorts/new", **form)
    assert "<strong>59</strong> from Maple Pediatrics" in page.text

    words = ["cohort", "save", "Both", "--from", "maple pediatrics", "--from", "Birch"]
    printed = run_command(net.site, *words, "--clinic", "Birch")
    assert "60    from Birch\n     59    from Maple Pediatrics" in printed
