"""Decides what each input is, and where its results go."""

import hashlib
import itertools
import json
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from earlylook.errors import EarlylookError
from earlylook.face.container import MAX_SECONDS, VIDEO_SUFFIXES
from earlylook.imports.recognise import SUFFIXES
from earlylook.protocol import Protocol, Step
from earlylook.studies import get_study

Pick = tuple[float, float] | int | None
"""A pixel on the face to measure, or its face_id in an OpenFace file."""


@dataclass(frozen=True)
class Task:
    source: Path
    """A lone video, or a folder with one screening."""
    results: Path
    study: str
    step: Step | None
    """What a lone video shows, if that is known."""
    pixel: Pick
    start_s: float | None = None
    times: Path | None = None
    """Either says where the steps lie in a lone file that holds several."""


@dataclass(frozen=True)
class Outcome:
    report: Path | None = None
    errors: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def plan(
    sources: Sequence[Path],
    out: Path,
    study: str,
    step: str | None,
    pixel: Pick,
    start_s: float | None = None,
    times: Path | None = None,
) -> list[Task]:
    chosen = get_study(study.lower())
    steps = _filmed_steps(chosen.protocol)
    if step is not None and step.lower() not in steps:
        raise EarlylookError(f"There is no step called {step!r}. Choose from: {', '.join(steps)}.")
    if sum(given is not None for given in (step, start_s, times)) > 1:
        raise EarlylookError("Give only one of --step, --start and --times.")
    if start_s is not None and not 0 <= start_s <= MAX_SECONDS:
        raise EarlylookError(f"--start must be from 0 to {MAX_SECONDS} seconds.")
    if times and len(sources) > 1:
        raise EarlylookError("--times is for one recording. Give one file.")
    if (times or start_s is not None) and any(source.is_dir() for source in sources):
        raise EarlylookError("--start and --times are for a file, not for a folder of steps.")
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise EarlylookError(f"{out} cannot be made a folder: {error.strerror}.") from None
    distinct = list({source_id(source): source for source in sources}.values())
    return [
        Task(
            source,
            results,
            chosen.key,
            steps.get((step or source.stem).lower()),
            pixel,
            start_s,
            times,
        )
        for source, results in zip(distinct, _result_folders(distinct, out), strict=True)
    ]


def source_id(source: Path) -> str:
    """Tells inputs apart, without putting their path, which may name a child, in the results."""
    return hashlib.sha256(os.fsencode(os.path.abspath(source))).hexdigest()[:16]  # noqa: PTH100


def videos_by_step(folder: Path, protocol: Protocol) -> tuple[dict[str, Path], list[Path]]:
    """A screening's videos in the protocol's order, and those that are named after no step."""
    videos = sorted(
        path
        for path in folder.iterdir()
        if path.suffix.lower() in VIDEO_SUFFIXES | SUFFIXES and not path.name.startswith(".")
    )
    steps, found = _filmed_steps(protocol), {}
    for key in steps:
        named = [path for path in videos if path.stem.lower() == key]
        # A table beside a video of the same name is about that video.
        named = [path for path in named if path.suffix.lower() in VIDEO_SUFFIXES] or named
        if len(named) > 1:
            raise EarlylookError(
                f"{named[0].name} and {named[1].name} are the same step. Keep one."
            )
        if named:
            found[key] = named[0]
    if not found:
        raise EarlylookError(
            f"The folder has no video named after a step ({', '.join(steps)}). "
            "To measure its videos one by one, list them instead."
        )
    unused = [path for path in videos if path not in found.values()]
    return found, [path for path in unused if path.suffix.lower() in VIDEO_SUFFIXES]


def _filmed_steps(protocol: Protocol) -> dict[str, Step]:
    return {step.key: step for step in protocol.steps if step.camera}


def _result_folders(sources: Sequence[Path], out: Path) -> list[Path]:
    """The stem, or else stem-2 and so on: never a folder with another input's results."""
    stems = [
        (source.resolve().name if source.is_dir() else source.stem).strip(".") or "video"
        for source in sources
    ]
    # Compared without case, as some disks do.
    reserved, taken, folders = {stem.casefold() for stem in stems}, set(), []
    for source, stem in zip(sources, stems, strict=True):
        numbered = (f"{stem}-{number}" for number in itertools.count(2))
        names = itertools.chain([stem], (n for n in numbered if n.casefold() not in reserved))
        name = next(
            name
            for name in names
            if name.casefold() not in taken and _owner(out / name) in (None, source_id(source))
        )
        taken.add(name.casefold())
        folders.append(out / name)
    return folders


def _owner(results: Path) -> object:
    try:
        return json.loads((results / "summary.json").read_bytes())["source_id"]
    except (OSError, ValueError, LookupError, TypeError):
        return None
