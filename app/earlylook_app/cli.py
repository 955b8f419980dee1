"""The `earlylook` command. Its modules import nothing heavy until a command runs."""

import sys

import typer

from earlylook.errors import EarlylookError
from earlylook_app.analyze.command import analyze
from earlylook_app.cohorts.commands import cohort
from earlylook_app.commands.import_participants import import_participants
from earlylook_app.commands.import_videos import import_videos
from earlylook_app.commands.operations import backup, doctor, move, restore, rotate_key
from earlylook_app.commands.reset_password import reset_password
from earlylook_app.commands.serve import demo, serve
from earlylook_app.commands.services import migrate, scheduler, web, welcome, worker
from earlylook_app.exports.command import export
from earlylook_app.installation.commands import clinic
from earlylook_app.references.commands import model

app = typer.Typer(
    help="Autism screening research from an ordinary camera. It screens; it never diagnoses.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
for command in (serve, demo, reset_password, analyze):
    app.command()(command)
app.command()(export)
app.add_typer(clinic)
app.add_typer(cohort)
app.add_typer(model)
app.command("import")(import_participants)
app.command()(import_videos)
for part in (migrate, welcome, web, worker, scheduler):
    app.command(rich_help_panel="The parts of serve, for a network of machines")(part)
for operation in (backup, restore, move, rotate_key, doctor):
    app.command(rich_help_panel="Operations")(operation)


def main() -> None:
    try:
        app()
    except EarlylookError as error:
        sys.exit(f"earlylook: {error}")
