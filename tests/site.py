"""Real sites for tests: in this process behind a test client, or under `earlylook serve`."""

import hashlib
import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from datetime import timedelta
from functools import cache
from unittest import mock
from uuid import uuid4

import httpx
from fastapi.testclient import TestClient
from sqlalchemy import select
from typer.testing import CliRunner

from earlylook_app.accounts import tokens
from earlylook_app.accounts.caller import Caller
from earlylook_app.accounts.passwords import hash_password
from earlylook_app.accounts.tables import Role, User
from earlylook_app.cli import app
from earlylook_app.clinics.tables import Clinic
from earlylook_app.commands import options
from earlylook_app.kit.clock import now
from earlylook_app.kit.connection import sqlite_file
from earlylook_app.kit.database import Base
from earlylook_app.kit.settings import Settings
from earlylook_app.shipped import STATIC
from earlylook_app.site import Site
from earlylook_app.web.app import create_app
from earlylook_worker.runner import run_next
from tests.waiting import free_port, wait_until

PASSWORD = "a long test password"
SAMPLE = STATIC / "sample" / "face.mp4"
SHORT_STEPS = {"bubbles": 3, "puppy": 3}
_password_hash = cache(lambda: hash_password(PASSWORD))


def make_site(folder, steps=SHORT_STEPS, demo=False, **settings):
    """A site whose protocol plays the first seconds of the given movies; None for the real one."""
    site = Site.open(Settings(data=folder, **settings), create_as_demo=demo)
    if steps:
        text = 'key = "complexity"\ntitle = "Short"\nstimuli = "short"\nage_months = [17, 36]\n'
        text += "on_lap = true\n"
        for key, seconds in steps.items():
            condition = "non-social" if key in ("puppy", "dog") else "social"
            text += f'[[steps]]\nkey = "{key}"\ntitle = "{key.title()}"\nseconds = {seconds}\n'
            text += f'condition = "{condition}"\nmedia = "{key}.mp4"\n'
        (folder / "protocols").mkdir(exist_ok=True)
        (folder / "protocols" / "complexity.toml").write_text(text)
    return site


def add_clinic(site, name="Maple Pediatrics"):
    with site.sessions.begin() as db:
        db.add(clinic := Clinic(name=name))
    return clinic


def add_user(site, clinic, role="clinician", name="Dr. Rivera", operator=False):
    """Signs in with `user.email` and PASSWORD."""
    email = f"{role}-{uuid4().hex[:6]}@example.org"
    user = User(clinic=clinic, name=name, email=email, role=Role(role), operator=operator)
    user.password_hash = _password_hash()
    with site.sessions.begin() as db:
        db.add(user)
    return user


def bearer(site, user):
    with site.sessions.begin() as db:
        secret = tokens.create(db, Caller.of(user), tokens.NewToken(name="test"))
    return {"Authorization": f"Bearer {secret}"}


@cache
def _application():
    return create_app(None)


def client_for(site, user=None):
    """With a user, it carries their token, which opens pages as well as the API."""

    async def application(scope, receive, send):
        _application().state.site = site
        await _application()(scope, receive, send)

    return TestClient(application, headers=bearer(site, user) if user else None)


def _csrf_token(client, page):
    return re.search(r'name="csrf-token" content="([^"]+)"', client.get(page).text)[1]


def submit(client, path, page="/sign-in", **fields):
    """Post a form as a browser would, with the CSRF token from `page`."""
    return client.post(path, data=fields | {"csrf_token": _csrf_token(client, page)})


def use_csrf_header(client, page):
    """Open a page, and from then on send its CSRF token as the player does."""
    client.headers["X-CSRF-Token"] = _csrf_token(client, page)


def ok(response):
    assert response.is_success, response.text
    return response.json() if response.content else None


def add_child(client, months=21, **details):
    born = now().date() - timedelta(days=round(30.44 * months) + 5)
    details = {"given_name": "Ada", "family_name": "Okafor", "birth_date": str(born)} | details
    return ok(client.post("/api/participants", json=details))


