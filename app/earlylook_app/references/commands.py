"""`earlylook model`: references and models."""

from pathlib import Path
from typing import Annotated
from uuid import UUID

import typer

from earlylook_app.cohorts.commands import (
    Cohort,
    Options,
    Out,
    Study,
    numbers,
    open_workbench,
    study_key,
)
from earlylook_app.commands.options import DATA, Clinic, Data

Version = Annotated[UUID, typer.Argument(help="An id, as `freeze`, `train` or `list` prints it.")]
model = typer.Typer(name="model", help="Make and use references and models.", no_args_is_help=True)


@model.command()
def freeze(
    cohort: Cohort, data: Data = DATA, option: Options = None, clinic: Clinic = None
) -> None:
    """Freeze a reference, and print its id."""
    print(open_workbench(data, clinic).freeze(cohort, **numbers(option)).id)


@model.command()
def train(
    cohort: Cohort,
    data: Data = DATA,
    include: Annotated[list[str] | None, typer.Option(help="An optional predictor.")] = None,
    option: Options = None,
    clinic: Clinic = None,
) -> None:
    """Train and cross-validate a model, and print its id."""
    print(open_workbench(data, clinic).train(cohort, include or [], **numbers(option)).id)


@model.command("list")
def list_versions(data: Data = DATA, study: Study = None, clinic: Clinic = None) -> None:
    """List a study's references and models, newest first."""
    workbench, key = open_workbench(data, clinic), study_key(study)
    in_use = workbench.in_use(key)
    for one in workbench.versions(key):
        mark = " (in use)" if in_use and in_use.id == one.id else ""
        print(f"{one.id}  stage {one.stage}  {one.origin}{mark}")


@model.command()
def card(version: Version, out: Out, data: Data = DATA, clinic: Clinic = None) -> None:
    """Write a model's card as a PDF, with SVGs and CSVs."""
    from earlylook_app.analyses.files import all_files
    from earlylook_app.exports.writing import write_folder

    write_folder(all_files(open_workbench(data, clinic).card(version)), out)


@model.command()
def validate(version: Version, cohort: Cohort, data: Data = DATA, clinic: Clinic = None) -> None:
    """Try a model on those of a cohort whom it never saw."""
    print(open_workbench(data, clinic).validate(version, cohort).shortfall or "It held up.")


@model.command()
def approve(version: Version, data: Data = DATA, clinic: Clinic = None) -> None:
    """Approve a validated model for clinical use."""
    open_workbench(data, clinic).approve(version)


@model.command()
def use(
    version: Version,
    data: Data = DATA,
    prevalence: Annotated[float | None, typer.Option(help="The site's, in percent.")] = None,
    clinic: Clinic = None,
) -> None:
    """Put a version in use, and remeasure every unsigned screening."""
    open_workbench(data, clinic).use(version, prevalence)


@model.command()
def roll_back(data: Data = DATA, study: Study = None, clinic: Clinic = None) -> None:
    """Go back to the version that was in use before."""
    open_workbench(data, clinic).roll_back(study_key(study))


@model.command("export")
def export_version(
    version: Version, file: typer.FileBinaryWrite, data: Data = DATA, clinic: Clinic = None
) -> None:
    """Write a version as a file for another site."""
    content = open_workbench(data, clinic).export_version(version)
    file.write(content)


@model.command("import")
def import_version(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False)],
    data: Data = DATA,
    clinic: Clinic = None,
) -> None:
    """Take in another site's file, and print its id."""
    from earlylook_app.references.exchanging import MAX_BYTES

    with file.open("rb") as content:
        print(open_workbench(data, clinic).import_version(content.read(MAX_BYTES + 1)).id)
