"""Many screenings film at once, a chunk a second each, while the workers track what is complete."""

import random
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import numpy as np

from bench.load.footage import filmed
from tests import site as sites

STEP_SECONDS = 20
STEPS = dict.fromkeys(("bubbles", "puppy", "top"), STEP_SECONDS)


def film(url, screening, link, chunks, delay):
    """As a parent's browser does. Gives each chunk's wait from the moment that it was filmed."""
    waits = []
    with httpx.Client(base_url=url, timeout=120, verify=False) as client:
        sites.use_csrf_header(client, f"{link}/player")
        due = time.perf_counter() + delay
        for step in STEPS:
            time.sleep(max(0, due - time.perf_counter()))
            recording = sites.begin_recording(client, screening, step)
            for number, chunk in enumerate(chunks):
                due += 1
                time.sleep(max(0, due - time.perf_counter()))
                sites.ok(sites.put_chunk(client, recording, number, chunk))
                waits.append(1000 * (time.perf_counter() - due))
            sites.ok(client.post(f"{recording}/complete", json={"chunks": len(chunks)}))
    return waits


def measure(folder, settings, screenings=50):
    random.seed(0)
    video = np.frombuffer(filmed(folder, STEP_SECONDS), np.uint8)
    chunks = [part.tobytes() for part in np.array_split(video, STEP_SECONDS)]
    site = sites.make_site(folder, STEPS, **settings)
    headers = sites.bearer(site, sites.add_user(site, sites.add_clinic(site)))
    with (
        sites.serving(folder, workers=2, lease_seconds=20, **settings) as server,
        httpx.Client(base_url=server.url, headers=headers, timeout=120) as staff,
        ThreadPoolExecutor(screenings) as pool,
    ):
        paths = [sites.start_screening(staff) for _ in range(screenings)]
        links = [sites.make_link(staff, path) for path in paths]
        time.sleep(10)  # The workers load their models.
        # Families do not begin in the same second.
        running = [
            pool.submit(film, server.url, path, link, chunks, random.uniform(2, 12))
            for path, link in zip(paths, links, strict=True)
        ]
        waits = np.concatenate([one.result() for one in running])
        median, slow, slowest = np.percentile(waits, [50, 95, 100])
        print(
            f"{screenings} screenings, {len(waits):,} chunks of {len(chunks[0]) / 1e3:.0f} kB: "
            f"median {median:.0f} ms, 95th percentile {slow:.0f} ms, slowest {slowest:.0f} ms",
            flush=True,
        )
