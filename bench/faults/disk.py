"""A full disk, under the store and under the database, with a real browser recording."""

import sqlite3
import time
from contextlib import closing

import psycopg
from playwright.sync_api import expect

from bench.faults import client
from bench.faults.services import filled
from earlylook_app.kit.connection import sqlite_file
from tests.browser.chromium import chromium, open_page, press
from tests.browser.test_interruptions import COUNT_RECORDED_BYTES, recorded_bytes
from tests.site import begin_recording, make_link, ok, put_chunk, start_screening, wait_until

RIG = {"small_disks": True}


def _store_full(rig):
    return rig.network.s3.full() if rig.network else filled(rig.disk)


def _refused_clearly(response):
    assert response.status_code == 507, response.text
    assert "disk is full" in response.json()["detail"] and response.headers["Retry-After"]


def _browser_keeps_its_chunks(rig):
    screening = start_screening(rig.api)
    recording = begin_recording(rig.api, start_screening(rig.api), "bubbles")
    with chromium() as browser, open_page(browser, rig.webs[0].url) as page:
        page.add_init_script(COUNT_RECORDED_BYTES)
        page.goto(f"{make_link(rig.api, screening)}/player?step=bubbles")
        press(page, "Start")
        with _store_full(rig):
            _refused_clearly(put_chunk(rig.api, recording, 0, client.VIDEO))
            expect(page.get_by_role("heading", name="Sending the recording")).to_be_visible()
            expect(page.get_by_text("It is kept on this device, and we keep")).to_be_visible()
            page.reload()
            expect(page.get_by_text("It is kept on this device, and we keep")).to_be_visible()

        def arrived():
            page.wait_for_timeout(100)
            return [t for t in ok(rig.api.get(f"/api{screening}/recordings")) if t["reached_end"]]

        path = f"/api{screening}/recordings/{wait_until(arrived)[0]['id']}"
        assert client.outcome(rig, path)["state"] == "tracked"
        assert len(client.stored(rig, path)) == recorded_bytes(page) > 0
        return f"all {recorded_bytes(page):,} bytes arrived, after a reload"


def _database_full(rig):
    """PostgreSQL takes rows until it needs a new page."""
    recording, acknowledged = begin_recording(rig.api, start_screening(rig.api), "bubbles"), 0
    with filled(rig.disk):
        while (answer := put_chunk(rig.api, recording, acknowledged, b"x")).is_success:
            acknowledged += 1
            assert acknowledged < 2000, "Never refused."
        _refused_clearly(answer)
        time.sleep(3)
    ok(put_chunk(rig.insistent, recording, acknowledged, b"y"))
    assert client.stored(rig, recording) == b"x" * acknowledged + b"y"


def _require_sound_database(rig):
    if rig.network:
        with psycopg.connect(rig.site.settings.database_url.get_secret_value()) as db:
            db.execute("CREATE EXTENSION IF NOT EXISTS amcheck")
            indexes = "pg_class WHERE relkind = 'i' AND relnamespace = 'public'::regnamespace"
            db.execute(f"SELECT bt_index_check(oid, true) FROM {indexes}")
    else:
        with closing(sqlite3.connect(sqlite_file(rig.site.settings), timeout=60)) as db:
            assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def run(rig, rng, quick):
    client.undisturbed(rig)
    found = {"Chromium": _browser_keeps_its_chunks(rig)}
    with client.steady_traffic(rig, families=1 if quick else 2) as sent:
        _database_full(rig)
        for _ in range(0 if quick else 5):
            time.sleep(rng.uniform(1, 4))
            with _store_full(rig):
                time.sleep(rng.uniform(2, 12))
    _require_sound_database(rig)
    assert all(command.alive() for command in rig.commands)
    return found | {
        "screenings, each whole and equal": len(sent),
        "requests that had to be repeated": dict(rig.insistent.obstacles),
    }
