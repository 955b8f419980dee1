"""`earlylook export`."""

from typing import Annotated

import typer

from earlylook.errors import EarlylookError
from earlylook_app.cohorts.commands import Out, Study, open_workbench, study_key
from earlylook_app.commands.options import DATA, Clinic, Data


def export(
    out: Out,
    data: Data = DATA,
    cohort: Annotated[
        str | None, typer.Option(help="A saved cohort. By default, all who consented to research.")
    ] = None,
    study: Study = None,
    layout: Annotated[str, typer.Option(help="plain, redcap or psych-ds.")] = "plain",
    frames: Annotated[
        str | None, typer.Option(help="Add per-frame tracks: csv or parquet.")
    ] = None,
    identified: Annotated[
        bool, typer.Option("--identified", help="Add record numbers, dates and every covariate.")
    ] = False,
    clinic: Clinic = None,
) -> None:
    """Write a cohort as de-identified CSVs, with a data dictionary."""
    from earlylook_app.cohorts.filter import Filter

    if cohort and study:
        raise EarlylookError("Give --cohort or --study: a cohort has its study.")
    workbench = open_workbench(data, clinic)
    wanted = cohort or Filter(study=study_key(study))
    workbench.export(wanted, out, layout=layout, frames=frames, identified=identified)
    print(f"Wrote the export to {out}. Its flow table says who was left out, and why.")
    for warning in workbench.flow(wanted).warnings:
        print(warning)
