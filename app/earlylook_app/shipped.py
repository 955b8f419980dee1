"""Where the templates, static files and migrations are: in the wheel, or beside a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
_ROOT = _PACKAGE / "files" if (_PACKAGE / "files").is_dir() else _PACKAGE.parents[1]

TEMPLATES = _ROOT / "templates"
STATIC = _ROOT / "static"
CHECKSUMS = STATIC / "checksums.txt"
"""Of the movies and pictures, as `sha256sum` writes them."""
MIGRATIONS = _ROOT / "migrations"
