"""Exporting a cohort, de-identified unless someone who may see identities asks otherwise."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from importlib.metadata import version
from tempfile import TemporaryFile
from typing import Annotated, Literal
from uuid import uuid4

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from earlylook.studies import get_study
from earlylook_app.accounts.caller import Caller
from earlylook_app.audit import service as audit
from earlylook_app.cohorts import across, grants, selection
from earlylook_app.cohorts.filter import Filter
from earlylook_app.exports import frames, layouts, records
from earlylook_app.exports.covariates import covariate_columns
from earlylook_app.exports.tables import Export
from earlylook_app.exports.tidy import Tidy, flow_rows
from earlylook_app.exports.writing import File, csv_bytes
from earlylook_app.kit.database import Json
from earlylook_app.kit.errors import Forbidden
from earlylook_app.kit.text import BlankIsNone, Entry
from earlylook_app.participants.tables import Identity, Participant
from earlylook_app.references.service import active
from earlylook_app.site import Site

TELLING_CONDITIONS = {"first_day", "last_day", "site", "clinics"}
"""These would give everyone's dates and place away, so only the site's record keeps them."""


class Options(Entry):
    layout: layouts.Layout = "plain"
    frames: Annotated[Literal["csv", "parquet"] | None, BlankIsNone] = None
    identified: bool = False


def history(db: Session, caller: Caller) -> Sequence[Export]:
    own = select(Export).filter_by(clinic_id=caller.clinic.id)
    return db.scalars(own.order_by(Export.created_at.desc()).limit(100)).all()


def export(site: Site, caller: Caller, wanted: Filter, options: Options) -> Iterator[File]:
    """Refuses and audits at once. The files are made as they are read, the manifest last."""
    with site.sessions.begin() as db:
        if options.identified and not grants.of(db, caller).identities:
            raise Forbidden("An export with identifiers needs a grant from an administrator.")
        if options.identified and across.spans(caller, wanted):
            raise Forbidden(
                "An export with identifiers can hold only your own clinic's screenings."
            )
        chosen = selection.apply(site, db, caller, wanted)
        stored = active(db, caller.clinic.id, wanted.study)
        record = Export(id=uuid4(), clinic_id=caller.clinic.id, by=caller.name)
        record.manifest = options.model_dump() | {
            "export": str(record.id),
            "filter": wanted.model_dump(mode="json", exclude_none=True),
            "screenings": len(chosen.visits),
            "participants": chosen.flow.participants,
            "clinics_not_sharing": len(chosen.flow.not_shared),
            "simulated": any(visit.simulated for visit in chosen.visits),
            "versions": {
                "earlylook": version("earlylook"),
                "study": get_study(wanted.study).version,
                "trackers": sorted({visit.tracker for visit in chosen.visits if visit.tracker}),
                "stimuli": sorted({visit.stimuli for visit in chosen.visits}),
                "reference": stored and stored.reference.id,
                "model": stored and stored.model_id,
            },
        }
        db.add(record)
        selection.record_use(
            db, caller, chosen, "Export with frames" if options.frames else "Export"
        )
        kind = "with identifiers" if options.identified else "de-identified"
        detail = f"{len(chosen.visits)} screenings, {kind} (export {record.id})"
        audit.record(db, caller, "Exported a cohort", detail=detail)
    return _with_manifest(site, record, _files(site, record, chosen, options))


def _identities(db: Session, record: Export) -> dict[str, Identity]:
    own = select(Participant.pseudonym, Identity).join(Identity)
    return dict(db.execute(own.where(Identity.clinic_id == record.clinic_id)).all())


def _files(
    site: Site, record: Export, chosen: selection.Selection, options: Options
) -> Iterator[File]:
    study, visits = get_study(record.manifest["filter"]["study"]), chosen.visits
    with ExitStack() as stack:
        with site.sessions() as db:
            results = records.results_of(site, db, record.clinic_id, study.key, visits)
            tidy = Tidy(
                study,
                (result.measured for result in results),
                covariate_columns(records.covariates_of(db, visits), options.identified),
                _identities(db, record) if options.identified else None,
                spans_clinics=bool(chosen.flow.by_clinic),
            )
            # One pass fills every table. These files have no name, so a crash leaves nothing.
            spools = {
                table: stack.enter_context(TemporaryFile(dir=site.settings.data))
                for table in tidy.columns
            }
            for table, columns in tidy.columns.items():
                spools[table].write(csv_bytes([[column.name for column in columns]]))
            settings: Json = {}
            for one in records.records(site, db, record.clinic_id, study.key, visits):
                settings[one.measured["versions"].get("reference")] = one.measured["settings"]
                for table, rows in tidy.rows(one).items():
                    spools[table].write(csv_bytes(rows))
        record.manifest["settings_by_reference"] = settings
        spools["flow"].write(csv_bytes(flow_rows(chosen.flow, identified=options.identified)))
        for table, spool in spools.items():
            spool.seek(0)
            yield (
                layouts.path_of(table, options.layout, study),
                iter(partial(spool.read, 2**18), b""),
            )
    yield from layouts.dictionaries(
        tidy.columns, options.layout, study, record.manifest["simulated"]
    )
    if options.frames:
        for visit, tracks in records.tracks_of(site, visits):
            if tracks:
                content = frames.WRITERS[options.frames](study.as_measured(dict(tracks)))
                yield f"frames/{records.public_id(visit)}.{options.frames}", [content]


def _with_manifest(site: Site, record: Export, files: Iterable[File]) -> Iterator[File]:
    checksums: dict[str, str] = {}

    def summed(name: str, parts: Iterable[bytes]) -> Iterator[bytes]:
        checksum = hashlib.sha256()
        for part in parts:
            checksum.update(part)
            yield part
        checksums[name] = checksum.hexdigest()

    for name, parts in files:
        yield name, summed(name, parts)
    manifest = record.manifest | {"files": checksums}
    with site.sessions.begin() as db:
        db.execute(update(Export).filter_by(id=record.id).values(manifest=manifest))
    if not manifest["identified"]:
        told = TELLING_CONDITIONS & manifest["filter"].keys()
        manifest["filter"] = manifest["filter"] | dict.fromkeys(told, "withheld")
    yield "manifest.json", [json.dumps(manifest, indent=1).encode()]
