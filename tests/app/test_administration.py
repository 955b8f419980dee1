import re
from datetime import UTC, datetime, timedelta

import pyotp
import pytest
from sqlalchemy import update

from earlylook_app.audit.tables import AuditEvent
from earlylook_app.kit.clock import now
from tests.site import (
    PASSWORD,
    add_user,
    client_for,
    ok,
    run_command,
    start_screening,
    stored_rows,
    submit,
)

NEW = "another long password"


@pytest.fixture
def user(site, clinic):
    return add_user(site, clinic)


def browser(site, user, password=PASSWORD):
    client = client_for(site)
    submit(client, "/sign-in", email=user.email, password=password)
    return client


def is_in(client):
    return client.get("/api/me").status_code == 200


def enrol(client):
    page = submit(client, "/account/codes", password=PASSWORD)
    codes = pyotp.TOTP(re.search(r'id="secret" readonly value="(\w+)"', page.text)[1])
    used = codes.now()
    assert "codes are on" in submit(client, "/account/codes/confirm", code=used).text
    return codes, used


def test_a_code_is_needed_and_works_once(site, user):
    codes, used = enrol(browser(site, user))
    assert codes.secret.encode() not in stored_rows(site)
    second = browser(site, user)
    assert not is_in(second)
    assert "has been used" in submit(second, "/sign-in", code=used).text
    following = codes.at(now() + timedelta(seconds=30))
    assert submit(client_for(site), "/sign-in", code=following).status_code == 401
    submit(second, "/sign-in", code=f"{following[:3]} {following[3:]}")
    assert is_in(second)


def test_tries_are_limited_until_an_administrator_switches_codes_off(site, user, administrator):
    codes, _ = enrol(phone := browser(site, user))
    guesser = browser(site, user)
    assert {submit(guesser, "/sign-in", code="é").status_code for _ in range(5)} == {401}
    assert submit(browser(site, user), "/sign-in", code=codes.now()).status_code == 429
    assert ok(administrator.delete(f"/api/users/{user.id}/codes"))["codes_on"] is False
    assert not is_in(phone) and not is_in(guesser) and is_in(browser(site, user))


def test_changing_a_password_ends_other_sign_ins(site, user):
    here, there = browser(site, user), browser(site, user)
    wrong = submit(here, "/account/password", current_password="no", new_password=NEW)
    assert wrong.status_code == 401 and is_in(there)
    submit(here, "/account/password", current_password=PASSWORD, new_password=NEW)
    assert is_in(here) and not is_in(there) and is_in(browser(site, user, NEW))


def test_giving_access_back_revives_nothing(site, user, administrator):
    ways = browser(site, user), client_for(site, user)
    for active in (False, True):
        change = {"role": "clinician", "active": active}
        ok(administrator.put(f"/api/users/{user.id}", json=change))
    assert not any(map(is_in, ways))


def test_a_reset_from_the_command_line_stops_all_old_ways_in(site, user):
    ways = [browser(site, user), client_for(site, user)]
    enrol(ways[0])
    command = ["reset-password", user.email.upper()]
    link = re.search(r"/welcome/\S+", run_command(site, *command, "--codes-off"))[0]
    assert not any(map(is_in, [*ways, browser(site, user)]))
    submit(client_for(site), link, password=NEW)
    assert is_in(browser(site, user, NEW))


def test_taps_on_a_locked_device_do_not_shut_the_clinician_out(site, user):
    screening = start_screening(client_for(site, user))
    tablet = browser(site, user)
    tablet.follow_redirects = False
    submit(tablet, f"{screening}/play", on="locked")
    tries = [submit(tablet, f"{screening}/handed-over", password="x") for _ in range(6)]
    assert [answer.status_code for answer in tries] == [401] * 5 + [429]
    assert not is_in(tablet) and is_in(browser(site, user))


def test_a_retention_period_says_what_it_will_erase(administrator):
    start_screening(administrator)
    settings = {"name": "Oak", "time_zone": "Asia/Tokyo", "contact": "555 0100"}

    def coming(days):
        answer = administrator.put("/api/settings", json=settings | {"retention_days": days})
        return ok(answer)["coming_erasure"]

    assert coming(30)["screenings"] == 0
    assert coming(3)["screenings"] == 1
    assert coming(3)["at"] == coming(3)["at"]
    assert "1 screening<" in administrator.get("/admin/settings").text
    assert submit(administrator, "/admin/settings", **settings, retention_days=0).status_code == 422
    submit(administrator, "/admin/settings", **settings, retention_days="")
    assert ok(administrator.get("/api/settings"))["retention_days"] is None


def test_the_audit_log_filters_by_user_and_local_day(site, user, administrator):
    client_for(site, user)
    settings = {"name": "Oak", "time_zone": "Asia/Tokyo", "contact": "", "retention_days": None}
    ok(administrator.put("/api/settings", json=settings))
    with site.sessions.begin() as db:
        db.execute(update(AuditEvent).values(at=datetime(2026, 3, 1, 16, tzinfo=UTC)))
    assert ok(administrator.get("/api/audit?day=2026-03-01")) == []
    events = ok(administrator.get(f"/api/audit?day=2026-03-02&user_id={user.id}"))
    assert [event["actor"] for event in events] == [user.name]
    assert "Made an API token" in administrator.get("/admin/audit?day=&user_id=").text
