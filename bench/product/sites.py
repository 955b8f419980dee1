"""A site with one of everything, whose simulated cohort is copied up to any size."""

from uuid import uuid4

from sqlalchemy import insert, select

from bench.load.pages import CHANGED, copying, renamed
from earlylook_app.consent.tables import ConsentDecision
from earlylook_app.recordings.tables import Recording
from earlylook_app.screenings.tables import Screening
from tests.access.world import furnish
from tests.site import client_for, make_site, ok, run_jobs


def furnished(folder):
    steps = {"bubbles": 1, "puppy": 1}
    return furnish(make_site(folder, steps, demo=True, requests_per_minute=10**6))


def grow(site, size):
    """The copies have consent and readable tracks, so they count in cohorts."""
    with site.sessions.begin() as db:
        simulated = select(Screening.id, Screening.participant_id).filter_by(simulated=True)
        visits = db.execute(simulated).all()
        tables = (*CHANGED, ConsentDecision)
        rows = {table: db.execute(select(table.__table__)).mappings().all() for table in tables}
        for held in range(len(visits), size, len(visits)):
            ids = {old: uuid4() for visit in visits[: size - held] for old in visit}
            takes = [take for take in rows[Recording] if take["screening_id"] in ids]
            ids |= {take["id"]: uuid4() for take in takes}
            for table, names in CHANGED.items():
                copies = [
                    {f"new_{name}": value for name, value in renamed(row, ids, held).items()}
                    | {"original": row[names[0]]}
                    for row in rows[table]
                    if row[names[0]] in ids
                ]
                db.connection().execute(copying(table.__table__, names), copies)
            consents = [
                {name: ids.get(value, value) for name, value in row.items() if name != "id"}
                for row in rows[ConsentDecision]
                if row["screening_id"] in ids
            ]
            db.execute(insert(ConsentDecision), consents)
            for take in takes:
                _copy_signals(site, take, ids[take["id"]])


def _copy_signals(site, take, new_id):
    old, new = (
        site.vault(f"recordings/{one}", take["wrapped_key"]) for one in (take["id"], new_id)
    )
    new.put("run-1/signals", old.get("run-1/signals"), durable=False)


def analyse(w):
    """A stored analysis grows with its cohort, so its pages need one of this size."""
    client = client_for(w.site, w.staff["administrator"])
    ok(client.post(f"/api/cohorts/{w.cohort}/analyses", json={}))
    run_jobs(w.site)
    w.analysis = ok(client.get("/api/analyses"))[0]["id"]
