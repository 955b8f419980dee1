"""`earlylook cohort`, and what the research commands share."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from earlylook.errors import EarlylookError
from earlylook_app.commands.options import DATA, Clinic, Data

if TYPE_CHECKING:
    from earlylook_app.workbench import Workbench

Cohort = Annotated[str, typer.Argument(help="A saved cohort's name.")]
Study = Annotated[str | None, typer.Option(help="The study's key. By default, the first.")]
Out = Annotated[Path, typer.Option(help="A new or empty folder for the files.")]
Options = Annotated[
    list[str] | None, typer.Option("--option", help="NAME=NUMBER, such as another tolerance.")
]
Day = Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"])]
Months = Annotated[int | None, typer.Option(help="In completed months.")]

cohort = typer.Typer(name="cohort", help="Save, show and analyse cohorts.", no_args_is_help=True)


def open_workbench(data: Path, clinic: str | None) -> "Workbench":
    from earlylook_app.workbench import Workbench

    return Workbench(data, clinic)


def study_key(study: str | None) -> str:
    from earlylook.studies import get_study
    from earlylook_app.cohorts.filter import first_study

    return get_study(study or first_study()).key


def numbers(options: list[str] | None) -> dict[str, float]:
    try:
        return {name: float(value) for name, value in (one.split("=") for one in options or [])}
    except ValueError:
        raise EarlylookError("Write each --option as NAME=NUMBER.") from None


@cohort.command()
def save(
    name: str,
    data: Data = DATA,
    study: Study = None,
    youngest: Months = None,
    oldest: Months = None,
    sex: str | None = None,
    site: str | None = None,
    setting: Annotated[str | None, typer.Option(help="clinic or home.")] = None,
    label: Annotated[str | None, typer.Option(help="autistic, typical, known or pending.")] = None,
    first_day: Day = None,
    last_day: Day = None,
    usable_steps: Annotated[int | None, typer.Option(help="The fewest usable recordings.")] = None,
    tracker: str | None = None,
    stimuli: str | None = None,
    clinics: Annotated[
        list[str] | None,
        typer.Option("--from", help="Once for each clinic to take from. By default, your own."),
    ] = None,
    clinic: Clinic = None,
) -> None:
    """Save a filter over those who consented to research."""
    conditions = {
        k: v for k, v in locals().items() if k not in ("data", "clinic") and v is not None
    }
    show(open_workbench(data, clinic).save_cohort(**conditions), data, clinic)


@cohort.command()
def show(
    name: Annotated[str | None, typer.Argument()] = None, data: Data = DATA, clinic: Clinic = None
) -> None:
    """Print who is in a cohort and who was left out. Without a name, list the cohorts."""
    workbench = open_workbench(data, clinic)
    if name is None:
        for saved, wanted in workbench.cohorts().items():
            print(f"{saved}: {wanted.model_dump_json(exclude_none=True)}")
        return
    flow = workbench.flow(name)
    print(f"{flow.started:7}  Screenings of the study")
    for step in (*flow.excluded, flow.included):
        groups = ", ".join(f"{count} {group}" for group, count in step.by_group.items())
        count = step.total if step is flow.included else -step.total
        print(f"{count:7}  {step.title}{f' ({groups})' if groups else ''}")
    for whose, count in flow.by_clinic.items():
        print(f"{count:7}    from {whose}")
    for warning in flow.warnings:
        print(warning)


@cohort.command()
def analyse(
    name: Cohort,
    out: Out,
    data: Data = DATA,
    by: Annotated[str, typer.Option(help="label, sex, setting or a covariate.")] = "label",
    groups: tuple[str, str] = ("autistic", "typical"),
    option: Options = None,
    clinic: Clinic = None,
) -> None:
    """Write every table and figure of the study, for two groups."""
    found = open_workbench(data, clinic).analyse(name, groups, by, out, **numbers(option))
    print(*found.warnings, f"Wrote {len(found.items)} tables and figures to {out}.", sep="\n")
