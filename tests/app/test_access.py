"""What guards every route alike. tests/access tries each route as each caller."""

import re

import pytest

from earlylook_app.web.app import create_app
from tests.site import (
    PASSWORD,
    add_user,
    client_for,
    ok,
    submit,
)


def test_a_route_without_a_rule_is_closed_even_to_an_administrator(site, administrator):
    app = create_app(site)
    app.get("/api/forgotten")(lambda: "secret")
    response = type(administrator)(app).get("/api/forgotten", headers=administrator.headers)
    assert response.status_code == 403


@pytest.fixture
def browser(site, clinic):
    client = client_for(site)
    submit(client, "/sign-in", email=add_user(site, clinic).email, password=PASSWORD)
    return client


def test_a_forged_request_changes_nothing(browser):
    child = {"given_name": "Ada", "birth_date": "2025-01-01"}
    token = re.search(r'csrf-token" content="([^"]+)', browser.get("/children").text)[1]
    forgeries = [
        {},
        {"X-CSRF-Token": "guess"},
        {"X-CSRF-Token": token, "Sec-Fetch-Site": "same-site"},
    ]
    for headers in forgeries:
        assert browser.post("/children/new", data=child, headers=headers).status_code == 403
        assert browser.post("/api/participants", json=child, headers=headers).status_code == 403
    assert ok(browser.get("/api/participants"))["participants"] == []
    ok(browser.post("/api/participants", json=child, headers={"X-CSRF-Token": token}))


def test_pages_allow_no_inline_code_and_are_not_cached(browser):
    headers = browser.get("/children").headers
    assert "default-src 'none'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]
    assert headers["cache-control"] == "no-store"


def test_an_oversized_body_is_refused(clinician):
    assert clinician.post("/api/participants", content=b" " * 2**21).status_code == 413


def test_openapi_describes_the_api(stranger):
    assert "/api/screenings/{screening_id}/result" in ok(stranger.get("/openapi.json"))["paths"]
