"""Every route, as every kind of caller."""

import re
from pprint import pformat
from types import SimpleNamespace

import pytest

from tests.access.requests import RULES, request, stacks
from tests.access.who_may import ANYONE, may
from tests.access.world import ROLES, kept_running, last, rows, undone
from tests.site import PASSWORD, bearer, client_for, ok, start_screening, submit, use_csrf_header

CALLERS = sorted(ANYONE | {f"other {role}" for role in ROLES})
LET_IN_BUT_REFUSED = {
    "/codes/confirm": "have not been set up",
    "/earlylook.crt": "started without --https",
    "/media/photographs": "shows no pictures",
    "{link_secret}/keep": "no deletion",
    "{link_secret}/report": "not ready yet",
    "/run/{run_id}/cancel": "already ended",
}
"""What the world is not in the state for, with the answer that shows that the caller got in."""


@pytest.fixture(scope="module", params=stacks("laptop"))
def world(world_on, request):
    return world_on(request.param)


def browser_of(w, caller, client):
    """Signs in, or opens a link, as that caller would. Returns what is theirs alone."""
    other, _, kind = caller.rpartition(" ")
    own = {"token_id": w.link_id, "link_secret": w.revoked_link}
    if kind == "parent":
        link = w.neighbours_link if other else w.link
        client.get(f"/link/{link}")
        # A browser sends this cookie to the one screening's API only. A person need not.
        for cookie in list(client.cookies.jar):
            client.cookies.set(cookie.name, cookie.value, cookie.domain)
        own = {"token_id": w.link_id} | ({"link_secret": link} if other else {})
    elif kind != "nobody":
        staff = w.others if other and kind != "device" else w.staff
        user = staff["operator" if kind == "device" else kind]
        submit(client, "/sign-in", email=user.email, password=PASSWORD)
        bearer(w.site, user)
        own["token_id"] = ok(client.get("/api/tokens"))[0]["id"]
    use_csrf_header(client, "/sign-in")
    if kind == "device":
        client.post(f"/screenings/{last(w.neighbours) if other else w.begun}/play")
    return own


@pytest.fixture(params=CALLERS)
def caller(request, world):
    with kept_running(client_for(world.site)) as client:
        own = browser_of(world, request.param, client)
        yield SimpleNamespace(name=request.param, client=client, own=own)


def call(w, caller, route):
    cookies = list(caller.client.cookies.jar)
    response = caller.client.request(**request(w, route, **caller.own), follow_redirects=False)
    caller.client.cookies.clear()
    for cookie in cookies:
        caller.client.cookies.jar.set_cookie(cookie)
    return response


def turned_away(response):
    to = response.headers.get("location", "")
    sent_off = (
        re.fullmatch(r"/sign-in(\?.*)?|.*/handed-over", to) and "set-cookie" not in response.headers
    )
    return response.status_code in (401, 403, 404) or bool(sent_off)


def secrets_in(response, caller):
    """Staff are shown their own name, and operators each other's."""
    own = caller.name.replace("other operator", "operator")
    return set(re.findall(r"Zq\w+(?=#panic)", response.text)) - {f"Zq{own.title()}"}


def test_every_route_has_a_rule():
    assert {route.split()[1] for route, rule in RULES.items() if rule is None} == {"/openapi.json"}


def test_a_route_that_is_new_to_these_tables_fails(world):
    with pytest.raises(AssertionError, match="who may call"):
        may("nobody", "GET /api/forgotten")
    with pytest.raises(AssertionError, match="no real"):
        request(world, "GET /api/cohorts/{pet_id}")


def test_whoever_may_not_is_refused_learns_no_name_and_changes_nothing(world, caller):
    before, wrong = (rows(world.site), set(world.site.store.names())), {}
    for route in RULES:
        if not may(caller.name, route):
            response = call(world, caller, route)
            if not turned_away(response) or secrets_in(response, caller):
                wrong[route] = response.status_code, secrets_in(response, caller)

    assert not wrong, pformat(wrong, width=200)
    assert rows(world.site) ^ before[0] == set()
    assert set(world.site.store.names()) == before[1]


def test_whoever_may_gets_through_and_outsiders_touch_nothing_of_ours(world, caller):
    outsider, wrong = caller.name.startswith("other ") or caller.name == "nobody", {}
    ours = world.own_rows & rows(world.site)
    for route in RULES:
        if not may(caller.name, route):
            continue
        with undone(world.site):
            response = call(world, caller, route)
            minds_the_queue = "operator" in caller.name and re.search("/(jobs|queue)/", route)
            if (
                outsider
                and not minds_the_queue
                and not re.search("^GET|^HEAD|/(link|set-up)/", route)
            ):
                assert ours - rows(world.site) == set(), route
        why = next((why for end, why in LET_IN_BUT_REFUSED.items() if route.endswith(end)), None)
        worked = response.status_code < 400 and not turned_away(response)
        cannot_unlock = route.endswith("/handed-over") and response.status_code == 409
        if not (worked or cannot_unlock or (why and why in response.text)):
            wrong[route] = (
                response.status_code,
                re.findall(r'(?:alert">|detail":|<h1>)(.{0,120})', response.text),
            )
        if outsider and secrets_in(response, caller):
            wrong[route] = secrets_in(response, caller)

    assert not wrong, pformat(wrong, width=200)


def test_something_of_ones_own_earlier_in_the_path_opens_nothing_of_ours(world):
    routes = [r for r in RULES if re.search(r"{(screening|cohort)_id}.*{\w+_id}|/media/{name}", r)]
    with undone(world.site):
        client = client_for(world.site, world.others["administrator"])
        cohort = ok(client.post("/api/cohorts", json={"name": "Ours"}))["id"]
        screening = last(start_screening(client, research=True))
        before = rows(world.site)
        for route in routes:
            own = {"cohort_id": cohort} if "{cohort_id}" in route else {"screening_id": screening}
            response = client.request(**request(world, route, **own))
            # Whoever begins a recording chooses its id, and is told if that is taken.
            assert response.status_code in (404, 409 if route.startswith("PUT") else 404), route
        assert len(routes) > 10
        assert rows(world.site) == before
