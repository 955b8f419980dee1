"""Runs the web application and its workers until told to stop."""

import logging
import os
import socket
from contextlib import suppress
from threading import Event, Thread
from typing import Any

import segno
import uvicorn
from fastapi import FastAPI
from starlette.types import ASGIApp
from uvicorn.supervisors import Multiprocess

from earlylook.errors import EarlylookError
from earlylook_app.certificates.addresses import addresses_for
from earlylook_app.certificates.authority import Authority
from earlylook_app.certificates.https import Https
from earlylook_app.certificates.set_up import set_up_app
from earlylook_app.jobs.scheduler import keep_schedule
from earlylook_app.jobs.supervisor import supervised_workers
from earlylook_app.kit.logs import start_logging
from earlylook_app.kit.settings import Settings
from earlylook_app.site import Site
from earlylook_app.web.app import create_app

RENEWAL_CHECK_SECONDS = 20
log = logging.getLogger(__name__)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family)
    except (OSError, OverflowError) as error:
        cause = getattr(error, "strerror", error)
        raise EarlylookError(
            f"Cannot listen on {host} port {port}: {cause}. Try another --port."
        ) from None
    # asyncio sets this only on sockets that it made; without it, answers wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def app_from_environment() -> FastAPI:
    start_logging(settings := Settings(), "web")
    return create_app(Site.open(settings))


def _config(app: ASGIApp | str, **options: Any) -> uvicorn.Config:
    return uvicorn.Config(
        app,
        # Addresses hold searches for names, and links' tokens.
        access_log=False,
        log_level="warning",
        # Its own set-up would close every other log handler in the process.
        log_config=None,
        server_header=False,
        timeout_graceful_shutdown=5,
        **options,
    )


def _show_tablets_the_way(https: Https) -> None:
    if https.network_address is None:
        print("No private network is in use, so only this computer can reach the site.")
    print(f"On a new device, first install the certificate from {https.set_up_address}")
    print(f"Its SHA-256 fingerprint is\n  {https.authority.fingerprint}")
    print(f"Then open {https.addresses[0]}")
    with suppress(UnicodeEncodeError):  # Not every log takes block characters.
        segno.make(https.addresses[0], micro=False).terminal(compact=True, border=2)


class Server:
    def __init__(self, host: str | None, port: int, *, https: bool = False) -> None:
        """Takes its ports at once, so that a clash shows before any slow set-up."""
        self._host = host = host or ("0.0.0.0" if https else "127.0.0.1")
        name = addresses_for(host)[0] if https else f"[{host}]" if ":" in host else host
        self._socket = _listen(host, port)
        self._set_up_socket = _listen(host, port and port + 1) if https else None
        self._port = self._socket.getsockname()[1]
        self.address = f"{'https' if https else 'http'}://{name}:{self._port}"

    def run(self, site: Site, greeting: str) -> None:
        start_logging(site.settings, "web")
        app = create_app(site)
        config = _config(app, forwarded_allow_ips=site.settings.trusted_proxies)
        with supervised_workers(site):
            if site.settings.workers:
                Thread(target=keep_schedule, args=(site, Event()), daemon=True).start()
            print(f"\n{greeting}\n")
            if self._set_up_socket:
                _show_tablets_the_way(self._add_https(site, app, config, self._set_up_socket))
            print("Press Ctrl+C to stop.", flush=True)
            uvicorn.Server(config).run([self._socket])

    def run_web_alone(self, site: Site, processes: int) -> None:
        """Without workers. Each process opens the site for itself."""
        log.info("listening", extra={"fields": {"address": self.address, "processes": processes}})
        os.environ.update(site.settings.as_environment())
        config = _config(
            f"{__name__}:{app_from_environment.__name__}",
            factory=True,
            workers=processes,
            forwarded_allow_ips=site.settings.trusted_proxies,
            timeout_worker_healthcheck=30,
        )
        if processes == 1:
            uvicorn.Server(config).run([self._socket])
        else:
            Multiprocess(config, [self._socket]).run()

    def _add_https(
        self, site: Site, app: FastAPI, config: uvicorn.Config, set_up_socket: socket.socket
    ) -> Https:
        https = Https(Authority.of(site), self._host, self._port, set_up_socket.getsockname()[1])
        app.state.https, app.state.network_address = https, https.network_address

        # On the event loop, so that no handshake meets a half-loaded certificate.
        async def renew() -> None:
            try:
                if https.renew_if_due() and config.ssl:
                    config.ssl.load_cert_chain(https.authority.server_file)
                    app.state.network_address = https.network_address
                    print(f"Renewed the certificate for {https.addresses[0]}", flush=True)
            except OSError:
                log.exception("Could not renew the certificate")

        config.ssl_certfile = https.authority.server_file
        config.callback_notify, config.timeout_notify = renew, RENEWAL_CHECK_SECONDS
        plain = uvicorn.Server(_config(set_up_app(https), lifespan="off"))
        Thread(target=plain.run, args=([set_up_socket],), daemon=True).start()
        return https
