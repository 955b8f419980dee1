"""For each route of the route table, a request that works, about the world's real objects."""

import hashlib
import re

from fastapi.routing import iter_route_contexts

from earlylook_app.web.access import rule_of
from earlylook_app.web.app import create_app
from tests.access.world import PART, QUESTIONS, SLOT, offer
from tests.app.test_media import film
from tests.clinic import NO_POINTS, in_days
from tests.site import PASSWORD
from tests.stack import STACKS, THOROUGH

RULES = {
    f"{method} {re.sub(r':[a-z]+}', '}', route.path)}": rule_of(route.endpoint)
    for route in iter_route_contexts(create_app(None).routes)
    for method in sorted(route.methods or ())
}
"""By route, such as `GET /children/{child_id}`."""


def stacks(usual):
    return STACKS if THOROUGH else [usual]


def _for(route, table):
    """What every pattern that the route holds says, the later overruling the earlier."""
    found = {}
    for pattern, values in table.items():
        found |= values if re.search(pattern, route) else {}
    return found


def objects(w, route):
    """By path parameter, each in a state in which the route works."""
    child = {"participant_id": w.child["id"], "child_id": w.child["id"]}
    return _for(route, {
        "": child | {
            "screening_id": w.begun, "recording_id": w.recording, "link_secret": w.link,
            "link_id": w.link_id, "step": "puppy", "number": 0, "index": 0, "stage": 3,
            "cohort_id": w.cohort, "analysis_id": w.analysis, "run_id": w.run,
            "version_id": w.version, "which": "training", "study": "complexity",
            "batch_id": w.batch, "take_id": w.sent, "clip_id": w.clip["id"], "key": w.figure,
            "replacement_id": w.movie, "user_id": w.colleague.id, "share_id": w.share,
            "clinic_id": w.oak, "job_id": w.job,
        },
        "/set-up": {"secret": w.set_up},
        "/welcome": {"secret": w.welcome},
        "/media/{name}": {"name": w.shown},
        "/analyses": {"name": "cohort-selection.csv"},
        "/cards": {"name": "report.pdf"},
        "/operators": {"user_id": w.others["operator"].id},
        "/(faces|playback|video|landmarks|figures|result)|/research/.*screenings": {
            "screening_id": w.filmed, "recording_id": w.take,
        },
        "/review|/mchat|POST /screenings/{screening_id}$": {"screening_id": w.unsigned},
        "/report|/released|/followed-up|/addenda": {
            "screening_id": w.signed, "link_secret": w.report_link,
        },
        "/keep|DELETE .*/deletion": dict.fromkeys(child, w.leaver["id"]),
        "/keep": {"link_secret": w.leavers_link},
    })  # fmt: skip


def _fields(w, route):
    person = {"name": "New", "email": "new@example.org"}
    password = dict.fromkeys(("password", "current_password", "new_password"), PASSWORD)
    return _for(route, {
        "/(account|me|sign-in|set-up|welcome|handed-over)": password | {"name": "New"},
        "/sign-in": {"email": w.colleague.email},
        "/codes/confirm": {"code": "123456"},
        "/(set-up|clinics)": person | {"clinic": "New clinic"},
        "/operators": {"email": w.others["administrator"].email},
        "/users": person | {"role": "clinician"},
        "/settings": {"name": "Renamed", "time_zone": "UTC", "contact": "", "retention_days": 9},
        "/consent": {"care": True, "en": "New text", "es": "Texto nuevo"},
        "/(participants|children)": {"given_name": "New", "birth_date": in_days(-700)},
        "/label": {"label": "typical"},
        "/link/": {"birth_date": w.child["birth_date"]},
        "/(mchat|questions)$": {"answers": NO_POINTS} | {f"item_{n}": "no" for n in range(1, 21)},
        "/follow-up": {f"item_{n}": "no" for n in range(1, 5)},
        "/admin/mchat|/mchat/questions": {"en": QUESTIONS, "permission": True},
        "/recordings/{recording_id}$": {"step": "bubbles"},
        "/complete": {"chunks": 1},
        "/play$|/children/.*/screenings": {"on": "tablet"},
        "/review/sign": {"plan": "refer", "follow_up_on": in_days(30)},
        "/addenda": {"text": "A correction"},
        "/cohorts(/new)?$": {"name": "New"},
        "/research/.*/analyses": {"first": "sex\tfemale", "second": "sex\tmale"},
        "/exclusion|/research/.*/screenings": {"reason": "Too dark"},
        "/references/{study}": {"version": w.version},
        "/validat": {"cohort_id": w.cohort},
        "/(shares|sharing)$": {"clinic_id": w.oak},
        "/rating": {"scores": dict.fromkeys(w.clip["scales"], 5)},
    })  # fmt: skip


def request(w, route, **own):
    """Arguments for httpx. `own` replaces objects, for a caller's own token or link."""
    method, path = route.split()
    known = objects(w, route) | own
    missing = set(re.findall(r"{(\w+)}", path)) - set(known)
    assert not missing, f"The world has no real {missing} for {route}."
    asked = {"method": method, "url": path.format_map(known)}
    asked["params"] = SLOT if "/media" in path else {}
    if method in ("GET", "HEAD", "DELETE"):
        return asked
    checksum = {"X-Checksum-SHA256": hashlib.sha256(PART).hexdigest()}
    special = {
        "/chunks/": {"content": PART, "headers": checksum},
        "/imports?": {"content": b"id,age_months\n007,25\n"},
        "/batches(/dry-run)?$|/videos/dry-run": {"json": offer("007/puppy.mp4")},
        "/versions$": {"files": {"file": w.model_file}},
        "/media(/photographs)?$": {"files": {"file": film()}},
        "PATCH .*/scores": {"json": {}},
    }
    usual = {"json" if path.startswith("/api/") else "data": _fields(w, route)}
    return asked | (_for(route, special) or usual)
