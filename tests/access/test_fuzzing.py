"""Whatever an administrator sends, the server answers without a fault of its own."""

import copy
import json
import math
import re
from urllib.parse import quote

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode

from tests.access.requests import RULES, objects, request, stacks
from tests.access.who_may import may
from tests.access.world import kept_running, undone
from tests.site import client_for
from tests.stack import THOROUGH

EXAMPLES = 80 if THOROUGH else 3
AWKWARD = ["a\x00b", "\ud800", 10**30, "0001-01-01"]
if THOROUGH:
    AWKWARD += [
        2**31 - 1,
        2**31,
        -1,
        1e308,
        math.nan,
        "9999-12-31",
        "",
        "x" * 5000,
        None,
        [],
        "../..",
    ]

OPTIONAL = {
    r"PUT .*/recordings/{recording_id}$": (
        "json",
        {"settings": {"width": 1}, "face": {"x": 0, "y": 0}},
    ),
    r"/screenings/.*/complete": (
        "json",
        {"spans": [{"step_s": 0, "video_s": 0, "seconds": 1}], "events": [{"at": 0}]},
    ),
    r"POST /api/cohorts$": ("json", {"first_day": "2026-01-01", "last_day": "2026-12-31"}),
    r"POST /api/.*/(analyses|references)$": ("json", {"options": {"tolerance_factor": 0.2}}),
    r"PUT .*/review$": ("json", {"note": "", "follow_up_on": None}),
    r"GET .*/audit$": ("params", {"day": "2026-01-01", "before": 9}),
    r"GET .*/(participants|children|worklist)$": ("params", {"q": "a", "page": 1}),
    r"GET .*/(screenings|jobs|queue)$": ("params", {"skip": 0, "before": 9}),
}
"""Fields that a good request can do without, so that they are spoilt too."""


@pytest.fixture(scope="module", params=stacks("network"))
def world(world_on, request):
    return world_on(request.param)


@pytest.fixture(scope="module")
def send(world):
    """Returns the fault, if there is one. A judge calls what an administrator may not."""
    with (
        kept_running(client_for(world.site, world.staff["operator"])) as operator,
        kept_running(client_for(world.site, world.staff["judge"])) as judge,
    ):

        def send(route, **asked):
            client = operator if may("operator", route) or "/link/" in route else judge
            if asked.get("json") is not None:  # As httpx would not: with NaN, and in ASCII.
                asked["content"] = json.dumps(asked.pop("json"))
                asked["headers"] = {**asked.get("headers", {}), "Content-Type": "application/json"}
            with undone(world.site):
                try:
                    response = client.request(**asked, follow_redirects=False)
                except Exception as fault:
                    return f"{fault!r:.300} from {asked!r:.400}"
            return (
                f"{response.text:.300} from {asked!r:.400}" if response.status_code >= 500 else None
            )

        yield send


def cases_of(operation, known):
    """Valid and invalid by the schema. Most name real objects, to get past the look-up."""

    def with_real_objects(case, real):
        names = set(case.path_parameters or ()) & set(known) if real else ()
        case.path_parameters = {**(case.path_parameters or {}), **{n: str(known[n]) for n in names}}
        return case

    cases = st.one_of(operation.as_strategy(generation_mode=mode) for mode in GenerationMode)
    return st.builds(with_real_objects, cases, st.sampled_from([True, True, True, False]))


def faults_of(world, send, operation):
    route, faults = operation.label, []

    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=HealthCheck)
    @given(cases_of(operation, objects(world, route)))
    def attempt(case):
        made = case.as_transport_kwargs(base_url="http://testserver")
        asked = {
            key: made[key] for key in ("method", "url", "params", "json", "files") if key in made
        }
        if isinstance(asked.get("files"), list):  # httpx sends only text and bytes.
            asked["files"] = [(name, (part[0], str(part[1]))) for name, part in asked["files"]]
        asked["data" if isinstance(made.get("data"), dict) else "content"] = made.get("data")
        headers = {k: v for k, v in made["headers"].items() if k.lower() != "authorization"}
        faults.append(
            send(route, **asked, headers={k: v.encode("latin-1") for k, v in headers.items()})
        )

    attempt()
    return faults


def test_schemathesis_finds_no_server_error(world, send):
    schema = schemathesis.openapi.from_dict(client_for(world.site).get("/openapi.json").json())
    operations = [result.ok() for result in schema.get_all_operations()]
    found = {one.label: faults_of(world, send, one) for one in operations}

    print(f"{sum(map(len, found.values()))} requests to {len(found)} operations")
    assert set(found) >= {route for route in RULES if " /api/" in route}
    faults = [f"{route}: {next(filter(None, own))}" for route, own in found.items() if any(own)]
    assert not faults, "\n".join(faults)


def spoilt(value):
    """Copies with one awkward value in one place."""
    keys = value if isinstance(value, dict) else range(len(value))[:1]
    for key in keys:
        deeper = spoilt(value[key]) if isinstance(value[key], dict | list) else ()
        for awkward in (*AWKWARD, *deeper):
            changed = copy.copy(value)
            changed[key] = awkward
            yield changed


def variants(world, route):
    """What a generator seldom reaches: a request that is right but for one value."""
    good = request(world, route, token_id=world.link_id)
    for pattern, (kind, optional) in OPTIONAL.items():
        if re.search(pattern, route):
            good[kind] = good[kind] | optional
    for kind in ("json", "data", "params"):
        for changed in spoilt(good.get(kind) or {}):
            # Only JSON can spell half a character.
            if kind == "json" or "\\ud800" not in ascii(changed):
                yield good | {kind: changed}
    if "/import" in route and "content" in good:
        for awkward in map(str, AWKWARD):
            cell = awkward.encode(errors="surrogatepass")
            for sheet in (b"%s\n9,24,a", b"group\n%s,24,a", b"group\n9,%s,a", b"group\n9,24,%s"):
                yield good | {"content": b"id,age_months," + sheet % cell}
    for name in (
        "step",
        "name",
        "key",
        "which",
        "study",
        "number",
        "index",
        "run_id",
        "job_id",
        "stage",
    ):
        for awkward in ("a\x00b", 2**31, 10**30, -1) if f"{{{name}}}" in route else ():
            yield request(world, route, **{name: quote(str(awkward))})


def test_one_awkward_value_in_a_good_request_is_no_server_error(world, send):
    routes = [route for route in RULES if THOROUGH or " /api/" in route]
    faults = {r: fault for r in routes for one in variants(world, r) if (fault := send(r, **one))}
    assert not faults, "\n".join(f"{route}: {fault}" for route, fault in faults.items())
