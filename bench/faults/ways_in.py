"""Each way in which a video reaches the site. Each returns why it was refused, or None."""

import time

from bench.faults import client
from earlylook_app.batches.files import describe
from tests.site import ok, put_chunk, start_screening, wait_until


def as_recording(rig, video, step="bubbles"):
    recording = client.send(rig.api, start_screening(rig.api), step, video)
    return client.outcome(rig, recording)["error"]


def as_set_up_test(rig, video):
    return as_recording(rig, video, None)


def as_movie(rig, video, study="complexity", replaces="bubbles.mp4"):
    slot = {"study": study, "language": "en", "replaces": replaces}
    sent = ok(rig.api.post("/api/media", params=slot, files={"file": video}))
    return client.outcome(rig, f"/api/media/{sent['id']}")["error"]


def in_batch(rig, video):
    code = f"P{time.monotonic_ns()}"
    table = f"id,age_months\n{code},24\n"
    ok(rig.api.post("/api/imports?consented=true", content=table))
    (path := rig.scratch / f"{code}_bubbles.mp4").write_bytes(video)
    offer = {"files": [describe(path.name, path).model_dump()]}
    started = ok(rig.api.post("/api/batches", json=offer))
    batch = f"/api/batches/{started['id']}"
    recording = f"{batch}/recordings/{started['uploads'][0]['recording_id']}"
    ok(put_chunk(rig.api, recording, 0, video))
    ok(rig.api.post(f"{recording}/complete"))

    def ended():
        [file] = ok(rig.api.get(batch))["files"]
        return file["status"] in ("done", "failed") and file

    return wait_until(ended, client.PATIENCE_SECONDS)["reason"]


FOR_VIDEOS = (as_recording, as_set_up_test, as_movie, in_batch)
