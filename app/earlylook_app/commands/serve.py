"""`serve` and `demo`: the site, with its workers, under one command."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from earlylook.errors import EarlylookError
from earlylook_app.commands.options import DATA, Data, open_site

if TYPE_CHECKING:
    from earlylook_app.site import Site

Port = Annotated[int, typer.Option(min=0, max=65535, help="The port to listen on.")]
Host = Annotated[
    str | None, typer.Option(help="The address to listen on: loopback, or all with --https.")
]
Https = Annotated[
    bool,
    typer.Option(
        "--https", help="Serve the clinic's network, with the site's own certificate for tablets."
    ),
]


def greeting(site: "Site", own_address: str) -> str:
    """With the link that makes the first administrator, until there is one."""
    from earlylook_app.accounts.invitations import invite_founder
    from earlylook_app.kit.keys import where_the_key_is

    if site.demo:
        raise EarlylookError(
            f"{site.settings.data} holds a demo, for good. Give a real site its own folder."
        )
    lines = [f"earlylook is at {own_address}"]
    address = str(site.settings.public_url or own_address).rstrip("/")
    if address != own_address:
        lines.append(f"Links use its public address, {address}")
    with site.sessions.begin() as db:
        link = invite_founder(db)
    if link:
        key = where_the_key_is(site.settings)
        lines += [
            f"Create the administrator with this one-time link:\n  {address}{link}",
            f"Keep a copy of {key} somewhere safe, apart from the data.\n"
            "Without it no recording can be opened.",
        ]
    return "\n\n".join(lines)


def serve(data: Data = DATA, port: Port = 8000, host: Host = None, https: Https = False) -> None:
    """Run a real site."""
    from earlylook_app.web.server import Server

    server = Server(host, port, https=https)
    site = open_site(data)
    server.run(site, greeting(site, server.address))


def demo(
    data: Data = Path("earlylook-demo"), port: Port = 8000, host: Host = None, https: Https = False
) -> None:
    """Run a demo site that holds a simulated cohort."""
    from earlylook_app.demo.filling import fill
    from earlylook_app.demo.visitor import EMAIL, visitor_password
    from earlylook_app.web.server import Server

    server = Server(host, port, https=https)
    site = open_site(data, create_as_demo=True)
    if not site.demo:
        raise EarlylookError(f"{data} holds a real site. Give the demo its own folder.")
    password = visitor_password(site)
    fill(site, on_start=lambda: print("Simulating a cohort…", flush=True))
    server.run(
        site,
        f"The earlylook demo is at {server.address}\n"
        f"  Email:    {EMAIL}\n"
        f"  Password: {password}\n\n"
        f"To start a real site:\n  {sys.argv[0]} serve --data earlylook-data",
    )
