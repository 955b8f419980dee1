"""`earlylook clinic`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from earlylook.errors import EarlylookError
from earlylook_app.commands.options import Data, Port, open_existing_site, print_password_link

if TYPE_CHECKING:
    from sqlalchemy.orm import Session

    from earlylook_app.accounts.caller import Caller
    from earlylook_app.site import Site

Administrator = Annotated[str, typer.Option(help="The name of its first administrator.")]
TheirEmail = Annotated[str, typer.Option(help="The address that they will sign in with.")]

clinic = typer.Typer(name="clinic", help="Add clinics and operators.", no_args_is_help=True)


@contextmanager
def _as_operator(site: "Site") -> Iterator[tuple["Session", "Caller"]]:
    from earlylook_app.clinics.directory import at_command_line
    from earlylook_app.installation import operators

    with site.sessions.begin() as db:
        if not (known := operators.everyone(db)):
            raise EarlylookError("Set the site up first, at the link that “serve” prints.")
        yield db, at_command_line(db, str(known[0].clinic_id))


@clinic.command("list")
def list_clinics(data: Data) -> None:
    """Print the clinics and the operators."""
    from earlylook_app.installation import clinics, operators

    with open_existing_site(data).sessions() as db:
        for one in clinics.listed(db):
            print(one.name + (f" (waiting for {one.invited.email})" if one.invited else ""))
        print(f"\nOperators: {', '.join(user.email for user in operators.everyone(db)) or 'none'}")


@clinic.command()
def add(
    name: str,
    administrator: Administrator,
    email: TheirEmail,
    data: Data,
    time_zone: Annotated[str, typer.Option(help="Such as America/Chicago.")] = "UTC",
    port: Port = 8000,
) -> None:
    """Add a clinic, and print the link at which its first administrator chooses a password."""
    from earlylook_app.installation import clinics
    from earlylook_app.kit.checking import checked

    asked = {"clinic": name, "name": administrator, "email": email, "time_zone": time_zone}
    entry, site = checked(clinics.NewClinic, asked), open_existing_site(data)
    with _as_operator(site) as (db, caller):
        invited = clinics.add(db, caller, entry)
    print_password_link(site, entry.email, invited.password_path, port)


@clinic.command()
def invite(
    name: str, administrator: Administrator, email: TheirEmail, data: Data, port: Port = 8000
) -> None:
    """Replace the invitation of a clinic's first administrator, if it has not been used."""
    from earlylook_app.clinics.directory import named
    from earlylook_app.installation import clinics
    from earlylook_app.kit.checking import checked

    entry = checked(clinics.FirstAdministrator, {"name": administrator, "email": email})
    site = open_existing_site(data)
    with _as_operator(site) as (db, caller):
        invited = clinics.invite_again(db, caller, named(db, name).id, entry)
    print_password_link(site, entry.email, invited.password_path, port)


@clinic.command()
def add_operator(email: str, data: Data) -> None:
    """Let an administrator of any clinic run the installation."""
    from earlylook_app.installation import operators
    from earlylook_app.kit.checking import checked

    with _as_operator(open_existing_site(data)) as (db, caller):
        user = operators.name(db, caller, checked(operators.NewOperator, {"email": email}))
    print(f"{user.name} is an operator.")


@clinic.command()
def remove_operator(email: str, data: Data) -> None:
    """They stay an administrator of their clinic."""
    from earlylook_app.installation import operators
    from earlylook_app.staff.service import with_email

    with _as_operator(open_existing_site(data)) as (db, caller):
        user = with_email(db, email)
        operators.remove(db, caller, user.id)
    print(f"{user.name} is no longer an operator.")
