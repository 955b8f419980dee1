"""A clinic with one of everything, all under names that try to be markup, code and formulas."""

import hashlib
import json
from contextlib import contextmanager
from dataclasses import replace
from types import SimpleNamespace
from uuid import UUID

from anyio.from_thread import start_blocking_portal
from sqlalchemy import select

from earlylook.progress import silent
from earlylook.studies import get_study
from earlylook_app.accounts.caller import Caller
from earlylook_app.accounts.invitations import invite
from earlylook_app.demo import cohort
from earlylook_app.kit.database import Base
from earlylook_app.references.tables import StoredValidation
from tests.app.test_media import film
from tests.clinic import new_screening, sign, with_mchat
from tests.posed.forms import short_form
from tests.site import (
    add_child,
    add_clinic,
    add_user,
    begin_recording,
    client_for,
    make_link,
    ok,
    put_chunk,
    run_jobs,
    start_screening,
    upload,
)

ROLES = ("clinician", "researcher", "administrator", "judge", "operator")
QUESTIONS = "\n".join(f"{number}. Is this a made-up question?" for number in range(1, 21))
PART = b"part of a video"
SLOT = {"study": "complexity", "language": "en", "replaces": "bubbles.mp4"}


def hostile(word):
    """For a spreadsheet, HTML, Typst, Jinja, gettext and Matplotlib in turn."""
    return f"=1+1\"'><x-evil>{word}#panic(){{{{7*7}}}}%(x)s$\\no$"


def last(path):
    return path.rpartition("/")[2]


def offer(name):
    file = {"path": name, "size": len(PART), "fingerprint": hashlib.sha256(PART).hexdigest()}
    return {"files": [file], "study": "complexity"}


def add_staff(site, clinic, word):
    def add(role):
        operator = role == "operator"
        name = hostile(word + role.title())
        return add_user(site, clinic, "administrator" if operator else role, name, operator)

    return {role: add(role) for role in ROLES}


def _research(w, admin):
    study = get_study("complexity")
    by_label = sorted(study.simulate(1), key=lambda member: member.label)
    people = (
        replace(m, site=hostile(f"Wing{number % 2}"), group=hostile(f"Group{number % 2}"))
        for number, m in enumerate(by_label[:30] + by_label[-50:])
    )
    save = cohort.simulate(w.site, Caller.of(w.staff["administrator"]), study, people, silent)
    with w.site.sessions.begin() as db:
        save(db)
    w.cohort = ok(admin.post("/api/cohorts", json={"name": hostile("ZqCohort")}))["id"]
    groups = {"by": "group", "groups": [hostile("Group0"), hostile("Group1")]}
    ok(admin.post(f"/api/cohorts/{w.cohort}/analyses", json=groups))
    run_jobs(w.site)
    assert ok(admin.get("/api/research/run"))["error"] is None
    (analysis,) = ok(admin.get("/api/analyses"))
    w.analysis, w.run = analysis["id"], ok(admin.get("/api/research/run"))["id"]
    w.version = ok(admin.get("/api/references/complexity"))["version"]
    w.model_file = admin.get(f"/api/versions/{w.version}/file").content
    card = json.dumps(ok(admin.get(f"/api/versions/{w.version}/cards/training")))
    with w.site.sessions.begin() as db:
        named = {"cohort": hostile("ZqCohort"), "by": hostile("ZqResearcher")}
        db.add(StoredValidation(stored_id=UUID(w.version), card_json=card, **named))
    sight = {"identities": True, "video": True}
    ok(admin.put(f"/api/research/grants/{w.staff['researcher'].id}", json=sight))


def _filmed(w, admin):
    """A real video, tracked, with its playable copy and its clip for a judge."""
    (w.site.settings.data / "protocols/posed.toml").write_text(short_form("rv_joy", seconds=1.1))
    older = add_child(admin, 100, given_name=hostile("ZqOlder"))
    filmed = start_screening(admin, older, research=True, study="posed")
    take = upload(admin, filmed, "rv_joy")
    ok(admin.post(f"/api{filmed}/finish"))
    run_jobs(w.site)
    judge = client_for(w.site, w.staff["judge"])
    ok(admin.post(f"{take}/playback"))
    w.clip = ok(judge.post("/api/judging/next"))
    run_jobs(w.site)
    w.filmed, w.take = last(filmed), last(take)
    sections = ok(admin.get(f"/api{filmed}/result"))["sections"]
    w.figure = next(figure["key"] for section in sections for figure in section["figures"])


