"""Rehearses `docker compose up --scale web=2 --scale worker=2` where no Docker engine runs.

    sudo env PATH="$PATH" .venv/bin/python -m bench.compose

Needs Debian 12's python3-venv, postgresql and redis-server, and caddy and docker-compose on the
PATH. Steps, commands, settings and health checks are read from the Dockerfile and the compose
file; only paths, addresses and ports are moved. Root builds, and the image's user runs everything.
"""

import json
import re
import signal
import ssl
import tempfile
from pathlib import Path

import httpx
import psutil

from bench.compose.containers import Project
from bench.compose.image import Image
from tests.site import PASSWORD, make_link, ok, start_screening, submit, upload, use_csrf_header
from tests.waiting import wait_until


def passed(what):
    print(f"ok  {what}", flush=True)


def browser(project):
    authority = project.volume("certificates") / "caddy/pki/authorities/local/root.crt"
    trust = ssl.create_default_context(cafile=authority)
    return httpx.Client(base_url=project.url, verify=trust, timeout=60, trust_env=False)


def found_site(project, client):
    assert "earlylook welcome" in client.get("/sign-in").text
    printed = project.containers["web"][0].run("earlylook", "welcome", check=True).stdout
    link = re.search(rf"{project.url}(/set-up/\S+)", printed)[1]
    details = {"clinic": "Maple", "name": "Sam Admin", "email": "sam@example.org"}
    assert submit(client, link, link, password=PASSWORD, **details).status_code == 303
    assert len(client.cookies) >= 2 and all(cookie.secure for cookie in client.cookies.jar)
    use_csrf_header(client, "/children")
    passed("the first administrator signs in over verified HTTPS, with secure cookies")
    return link


def screen(client):
    screening = start_screening(client)
    for step in ("bubbles", "puppy"):
        upload(client, screening, step)
    ok(client.post(f"/api{screening}/finish"))
    wait_until(lambda: ok(client.get(f"/api{screening}"))["state"] == "done", 300)
    assert {take["state"] for take in ok(client.get(f"/api{screening}/recordings"))} == {"tracked"}
    assert ok(client.get(f"/api{screening}/result"))["summary"]["measures"]
    assert client.get(f"/api{screening}/report/chart.pdf").content.startswith(b"%PDF")
    return screening


def check_proxy(project, client):
    def believed(source):
        url = f"http://{project.containers['web'][0].address}:{project.web}/sign-in"
        with httpx.Client(transport=httpx.HTTPTransport(local_address=source)) as direct:
            answer = direct.get(url, headers={"X-Forwarded-Proto": "https"})
        return "Secure" in answer.headers["Set-Cookie"]

    assert believed("127.0.0.1") and not believed("127.0.0.9")
    assert httpx.get(f"http://localhost:{project.http}/").headers["Location"].startswith("https:")
    assert client.post("/api/participants", content=b" " * 2**21).status_code == 413
    assert client.post("/api/media/photographs", files={"x": bytes(60 * 2**20)}).status_code == 422
    passed("only the proxy is believed; HTTP redirects; large movies pass, other bodies do not")
    token = (Path(project.volume("secrets")) / "EARLYLOOK_METRICS_TOKEN").read_text()
    metrics = browser(project).get("/api/metrics", headers={"Authorization": f"Bearer {token}"})
    assert 'earlylook_processes{role="urgent"} 2.0' in metrics.text, metrics.text
    passed("metrics count both workers")


def check_failures(project, client, link):
    web, worker, scheduler = (project.containers[name] for name in ("web", "worker", "scheduler"))
    (proxy,), (postgres,), (redis,) = (
        project.containers[n] for n in ("proxy", "postgres", "redis")
    )
    frozen = [psutil.Process(worker[0].process.pid).children()[0]]
    frozen.append(psutil.Process(scheduler[0].process.pid))
    try:
        for process in frozen:
            process.send_signal(signal.SIGSTOP)
        web[0].stop()
        redis.stop()
        assert not (web[0].healthy() or redis.healthy())
        screen(client)
        wait_until(lambda: not (worker[0].healthy() or scheduler[0].healthy()))
        assert web[1].healthy() and worker[1].healthy()
    finally:
        for process in frozen:
            process.send_signal(signal.SIGCONT)
    passed("with Redis, a web and a worker down, their checks fail and a screening gets through")
    postgres.stop()
    wait_until(lambda: not (postgres.healthy() or web[1].healthy()))
    web[1].stop()
    assert not proxy.healthy() and client.get(link).status_code in (502, 503)
    passed("the checks of PostgreSQL, web and the proxy fail when they should")


def check_logs(project, links):
    secrets = [path.read_text() for path in Path(project.volume("secrets")).iterdir()]
    secrets += [(Path(project.image.places["/data"]) / "site.key").read_text().strip()]
    secrets += [link.split("/")[-1] for link in links] + ["Okafor", "sam@example.org", PASSWORD]
    for name, containers in project.containers.items():
        logs = [container.log.read_text() for container in containers]
        assert not [secret for secret in secrets if secret in "".join(logs)], name
        if name not in ("postgres", "redis", "secrets"):
            lines = [[json.loads(line) for line in log.splitlines()] for log in logs]
            if wanted := {"web": "route", "worker": "outcome"}.get(name):
                assert all(any(wanted in line for line in own) for own in lines), name
    passed("every web and worker had work; logs are JSON, without names or secrets")


def rehearse(root):
    root.chmod(0o755)
    image = Image(root)
    installed = [path.name for path in root.glob("opt/earlylook/lib/*/site-packages/*.dist-info")]
    assert not [name for name in installed if re.match("pytest|mypy|ruff|moto|pip-|uv-", name)]
    passed(f"the image builds, with {len(installed)} packages, to run as user {image.user}")
    project = Project(root, image, {"web": 2, "worker": 2}, {"EARLYLOOK_WORKERS": "1"})
    try:
        project.up()
        passed("every service is healthy")
        client = browser(project)
        links = [found_site(project, client), make_link(client, start_screening(client))]
        screening = screen(client)
        passed("a screening goes from consent to its PDF through the proxy")
        check_proxy(project, client)
        check_failures(project, client, links[1])
        project.down()
        project.up()
        assert ok(client.get(f"/api{screening}"))["state"] == "done"
        passed("a second start keeps the secrets, the certificate and the data")
    finally:
        project.down()
    check_logs(project, links)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        rehearse(Path(folder))
