"""A site under load, on each stack.

python -m bench.load [uploads|pages|workers|memory]... [--stack laptop|network] [--size N]
"""

import argparse
import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path

from bench.faults.services import Seaweed
from bench.load import pages, uploads, workers
from tests.stack import S3, STACKS, running_network

PARTS = {
    "uploads": uploads.measure,
    "pages": pages.measure,
    "workers": workers.measure_scaling,
    "memory": workers.measure_memory,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    parser.add_argument("--stack", choices=STACKS)
    parser.add_argument("--size", type=int, help="screenings at once, children, or jobs")
    asked = parser.parse_args()
    for stack in [asked.stack] if asked.stack else STACKS:
        for part in asked.parts:
            print(f"\n{part}, on the {stack} stack", flush=True)
            with ExitStack() as held:
                settings = {}
                if stack == "network":
                    s3 = Seaweed if shutil.which("weed") else S3
                    print(f"S3 is served by {'SeaweedFS' if s3 is Seaweed else 'moto'}.")
                    settings = held.enter_context(running_network(durable=True, s3=s3)).new_site()
                folder = Path(held.enter_context(tempfile.TemporaryDirectory()), "site")
                PARTS[part](folder, settings, *[asked.size] * bool(asked.size))
