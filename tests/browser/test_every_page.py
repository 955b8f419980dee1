"""Every page of the route table passes axe and fits the screen, on a phone and on a desktop."""

import hashlib
from itertools import islice

import httpx
from fastapi.routing import iter_route_contexts

from earlylook.studies import get_study
from earlylook_app.accounts.caller import Caller
from earlylook_app.accounts.invitations import invite
from earlylook_app.demo import cohort
from earlylook_app.kit.settings import Settings
from earlylook_app.site import Site
from earlylook_app.web.app import create_app
from tests.browser.chromium import assert_accessible, open_page, press, sign_in
from tests.clinic import sign, with_mchat
from tests.site import (
    add_child,
    add_clinic,
    add_user,
    client_for,
    make_link,
    ok,
    run_jobs,
    serving,
    start_screening,
)

SIZES = ({"width": 360, "height": 740}, {"width": 1280, "height": 800})
NO_PAGE = {
    "/",  # Redirects.
    "/demo/stages/{stage}",  # Redirects.
    "/admin/devices/earlylook.crt",
    "/healthz",
    "/readyz",
    "/openapi.json",
}
ROUTES = [
    route
    for route in iter_route_contexts(create_app(None).routes)
    if "GET" in (route.methods or ()) and not route.path.startswith("/api/")
]


def research_pages(site, user, api):
    study = get_study("complexity")
    people = islice(study.simulate(1), 90)
    save = cohort.simulate(site, Caller.of(user), study, people, lambda share: None)
    with site.sessions.begin() as db:
        measured = save(db)[0][0].id
    chosen = ok(api.get("/api/cohorts"))[0]["id"]
    ok(api.post(f"/api/cohorts/{chosen}/analyses", json={}))
    run_jobs(site)
    video = {"path": "007/bubbles.mp4", "size": 1, "fingerprint": hashlib.sha256().hexdigest()}
    batch = ok(api.post("/api/batches", json={"files": [video]}))["id"]
    version = ok(api.get("/api/references/complexity"))["versions"][0]["id"]
    return [
        f"/screenings/{measured}",
        f"/research/cohorts/{chosen}",
        f"/research/cohorts/{chosen}/screenings",
        f"/research/cohorts/{chosen}/screenings/{measured}",
        f"/research/analyses/{ok(api.get('/api/analyses'))[0]['id']}",
        f"/research/videos/{batch}",
        f"/references/versions/{version}",
    ]


def clinic_pages(site, user, api):
    """The last screening is the one to hand over."""
    questions = "\n".join(f"{number}. Is this made-up question long?" for number in range(1, 21))
    ok(api.put("/api/mchat/questions", json={"en": questions, "es": questions, "permission": True}))
    child = add_child(api, concern="Does not answer to her name", record_number="007")
    signed, due = (with_mchat(api, total, child) for total in (9, 4))
    ok(sign(api, signed, release=True))
    begun = start_screening(api, child, research=True)
    link = make_link(api, begun, language="es")
    with site.sessions.begin() as db:
        one_time = [invite(db, None), invite(db, user.id)]
    both_places = ("consent", "questions", "player")
    return [
        *one_time,
        *(f"/children/{child['id']}{page}" for page in ("", "/edit")),
        *(f"{due}{page}" for page in ("", "/links", "/mchat", "/mchat/follow-up")),
        *(f"{base}/{page}" for base in (link, begun) for page in both_places),
        *(f"{link}{page}" for page in ("", "/how-to", "/your-data")),
        make_link(api, signed),
        signed,
        begun,
    ]


def share_with_another_clinic(site, user, api):
    invited = {"clinic": "Oak", "name": "Ana Ruiz", "email": "ana@oak.example"}
    ok(api.post("/api/clinics", json=invited))
    other = add_user(site, add_clinic(site, "Birch"), "administrator", operator=True)
    ok(api.post("/api/research/shares", json={"email": other.email}))
    ok(client_for(site, other).post("/api/research/shares", json={"email": user.email}))


def test_every_page_is_accessible(browser, tmp_path):
    site = Site.open(Settings(data=tmp_path / "site"), create_as_demo=True)
    user = add_user(site, add_clinic(site), "administrator", operator=True)
    api = client_for(site, user)
    paths = [route.path for route in ROUTES if "{" not in route.path and route.path not in NO_PAGE]
    judging = [path for path in paths if path.startswith("/judging")]
    paths = [path for path in paths if path not in judging]
    paths += research_pages(site, user, api) + clinic_pages(site, user, api)
    share_with_another_clinic(site, user, api)
    seen = set()

    def look(page, path):
        assert page.goto(path).ok, path
        shown = httpx.URL(page.url).path
        seen.add(next(route.path for route in ROUTES if route.path_regex.match(shown)))
        if shown.endswith("/player"):
            page.locator("[data-screen=setup]").wait_for()
        for size in SIZES:
            page.set_viewport_size(size)
            assert_accessible(page)

    with (
        serving(site.settings.data, "demo", workers=0) as server,
        open_page(browser, server.url) as page,
    ):
        sign_in(page, user)
        for path in paths:
            look(page, path)
        press(page, "Locked, as in a clinic")
        page.wait_for_url("**/player")
        look(page, f"{paths[-1]}/handed-over")
        sign_in(page, add_user(site, user.clinic, "judge"))
        for path in judging:
            look(page, path)

    assert seen | NO_PAGE == {route.path for route in ROUTES}
