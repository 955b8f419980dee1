"""Input past each stated limit, on every way in, with each process held to 1 GB."""

import http.client
import json
import re
import sys
import time
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from uuid import uuid4

import httpx
import psutil

from bench.faults import oversized, rushes, ways_in
from bench.faults.client import undisturbed
from tests.site import begin_recording, make_link, start_screening

# A quarter of the default, which a busy machine can still exceed. Real rushes must pass even so.
RIG = {"requests_per_minute": 300}
CAP_BYTES, SECONDS = 10**9, 2
SLOT = "study=complexity&language=en&replaces=bubbles.mp4"
SET = "study=expressiveness&language=en"
JSON, FORM = "application/json", "multipart/form-data; boundary=x"


def _declared(rig, method, path, kind):
    """Announces 3 GB and sends none of it, so only a refusal can come back."""
    url = httpx.URL(rig.webs[0].url)
    with closing(http.client.HTTPConnection(url.host, url.port, timeout=60)) as connection:
        headers = {"Content-Length": str(3 * 10**9), "Content-Type": kind}
        connection.request(method, path, headers=rig.headers | headers)
        answer = connection.getresponse()
        return httpx.Response(answer.status, content=answer.read())


def _sizes(rig):
    screening = start_screening(rig.api)
    recording, link = begin_recording(rig.api, screening, "bubbles"), make_link(rig.api, screening)
    for method, path, kind, limit in [
        ("PUT", f"{recording}/chunks/0", "", "16 MB"),
        ("POST", f"{recording}/complete", JSON, "1 MB"),
        ("PUT", f"/api/batches/{uuid4()}/recordings/{uuid4()}/chunks/0", "", "8 MB"),
        *(("POST", path, JSON, "40 MB") for path in ("/api/batches", "/research/videos/dry-run")),
        *(("POST", f"/{part}/media?{SLOT}", FORM, "1 GB") for part in ("api", "admin")),
        *(("POST", f"/{part}/media/photographs?{SET}", FORM, "1 GB") for part in ("api", "admin")),
        *(("POST", path, "", "20 MB") for path in ("/api/imports", "/research/import/preview")),
        *(("POST", f"/{part}/versions", FORM, "32 MB") for part in ("api", "references")),
        *(("POST", path, FORM, "1 MB") for path in ("/sign-in", f"{link}/delete")),
    ]:
        name = re.sub(r"[\w-]{30,}|\?.*", "", path)
        yield f"3 GB to {name}", partial(_declared, rig, method, path, kind), f"limit of {limit}"
    unannounced = (bytes(2**20) for _ in range(20))
    put = partial(rig.api.put, f"{recording}/chunks/0", headers={"X-Checksum-SHA256": "0"})
    yield "20 MB of no stated length", partial(put, content=unannounced), "limit of 16 MB"
    yield "chunk 10,000", partial(rig.api.put, f"{recording}/chunks/10000"), "less than 10000"


def _contents(rig, quick):
    post = rig.api.post
    as_json = partial(post, "/api/batches/dry-run", headers={"Content-Type": JSON})
    empty = b"[%b{}]" % (b"{}," * 10**7)
    yield "10 million JSON objects", partial(as_json, content=empty), "400,000 values"
    yield "JSON 100,000 deep", partial(as_json, content=b"[" * 10**5), "parsing"
    files = [{"path": "a", "size": 1, "fingerprint": ""}] * 50_001
    yield "50,001 files", partial(as_json, content=json.dumps({"files": files})), "at most 50000"
    model = partial(post, "/api/versions")
    yield "a model of 10 million parts", partial(model, files={"file": empty}), "parts"
    yield "a model 100,000 deep", partial(model, files={"file": b"[" * 10**5}), "recursion"
    for number, (name, table, words) in enumerate(oversized.tables()):
        yield name, partial(post, "/api/imports", content=table), words
        if number == 0 or (name.startswith("xlsx") and not quick):
            sent = partial(post, f"/api/media/photographs?{SET}", files={"file": table})
            if number < 8:  # The others are read until their header is missed.
                yield f"{name}, with photographs", sent, words
                offer = {"files": [], "manifest": oversized.in_base64(table)}
                yield f"{name}, as a manifest", partial(as_json, json=offer), words


def _decoded(rig):
    for name, video, words in oversized.videos(rig.scratch):
        for way in ways_in.FOR_VIDEOS:
            yield f"{name} {way.__name__}", partial(way, rig, video), words
    slot = ("expressiveness", "stimuli/pictures/pleasant_01.webp")
    yield "100 megapixels", partial(ways_in.as_movie, rig, oversized.picture(), *slot), "megapixels"


def _cpu_seconds(processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)


def _peak_megabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s+(\d+)", status)[1]) * 1024 // 10**6


def run(rig, rng, quick):
    undisturbed(rig)
    ways_in.as_movie(rig, b"starts a background worker")
    webs, workers = [psutil.Process(web.pid) for web in rig.webs], rig.workers()
    for process in (*webs, *workers):
        process.rlimit(psutil.RLIMIT_DATA, (CAP_BYTES, psutil.RLIM_INFINITY))
    cases = [*_sizes(rig), *_contents(rig, quick)]
    rng.shuffle(cases)
    walls, cpus = {}, {}
    for name, attempt, words in [*_decoded(rig), *cases]:
        serving = [*webs, *rig.workers()]
        began, used = time.monotonic(), _cpu_seconds(serving)
        answer = attempt()
        walls[name] = time.monotonic() - began
        with suppress(psutil.NoSuchProcess):  # An idle background worker ends.
            cpus[name] = _cpu_seconds(serving) - used
        if isinstance(answer, httpx.Response):
            assert answer.is_client_error, (name, answer.status_code, answer.text[:300])
            answer = answer.text
        assert answer and words in answer, (name, answer and answer[:300])
        print(f"{cpus.get(name, 0):5.2f} s CPU {walls[name]:5.2f} s {name}", file=sys.stderr)
    slowest = max(cpus, key=cpus.get)
    found = {
        "inputs refused with their cause": len(walls),
        "most CPU time": f"{cpus[slowest]:.2f} s ({slowest})",
        "longest wait": f"{max(walls.values()):.2f} s",
        **rushes.run(rig, quick),
        "peak memory of a web process": f"{max(map(_peak_megabytes, webs))} MB",
        "peak memory of a worker": f"{max(map(_peak_megabytes, rig.workers()))} MB",
    }
    # Tests share their machine, so only the benchmark holds to a time.
    assert quick or cpus[slowest] < SECONDS, found
    for process in (*webs, *rig.workers()):
        process.rlimit(psutil.RLIMIT_DATA, (psutil.RLIM_INFINITY,) * 2)
    return found
