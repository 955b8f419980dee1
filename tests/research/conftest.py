"""A small simulated site, made once and copied for each test."""

import shutil
from types import SimpleNamespace

import pytest

from earlylook.progress import silent
from earlylook.studies import get_study
from earlylook_app.backups.move import move
from earlylook_app.demo.cohort import simulate
from earlylook_app.demo.filling import simulation
from earlylook_app.kit.settings import Settings
from earlylook_app.site import Site
from earlylook_app.workbench import Workbench
from tests.site import add_clinic, add_user, client_for, ok


@pytest.fixture(scope="session")
def original(tmp_path_factory):
    """40 autistic and 80 typical children, mixed evenly over the dates."""
    folder = tmp_path_factory.mktemp("research") / "data"
    site, study = Site.open(Settings(data=folder), create_as_demo=True), get_study("complexity")
    add_clinic(site)
    everyone = list(study.simulate(1))
    autistic, typical = ([m for m in everyone if m.label == x] for x in ("autistic", "typical"))
    people = [m for n in range(40) for m in (autistic[n], *typical[2 * n : 2 * n + 2])]
    with site.sessions() as db:
        caller = simulation(db)
    save = simulate(site, caller, study, people, silent)
    with site.sessions.begin() as db:
        save(db)
    return folder


@pytest.fixture
def lab(original, tmp_path, stack, monkeypatch):
    """On the network stack the tracks stay in the folder: moto takes seconds over so many."""
    folder = tmp_path / "earlylook-data"
    shutil.copytree(original.parent, tmp_path, dirs_exist_ok=True)
    (tmp_path / "data").rename(folder)
    with monkeypatch.context() as patch:
        if stack:
            patch.setenv("EARLYLOOK_DATABASE_URL", stack["database_url"])
            move(Settings(data=folder))
        bench = Workbench(folder)
    site, clinic = bench.site, bench.caller.clinic
    user = add_user(site, clinic, "researcher", "Dr. Chen")
    researcher = client_for(site, user)
    cohort = ok(researcher.post("/api/cohorts", json={"name": "All"}))["id"]
    return SimpleNamespace(
        site=site,
        bench=bench,
        user=user,
        researcher=researcher,
        admin=client_for(site, add_user(site, clinic, "administrator")),
        cohort=f"/cohorts/{cohort}",
    )
