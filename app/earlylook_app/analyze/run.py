"""One input, from its videos to its three files."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from earlylook.errors import EarlylookError
from earlylook.face.container import MAX_SECONDS
from earlylook.face.frames_csv import write_frames_csv
from earlylook.face.person import FaceHint
from earlylook.face.reel import Reel
from earlylook.face.track import RATE_HZ, Track
from earlylook.imports.channels import require_channels
from earlylook.imports.pictures import played
from earlylook.imports.recognise import is_export
from earlylook.imports.trials import Trial
from earlylook.measures import Measures
from earlylook.protocol import Protocol, Step
from earlylook.studies import get_study
from earlylook.studies.base import Study
from earlylook_app.analyze.cutting import trials_in
from earlylook_app.analyze.plan import Outcome, Pick, Task, source_id, videos_by_step
from earlylook_app.analyze.report import render_report

CLIP = "clip"
"""The key of a lone video that is none of the protocol's steps."""


def run(task: Task, progress: Callable[[float], None]) -> Outcome:
    """Whatever goes wrong is in the outcome, so that the other inputs go on."""
    try:
        return _run(task, progress)
    except EarlylookError as error:
        cause = str(error)
    except OSError as error:
        cause = f"Cannot use {error.filename or task.results}: {error.strerror}."
    except Exception as error:
        cause = f"Measuring it failed unexpectedly ({error!r})."
    return Outcome(errors=(f"{task.source}: {cause}",))


def _run(task: Task, progress: Callable[[float], None]) -> Outcome:
    study, lone = get_study(task.study), not task.source.is_dir()
    with Reel(task.source) as reel:
        trials = {t.step.key: t for t in trials_in(reel, task, study.protocol)} if lone else {}
        if lone:
            keys = list(trials) or [task.step.key if task.step else CLIP]
            videos, strays = dict.fromkeys(keys, task.source), list[Path]()
        else:
            videos, strays = videos_by_step(task.source, study.protocol)
        sources = dict.fromkeys(videos, reel) if lone else videos
        tracks, failures = _track_all(sources, trials, study, task.pixel, progress)
    where = {key: f"{path}, {key}" if trials else path for key, path in videos.items()}
    errors = tuple(f"{where[key]}: {cause}" for key, cause in failures.items())
    if not tracks and len(set(failures.values())) == 1 and trials:
        errors = (f"{task.source}: {next(iter(failures.values()))}",)
    if not tracks:
        return Outcome(errors=errors)

    protocol = _one_step(study.protocol, task.step, tracks) if lone and not trials else None
    if trials:
        protocol = played(study.protocol, list(trials.values()))
    measures = _with_causes(study.measure(tracks, None, protocol), failures)
    report = render_report(task.results.name, study, measures, tracks)
    summary = {**measures.model_dump(mode="json"), "source_id": source_id(task.source)}
    task.results.mkdir(exist_ok=True)
    with (task.results / "frames.csv").open("w", encoding="utf-8", newline="") as out:
        write_frames_csv(study.as_measured(tracks), out)
    (task.results / "summary.json").write_text(json.dumps(summary, indent=1) + "\n")
    (task.results / "report.html").write_text(report, encoding="utf-8", errors="replace")

    notes = [f"{path}: Left out, since it is named after no step." for path in strays]
    for key, track in tracks.items():
        if (damaged_at_s := track.capture.damaged_at_s) is not None:
            notes.append(f"{where[key]}: Damaged after {damaged_at_s:.1f} s; measured to there.")
        if (quality := measures.quality.get(key)) and not quality.usable:
            notes.append(f"{where[key]}: Measures withheld. {quality.reason}")
    return Outcome(task.results / "report.html", errors, tuple(notes))


def _track_all(
    videos: Mapping[str, Path | Reel],
    trials: Mapping[str, Trial],
    study: Study,
    pixel: Pick,
    progress: Callable[[float], None],
) -> tuple[dict[str, Track], dict[str, str]]:
    """Tracks, and causes of failure, by step. The face measured in one is sought in the next."""

    def advance(done: int, share: float) -> None:
        progress((done + share) / len(videos))

    tracks, failures, known = {}, {}, None
    for done, (key, path) in enumerate(videos.items()):
        try:
            hint = known or (_hint_at(pixel, path) if pixel is not None else None)
            step = study.protocol.step(key) or Step(key=CLIP, title="Clip", seconds=MAX_SECONDS)
            if trial := trials.get(key):
                step = trial.step
            cut = {"spans": trial.spans, "seconds": step.seconds} if trial else {}
            track = study.track(
                path, step, face=hint, progress=partial(advance, done), landmarks=False, **cut
            )
            require_channels(track, study.protocol)
        except EarlylookError as error:
            failures[key] = str(error)
            continue
        if not track.signals["face_found"].any():
            late = trial and trial.spans[0].video_s >= (track.capture.video_seconds or MAX_SECONDS)
            failures[key] = "The recording ends before this step." if late else _why_no_face(hint)
            continue
        tracks[key] = replace(track, answers=trial.answers) if trial else track
        if track.faces and track.faces[0].hint.signature:
            known = FaceHint(signature=track.faces[0].hint.signature)
    return tracks, failures


def _why_no_face(hint: FaceHint | None) -> str:
    if hint is None or hint.face_id is not None:
        return "No face was found in the video."
    if hint.point:
        return "No face was found at the pixel given with --face."
    return "No face was found that matches the one in the screening's other videos."


def _hint_at(pixel: tuple[float, float] | int, path: Path | Reel) -> FaceHint:
    from earlylook.face.video import Video

    if isinstance(pixel, int) != is_export(path):
        raise EarlylookError("--face takes a pixel X,Y for a video, and a face_id for an export.")
    if isinstance(pixel, int):
        return FaceHint(face_id=pixel)
    with Video(path) as video:
        x, y = pixel[0] / video.width, pixel[1] / video.height
    if not (0 <= x <= 1 and 0 <= y <= 1):
        raise EarlylookError(
            f"--face is outside the picture, which is {video.width} x {video.height} pixels."
        )
    return FaceHint(point=(x, y))


def _one_step(protocol: Protocol, step: Step | None, tracks: Mapping[str, Track]) -> Protocol:
    if step:
        return protocol.model_copy(update={"steps": (step,)})
    clip = Step(key=CLIP, title="Clip", seconds=len(tracks[CLIP]) / RATE_HZ)
    return protocol.model_copy(update={"steps": (clip,), "stimuli": "unknown"})


def _with_causes(measures: Measures, failures: Mapping[str, str]) -> Measures:
    """The study takes a step without a track for one that was never recorded."""
    quality = {
        key: step.model_copy(update={"reason": failures.get(key, step.reason)})
        for key, step in measures.quality.items()
    }
    withheld = {
        name: failures.get(name.partition(".")[0], why) for name, why in measures.withheld.items()
    }
    return measures.model_copy(update={"quality": quality, "withheld": withheld})
