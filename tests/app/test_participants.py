from datetime import date, timedelta

import pytest

from earlylook_app.kit.clock import now
from earlylook_app.participants.ages import age_in_months
from earlylook_app.screenings.tables import Screening
from tests.clinic import change_row, in_days
from tests.site import (
    add_child,
    ok,
    start_screening,
    submit,
)


def found(client, **search):
    people = ok(client.get("/api/participants", params=search))["participants"]
    return [person["given_name"] for person in people]


def test_search_ignores_case_accents_and_word_order(clinician):
    add_child(clinician, given_name="José", family_name="Núñez", record_number="007")
    add_child(clinician, given_name="Ada")

    for typed in ("nunez, JOSE", "jos", "007"):
        assert found(clinician, q=typed) == ["José"]
    assert found(clinician, q="%") == []


def test_pages_hold_everyone_once(clinician):
    names = [add_child(clinician, given_name=f"Child {n}")["given_name"] for n in range(27)]
    assert found(clinician) + found(clinician, page=2) == names[::-1]


def test_a_name_stays_text(clinician):
    child = add_child(clinician, given_name='<script>"x"</script>')
    screening = start_screening(clinician, child)
    for page in (
        "/children",
        f"/children/{child['id']}",
        f"/children/{child['id']}/edit",
        screening,
    ):
        html = clinician.get(page).text
        assert "&lt;script&gt;" in html
        assert '<script>"x"' not in html


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"birth_date": "2999-01-01"}, "in the future"),
        ({"birth_date": ""}, "Birth date is needed"),
        ({"record_number": "A1"}, "already has record number A1"),
    ],
)
def test_a_refused_form_names_the_cause_and_keeps_what_was_typed(clinician, change, cause):
    add_child(clinician, record_number="A1")
    fields = {"given_name": "Bea", "birth_date": "2025-03-01"} | change
    response = submit(clinician, "/children/new", **fields)
    assert cause in response.text
    assert 'value="Bea"' in response.text
    assert found(clinician) == ["Ada"]


def test_a_corrected_birth_date_corrects_the_age_at_screening(clinician):
    child = add_child(clinician, months=21)
    screening = start_screening(clinician, child)
    born = date.fromisoformat(child["birth_date"])
    earlier = born.replace(year=born.year - 1, day=min(born.day, 28))
    ok(
        clinician.put(
            f"/api/participants/{child['id']}",
            json=child | {"birth_date": str(earlier), "record_number": ""},
        )
    )
    assert int(ok(clinician.get(f"/api{screening}"))["age_months"]) == 33


def test_a_child_turns_24_months_on_the_second_birthday():
    assert int(age_in_months(date(2025, 3, 1), date(2027, 2, 28))) == 23
    assert age_in_months(date(2025, 3, 1), date(2027, 3, 1)) == 24


def test_nobody_is_born_after_their_screening(site, clinician):
    child = add_child(clinician)
    change_row(site, Screening, start_screening(clinician, child), day=now().date() - timedelta(9))

    details = {"given_name": "Ada", "birth_date": in_days(-1)}
    refusal = clinician.put(f"/api/participants/{child['id']}", json=details)
    assert "after a screening" in refusal.json()["detail"]
