"""The deployment's files agree with the app. `python -m bench.compose` runs them."""

import re
import stat
import subprocess
import sys
from fnmatch import fnmatch
from pathlib import Path

import yaml
from fastapi.routing import iter_route_contexts
from typer.main import get_command

from earlylook_app.cli import app
from earlylook_app.kit.settings import Settings
from earlylook_app.web.app import MAX_BODY_BYTES, create_app

ROOT = Path(__file__).parents[1]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


def test_the_commands_and_settings_exist():
    known = {f"EARLYLOOK_{name.upper()}" for name in (*Settings.model_fields, "secrets")}
    for name in ("migrate", "web", "worker", "scheduler"):
        _, command, *options = SERVICES[name]["command"]
        get_command(app).commands[command].make_context(command, options)
        assert set(SERVICES[name]["environment"]) <= known


def test_only_the_proxy_has_ports_and_all_that_stays_is_checked():
    assert [name for name, service in SERVICES.items() if "ports" in service] == ["proxy"]
    for service in SERVICES.values():
        assert ("healthcheck" in service) == (service["restart"] == "unless-stopped")


def test_the_proxy_admits_every_body_that_the_app_does():
    text = (ROOT / "deploy" / "Caddyfile").read_text()
    movies = re.search(r"@movies path (.*)", text)[1].split()
    megabytes = dict(re.findall(r"request_body @(\w+) {\s+max_size (\d+)MB", text))
    limits = {MAX_BODY_BYTES}
    for route in iter_route_contexts(create_app(None).routes):
        limits.add(limit := getattr(route.original_route, "max_body_size", None) or MAX_BODY_BYTES)
        kind = "movies" if any(fnmatch(route.path, path) for path in movies) else "others"
        assert limit < int(megabytes[kind]) * 10**6, route.path
    assert max(limits) > 10**9


def test_secrets_are_made_once_and_read_as_settings(tmp_path, monkeypatch):
    def make():
        script = [sys.executable, ROOT / "deploy" / "make_secrets.py", tmp_path]
        assert not subprocess.check_output([*script, *SERVICES["secrets"]["command"][3:]])
        return {path.name: path.read_text() for path in tmp_path.iterdir()}

    first = make()
    assert make() == first
    monkeypatch.setenv("EARLYLOOK_SECRETS", str(tmp_path))
    url = Settings(data=tmp_path).database_url.get_secret_value()
    assert url == f"postgresql://earlylook:{first['postgres-password']}@postgres:5432/earlylook"
    assert stat.S_IMODE((tmp_path / "EARLYLOOK_DATABASE_URL").stat().st_mode) == 0o600
