"""How long the list and result pages take with many children, over real HTTP."""

import random
import time
from datetime import timedelta
from uuid import uuid4

import httpx
import numpy as np
from sqlalchemy import bindparam, insert, select, text

from earlylook_app.accounts.tables import User
from earlylook_app.demo.filling import fill
from earlylook_app.demo.visitor import visitor_password
from earlylook_app.kit.settings import Settings
from earlylook_app.kit.text import fold
from earlylook_app.participants.tables import Identity, Participant
from earlylook_app.recordings.tables import Recording
from earlylook_app.results.tables import Result
from earlylook_app.screenings.tables import Screening
from earlylook_app.site import Site
from tests.site import bearer, serving

REQUESTS = 200
NAMES = ["Ada", "José", "Mei", "Noah", "Imani", "Luca", "Priya", "Omar", "Sofía", "Theo"]


CHANGED = {
    Participant: ("id", "pseudonym", "active_at", "in_care"),
    Identity: ("participant_id", "given_name", "record_number", "search_text"),
    Screening: ("id", "participant_id", "signed_at"),
    Recording: ("id", "screening_id"),
    Result: ("screening_id",),
}


def multiply(site, children):
    """Copy the demo's rows, each time under new ids and names, until there are enough."""
    with site.sessions.begin() as db:
        originals = {t: db.execute(select(t.__table__)).mappings().all() for t in CHANGED}
        for round_ in range(1, -(-children // len(originals[Participant]))):
            ids = {row["id"]: uuid4() for rows in originals.values() for row in rows if "id" in row}
            for table, names in CHANGED.items():
                copies = [
                    {f"new_{name}": value for name, value in renamed(row, ids, round_).items()}
                    | {"original": row[names[0]]}
                    for row in originals[table]
                ]
                db.connection().execute(copying(table.__table__, names), copies)


def copying(table, changed):
    """The large columns never leave the database."""
    values = [bindparam(f"new_{c.name}", type_=c.type) if c.name in changed else c for c in table.c]
    original = select(*values).where(table.c[changed[0]] == bindparam("original"))
    return insert(table).from_select(table.c, original)


def renamed(row, ids, round_):
    new = {name: ids[row[name]] for name in ("id", "participant_id", "screening_id") if name in row}
    if "pseudonym" in row:
        new["pseudonym"] = f"{row['pseudonym']}{round_}"
        new["in_care"] = True
        new["active_at"] = row["active_at"] - timedelta(hours=round_)
    if "signed_at" in row:
        new["signed_at"] = None  # Reviews are not copied.
    if "given_name" in row:
        name, number = random.choice(NAMES), uuid4().hex[:10]
        search_text = fold(f"{name} {row['family_name']} {number}")
        new |= {"given_name": name, "record_number": number, "search_text": search_text}
    return new


def measure(folder, settings, children=100_000):
    random.seed(0)
    site = Site.open(Settings(data=folder, **settings), create_as_demo=True)
    visitor_password(site)
    fill(site, on_start=lambda: None)
    multiply(site, children)
    with site.sessions.begin() as db:
        if settings:
            db.execute(text("ANALYZE"))  # As autovacuum does while a site grows.
    with site.sessions() as db:
        headers = bearer(site, db.scalars(select(User)).first())
        screenings = db.execute(select(Screening.id, Screening.participant_id)).all()
        numbers = db.scalars(select(Identity.record_number)).all()
    pages = {
        "first page": lambda: "/",
        "list": lambda: f"/children?page={random.randint(1, 50)}",
        "search by name": lambda: f"/children?q={random.choice(NAMES)}",
        "search with no match": lambda: f"/children?q={uuid4().hex}",
        "search by record number": lambda: f"/children?q={random.choice(numbers)}",
        "audit log": lambda: "/admin/audit",
        "child": lambda: f"/children/{random.choice(screenings).participant_id}",
        "result": lambda: f"/screenings/{random.choice(screenings).id}",
    }
    print(f"{len(numbers):,} children, {REQUESTS} requests a page")
    with (
        serving(folder, "demo", workers=0, **settings) as server,
        httpx.Client(base_url=server.url, headers=headers, follow_redirects=True) as client,
    ):
        for name, address in pages.items():
            times = []
            for _ in range(REQUESTS):
                start = time.perf_counter()
                client.get(address()).raise_for_status()
                times.append(1000 * (time.perf_counter() - start))
            median, slow = np.percentile(times, [50, 95])
            print(f"{name:24} median {median:5.1f} ms   95th percentile {slow:5.1f} ms")
