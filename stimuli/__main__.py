"""Renders the named files, or all of them, into static/."""

import argparse
import hashlib
from collections.abc import Callable
from pathlib import Path

from earlylook.protocol import Protocol
from stimuli import faces, posed
from stimuli.conversation import partner
from stimuli.encode import write_mp4
from stimuli.movies import MOVIES, SOUND_CHECK
from stimuli.sample import film
from stimuli.scenes import pictures
from stimuli.sheet import write_contact_sheet, write_study_sheets

ROOT = Path(__file__).parent.parent
FOLDER = ROOT / "static/movies"
STIMULI = ROOT / "static/stimuli"
SETS: dict[str, Callable[[Path], None]] = {
    "faces": faces.render,
    "pictures": pictures.render,
    "posed": posed.render,
    "conversation": lambda folder: partner.render(folder, _protocol("conversation")),
}


def _protocol(study: str) -> Protocol:
    return Protocol.load(ROOT / "earlylook/studies" / study / "protocol.toml")


def render(name: str) -> None:
    if name in SETS:
        SETS[name](STIMULI / name)
    elif name == "sample":
        write_mp4(ROOT / "static/sample/face.mp4", film.frames(), film.SIZE, crf=19)
    elif name == "sound-check":
        SOUND_CHECK.render(FOLDER / "sound-check.mp4", seconds=2)
        SOUND_CHECK.write_poster(FOLDER / "sound-check.jpg")
    elif name == "sheet":
        movies = [FOLDER / f"{key}.mp4" for key in MOVIES]
        write_contact_sheet(ROOT / "docs/images/movies.jpg", movies)
    elif name == "study-sheets":
        write_study_sheets(ROOT / "docs/images", STIMULI)
    else:
        seconds = next(step.seconds for step in _protocol("complexity").steps if step.key == name)
        movie = MOVIES[name]
        movie.render(FOLDER / f"{name}.mp4", seconds)
        movie.write_poster(FOLDER / f"{name}.jpg")
        if movie.voice:
            movie.render(FOLDER / f"{name}.es.mp4", seconds, wordless=True)


def write_checksums() -> None:
    """For `earlylook doctor`."""
    static = ROOT / "static"
    files = (path for top in (FOLDER, STIMULI, static / "sample") for path in top.rglob("*.*"))
    names = sorted(path.relative_to(static).as_posix() for path in files)
    lines = (f"{hashlib.sha256((static / n).read_bytes()).hexdigest()}  {n}\n" for n in names)
    (static / "checksums.txt").write_text("".join(lines))


def main() -> None:
    known = [*MOVIES, "sound-check", "sample", "sheet", *SETS, "study-sheets"]
    parser = argparse.ArgumentParser(prog="python -m stimuli", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(known))
    names = parser.parse_args().names or known
    if unknown := [name for name in names if name not in known]:
        parser.error(f"cannot render {', '.join(unknown)}; choose from {', '.join(known)}")
    for name in names:
        print(f"Rendering {name}", flush=True)
        render(name)
    write_checksums()


if __name__ == "__main__":
    main()
