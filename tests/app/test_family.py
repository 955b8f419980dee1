"""Locked devices and links: what a family can and cannot reach."""

import email
import io
import zipfile
from datetime import timedelta

import pytest
from sqlalchemy import update

from earlylook_app.kit.clock import now
from earlylook_app.links.tables import Link
from tests.clinic import sign, with_mchat
from tests.mail import receiving_mail
from tests.site import (
    PASSWORD,
    SAMPLE,
    add_child,
    add_clinic,
    add_user,
    begin_recording,
    client_for,
    free_port,
    make_link,
    make_site,
    ok,
    put_chunk,
    run_jobs,
    start_screening,
    submit,
    upload,
    use_csrf_header,
)


@pytest.fixture
def child(clinician):
    return add_child(clinician)


@pytest.fixture
def home(site, clinician, child):
    """A parent who has opened their link and agreed."""
    screening = start_screening(clinician, child, research=True)
    link, parent = make_link(clinician, screening), client_for(site)
    use_csrf_header(parent, link)
    return parent, link, screening


def expire_links(site):
    with site.sessions.begin() as db:
        db.execute(update(Link).values(expires_at=now() - timedelta(days=1)))


def test_a_handed_over_device_reaches_one_screening_until_unlocked(site, clinic, clinician, child):
    other = start_screening(clinician, add_child(clinician, given_name="Bea"))
    tablet = client_for(site)
    submit(tablet, "/sign-in", email=add_user(site, clinic).email, password=PASSWORD)

    own = submit(tablet, f"/children/{child['id']}/screenings").url.path.removesuffix("/consent")

    assert tablet.get(f"/api{own}/plan").is_success
    assert tablet.get(f"/api{other}/plan").status_code == 404
    for page in ("/", "/children", own, other, "/account"):
        assert tablet.get(page).url.path == f"{own}/handed-over"
    assert submit(tablet, f"{own}/handed-over", password="a guess").status_code == 401
    assert tablet.get("/api/participants").status_code == 403
    assert submit(tablet, f"{own}/handed-over", password=PASSWORD).url.path == own


def test_a_link_names_no_child_and_survives_being_scanned(site, clinician, child):
    screening = ok(clinician.post(f"/api/participants/{child['id']}/screenings", json={}))
    link = make_link(clinician, f"/screenings/{screening['id']}", language="es")
    for method in ("HEAD", "GET", "GET"):
        response = client_for(site).request(method, link)

    assert "Comenzar" in response.text
    assert "Ada" not in response.text
    assert "Begin" in client_for(site).get(f"{link}?language=en").text
    assert client_for(site).get(link[:-1]).status_code == 404


def test_a_parent_records_and_never_sees_a_score(site, home):
    parent, link, screening = home
    for step in ("bubbles", "puppy"):
        recording = upload(parent, screening, step)
    run_jobs(site)

    assert "Everything has arrived" in parent.get(link).text
    for path in (f"/api{screening}", f"/api{screening}/result", f"{recording}/faces/0"):
        assert parent.get(path).status_code in (401, 403)


def test_an_expired_link_finishes_uploads_and_serves_withdrawal(site, clinician, child, home):
    parent, link, screening = home
    begun = begin_recording(parent, screening, "bubbles")
    expire_links(site)

    ok(put_chunk(parent, begun, 0, b"late"))
    assert parent.put(begun[:-4] + "0000", json={"step": "puppy"}).json()["error"] == "LinkExpired"
    assert "no longer used for research" in parent.post(f"{link}/leave-research").text
    decisions = ok(clinician.get(f"/api/participants/{child['id']}/consent"))
    assert [(d["care"], d["research"]) for d in decisions] == [(True, False), (True, True)]


def test_a_revoked_link_and_an_expired_tablet_link_open_nothing(site, clinician, home):
    parent, link, screening = home
    [standing] = ok(clinician.get(f"/api{screening}/links"))
    ok(clinician.delete(f"/api{screening}/links/{standing['id']}"))
    tablet_link = make_link(clinician, screening, at_home=False)
    assert parent.get(link).status_code == 404
    assert parent.get(f"/api{screening}/plan").status_code == 401
    assert parent.get(f"{tablet_link}/your-data").status_code == 404
    expire_links(site)
    assert parent.get(tablet_link).status_code == 404


def test_a_copy_takes_the_birth_date_with_few_tries(child, home):
    parent, link, screening = home
    upload(parent, screening, "bubbles")
    right, wrong = {"birth_date": child["birth_date"]}, {"birth_date": "2020-01-01"}

    archive = zipfile.ZipFile(io.BytesIO(parent.post(f"{link}/copy", data=right).content))
    assert archive.read(archive.namelist()[1]) == SAMPLE.read_bytes()
    statuses = [parent.post(f"{link}/copy", data=d).status_code for d in [wrong] * 5 + [right]]
    assert statuses == [403] * 5 + [429]


def test_consent_is_to_the_version_that_was_shown(administrator, clinician, child, home):
    parent, link, _ = home
    ok(administrator.put("/api/consent-text", json={"en": "Our <b>own</b> words", "es": "Otras"}))

    stale = parent.post(f"{link}/consent", data={"care": "true", "text_version": "shipped-2"})
    assert "Our &lt;b&gt;own" in stale.text
    assert "stays in the medical chart" in stale.text
    parent.post(f"{link}/consent", data={"care": "true", "text_version": "1", "language": "es"})
    newest = ok(clinician.get(f"/api/participants/{child['id']}/consent"))[0]
    assert (newest["text_version"], newest["language"]) == ("1", "es")


def test_a_link_is_mailed_through_a_real_server(tmp_path):
    port = free_port()
    smtp = {"smtp_host": "127.0.0.1", "smtp_port": port, "smtp_security": "none"}
    site = make_site(tmp_path, public_url="https://a.example", smtp_from="c@a.example", **smtp)
    clinician = client_for(site, add_user(site, add_clinic(site, 'Clínica "Sol", Inc')))
    links = f"/api{start_screening(clinician)}/links"
    entry = {"email": "parent@b.example", "language": "es"}

    assert "did not take" in ok(clinician.post(links, json=entry))["mail_error"]
    with receiving_mail(port) as inbox:
        made = ok(clinician.post(links, json=entry))
        ok(sign(clinician, signed := with_mchat(clinician, 9), release=True))
        ok(clinician.post(f"/api{signed}/links", json={"email": "parent@b.example"}))

    envelope, report = inbox
    assert b"Subject: Your screening report" in report.content
    assert b"invites" not in report.content
    message = email.message_from_bytes(envelope.content, policy=email.policy.default)
    assert envelope.rcpt_tos == ["parent@b.example"]
    assert message["Subject"] == 'Su enlace para la prueba de Clínica "Sol", Inc'
    assert made["url"].startswith("https://a.example/link/")
    assert made["url"] in message.get_content()
    assert "Ada" not in message.get_content()


def test_a_family_is_told_in_its_language_that_the_screening_was_signed(site, clinician):
    screening = with_mchat(clinician, 9)
    link, parent = make_link(clinician, screening), client_for(site)
    use_csrf_header(parent, link)
    ok(sign(clinician, screening))

    refusal = parent.post(f"/api{screening}/finish", headers={"Accept-Language": "es"})
    assert "firm" in refusal.json()["detail"]
    assert parent.get(f"{link}/player").url.path == link


def test_a_spanish_link_is_in_spanish_after_consent_in_english(clinician, stranger):
    link = make_link(clinician, start_screening(clinician), language="es")
    assert '<html lang="es">' in stranger.get(link).text
