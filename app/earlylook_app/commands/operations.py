"""`backup`, `restore`, `move`, `rotate-key` and `doctor`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from earlylook.errors import EarlylookError
from earlylook_app.commands.options import Data, settings_for

DespiteDamage = Annotated[
    bool, typer.Option("--despite-damage", help="Go on without files that are damaged or missing.")
]


def _say_left_out(damaged: list[str]) -> None:
    from earlylook_app.backups.arrival import some_of

    if damaged:
        print(f"These files were damaged or missing, and are left out:{some_of(damaged)}")


def backup(
    to: Annotated[Path, typer.Argument(help="A new folder, or an earlier backup to renew.")],
    data: Data,
    verify: Annotated[
        bool, typer.Option("--verify", help="Also check, and mend, what was copied before.")
    ] = False,
) -> None:
    """Copy a site, running or not. The site key is left out."""
    from earlylook_app.backups.arrival import some_of
    from earlylook_app.backups.backup import back_up
    from earlylook_app.kit.keys import where_the_key_is
    from earlylook_app.site import Site

    with settings_for(data) as settings:
        site = Site.as_it_is(settings)
        site.require_own_store()
        tally = back_up(site, to, verify=verify)
    print(
        f"Backed up {tally.rows:,} rows and {tally.files:,} files to {to}. "
        f"New files: {tally.copied:,} ({tally.copied_bytes / 1e6:,.1f} MB).\n"
        "The backup does not hold the site key, and cannot be opened without it. Copy the line in "
        f"{where_the_key_is(settings)} into a password manager, or print it, and keep that apart "
        f"from the backup. Its fingerprint begins {site.key.fingerprint[:8]}."
    )
    if tally.lost:
        raise EarlylookError(
            f"These files are damaged or missing on the site. The backup has earlier copies of "
            f"{len(tally.rescued)} of the {len(tally.lost)}, which `earlylook restore "
            f"--lost-files` brings back.{some_of(tally.lost)}"
        )


def restore(
    backup: Annotated[Path, typer.Argument(help="The backup's folder.")],
    data: Data,
    key: Annotated[
        Path | None, typer.Option(help="A file with the site key as of the backup.")
    ] = None,
    newer: Annotated[
        list[Path] | None,
        typer.Option(help="A later backup or data folder, whose deletions are to hold too."),
    ] = None,
    nothing_newer: Annotated[
        bool, typer.Option("--nothing-newer", help="No newer backup or data folder exists.")
    ] = False,
    despite_damage: DespiteDamage = False,
    lost_files: Annotated[
        bool, typer.Option("--lost-files", help="Only bring back files that a site has lost.")
    ] = False,
) -> None:
    """Make a site from a backup, in an empty place. Whoever was erased stays erased."""
    from earlylook_app.backups import mending
    from earlylook_app.backups import restore as restoring
    from earlylook_app.site import Site

    with settings_for(data) as settings:
        if lost_files:
            count = mending.restore_lost_files(Site.as_it_is(settings), backup, key)
            print(f"Brought back {count:,} files. `earlylook doctor` tells if any are still lost.")
            return
        done = restoring.restore(
            backup,
            settings,
            key_file=key,
            newer_places=newer or (),
            nothing_newer=nothing_newer,
            despite_damage=despite_damage,
        )
    print(f"Restored the site as it was at {done.made_at:%Y-%m-%d %H:%M} UTC.")
    for place in done.consulted:
        print(f"Deletions that {place} knows of hold here too.")
    print(f"Screenings that had been erased since, and were erased again: {done.erased_again}.")
    print(
        f"Enter again any deletion, withdrawal from research or revoked grant from after "
        f"{done.known_until:%Y-%m-%d %H:%M} UTC. Accounts, tokens and links "
        "are as in the backup, so close again any that were closed since."
    )
    _say_left_out(done.damaged)


def move(data: Data, despite_damage: DespiteDamage = False) -> None:
    """Move a stopped SQLite site to the PostgreSQL database and the bucket in the settings."""
    from earlylook_app.backups import move as moving

    with settings_for(data) as settings:
        damaged = moving.move(settings, despite_damage=despite_damage)
    print("The site had moved already." if damaged is None else "The site has moved.")
    _say_left_out(damaged or [])
    print(
        f"From now on, give every command these settings and --data {data}. Another machine needs "
        "the settings, and a folder with the site key and protocols/."
    )
    if (aside := data / moving.LEFT_BEHIND).exists():
        print(f"Delete {aside} once you have a new backup: erasures no longer reach it.")


def rotate_key(data: Data) -> None:
    """Give a stopped site a new key: a random one, or EARLYLOOK_NEW_SITE_KEY."""
    from earlylook_app.installation.rotation import rotate
    from earlylook_app.kit.keys import where_the_key_is

    with settings_for(data) as settings:
        done = rotate(settings, os.environ.get("EARLYLOOK_NEW_SITE_KEY"))
    if done is None:
        print("The site has that key already.")
    else:
        print(f"The site has a new key, whose fingerprint begins {done.key.fingerprint[:8]}.")
    if settings.site_key:
        print("Set EARLYLOOK_SITE_KEY to the new key on every machine, and start the site.")
    else:
        print(f"Keep a copy of {where_the_key_is(settings)}, and put it on every other machine.")
    print(
        "Make a new backup now. Older backups open only with the old key, so keep that with care."
    )
    if done and done.retired_file:
        print(
            f"The old key is in {done.retired_file}. Move it to where you keep the new one's copy."
        )
    if done and done.unreadable:
        print(f"{done.unreadable} keys or secrets were damaged before. Run `earlylook doctor`.")


def doctor(data: Data) -> None:
    """Check the install, the schema, the keys and every stored checksum. Changes nothing."""
    from earlylook_app.doctor.examination import examine

    problems = 0
    with settings_for(data) as settings:
        for finding in examine(settings):
            print(finding, flush=True)
            problems += bool(finding.remedy)
    print(f"Problems found: {problems}." if problems else "No problems found.")
    sys.exit(1 if problems else 0)
