"""The dry run: what would become of each file."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Annotated
from uuid import UUID, uuid5

from pydantic import Base64Bytes, Field
from sqlalchemy import select
from sqlalchemy.orm import Session

from earlylook.face.container import VIDEO_SUFFIXES
from earlylook.imports.recognise import SUFFIXES
from earlylook.protocol import Protocol
from earlylook.sheets.dates import Order
from earlylook.studies import STUDIES
from earlylook_app.accounts.caller import Caller
from earlylook_app.batches.claims import EVERY_EXPORT, Claim, Names, read_manifest
from earlylook_app.batches.files import MAX_FILES, File
from earlylook_app.batches.pictures import with_trials
from earlylook_app.batches.targets import Target, Targets, Unmatched
from earlylook_app.imports.tables import ImportedScreening
from earlylook_app.kit.text import BlankIsNone, Entry, Line
from earlylook_app.recordings.tables import Recording, RecordingState
from earlylook_app.recordings.upload import MAX_RECORDING_BYTES
from earlylook_app.screenings.tables import Screening

READY, KNOWN, UNMATCHED, DUPLICATE, IGNORED = "ready", "known", "unmatched", "duplicate", "ignored"


class Offer(Entry):
    files: list[File] = Field(max_length=MAX_FILES)
    study: Line = next(iter(STUDIES))
    manifest: Base64Bytes | None = None
    dates: Annotated[Order | None, BlankIsNone] = None
    replace: bool = Field(default=False, description="Supersede a step's earlier recording.")


@dataclass
class Item:
    path: str
    status: str
    reason: str = ""
    file: File | None = None
    claim: Claim = Claim()  # noqa: RUF009
    target: Target | None = None

    @property
    def recording_id(self) -> UUID:
        """The same for the same content and times, wherever the file has moved: so it resumes."""
        assert self.target and self.file
        claim = self.claim
        what = (claim.step, float(claim.start_s), claim.end_s, claim.face_id, self.file.content)
        trial = claim.trial and (claim.trial.step, claim.trial.spans, claim.trial.answers)
        return uuid5(self.target.screening_id, repr((what, trial) if trial else what))


def plan(db: Session, caller: Caller, protocol: Protocol, offer: Offer) -> list[Item]:
    targets = Targets(db, caller, protocol)
    names = Names(targets.roster.codes, protocol)
    files = sorted({file.path: file for file in offer.files}.values(), key=lambda file: file.path)
    items: list[Item] = []
    claimed: list[tuple[File, Claim]] = []
    listed: dict[str, list[Claim]] | None = None
    if offer.manifest is not None:
        listed = defaultdict(list)
        manifest = read_manifest(offer.manifest, protocol, offer.dates)
        for_all = manifest.pop(EVERY_EXPORT, [])
        for file in files if for_all else ():
            named = names.claim(file.path)
            listed[file.path] = [replace(named, mark=row.mark) for row in for_all]
        for name, found in _located(list(manifest), files):
            if len(found) == 1:
                listed[found[0]] += manifest[name]
            else:
                why = "Several files have this name" if found else "No file has this name"
                items.append(Item(name, UNMATCHED, f"{why}, which the manifest lists."))
    for file in files:
        if PurePosixPath(file.path).suffix.lower() not in VIDEO_SUFFIXES | SUFFIXES:
            items.append(Item(file.path, IGNORED, "It is neither a video nor an export."))
            continue
        by_name = names.claim(file.path)
        unlisted = [Claim(doubt="The manifest does not list it.")]
        claims = [by_name] if listed is None else listed.get(file.path, unlisted)
        claimed += [(file, replace(c, step=c.step or by_name.step)) for c in claims]
    distinct = {(file.path, claim): file for file, claim in with_trials(protocol, claimed)}
    targets.roster.read(claim.code for _, claim in distinct)
    items += [_item(file, claim, targets) for (_, claim), file in distinct.items()]
    _mark_duplicates(db, caller, [item for item in items if item.target], offer.replace)
    return items


def _located(names: list[str], files: Sequence[File]) -> Iterator[tuple[str, list[str]]]:
    """The files whose path ends like each name, or like as much of its end as any does."""
    by_ending = defaultdict(list)
    for file in files:
        parts = PurePosixPath(file.path.casefold()).parts
        for start in range(len(parts)):
            by_ending[parts[start:]].append(file.path)
    whole = {PurePosixPath(file.path.casefold()).parts: [file.path] for file in files}
    for name in names:
        parts = PurePosixPath(name.casefold()).parts
        longer = (whole[parts[n:]] for n in range(len(parts)) if parts[n:] in whole)
        yield name, whole.get(parts) or by_ending.get(parts) or next(longer, [])


def _item(file: File, claim: Claim, targets: Targets) -> Item:
    item = Item(file.path, UNMATCHED, file=file, claim=claim)
    try:
        target = targets.find(claim)
    except Unmatched as why:
        if not (claim.code or claim.step) and PurePosixPath(file.path).suffix.lower() in SUFFIXES:
            item.status = IGNORED
        return replace(item, reason=str(why))
    if not claim.step:
        return replace(item, reason="Neither the manifest nor the name says which step it shows.")
    if not 0 < file.size <= MAX_RECORDING_BYTES:
        limit = MAX_RECORDING_BYTES // 2**30
        return replace(item, reason=f"The file is empty, unreadable or over {limit} GB.")
    return replace(item, status=READY, target=target)


def _mark_duplicates(db: Session, caller: Caller, items: list[Item], supersede: bool) -> None:
    imported = select(Recording).join(Screening).join(ImportedScreening)
    stored = {r.id: r for r in db.scalars(imported.where(Screening.clinic_id == caller.clinic.id))}
    sound = [
        r for r in stored.values() if r.state in (RecordingState.queued, RecordingState.tracked)
    ]
    filled = {(take.screening_id, take.step) for take in sound}
    owners, rivals, first = defaultdict(set), defaultdict(set), dict[UUID, str]()
    for take in sound:
        owners[take.settings.get("input")].add(take.screening_id)
    for item in items:
        assert item.target and item.file
        owners[item.file.content].add(item.target.screening_id)
        rivals[item.target.screening_id, item.claim.step].add(item.recording_id)
    moments = Counter(
        {i.recording_id: (i.file and i.file.content, i.claim.moment) for i in items}.values()
    )
    for item in items:
        assert item.target and item.file
        slot, own = (item.target.screening_id, item.claim.step), item.recording_id
        if own in first:
            item.reason = f"It is a copy of {first[own]}."
        elif own in stored and stored[own].state is not RecordingState.uploading:
            item.status = READY if stored[own].state is RecordingState.failed else KNOWN
        elif len(owners[item.file.content]) > 1:
            item.reason = "The same content is also given for another participant or visit."
        elif moments[item.file.content, item.claim.moment] > 1:
            item.reason = "The same content and start time are also given for another step."
        elif len(rivals[slot]) > 1:
            item.reason = "Another file shows the same visit and step. Keep one."
        elif slot in filled and not supersede:
            item.reason = "This step already has another recording. To supersede it: --replace."
        if item.reason:
            item.status, item.target = DUPLICATE, None
        else:
            first[own] = item.path
