"""Made first-site.tar.xz's `site/` and `answers.json`, which are never to be made again.

It runs only on the code of commit 1cad4b9, the last with migration 0001 alone: copy it into such a
checkout and run `python make_first_site.py FOLDER`. `backup/` is `earlylook backup` of that site in
backup format 1. Everyone in it is simulated, the face is drawn, and its key protects nothing.
"""

import hashlib
import io
import json
import sys
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from uuid import UUID

import av
import pyotp
from sqlalchemy import func, select, update

from earlylook.progress import silent
from earlylook.studies import get_study
from earlylook_app.analyses import service as analyses
from earlylook_app.analyses.tables import Analysed, StoredAnalysis
from earlylook_app.certificates.authority import Authority
from earlylook_app.demo import cohort, filling
from earlylook_app.erasure.service import erase
from earlylook_app.judging.tables import Turn
from earlylook_app.kit.database import Base
from earlylook_app.recordings.files import RecordingFiles
from earlylook_app.recordings.tables import Recording
from earlylook_app.references import validating
from earlylook_app.references.tables import Activation
from earlylook_app.results import service as results
from earlylook_app.screenings.tables import Screening
from tests import site as helpers
from tests.app.test_media import film
from tests.clinic import scoring_on, sign
from tests.site import PASSWORD, add_child, add_user, client_for, ok, run_jobs, start_screening


def second_of_the_sample():
    with av.open(helpers.SAMPLE) as sample, av.open(file := io.BytesIO(), "w", "mp4") as out:
        stream = out.add_stream("libx264", 30, {"crf": "32"}, width=960, height=540)
        for _, frame in zip(range(31), sample.decode(video=0), strict=False):
            out.mux(stream.encode(av.VideoFrame.from_image(frame.to_image())))
        out.mux(stream.encode())
    return file.getvalue()


def simulate(site):
    """A model in use, learnt from 120 simulated children, and one of them with an estimate."""
    study = get_study("complexity")
    everyone, source = list(study.simulate(1)), cohort.source_of(study)
    people = [m for m in everyone if m.label == "autistic"][:40]
    people += [m for m in everyone if m.label == "typical"][:80]
    with site.sessions.begin() as db:
        caller = filling.simulation(db)
        stored = cohort._learn(site, caller, source, people, silent)
        member = replace(people[0], tracks=dict(list(people[0].tracks.items())[:3]))
        screening = cohort._screening(caller.clinic, study, 1, member)
        db.add_all([stored, screening])
        db.flush()
        in_use = {"clinic_id": caller.clinic.id, "study": study.key, "by": caller.name}
        db.add(Activation(stored=stored, prevalence=study.prevalence, **in_use))
        db.add_all([*cohort._store_tracks(site, screening, member), cohort._consent(screening)])
        db.add(results.compute(screening, member.tracks, stored))
        analysis = StoredAnalysis(clinic_id=caller.clinic.id, title=source.name, by=caller.name)
        analysis.request = analyses.Request(cohort=source).model_dump(mode="json")
        found = study.analyse(people[35:45])
        analysis.content = found.model_copy(update={"items": found.items[:2]}).model_dump_json()
        db.add(analysis)
        db.flush()
        db.add(Analysed(analysis_id=analysis.id, screening_id=screening.id))
        later = [replace(m, participant=f"later-{m.participant}") for m in study.simulate(2)]
        request = validating.Request(version=stored.id, cohort=source)
        db.add(validating.on_members(caller, request, validating.model_of(stored), later, silent))
    return f"/screenings/{screening.id}"


