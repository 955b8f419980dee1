import re
from datetime import timedelta

import pytest
from sqlalchemy import update

from earlylook_app.accounts.invitations import invite_founder
from earlylook_app.accounts.tables import SignIn
from earlylook_app.kit.clock import now
from tests.site import PASSWORD, add_child, add_user, client_for, ok, stored_rows, submit


def signed_in(client):
    return client.get("/api/me").is_success


def test_the_first_link_founds_the_site_once(site, stranger):
    with site.sessions.begin() as db:
        link = invite_founder(db)
    fields = {"clinic": "Maple", "name": "Sam", "email": "Sam@Example.org"}

    assert "at least 12" in submit(stranger, link, **fields, password="short").text
    submit(stranger, link, **fields, password=PASSWORD)

    assert ok(stranger.get("/api/me"))["role"] == "administrator"
    assert client_for(site).get(link).status_code == 404
    with site.sessions.begin() as db:
        assert invite_founder(db) is None


def test_five_wrong_passwords_stop_even_the_right_one(site, clinic, stranger):
    email = add_user(site, clinic).email
    statuses = [
        submit(stranger, "/sign-in", email=email, password=password).status_code
        for password in ["wrong"] * 5 + [PASSWORD]
    ]
    assert statuses == [401] * 5 + [429]
    assert not signed_in(stranger)


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [("/account", "/account"), ("//example.org/x", "/worklist"), ("/%5Cexample.org", "/worklist")],
)
def test_sign_in_leads_only_within_the_site(site, clinic, stranger, wanted, reached):
    email = add_user(site, clinic).email.upper()
    response = submit(stranger, f"/sign-in?next={wanted}", email=email, password=PASSWORD)
    assert (response.url.host, response.url.path) == ("testserver", reached)


def test_an_idle_sign_in_expires_and_polling_does_not_keep_it(site, clinic, stranger):
    def age(minutes):
        with site.sessions.begin() as db:
            stay = db.query(SignIn).one()
            db.execute(update(SignIn).values(used_at=stay.used_at - timedelta(minutes=minutes)))
        assert stay.used_at < now()

    submit(stranger, "/sign-in", email=add_user(site, clinic).email, password=PASSWORD)
    age(20)
    assert signed_in(stranger)
    age(20)
    assert stranger.get("/api/me", headers={"X-Poll": "1"}).is_success
    age(20)
    assert not signed_in(stranger)


def test_signing_out_ends_the_stay_on_the_server(site, clinic, stranger):
    submit(stranger, "/sign-in", email=add_user(site, clinic).email, password=PASSWORD)
    copy = client_for(site)
    copy.cookies.update(stranger.cookies)
    assert signed_in(copy)
    submit(stranger, "/sign-out")
    assert not signed_in(copy)


def test_an_invited_user_chooses_a_password_and_can_lose_access(administrator, stranger):
    entry = {"name": "Kim", "email": "kim@example.org", "role": "researcher"}
    invited = ok(administrator.post("/api/users", json=entry))
    submit(stranger, invited["password_path"], password=PASSWORD)
    submit(stranger, "/sign-in", email="kim@example.org", password=PASSWORD)
    assert signed_in(stranger)
    assert stranger.get(invited["password_path"]).status_code == 404

    change = {"role": "researcher", "active": False}
    ok(administrator.put(f"/api/users/{invited['user']['id']}", json=change))
    assert not signed_in(stranger)


def test_a_token_works_until_it_is_revoked(site, clinician):
    secret = re.search(r"elk_[\w-]+", submit(clinician, "/account/tokens", name="R").text)[0]
    script = client_for(site)
    script.headers["Authorization"] = f"Bearer {secret}"
    assert signed_in(script)
    assert secret.encode() not in stored_rows(site)

    clinician.delete(f"/api/tokens/{ok(clinician.get('/api/tokens'))[-1]['id']}")
    assert not signed_in(script)


def test_the_audit_log_tells_who_saw_a_child(administrator, clinician):
    child = add_child(administrator)
    for _ in range(3):
        clinician.get(f"/children/{child['id']}")

    events = ok(administrator.get("/api/audit", params={"participant_id": child["id"]}))
    assert [(event["actor"], event["action"]) for event in events] == [
        ("Dr. Rivera", "Viewed a participant"),
        ("Sam Admin", "Added a participant"),
    ]
    assert "Ada Okafor" in administrator.get("/admin/audit").text
