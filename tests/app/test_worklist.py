from datetime import date, timedelta

import pytest

from earlylook_app.clinics.tables import Clinic
from earlylook_app.participants import service as participants
from earlylook_app.review.tables import Review
from earlylook_app.screenings.tables import Screening
from tests.clinic import change_row, new_screening, sign, with_mchat
from tests.site import add_child, add_clinic, add_user, client_for, ok, submit


def listed(client):
    lists = ok(client.get("/api/worklist"))
    names = {key: [row["name"].split()[0] for row in one["rows"]] for key, one in lists.items()}
    return {key: found for key, found in names.items() if found}


def test_children_are_due_until_they_are_screened_at_that_age(site, clinic, clinician):
    children = {n: add_child(clinician, n, given_name=f"m{n}") for n in (17, 18, 23, 24, 30, 31)}
    add_child(clinician, 18, research_only=True)
    imported = participants.Details(given_name="Row", birth_date=children[18]["birth_date"])
    with site.sessions.begin() as db:
        db.add(participants.build(clinic.id, imported))
    new_screening(clinician, children[18])
    assert listed(clinician) == {"due_18": ["m23", "m18"], "due_24": ["m30", "m24"]}

    with_mchat(clinician, 0, children[23])
    half_a_year_ago = clinic.today - timedelta(days=180)
    change_row(site, Screening, with_mchat(clinician, 0, children[24]), day=half_a_year_ago)
    details = {"given_name": "m24", "birth_date": children[24]["birth_date"]}
    ok(clinician.put(f"/api/participants/{children[24]['id']}", json=details))  # Corrects the age.
    change_row(site, Screening, with_mchat(clinician, 0, children[31]), age_months=400)
    assert listed(clinician) == {
        "review": ["m23", "m24"],
        "due_18": ["m18"],
        "due_24": ["m30", "m24"],
        "adults": ["m31"],
    }
    assert "m23" in clinician.get("/").text
    assert listed(client_for(site, add_user(site, add_clinic(site, "Other")))) == {}


def test_a_child_born_on_the_31st_is_due_on_the_last_day_of_a_short_month(clinician, monkeypatch):
    monkeypatch.setattr(Clinic, "today", date(2026, 2, 28))
    add_child(clinician, birth_date="2024-08-31")
    assert listed(clinician) == {"due_18": ["Ada"]}


@pytest.mark.parametrize("closed_by", ["hand", "diagnosis", "rescreen"])
def test_a_follow_up_is_overdue_until_it_happens(site, clinician, closed_by):
    child = add_child(clinician)
    screening = with_mchat(clinician, 9, child)
    ok(sign(clinician, screening, plan="rescreen" if closed_by == "rescreen" else "refer"))
    assert listed(clinician) == {}
    change_row(site, Review, screening, follow_up_on=date(2020, 1, 1))
    assert listed(clinician) == {"overdue": ["Ada"]}

    if closed_by == "hand":
        submit(clinician, f"{screening}/followed-up", screening, on="true")
    elif closed_by == "diagnosis":
        ok(clinician.put(f"/api/participants/{child['id']}/label", json={"label": "autistic"}))
    else:
        ok(sign(clinician, with_mchat(clinician, 0, child)))
    assert listed(clinician) == {}


def test_a_likely_duplicate_warns_and_can_be_added_anyway(clinician):
    born = add_child(clinician, given_name="José", family_name="Núñez García")["birth_date"]
    fields = {"given_name": "jose", "family_name": "Nunez", "birth_date": born}
    assert "may be the same person" in submit(clinician, "/children/new", **fields).text
    added = submit(clinician, "/children/new", **fields, confirmed=f"jose Nunez {born}")
    assert added.url.path != "/children/new"
    assert add_child(clinician, given_name="Wei", family_name="Chen")["warnings"] == []
    assert "Check the date of birth" in add_child(clinician, months=3)["warnings"][0]["text"]
