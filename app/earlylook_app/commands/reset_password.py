"""`reset-password`: the way back in for a site's only administrator."""

from typing import Annotated

import typer

from earlylook.errors import EarlylookError
from earlylook_app.commands.options import (
    Clinic,
    Data,
    Port,
    open_existing_site,
    print_password_link,
)


def reset_password(
    email: Annotated[str, typer.Argument(help="The address that the user signs in with.")],
    data: Data,
    codes_off: Annotated[
        bool, typer.Option("--codes-off", help="Also switch one-time codes off, for a lost phone.")
    ] = False,
    port: Port = 8000,
    clinic: Clinic = None,
) -> None:
    """Print a one-time link at which a user chooses a new password.

    An email belongs to one clinic, so --clinic is only a check.
    """
    from earlylook_app.clinics.directory import at_command_line
    from earlylook_app.staff import service

    site = open_existing_site(data)
    with site.sessions.begin() as db:
        user = service.with_email(db, email)
        caller = at_command_line(db, clinic or str(user.clinic_id))
        if caller.clinic.id != user.clinic_id:
            raise EarlylookError(
                f"{user.email} is at {user.clinic.name}, not {caller.clinic.name}."
            )
        _, path = service.reset_password(db, caller, user.id)
        if codes_off:
            service.switch_codes_off(db, caller, user.id)
    print_password_link(site, user.email, path, port)
    if user.codes_on:
        print("One-time codes are still on. If the phone is lost, run this with --codes-off.")