def _visits(w, admin):
    ok(admin.put("/api/mchat/questions", json={"en": QUESTIONS, "permission": True}))
    w.movie = ok(
        admin.post("/api/media", params=SLOT, files={"file": (hostile("ZqMovie"), film())})
    )["id"]
    run_jobs(w.site)
    ok(admin.post(f"/api/media/{w.movie}/use"))
    told = ("given_name", "family_name", "record_number", "concern")
    w.child = add_child(admin, **{field: hostile(f"Zq{field}") for field in told})
    signed = with_mchat(admin, 9, w.child)
    ok(sign(admin, signed, note=hostile("ZqNote"), release=True))
    ok(admin.post(f"/api{signed}/review/addenda", json={"text": hostile("ZqAddendum")}))
    w.signed, w.report_link = last(signed), last(make_link(admin, signed))
    w.unsigned = last(with_mchat(admin, 4, add_child(admin, given_name=hostile("ZqUnsigned"))))
    begun = start_screening(admin, w.child, research=True)
    recording = begin_recording(admin, begun, "bubbles")
    ok(put_chunk(admin, recording, 0, PART))
    w.begun, w.recording, w.link = last(begun), last(recording), last(make_link(admin, begun))
    w.link_id = ok(admin.get(f"/api{begun}/links"))[0]["id"]
    w.shown = last(ok(admin.get(f"/api{begun}/plan"))["steps"][0]["media_url"])

    w.leaver = add_child(admin, given_name=hostile("ZqLeaver"))
    w.leavers_link = last(make_link(admin, new_screening(admin, w.leaver)))
    ok(admin.put(f"/api/participants/{w.leaver['id']}/deletion"))
    w.neighbours = start_screening(admin, add_child(admin, given_name="Next door"))
    w.neighbours_link = last(make_link(admin, w.neighbours))
    revoked = new_screening(admin, add_child(admin, given_name=hostile("ZqRevoked")))
    w.revoked_link = last(make_link(admin, revoked))
    ok(admin.delete(f"/api{revoked}/links/{ok(admin.get(f'/api{revoked}/links'))[0]['id']}"))


def _failed_job(w, admin):
    broken = start_screening(admin, add_child(admin, given_name=hostile("ZqBroken")))
    upload(admin, broken, "bubbles", PART)
    run_jobs(w.site)
    w.job = ok(admin.get("/api/jobs"))["failed"][0]["id"]


def _batch(w, admin):
    sheet = b"id,age_months\n007,24\n"
    ok(admin.post("/api/imports", params={"consented": True}, content=sheet))
    researcher, offered = client_for(w.site, w.staff["researcher"]), offer("007/bubbles.mp4")
    offered["files"] += offer(f"{hostile('ZqFile')}.mp4")["files"]
    started = ok(researcher.post("/api/batches", json=offered))
    w.batch, w.sent = started["id"], started["uploads"][0]["recording_id"]
    ok(put_chunk(researcher, f"/api/batches/{w.batch}/recordings/{w.sent}", 0, PART))


def furnish(site):
    """What only this clinic may know has Zq in it. It shares with the other clinic, Birch."""
    w = SimpleNamespace(site=site, clinic=add_clinic(site, hostile("Maple")))
    w.staff = add_staff(site, w.clinic, "Zq")
    # Whoever grants, or names an operator, is named to the other clinic.
    admin = client_for(site, add_user(site, w.clinic, "administrator", hostile("Founder")))
    settings = ok(admin.get("/api/settings")) | {"contact": hostile("Contact")}
    ok(admin.put("/api/settings", json=settings))
    for part in (_research, _filmed, _failed_job, _visits, _batch):
        part(w, admin)
    w.colleague = add_user(site, w.clinic, "researcher", hostile("ZqColleague"))
    w.own_rows = rows(site)

    w.birch = add_clinic(site, "Birch")
    w.others = add_staff(site, w.birch, "Birch")
    theirs = client_for(site, w.others["administrator"])
    ok(theirs.put("/api/mchat/questions", json={"en": QUESTIONS, "permission": True}))
    ok(theirs.put("/api/references/complexity", json={"version": None}))
    w.share = ok(admin.post("/api/research/shares", json={"clinic_id": str(w.birch.id)}))["id"]
    new = {"clinic": hostile("Oak"), "name": hostile("Invited"), "email": "ana@oak.example"}
    added = ok(client_for(site, w.others["operator"]).post("/api/clinics", json=new))
    w.oak, w.welcome = added["clinic"]["id"], last(added["password_path"])
    with site.sessions.begin() as db:
        w.set_up = last(invite(db, None))
    return w


def rows(site):
    """Every row, but for the counts of requests and the times at which browsers were last used."""
    tables = [t for t in Base.metadata.sorted_tables if t.name != "request_counts"]
    with site.sessions() as db:
        return {
            (table.name, repr(row))
            for table in tables
            for row in db.execute(select(*(c for c in table.c if c.name != "used_at")))
        }


@contextmanager
def undone(site):
    """Whatever the site commits meanwhile is rolled back at the end."""
    engine = site.sessions.kw["bind"]
    with engine.connect() as connection:
        connection.begin()
        if engine.dialect.name == "sqlite":  # Its driver begins only at the first write.
            connection.exec_driver_sql("BEGIN")
        site.sessions.configure(bind=connection, join_transaction_mode="create_savepoint")
        try:
            yield
        finally:
            site.sessions.configure(bind=engine, join_transaction_mode="conditional_savepoint")


@contextmanager
def kept_running(client):
    """One event loop for all requests, which is faster, and no background writes."""
    with start_blocking_portal() as client.portal:
        yield client
