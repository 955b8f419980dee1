"""`import-videos`: a folder of recordings made elsewhere."""

import csv
import sys
from pathlib import Path
from typing import Annotated

import typer

from earlylook_app.commands.import_participants import Dates
from earlylook_app.commands.options import DATA, Clinic, Data, holds_site, open_site


def import_videos(
    folder: Annotated[Path, typer.Argument(help="Videos or exports, such as 007_bubbles.mp4.")],
    data: Data = DATA,
    manifest: Annotated[Path | None, typer.Option(help="Columns: file, id, movie, start.")] = None,
    study: Annotated[str | None, typer.Option(help="The study that was recorded.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only match the files.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Supersede earlier files.")] = False,
    wait: Annotated[bool, typer.Option(help="Or leave the measuring to the server.")] = True,
    dates: Dates = None,
    clinic: Clinic = None,
) -> None:
    """Import and measure recordings, and print each file's status. Repeat it to resume."""
    from rich.console import Console
    from rich.progress import Progress

    from earlylook.errors import EarlylookError
    from earlylook.sheets.words import inert
    from earlylook_app.batches import folder as local
    from earlylook_app.batches import report, service
    from earlylook_app.clinics.directory import at_command_line

    if not holds_site(data):
        raise EarlylookError(f"{data} holds no site. Import the participants first.")
    site = open_site(data)
    chosen = {"study": study.lower()} if study else {}
    offer = local.offer_of(folder, manifest, dates=dates, replace=replace, **chosen)
    with site.sessions() as db:
        caller = at_command_line(db, clinic)
        standing = report.of_plan(service.dry_run(site, db, caller, offer))
    console = Console(stderr=True, highlight=False)
    if not dry_run and standing.counts.keys() & {"ready", "known"}:
        with Progress(console=console, transient=True, disable=not console.is_terminal) as bars:
            copying, measuring = (bars.add_task(name, total=1) for name in ("Copying", "Measuring"))
            sent = local.send(
                site, caller, folder, offer, lambda s: bars.update(copying, completed=s)
            )
            if wait:
                local.finish(site, caller, sent, lambda s: bars.update(measuring, completed=s))
        with site.sessions() as db:
            standing = report.of_batch(db, service.get(db, caller, sent))
    out = csv.writer(sys.stdout, lineterminator="\n")
    out.writerow(report.FileStatus.model_fields)
    out.writerows(map(inert, file.model_dump().values()) for file in standing.files)
    console.print(
        ", ".join(f"{n} {status}" for status, n in standing.counts.items()) or "No files."
    )
    if not standing.files or (standing.faults and not dry_run):
        raise typer.Exit(1)
