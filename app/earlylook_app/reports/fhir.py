"""A report as a FHIR R4 bundle.

We know no LOINC or SNOMED code for these measures, so each bundle defines the codes it uses in a
code system of earlylook's own.
"""

from base64 import b64encode
from collections.abc import Iterator, Sequence
from typing import Any
from uuid import UUID, uuid5

from earlylook_app.kit.database import Json
from earlylook_app.reports import chart
from earlylook_app.reports.content import Report

SYSTEM = "urn:uuid:6f0c5b1e-3d0a-4c57-9a53-0e7c2f6b8d41"
HL7 = "http://terminology.hl7.org/CodeSystem"
TEST_DATA = {"system": f"{HL7}/v3-ActReason", "code": "HTEST", "display": "test health data"}


def _without_blanks(value: Any) -> Any:
    """FHIR allows no null, and no empty text, list or object."""
    if isinstance(value, dict):
        pairs = ((name, _without_blanks(inner)) for name, inner in value.items())
        return {name: inner for name, inner in pairs if inner not in (None, "", [], {})}
    if isinstance(value, list):
        return [inner for inner in map(_without_blanks, value) if inner not in (None, "", [], {})]
    return value


def _absent(code: str, why: str | None) -> Json:
    coding = {"system": f"{HL7}/data-absent-reason", "code": code}
    return {"dataAbsentReason": {"coding": [coding], "text": why}}


def _concept(code: str, display: str) -> Json:
    return {"coding": [{"system": SYSTEM, "code": code, "display": display}], "text": display}


def _observed(report: Report) -> Iterator[tuple[str, str, Json]]:
    """The code, the name, and either a value or why there is none."""
    if mchat := report.findings.mchat:
        yield "mchat-total", "M-CHAT-R total", {"valueInteger": mchat.score.total}
        if (remaining := mchat.score.follow_up_total) is not None:
            yield "mchat-follow-up-total", "M-CHAT-R/F follow-up total", {"valueInteger": remaining}
        decided = mchat.score.positive is not None
        value = {"valueBoolean": mchat.score.positive}
        pending = _absent("temp-unknown", "The follow-up is due.")
        yield "mchat-positive", "M-CHAT-R/F screen is positive", value if decided else pending
    video = report.findings.video
    outcome = {"valueString": video.label} if video.estimate else _absent("unknown", video.text)
    yield "video-estimate", "Video estimate, for research use", outcome
    if video.estimate and video.estimate.probability is not None:
        yield (
            "video-probability",
            "Probability of autism from video, for research use",
            {
                "valueQuantity": {"value": video.estimate.probability},
                "note": [{"text": video.likelihood}],
            },
        )
    for name, number in report.measures.items():
        missing = _absent("unknown", report.withheld.get(name))
        measured = {"valueQuantity": {"value": number}}
        yield f"{report.study}.{name}", name, missing if number is None else measured


def _patient(report: Report) -> Json:
    record = {"coding": [{"system": f"{HL7}/v2-0203", "code": "MR"}]}
    return {
        "resourceType": "Patient",
        "identifier": report.record_number
        and [
            {"type": record, "value": report.record_number, "assigner": {"display": report.clinic}}
        ],
        "name": [{"text": report.name, "family": report.family_name, "given": [report.given_name]}],
        "gender": report.sex,
        "birthDate": report.birth_date and report.birth_date.isoformat(),
    }


def bundle(report: Report, pdf: bytes, addenda: Sequence[tuple[str, str]]) -> Json:
    """A collection. The same screening always gives its resources the same ids."""
    status = "final" if report.signed_by else "preliminary"
    shared = {
        "subject": {"reference": report.participant_id.urn},
        "effectiveDateTime": report.day.isoformat(),
        "issued": report.issued.isoformat(),
        "performer": [{"display": report.clinic}],
    }
    observed = list(_observed(report))
    versions = report.findings.video.made_with
    observations = {
        uuid5(report.screening_id, code): {
            "resourceType": "Observation",
            "status": status,
            "code": _concept(code, display),
            "method": None if code.startswith("mchat") else {"text": versions},
            **shared,
            **value,
        }
        for code, display, value in observed
    }
    own = ("screening-report", "earlylook screening report")
    resources: dict[UUID, Json] = {
        report.screening_id: {
            "resourceType": "DiagnosticReport",
            "status": "appended" if addenda else status,
            "code": _concept(*own),
            **shared,
            "resultsInterpreter": [{"display": report.signed_by}],
            "result": [{"reference": key.urn} for key in observations],
            "conclusion": chart.as_text(report, addenda),
            "presentedForm": [{"contentType": "application/pdf", "data": b64encode(pdf).decode()}],
        },
        report.participant_id: _patient(report),
        **observations,
        uuid5(report.screening_id, SYSTEM): {
            "resourceType": "CodeSystem",
            "url": SYSTEM,
            "name": "Earlylook",
            "status": "active",
            "caseSensitive": True,
            "content": "fragment",
            "concept": [{"code": one[0], "display": one[1]} for one in (own, *observed)],
        },
    }
    meta = {"security": [TEST_DATA] * report.simulated}
    entries = [
        {"fullUrl": key.urn, "resource": {"id": str(key), "meta": meta, **resource}}
        for key, resource in resources.items()
    ]
    whole = {"resourceType": "Bundle", "meta": meta, "type": "collection", "entry": entries}
    return dict(_without_blanks(whole))
