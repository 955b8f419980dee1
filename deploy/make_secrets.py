"""Makes the secrets that a folder lacks: `make_secrets.py FOLDER POSTGRES:PORT REDIS:PORT`."""

import secrets
import sys
from pathlib import Path

from earlylook_app.kit.files import write_private

folder, postgres, redis = Path(sys.argv[1]), sys.argv[2], sys.argv[3]


def kept(name: str, text: str, *, for_another_image: bool = False) -> str:
    """What the file holds, which is `text` only the first time."""
    path = folder / name
    if not path.exists():
        write_private(path, text.encode())
    if for_another_image:
        path.chmod(0o644)  # It runs as a user of its own.
    return path.read_text().strip()


password = kept("postgres-password", secrets.token_hex(), for_another_image=True)
kept("EARLYLOOK_DATABASE_URL", f"postgresql://earlylook:{password}@{postgres}/earlylook")
password = kept("redis-password", secrets.token_hex(), for_another_image=True)
kept("redis.conf", f"requirepass {password}\n", for_another_image=True)
kept("EARLYLOOK_REDIS_URL", f"redis://:{password}@{redis}/0")
kept("EARLYLOOK_METRICS_TOKEN", secrets.token_hex())
