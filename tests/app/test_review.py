import io
import zipfile
from base64 import b64decode
from uuid import UUID, uuid4

import pytest
from fhir.resources.R4B.bundle import Bundle as StrictBundle
from fhirclient.models.bundle import Bundle
from sqlalchemy import update

from earlylook.studies import get_study
from earlylook_app.erasure.service import erase
from earlylook_app.kit.clock import now
from earlylook_app.links.tables import Link
from earlylook_app.participants.tables import Identity
from earlylook_app.results.tables import Result
from earlylook_app.screenings.tables import Screening
from tests.clinic import (
    change_row,
    give_video,
    in_days,
    new_screening,
    pdf_pages,
    scoring_on,
    sign,
    with_mchat,
)
from tests.site import add_child, begin_recording, make_link, ok, put_chunk, stored_rows, submit

FORMS = ("", "/chart.pdf", "/family.pdf", "/family.pdf?language=es", "/chart.txt", "/fhir.json")


def outputs(client, screening):
    responses = [client.get(f"/api{screening}/report{form}") for form in FORMS]
    assert all(response.is_success for response in responses)
    return dict(zip(FORMS, (response.content for response in responses), strict=True))


def test_a_signed_report_outlasts_a_new_model_a_new_name_and_erasure(site, clinician):
    child = add_child(clinician, premature=True)
    screening = with_mchat(clinician, 9, child)
    give_video(site, screening, "lower")
    ok(sign(clinician, screening, note="Seen with father."))
    signed = outputs(clinician, screening)
    assert "left such children out" in pdf_pages(signed["/chart.pdf"])[0]

    give_video(site, screening, "higher", model="second")
    details = child | {"given_name": "Bea", "record_number": "", "premature": False}
    ok(clinician.put(f"/api/participants/{child['id']}", json=details))
    html = clinician.get(screening).text
    assert "measured again after signing" in html
    assert "<h2>Lower likelihood" in html

    change_row(site, Screening, screening, erase_at=now())
    erase(site, UUID(screening.split("/")[-1]))
    assert outputs(clinician, screening) == signed
    html = clinician.get(screening).text
    assert "Seen with father." in html
    assert 'src="/api' not in html


def test_erasure_leaves_nothing_of_an_unsigned_review(site, clinician):
    screening = with_mchat(clinician, 9)
    ok(clinician.put(f"/api{screening}/review", json={"note": "A private draft"}))
    change_row(site, Screening, screening, erase_at=now())
    for path in (screening, f"/api{screening}/review", f"/api{screening}/report/chart.pdf"):
        assert clinician.get(path).status_code == 410
    erase(site, UUID(screening.split("/")[-1]))
    stored = stored_rows(site)
    assert b"A private draft" not in stored
    assert b"[false, true" not in stored


def test_signing_closes_the_screening_but_loses_no_recording_under_way(clinician):
    screening = with_mchat(clinician, 9)
    ok(clinician.post(f"/api{screening}/consent", json={"care": True}))
    begun = begin_recording(clinician, screening, "bubbles")
    ok(sign(clinician, screening))

    refused = [
        clinician.put(f"/api{screening}/mchat", json={"answers": scoring_on()}),
        clinician.put(f"/api{screening}/recordings/{uuid4()}", json={"step": "puppy"}),
        clinician.put(f"/api{screening}/review", json={"note": "Changed"}),
        sign(clinician, screening),
    ]
    assert [response.status_code for response in refused] == [409] * 4
    ok(put_chunk(clinician, begun, 0, b"late"))
    ok(clinician.post(f"{begun}/complete", json={"chunks": 1}))

    assert (
        "Wrong clinic."
        in submit(clinician, f"{screening}/addenda", screening, text="Wrong clinic.").text
    )
    assert "Dr. Rivera: Wrong clinic." in clinician.get(f"/api{screening}/report/chart.txt").text
    assert (
        "Wrong clinic."
        in pdf_pages(clinician.get(f"/api{screening}/report/addenda.pdf").content)[0]
    )


def test_a_refused_signature_names_the_cause_and_keeps_the_note(clinician):
    assert "nothing to sign" in sign(clinician, new_screening(clinician)).text
    screening = with_mchat(clinician, 9)
    assert "say why in the note" in sign(clinician, screening, plan="reassure").text
    seen = ok(clinician.get(f"/api{screening}/review"))["fingerprint"]
    ok(clinician.put(f"/api{screening}/mchat", json={"answers": scoring_on()}))
    for fields, cause in [
        ({}, "Choose a plan"),
        ({"plan": "refer"}, "needs a follow-up date"),
        ({"plan": "refer", "follow_up_on": in_days(-1)}, "in the past"),
        ({"plan": "reassure", "seen": seen}, "findings changed"),
        ({"plan": "reassure", "note": "My words" * 300}, "2,000 characters"),
    ]:
        html = submit(
            clinician, screening, screening, **{"sign": "1", "note": "My words"} | fields
        ).text
        assert cause in html
        assert "My words</textarea>" in html


