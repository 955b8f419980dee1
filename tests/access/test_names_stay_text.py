"""Names, notes and file names that look like markup, code or formulas come out as typed."""

import csv
import email.policy
import io
import re
import zipfile
from collections import defaultdict
from html.parser import HTMLParser

import pytest

from tests.access.requests import RULES, request, stacks
from tests.access.who_may import may
from tests.access.world import hostile, kept_running, undone
from tests.clinic import pdf_pages
from tests.mail import receiving_mail
from tests.site import client_for, ok

BEFORE, AFTER = hostile("\n").split("\n")
SAFE_NAME = r"[\w.-]+(/[\w.-]+)*"


@pytest.fixture(scope="module", params=stacks("laptop"))
def world(world_on, request):
    return world_on(request.param)


class Markup(HTMLParser):
    """What a reader of a page or a figure is shown."""

    def __init__(self, source):
        super().__init__()
        self.parts = []
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        assert "evil" not in tag + "".join(name for name, _ in attributes), self.get_starttag_text()
        self.parts += [value for _, value in attributes if value]

    def handle_data(self, text):
        self.parts.append(text)


def cells(content):
    found = [cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in row]
    assert [cell for cell in found if re.match(r"[=+@]|-[^\d.]", cell)] == []
    return found


def texts(kind, content):
    """Pairs of a kind of file and its text, with archives opened."""
    if kind == "zip":
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in archive.namelist():
                assert re.fullmatch(SAFE_NAME, name)
                yield from texts(name.rpartition(".")[2], archive.read(name))
    elif kind in ("html", "svg"):
        yield kind, " ".join(Markup(content.decode()).parts)
    elif kind == "csv":
        yield kind, " ".join(cells(content))
    elif kind == "pdf":
        yield kind, "".join(pdf_pages(content)).replace(" ", "")


def test_in_pages_figures_pdfs_tables_and_the_names_of_downloads(world):
    wanted = [r for r in RULES if r.startswith("GET") or re.search("/(copy|report|dry-run)$", r)]
    asked = [request(world, r) for r in wanted if may("operator", r) or "/link/" in r]
    asked += [
        {"method": "GET", "url": f"/screenings/{world.signed}"},
        {"method": "GET", "url": f"/api/analyses/{world.analysis}/all.zip"},
        {"method": "GET", "url": "/children", "params": {"q": hostile("Searched")}},
        {"method": "POST", "url": "/children/new", "data": {"given_name": hostile("Refused")}},
        {
            "method": "POST",
            "url": "/research/import/preview",
            "content": f"id,age_months\n{hostile('Cell')},24",
        },
        {
            "method": "POST",
            "url": f"/api/cohorts/{world.cohort}/export",
            "json": {"identified": True},
        },
    ]
    intact = defaultdict(set)
    with kept_running(client_for(world.site, world.staff["operator"])) as client:
        for one in asked:
            with undone(world.site):
                response = client.request(**one)
            if offered := response.headers.get("Content-Disposition"):
                assert re.fullmatch(f'(inline|attachment); filename="{SAFE_NAME}"', offered)
            media_type = response.headers.get("Content-Type", "/")
            for kind, text in texts(re.split("[/;+]", media_type)[1], response.content):
                intact[kind].update(
                    re.findall(rf"{re.escape(BEFORE)}(\w+){re.escape(AFTER)}", text)
                )

    child = {"Zqgiven_name", "Zqfamily_name", "Zqrecord_number", "Zqconcern"}
    signed = {"Maple", "Contact", "Founder", "ZqNote", "ZqAddendum"}
    others = {"ZqOperator", "ZqCohort", "ZqFile", "Oak", "Invited", "Searched", "Refused", "Cell"}
    assert intact["html"] >= child | signed | others
    assert intact["pdf"] >= child | signed | {"Group0"}
    assert intact["csv"] >= {"Group0", "Wing0"}
    assert "svg" in intact  # Figures were read too. They draw their letters as outlines.


def test_in_mail(world):
    client = client_for(world.site, world.staff["clinician"])
    with receiving_mail(world.site.settings.smtp_port) as inbox, undone(world.site):
        links = f"/api/screenings/{world.begun}/links"
        for to, error in [
            ("a@b.example", None),
            ("a@b.example,c@d.example", "That is not one valid email address."),
        ]:
            assert ok(client.post(links, json={"email": to}))["mail_error"] == error

    (envelope,) = inbox
    message = email.message_from_bytes(envelope.content, policy=email.policy.default)
    (sender,) = message["From"].addresses
    assert (sender.display_name, sender.addr_spec) == (hostile("Maple"), "clinic@a.example")
    assert message["Subject"].strip() == f"Your screening link from {hostile('Maple')}"
    assert message.get_content_type() == "text/plain"
    assert hostile("Contact") in message.get_content()
    assert not re.search(r"Zq\w+#panic", message.get_content())
