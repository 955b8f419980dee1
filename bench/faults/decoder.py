"""Videos that crash or hang the decoder, or get its process killed, among healthy ones."""

import time
from pathlib import Path

from bench.faults import client
from bench.faults.planted.sitecustomize import CRASH, HANG, OUT_OF_MEMORY
from earlylook_app.jobs.tables import Job
from tests.site import ok, start_screening

# A short lease, because the rests between ten attempts add up to 63 of them.
RIG = {"hang_seconds": 30, "lease_seconds": 2}
POISONS = {
    "crash": (CRASH, "crashed or hung"),
    "hang": (HANG, "crashed or hung"),
    "killed for memory": (OUT_OF_MEMORY, "out of memory"),
}
DAMAGED_COPIES = 30


def _poisoned(rig, mark, cause):
    screening, began = start_screening(rig.api), time.monotonic()
    bad = client.send(rig.api, screening, "bubbles", client.VIDEO + mark)
    client.send(rig.api, screening, "puppy")
    healthy = client.send_screening(rig.api)
    client.require_whole(rig, *healthy)
    others_s = time.monotonic() - began
    failed = client.outcome(rig, bad)
    assert failed["state"] == "failed" and cause in failed["error"], failed
    client.result(rig, screening)
    assert failed["error"] in rig.api.get(screening).text
    assert sorted(t["state"] for t in ok(rig.api.get(f"/api{screening}/recordings"))) == [
        "failed",
        "tracked",
    ]
    [job] = rig.jobs(Job.subject_id == client.id_of(bad))
    return (
        f"failed after {job.attempts - 1} attempts and {time.monotonic() - began:.0f} s; "
        f"a healthy screening behind it took {others_s:.0f} s"
    )


def _damaged(rig, rng):
    """The real decoder, on real damage."""
    screening, errors = start_screening(rig.api), []
    for _ in range(DAMAGED_COPIES):
        video = bytearray(client.VIDEO)
        for _ in range(rng.choice([1, 30, 1000])):
            video[rng.randrange(rng.choice([2_000, 30_000, 400_000]))] = rng.randrange(256)
        take = client.outcome(rig, client.send(rig.api, screening, "bubbles", bytes(video)))
        errors.append(take["error"])
    assert not [error for error in errors if error and "The analysis" in error], errors
    return f"{errors.count(None)} tracked, {sum(map(bool, errors))} refused with a cause"


def run(rig, rng, quick):
    client.undisturbed(rig)
    found = {name: _poisoned(rig, *POISONS[name]) for name in (["crash"] if quick else POISONS)}
    if not quick:
        found["randomly damaged copies"] = _damaged(rig, rng)
    for web in rig.webs:
        assert web.alive()
        libraries = Path(f"/proc/{web.pid}/maps").read_text()
        assert rig.forked or "libavformat" not in libraries, "The web process loaded FFmpeg."
    return found