@pytest.mark.parametrize(
    "note",
    ["W" * 1_990 + " The end.", "W\n" * 29 + "W" * 1_900 + " The end."],
    ids=["run", "lines"],
)
def test_the_chart_is_one_page_with_the_longest_note(site, clinician, note):
    name = '#panic("x") *Zoë* $Иван'
    child = add_child(clinician, 40, given_name=name, family_name="W " * 100, concern="W" * 200)
    screening = with_mchat(clinician, 20, child)
    give_video(site, screening, "lower")
    ok(clinician.put(f"/api{screening}/review", json={"note": note}))
    (page,) = pdf_pages(clinician.get(f"/api{screening}/report/chart.pdf").content)
    assert name in page
    assert "The end." in page
    assert "DRAFT" in page


def test_a_simulated_screening_says_so_in_every_form(site, clinician):
    screening = with_mchat(clinician, 0)
    change_row(site, Screening, screening, simulated=True)
    ok(sign(clinician, screening))
    for form, content in outputs(clinician, screening).items():
        text = pdf_pages(content)[0] if ".pdf" in form else content.decode()
        assert any(mark in text for mark in ("SIMULATED", "SIMULADO", '"simulated":true')), form


@pytest.mark.parametrize(("total", "video"), [(9, "lower"), (4, None)])
def test_independent_libraries_accept_the_fhir_bundle(site, clinician, total, video):
    screening = with_mchat(clinician, total, add_child(clinician, family_name=""))
    if video:
        give_video(site, screening, video)
        ok(sign(clinician, screening))
    sent = ok(clinician.get(f"/api{screening}/report/fhir.json"))
    StrictBundle.model_validate(sent)  # R4B, for the spelling of dates, codes and ids.
    by_url = {entry.fullUrl: entry.resource for entry in Bundle(sent, strict=True).entry}

    report, *_, codes = by_url.values()
    observed = [by_url[result.reference] for result in report.result]
    assert report.status == ("final" if video else "preliminary")
    assert by_url[report.subject.reference].name[0].given == ["Ada"]
    assert pdf_pages(b64decode(report.presentedForm[0].data))
    assert observed[0].valueInteger == total
    defined = {(codes.url, concept.code) for concept in codes.concept}
    for one in observed:
        assert (one.code.coding[0].system, one.code.coding[0].code) in defined
        assert sum(name.startswith(("value", "dataAbsent")) for name in one.as_json()) == 1


def test_the_family_gets_a_released_report_by_birth_date_after_expiry(site, clinician, stranger):
    child = add_child(clinician)
    screening = with_mchat(clinician, 13, child)
    ok(sign(clinician, screening, note="For the chart only"))
    link = make_link(clinician, screening, language="es")
    with site.sessions.begin() as db:
        db.execute(update(Link).values(expires_at=now()))

    def fetch(what, birth_date=child["birth_date"]):
        return submit(stranger, f"{link}/{what}", link, birth_date=birth_date)

    def archived():
        return [
            n for n in zipfile.ZipFile(io.BytesIO(fetch("copy").content)).namelist() if "pdf" in n
        ]

    assert (fetch("report").status_code, archived()) == (404, [])
    ok(clinician.put(f"/api{screening}/review/released", json={}))
    assert "Su informe está listo" in stranger.get(link).text
    assert fetch("report", "2020-01-01").status_code == 403
    (page,) = pdf_pages(fetch("report").content)
    assert "intervención temprana" in page
    assert not any(withheld in page for withheld in ("%", "of 20", "chart only"))
    assert len(archived()) == 2


def test_earlier_results_show_and_a_changed_model_is_named(site, clinician):
    child = add_child(clinician, 24)
    first, second = with_mchat(clinician, 9, child), with_mchat(clinician, 1, child)
    change_row(site, Screening, first, age_months=18.2)
    give_video(site, first, "higher")
    give_video(site, second, "lower")
    assert "Do not compare" not in clinician.get(second).text
    give_video(site, second, "lower", model="second")
    for page in (second, f"/children/{child['id']}"):
        html = clinician.get(page).text
        assert "At 18 months" in html
        assert "positive, total 9" in html
        assert "changed in between: model" in html


def test_a_study_without_a_score_reports_on_a_nameless_adult(site, clinician, monkeypatch):
    monkeypatch.setattr(get_study("complexity"), "predictors", ())
    child = add_child(clinician, months=400)
    screening = new_screening(clinician, child)
    give_video(site, screening, "lower")
    for_adults = get_study("complexity").protocol.model_dump() | {"age_months": [216, 900]}
    change_row(site, Screening, screening, played=for_adults)
    change_row(site, Result, screening, outcome=None, estimated=None)
    change_row(site, Identity, child["id"], given_name="", family_name="", birth_date=None)
    ok(sign(clinician, screening))

    made = outputs(clinician, screening)
    assert "A description, with no autism score" in pdf_pages(made["/chart.pdf"])[0]
    assert "child" not in pdf_pages(made["/family.pdf"])[0]
    StrictBundle.model_validate_json(made["/fhir.json"])
    assert "M-CHAT" not in clinician.get(screening).text
    assert "Date of birth unknown" in clinician.get(f"/children/{child['id']}").text


def test_the_family_is_told_what_another_study_measures(site, clinician):
    screening = new_screening(clinician, add_child(clinician, months=400))
    change_row(site, Screening, screening, study="conversation")

    english, spanish = (
        " ".join(pdf_pages(clinician.get(f"/api{screening}/report{form}").content)[0].split())
        for form in FORMS[2:4]
    )

    assert "but never what is said" in english
    assert "pero nunca lo que se dice" in spanish
