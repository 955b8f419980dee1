import pytest
from sqlalchemy import update

from earlylook.errors import EarlylookError
from earlylook_app.accounts.tables import User
from earlylook_app.site import Site
from tests.site import (
    PASSWORD,
    add_child,
    add_clinic,
    add_user,
    client_for,
    ok,
    run_command,
    submit,
)

BIRCH = {"clinic": "Birch Clinic", "name": "Bo Lund", "email": "bo@birch.example"}


@pytest.fixture
def founder(site, clinic):
    return add_user(site, clinic, "administrator", "Olga Founder", operator=True)


@pytest.fixture
def operator(site, founder):
    return client_for(site, founder)


def accept(site, path, email=BIRCH["email"]):
    browser = client_for(site)
    assert submit(browser, path, page=path, password=PASSWORD).is_success
    submit(browser, "/sign-in", email=email, password=PASSWORD)
    return browser


def logged(client):
    return [(event["actor"], event["action"]) for event in ok(client.get("/api/audit"))]


def test_a_new_clinic_starts_empty_and_is_closed_to_the_operator(site, operator):
    add_child(operator, record_number="007")
    added = ok(operator.post("/api/clinics", json=BIRCH))
    bo = accept(site, added["password_path"])

    assert ok(bo.get("/api/participants"))["participants"] == []
    assert [user["name"] for user in ok(bo.get("/api/users"))] == ["Bo Lund"]
    assert ("Olga Founder, of Maple Pediatrics", "Added a clinic") in logged(bo)
    assert "Clinics" not in bo.get("/admin/users").text
    submit(
        bo,
        "/children/new",
        "/children",
        given_name="Finn",
        birth_date="2025-01-01",
        record_number="007",
    )
    (finn,) = ok(bo.get("/api/participants"))["participants"]
    assert operator.get(f"/api/participants/{finn['id']}").status_code == 404
    again = operator.post(f"/api/clinics/{added['clinic']['id']}/invitation", json=BIRCH)
    assert again.status_code == 409


def test_a_mistyped_invitation_is_replaced(site, operator):
    first = ok(operator.post("/api/clinics", json=BIRCH))
    meant = {"name": "Bo Lund", "email": "lund@birch.example"}
    second = ok(operator.post(f"/api/clinics/{first['clinic']['id']}/invitation", json=meant))

    assert client_for(site).get(first["password_path"]).status_code == 404
    assert (
        ok(accept(site, second["password_path"], meant["email"]).get("/api/me"))["name"]
        == "Bo Lund"
    )
    assert [one["invited"] for one in ok(operator.get("/api/clinics"))] == [None, None]


def test_names_and_emails_are_not_shared_between_clinics(site, operator, founder):
    for taken in ({"clinic": "maple PEDIATRICS"}, {"email": founder.email.upper()}):
        assert operator.post("/api/clinics", json=BIRCH | taken).status_code == 409
    add_clinic(site, "Birch")
    renamed = ok(operator.get("/api/settings")) | {"name": "birch"}
    assert operator.put("/api/settings", json=renamed).status_code == 409


def test_there_is_always_an_operator(site, clinic, operator, founder, administrator):
    gone = {"role": "administrator", "active": False}
    assert "only operator" in operator.delete(f"/api/operators/{founder.id}").text
    assert "only operator" in administrator.put(f"/api/users/{founder.id}", json=gone).text
    clinician = add_user(site, clinic)
    assert operator.post("/api/operators", json={"email": clinician.email}).status_code == 404

    bo = add_user(site, add_clinic(site, "Birch"), "administrator", "Bo Lund")
    ok(operator.post("/api/operators", json={"email": bo.email}))
    ok(administrator.put(f"/api/users/{founder.id}", json=gone))
    assert [one["name"] for one in ok(client_for(site, bo).get("/api/operators"))] == ["Bo Lund"]


def test_a_colleague_cannot_take_over_an_operators_account(site, founder, administrator):
    ok(administrator.delete(f"/api/users/{founder.id}/codes"))
    add_clinic(site, "Birch")
    assert administrator.delete(f"/api/users/{founder.id}/codes").status_code == 403
    assert administrator.post(f"/api/users/{founder.id}/password-link").status_code == 403


def test_the_founder_of_an_older_folder_is_its_operator(site, clinic):
    add_user(site, clinic)
    first, second = (add_user(site, clinic, "administrator") for _ in range(2))
    with site.sessions.begin() as db:
        db.execute(update(User).values(operator=None))
    reopened = Site.open(site.settings)

    with reopened.sessions() as db:
        assert [db.get(User, u.id).operator for u in (first, second)] == [True, False]


def test_commands_add_a_clinic_and_ask_which_is_meant(site, founder, tmp_path):
    who = ["--administrator", "Bo Lund", "--email", BIRCH["email"]]
    run_command(site, "clinic", "add", "Clínica Sur", *who)
    assert "Clínica Sur (waiting for bo@birch.example)" in run_command(site, "clinic", "list")
    link = run_command(site, "clinic", "invite", "clinica sur", *who).splitlines()[1]
    bo = accept(site, link.partition(":8000")[2])
    run_command(site, "clinic", "add-operator", BIRCH["email"])
    run_command(site, "clinic", "remove-operator", founder.email)
    assert [one["name"] for one in ok(bo.get("/api/operators"))] == ["Bo Lund"]

    (sheet := tmp_path / "people.csv").write_text("id,birth_date\n007,2025-01-31\n")
    for words in (
        ["import", str(sheet)],
        ["import-videos", str(tmp_path)],
        ["export", "--out", str(tmp_path / "out")],
        ["cohort", "show"],
        ["model", "list"],
    ):
        with pytest.raises(EarlylookError, match=r"with --clinic.*Clínica Sur; Maple Pediatrics"):
            run_command(site, *words)
        with pytest.raises(EarlylookError, match="No clinic is called “Oak”"):
            run_command(site, *words, "--clinic", "Oak")
    run_command(site, "import", str(sheet), "--clinic", "CLINICA SUR")
    assert len(ok(bo.get("/api/participants"))["participants"]) == 1
    assert ok(client_for(site, founder).get("/api/participants"))["participants"] == []
    with pytest.raises(EarlylookError, match="is at Maple Pediatrics"):
        run_command(site, "reset-password", founder.email, "--clinic", "Clínica Sur")
    assert "/welcome/" in run_command(site, "reset-password", BIRCH["email"])