def fill_the_clinic(site, api, video):
    filmed = start_screening(api, add_child(api, given_name="Zoë 'Sim'"), research=True)
    take = helpers.upload(api, filmed, "bubbles", video)
    ok(api.put(f"/api{filmed}/mchat", json={"answers": scoring_on(1, 2)}))
    helpers.make_link(api, filmed)
    run_jobs(site)
    ok(api.post(f"{take}/playback"))
    slot = {"study": "complexity", "language": "es", "replaces": "bubbles.mp4"}
    media = ok(api.post("/api/media", params=slot, files={"file": film()}))["id"]
    run_jobs(site)
    ok(api.post(f"/api/media/{media}/use"))
    erased, asked, arriving = (start_screening(api) for _ in range(3))
    for screening in (erased, asked, arriving):
        begun = helpers.begin_recording(api, screening, "bubbles")
        ok(helpers.put_chunk(api, begun, 0, video[:500]))
    with site.sessions.begin() as db:
        db.add(Turn(recording_id=UUID(take[-36:]), judge="Simulated", scores={"joy": 7}))
        for screening, year in ((erased, 2026), (asked, 2999)):
            due = datetime(year, 1, 1, tzinfo=UTC)
            db.execute(update(Screening).filter_by(id=UUID(screening[-36:])).values(erase_at=due))
    erase(site, UUID(erased[-36:]))
    named = {"filmed": filmed, "erased": erased, "asked": asked, "arriving": arriving}
    return named | {"take": take, "media": f"/api/media/{media}"}


def fill_the_rest(site, api, clinic, named):
    ok(sign(api, named["simulated"], note="Simulated: “niño” \\ %s"))
    ok(api.post(f"/api{named['simulated']}/review/addenda", json={"text": "An addendum."}))
    ok(api.put("/api/consent-text", json={"en": "Made-up words.", "es": "Palabras inventadas."}))
    questions = "\n".join(f"{number}. Made-up question?" for number in range(1, 21))
    ok(api.put("/api/mchat/questions", json={"en": questions, "permission": True}))
    ok(api.post("/api/users", json={"name": "New", "email": "new@example.org", "role": "judge"}))
    researcher = add_user(site, clinic, "researcher")
    ok(api.put(f"/api/research/grants/{researcher.id}", json={"video": True}))
    ok(api.post("/api/imports?consented=true", content="id,age_months,sex,visit\n007,20,F,V1\n"))
    file = {"path": "007/bubbles.mp4", "size": 1, "fingerprint": hashlib.sha256().hexdigest()}
    ok(api.post("/api/batches", json={"files": [file]}))
    chosen = ok(api.post("/api/cohorts", json={"name": "Simulated", "simulated": True}))["id"]
    assert api.post(f"/api/cohorts/{chosen}/export", json={}).is_success
    ok(api.put(f"/api/research{named['filmed']}/exclusion", json={"reason": "Too short."}))
    coded = add_user(site, clinic)
    secret = ok((own := client_for(site, coded)).post("/api/me/codes", json={"password": PASSWORD}))
    ok(own.post("/api/me/codes/confirm", json={"code": pyotp.TOTP(secret["secret"]).now()}))
    for email, password in ((researcher.email, PASSWORD), (coded.email, "a wrong password")):
        helpers.submit(client_for(site), "/sign-in", email=email, password=password)
    return {"code_secret": secret["secret"], "authority": Authority.of(site).fingerprint}


def answers(site, api, named):
    report = f"/api{named['simulated']}/report"
    same = [f"{named['take']}/video", f"{named['take']}/faces/0", f"{named['media']}/file"]
    same += [f"{report}/chart.pdf", f"{report}/family.pdf"]
    with site.sessions() as db:
        tracked = db.scalars(select(Recording).filter_by(state="tracked")).all()
        frames = {str(take.id): RecordingFiles(site, take).signals().to_frame() for take in tracked}
    return {
        "sha256": {
            p: hashlib.sha256(api.get(p).raise_for_status().content).hexdigest() for p in same
        },
        "sums": {take: frame.sum().round(3).to_dict() for take, frame in frames.items()},
        "results": {n: ok(api.get(f"/api{named[n]}/result")) for n in ("filmed", "simulated")},
    }


def main(folder):
    site, video = helpers.make_site(folder / "site", {"bubbles": 0.5}), second_of_the_sample()
    clinic = helpers.add_clinic(site, "Simulated clinic")
    api = client_for(site, add_user(site, clinic, "administrator"))
    named = fill_the_clinic(site, api, video) | {"simulated": simulate(site)}
    named |= fill_the_rest(site, api, clinic, named) | {"video": hashlib.sha256(video).hexdigest()}
    (folder / "answers.json").write_text(json.dumps(named | answers(site, api, named)))
    with site.sessions() as db:
        for table in Base.metadata.sorted_tables:
            assert db.scalar(select(func.count()).select_from(table)), table.name


if __name__ == "__main__":
    main(Path(sys.argv[1]))