def start_screening(client, child=None, research=False, study="complexity"):
    """A screening with consent. Returns its page's path; its API is under /api + that."""
    child = child or add_child(client)
    screening = ok(
        client.post(f"/api/participants/{child['id']}/screenings", json={"study": study})
    )
    path = f"/screenings/{screening['id']}"
    ok(client.post(f"/api{path}/consent", json={"care": True, "research": research}))
    return path


def make_link(client, screening, **entry):
    return httpx.URL(ok(client.post(f"/api{screening}/links", json=entry))["url"]).path


def begin_recording(client, screening, step, **entry):
    recording = f"/api{screening}/recordings/{uuid4()}"
    ok(client.put(recording, json={"step": step} | entry))
    return recording


def put_chunk(client, recording, number, content, spans=None):
    headers = {"X-Checksum-SHA256": hashlib.sha256(content).hexdigest()}
    headers |= {"X-Spans": json.dumps(spans)} if spans else {}
    return client.put(f"{recording}/chunks/{number}", content=content, headers=headers)


def upload(client, screening, step, video=None, **completion):
    video = SAMPLE.read_bytes() if video is None else video
    recording = begin_recording(client, screening, step)
    starts = range(0, len(video), 2**20)
    for number, start in enumerate(starts):
        ok(put_chunk(client, recording, number, video[start : start + 2**20]))
    ok(client.post(f"{recording}/complete", json={"chunks": len(starts)} | completion))
    return recording


def run_jobs(site):
    while run_next(site):
        pass


def environment(settings):
    """For a command that is to open the site with these settings."""
    return os.environ | {f"EARLYLOOK_{k.upper()}": str(v) for k, v in settings.items()}


def invoke(settings, *words, **variables):
    """`earlylook WORDS`, as if in a process of its own. What it raises is in the result."""
    with mock.patch.object(options, "_held", []):
        done = CliRunner().invoke(
            app, [*map(str, words)], env=settings.as_environment() | variables
        )
        for lock in options._held:
            lock.thing.close()
    return done


def run_command(site, *words):
    """What `earlylook WORDS` prints on this site."""
    done = invoke(site.settings, *words)
    if done.exception and not isinstance(done.exception, SystemExit):
        raise done.exception
    assert done.exit_code == 0, done.output
    return done.output


def stored_names(site, ending=""):
    return [name for name in site.store.names() if re.search(f"{ending}$", name)]


def stored_rows(site):
    """All that the database holds, as bytes to search. For SQLite, that includes freed pages."""
    if not site.settings.database_url:
        return sqlite_file(site.settings).read_bytes()
    with site.sessions() as db:
        rows = [db.execute(select(table)).all() for table in Base.metadata.sorted_tables]
    values = (value for table in rows for row in table for value in row)
    return b" ".join(v if isinstance(v, bytes) else str(v).encode() for v in values)


class LiveServer:
    """A real `earlylook serve` (`demo`, `web`), to kill and start again on the same port."""

    def __init__(self, folder, command="serve", **settings):
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        self.log = folder.with_name(f"{folder.name}.log")
        self._command = [sys.executable, "-m", "earlylook_app", command]
        self._command += ["--data", str(folder), "--port", str(port)]
        self._environment = environment({"workers": 1, "lease_seconds": 5} | settings)

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self._command, env=self._environment, stdout=log, stderr=log
            )
        wait_until(self._ready, 180)

    def _ready(self):
        assert self.process.poll() is None, self.log.read_text()
        try:
            return httpx.get(f"{self.url}/readyz").is_success
        except httpx.TransportError:
            return False

    def kill(self):
        self.process.kill()
        self.process.wait()


@contextmanager
def serving(folder, command="serve", **settings):
    server = LiveServer(folder, command, **settings)
    try:
        server.start()
        yield server
    finally:
        server.kill()
