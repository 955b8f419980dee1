"""`import`: participants from a spreadsheet."""

import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

from earlylook_app.commands.options import DATA, Clinic, Data, holds_site, open_site

Dates = Annotated[
    Literal["day-first", "month-first", "year-first"] | None,
    typer.Option(case_sensitive=False, help="How to read 01/02/2024."),
]
_CONSENT = "You attest that these people consented to research. A consent column wins."


def import_participants(
    file: Annotated[Path, typer.Argument(help="A CSV or xlsx file.")],
    data: Data = DATA,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only print the rows.")] = False,
    dates: Dates = None,
    decimal: Annotated[Literal["point", "comma"] | None, typer.Option(help="In 1,234.")] = None,
    sheet: Annotated[str | None, typer.Option(help="Which of a workbook's sheets.")] = None,
    column: Annotated[list[str] | None, typer.Option(help="Such as Kid=id.")] = None,
    value: Annotated[list[str] | None, typer.Option(help="Such as sex:1=male.")] = None,
    consented: Annotated[bool, typer.Option("--consented/--no-consent", help=_CONSENT)] = True,
    clinic: Clinic = None,
) -> None:
    """Import participants, labels and covariates: all of the file, or nothing."""
    from earlylook.sheets import BadRows
    from earlylook_app.clinics.directory import at_command_line
    from earlylook_app.imports import service
    from earlylook_app.imports.options import Options
    from earlylook_app.imports.people import understand

    options = Options(sheet=sheet, dates=dates, decimal=decimal, consented=consented)
    options.column, options.value = column or [], value or []
    if dry_run and not holds_site(data):
        understood = understand(file, options, datetime.now(UTC).date())
    elif dry_run:
        with open_site(data).sessions() as db:
            understood = service.preview(db, at_command_line(db, clinic), file, options)
    else:
        with open_site(data).sessions.begin() as db:
            outcome = service.import_participants(db, at_command_line(db, clinic), file, options)
        understood = outcome.understood
        print(outcome)
        if outcome.added > outcome.out_of_research:
            print("Consent to research is recorded on your word (see --no-consent).")
    if understood.problems:
        raise BadRows(understood.problems)
    for each in understood.columns:
        if each.note:
            print(f"earlylook: Column {each.header!r}. {each.note}", file=sys.stderr)
    if dry_run:
        understood.write_csv(sys.stdout)
