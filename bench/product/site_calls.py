"""What people ask of a site's pages and API. Each yields (interface, name, call)."""

import hashlib
from functools import partial
from itertools import count

from tests import clinic
from tests import site as sites
from tests.access.requests import RULES, request
from tests.access.world import kept_running
from tests.site import client_for, ok

CHUNK = bytes(300_000)
OTHER_FILES = {
    "GET /api/analyses/{analysis_id}/{name}": ("report.pdf", "all.zip"),
    "GET /api/versions/{version_id}/cards/{which}/{name}": ("all.zip",),
}
_numbers = count()


def reads(w):
    """Every GET route, as the first role that it serves."""
    roles = [sites.bearer(w.site, w.staff[role]) for role in ("operator", "researcher", "judge")]
    with kept_running(client_for(w.site)) as client:
        for route in (route for route in RULES if route.startswith("GET")):
            interface = "API" if " /api/" in route else "pages"
            for own in ({}, *({"name": name} for name in OTHER_FILES.get(route, ()))):
                ask = partial(client.request, **request(w, route, **own), follow_redirects=False)
                if role := next((one for one in roles if not ask(headers=one).is_error), None):
                    name = route.replace("{name}", own.get("name", "{name}"))
                    yield interface, name, partial(ask, headers=role)
                else:
                    print(f"Not timed, as it refuses: {route}")


def figures(w):
    """The first study's result, with every figure on it. The routes above show a posed smile's."""
    with kept_running(client_for(w.site, w.staff["clinician"])) as client:
        first = ok(client.get("/api/participants", params={"q": "SIM-001"}))["participants"][0]
        path = ok(client.get(f"/api/participants/{first['id']}/screenings"))[0]["id"]
        path = f"/screenings/{path}"
        sections = ok(client.get(f"/api{path}/result"))["sections"]
        keys = [figure["key"] for section in sections for figure in section["figures"]]

        def open_result():
            for address in (path, *(f"/api{path}/figures/{key}.svg" for key in keys)):
                client.get(address).raise_for_status()

        yield "pages", f"a toddler's result and its {len(keys)} figures", open_result


def sheet(rows):
    """Of people whom the site has not seen."""
    first = f"S{next(_numbers)}-"
    lines = (f"{first}{n},2023-01-{n % 28 + 1:02},F,TD,2024-11-01,{n % 20}" for n in range(rows))
    return first, "\n".join(["id,dob,sex,diagnosis,visit date,ados", *lines]).encode()


def writes(w, rows, repeats):
    """Every call works on something new, and commits."""
    with kept_running(client_for(w.site, w.staff["administrator"])) as client:

        def post(path, **json):
            return ok(client.post(f"/api{path}", json=json))

        def each(items, work):
            remaining = iter(items)
            return lambda: work(next(remaining))

        children, paths = [], []
        yield "API", "add a child", lambda: children.append(sites.add_child(client))
        start = each(children, lambda child: paths.append(clinic.new_screening(client, child)))
        yield "API", "start a screening", start
        yield "API", "consent", each(paths, lambda path: post(f"{path}/consent", care=True))
        yield "API", "make a link", each(paths, partial(sites.make_link, client))
        takes = [sites.begin_recording(client, path, "bubbles") for path in paths]
        yield "API", "send a chunk", each(takes, lambda t: ok(sites.put_chunk(client, t, 0, CHUNK)))
        answers = {"answers": clinic.scoring_on(*range(1, 10))}
        paths = [clinic.new_screening(client) for _ in range(repeats)]
        answer = each(paths, lambda path: ok(client.put(f"/api{path}/mchat", json=answers)))
        yield "API", "answer the M-CHAT", answer
        yield "API", "sign", each(paths, lambda path: ok(clinic.sign(client, path)))
        delete = each(children, lambda c: ok(client.put(f"/api/participants/{c['id']}/deletion")))
        yield "API", "ask for deletion", delete
        yield "API", "save a cohort", lambda: post("/cohorts", name=f"Cohort {next(_numbers)}")
        export = partial(client.post, f"/api/cohorts/{w.cohort}/export", json={})
        yield "API", "export a cohort", lambda: export().raise_for_status()

        imported = []

        def send_sheet(path):
            first, content = sheet(rows)
            imported.append(first)
            ok(client.post(path, params={"consented": True}, content=content))

        def dry_run():
            names = (f"{imported[-1]}{n}/bubbles.mp4" for n in range(rows))
            files = [
                {"path": name, "size": 9, "fingerprint": hashlib.sha256(name.encode()).hexdigest()}
                for name in names
            ]
            post("/batches/dry-run", files=files, study="complexity")

        yield "API", "preview a sheet", partial(send_sheet, "/api/imports/preview")
        yield "API", "import a sheet", partial(send_sheet, "/api/imports")
        yield "API", "dry run of a batch, a video for each row", dry_run
