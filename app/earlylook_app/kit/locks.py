"""Locks on a folder that end with their process. They are SQLite's, which work on any system."""

import sqlite3
from contextlib import closing
from pathlib import Path

from earlylook.errors import EarlylookError

LOCK_FILE = "in-use.lock"


def lock(folder: Path, refusal: str, *, shared: bool = False) -> closing[sqlite3.Connection]:
    """Held from now until it is closed, as by `with`."""
    holder = sqlite3.connect(folder / LOCK_FILE, timeout=0.5, check_same_thread=False)
    try:
        holder.execute("PRAGMA journal_mode=OFF")
        holder.execute("BEGIN" if shared else "BEGIN EXCLUSIVE")
        holder.execute("SELECT 1 FROM sqlite_master").fetchall()
    except sqlite3.OperationalError as error:
        holder.close()
        if error.sqlite_errorname == "SQLITE_BUSY":
            raise EarlylookError(refusal) from None
        raise
    return closing(holder)


def to_itself(data: Path) -> closing[sqlite3.Connection]:
    """For work that no other command may share a data folder with."""
    return lock(data, f"The site in {data} is being served, or used by a command. Stop that first.")
