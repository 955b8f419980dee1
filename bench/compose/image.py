"""Follows the Dockerfile without Docker, with the image's paths moved under one folder."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

REPOSITORY = Path(__file__).parents[2]
OWN_PATHS = ("/opt/", "/src", "/data", "/secrets", "/var/cache/earlylook", "/run/earlylook")
SYSTEM_PATH = "/usr/bin:/bin"


def moved(text, places):
    """With each absolute path, or other word, that `places` names replaced."""
    words = "|".join(map(re.escape, sorted(places, key=len, reverse=True)))
    return re.sub(rf"(?<![\w/.])(?:{words})", lambda found: str(places[found[0]]), text)


def as_user(user):
    return {"user": user, "group": user, "extra_groups": []} if user else {}


def _copy_context(target):
    lines = (REPOSITORY / ".dockerignore").read_text().splitlines()
    for name in (line[1:] for line in lines if line.startswith("!")):
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        if (REPOSITORY / name).is_dir():
            shutil.copytree(REPOSITORY / name, target / name, ignore=lambda *_: ["__pycache__"])
        else:
            shutil.copy(REPOSITORY / name, target / name)


class Image:
    def __init__(self, root):
        self.places = {path: f"{root}{path}" for path in OWN_PATHS}
        _copy_context(context := root / "context")
        text = (REPOSITORY / "Dockerfile").read_text().replace("\\\n", "")
        for line in text.splitlines():
            word, _, rest = line.partition(" ")
            self._follow(word, moved(rest, self.places), context)

    def _follow(self, word, rest, context):
        match word:
            case "FROM":
                self.environment, self.user = {"PATH": SYSTEM_PATH, "LANG": "C.UTF-8"}, None
            case "ENV":
                pairs = shlex.split(rest.replace("$PATH", self.environment["PATH"]))
                self.environment |= dict(pair.split("=", 1) for pair in pairs)
            case "WORKDIR":
                self.folder = Path(rest)
                self.folder.mkdir(exist_ok=True)
            case "USER":
                self.user = int(rest.partition(":")[0])
            case "COPY" if not rest.startswith("--from"):
                *sources, target = rest.split()
                subprocess.run(
                    ["cp", "-r", *sources, self.folder / target], cwd=context, check=True
                )
            case "RUN":
                # Installers need this machine's way to the package index.
                environment = ({} if self.user else os.environ) | self.environment
                options = {"cwd": self.folder, "env": environment, **as_user(self.user)}
                subprocess.run(rest, shell=True, check=True, **options)
            case "" | "#" | "COPY" | "EXPOSE" | "CMD":
                pass
            case _:
                raise ValueError(f"Cannot follow {word}.")
