"""Runs the services of docker-compose.yml as plain processes, on loopback addresses."""

import json
import os
import shutil
import signal
import socketserver
import subprocess
import threading
from graphlib import TopologicalSorter
from ipaddress import IPv4Address
from pathlib import Path

from bench.compose.image import REPOSITORY, SYSTEM_PATH, as_user, moved
from tests.stack import program
from tests.waiting import free_port, wait_until


def read_services():
    command = [program("docker-compose", "docker-compose"), "--env-file", os.devnull, "config"]
    text = subprocess.check_output([*command, "--format", "json"], cwd=REPOSITORY, text=True)
    return json.loads(text.replace("$$", "$"))["services"]


class Container:
    def __init__(self, project, name, number):
        self.name, self.address = name, f"127.0.0.{11 + number}"
        self.service = service = project.services[name]
        image, own = project.image, project.root / f"{name}-{number}"
        self.log, self._user, self._folder = own.with_suffix(".log"), image.user, own
        self._places = image.places | project.places | {"/run/earlylook": project.own(own)}
        self._places |= {
            "0.0.0.0": self.address,
            "http://127.0.0.1:8000": f"http://{self.address}:{project.web}",
        }
        for volume in service.get("volumes", ()):
            if volume["type"] == "volume" and "build" not in service:
                self._places[volume["target"]] = project.volume(volume["source"])
        given = {key: self._moved(value) for key, value in service.get("environment", {}).items()}
        inside = image.environment if "build" in service else project.foreign_environment
        self.environment = inside | project.settings | given

    def _moved(self, text):
        return moved(text, self._places)

    def run(self, *command, **options):
        """As `docker compose exec` does."""
        return subprocess.run(**self._options(command), capture_output=True, text=True, **options)

    def _options(self, command):
        where = {"cwd": self._folder, "env": self.environment, **as_user(self._user)}
        return {"args": [self._moved(word) for word in command], **where}

    def start(self, *extra):
        with self.log.open("a") as log:
            options = self._options([*self.service["command"], *extra])
            self.process = subprocess.Popen(**options, stdout=log, stderr=log)

    def healthy(self):
        kind, *test = self.service["healthcheck"]["test"]
        command = ["sh", "-c", *test] if kind == "CMD-SHELL" else test
        return self.run(*command).returncode == 0

    def wait_until_healthy(self):
        wait_until(lambda: self.process.poll() is not None or self.healthy(), 300)
        assert self.process.poll() is None, self.log.read_text()

    def stop(self):
        # The signal that PostgreSQL's image asks for.
        self.process.send_signal(signal.SIGINT if self.name == "postgres" else signal.SIGTERM)
        self.process.wait(10)  # After this, Docker would kill it.


class Project:
    def __init__(self, root, image, scale, settings):
        self.root, self.image, self.services = root, image, read_services()
        self.web, self.https, self.http, check, self.postgres, self.redis = (
            free_port() for _ in range(6)
        )
        self.url, self.settings, self.running = f"https://localhost:{self.https}", settings, []
        self.places = {
            "postgres:5432": f"127.0.0.1:{self.postgres}",
            "redis:6379": f"127.0.0.1:{self.redis}",
            "redis-cli": f"redis-cli -p {self.redis}",
            "8000": self.web,
            "http://127.0.0.1:2020": f"http://127.0.0.1:{check}",
            "https://localhost": self.url,
            "/etc/caddy": root,
            self.services["proxy"]["networks"]["front"]["ipv4_address"]: "127.0.0.1",
        }
        shutil.copy(program("caddy", "caddy"), root)
        programs = Path(program("postgres", "postgresql")).parent
        self.foreign_environment = {  # What the other images set themselves.
            "PATH": f"{root}:{programs}:{SYSTEM_PATH}",
            "HOME": str(self.volume("certificates")),
            "XDG_DATA_HOME": str(self.volume("certificates")),
            "PGDATA": str(self.volume("database")),
            "PGPORT": str(self.postgres),
        }
        order = TopologicalSorter({n: s.get("depends_on", ()) for n, s in self.services.items()})
        self.containers = {
            name: [Container(self, name, number) for number in range(scale.get(name, 1))]
            for name in order.static_order()
        }
        self._write_caddyfile(_name_server([one.address for one in self.containers["web"]]))

    def own(self, folder):
        folder.mkdir(mode=0o700, exist_ok=True)
        os.chown(folder, self.image.user, self.image.user)
        return folder

    def volume(self, name):
        return self.image.places["/secrets"] if name == "secrets" else self.own(self.root / name)

    def _write_caddyfile(self, name_server):
        text = moved((REPOSITORY / "deploy" / "Caddyfile").read_text(), self.places)
        ports = f"default_bind 127.0.0.1\nhttp_port {self.http}\nhttps_port {self.https}"
        text = text.replace("admin off", f"admin off\n{ports}")
        text = text.replace("versions ipv4", f"versions ipv4\nresolvers 127.0.0.1:{name_server}")
        (self.root / "Caddyfile").write_text(text)

    def _set_up_postgres(self, container):
        """In place of its image's entry point."""
        given = container.environment
        user, password = given["POSTGRES_USER"], given["POSTGRES_PASSWORD_FILE"]
        options = ["-U", user, "--pwfile", password, "-A", "scram-sha-256", "-E", "UTF8"]
        container.run("initdb", *options, given["POSTGRES_INITDB_ARGS"], check=True)
        create = f"CREATE DATABASE {user}"
        container.run("postgres", "--single", "postgres", input=create, check=True)

    def start(self, container):
        loopback = {
            "postgres": ["-h", "127.0.0.1", "-k", ""],
            "redis": ["--bind", "127.0.0.1", "--port", str(self.redis)],
        }
        container.start(*loopback.get(container.name, ()))
        self.running.append(container)

    def up(self):
        for name, containers in self.containers.items():
            if name == "postgres" and not any(self.volume("database").iterdir()):
                self._set_up_postgres(containers[0])
            for container in containers:
                self.start(container)
            for container in containers:
                if "healthcheck" in container.service:
                    container.wait_until_healthy()
                else:
                    assert container.process.wait() == 0, container.log.read_text()

    def down(self):
        while self.running:
            self.running.pop().stop()


def _name_server(addresses):
    """Stands in for Docker's, which answers a service's name with all its containers."""

    class Answer(socketserver.BaseRequestHandler):
        def handle(self):
            query, channel = self.request
            question = query[12 : query.index(0, 12) + 5]
            head = query[:2] + bytes([0x81, 0x80, 0, 1, 0, len(addresses), 0, 0, 0, 0])
            record = bytes([0xC0, 12, 0, 1, 0, 1, 0, 0, 0, 5, 0, 4])
            records = b"".join(record + IPv4Address(one).packed for one in addresses)
            channel.sendto(head + question + records, self.client_address)

    server = socketserver.UDPServer(("127.0.0.1", 0), Answer)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.server_address[1]
