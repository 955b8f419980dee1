"""Who may call what, written from the manual and not from the code. The first match counts."""

import re

ADMINISTRATORS = {"administrator", "operator"}
CLINICAL = ADMINISTRATORS | {"clinician"}
RESEARCH = ADMINISTRATORS | {"researcher"}
STAFF = CLINICAL | RESEARCH
SIGNED_IN = STAFF | {"judge"}
WITH_THE_CHILD = CLINICAL | {"parent", "device"}
ANYONE = SIGNED_IN | {"nobody", "parent", "other parent", "device", "other device"}

_SCREENING = "/screenings/{screening_id}"
_TAKE = f"/api{_SCREENING}/recordings/{{recording_id}}"
WHO_MAY = {
    r"\w+ /(healthz|readyz|openapi.json|sign-in|(set-up|welcome)/{secret})": ANYONE,
    r"\w+ /(|sign-out|(account|api/me|api/tokens)\b.*)": SIGNED_IN,
    r"\w+ /link/.*": {"parent", "other parent"},
    rf"\w+ {_SCREENING}/(consent|questions|player|handed-over)": WITH_THE_CHILD,
    rf"GET /api{_SCREENING}/(plan|media/{{name}})": WITH_THE_CHILD,
    rf"POST /api{_SCREENING}/(finish|steps/{{step}}/skip)": WITH_THE_CHILD,
    rf"\w+ {_TAKE}(|/chunks/{{number}}|/complete)": WITH_THE_CHILD,
    r"\w+ (/api)?/(children|participants|screenings|worklist|demo)\b.*": CLINICAL,
    r"GET /api/mchat/questions": CLINICAL,
    r"\w+ (/api)?/judging\b.*": {"judge"},
    r"\w+ /(admin/clinics|api/clinics|api/operators|api/metrics)\b.*": {"operator"},
    r"GET /api/(consent-text|media\b.*)": STAFF,
    r"GET /(references\b.*|api/references/{study}|api/versions/{version_id}/cards/.*)": STAFF,
    r"\w+ .*/versions/{version_id}/(approval|approve|withdraw)": ADMINISTRATORS,
    r"\w+ (/api)?/research/(grants|shares|sharing)\b.*": ADMINISTRATORS,
    r"\w+ /(admin|api)/(users|settings|audit|media|mchat|queue|jobs)\b.*": ADMINISTRATORS,
    r"\w+ /(admin/(consent|devices\b.*)|api/(consent-text|network))": ADMINISTRATORS,
    r"\w+ (/api)?/(research|references)/.*": RESEARCH,
    r"\w+ /api/(cohorts|analyses|batches|exports|imports|versions)\b.*": RESEARCH,
}
NOT_A_CLINICS = {"study", "stage", "secret", "token_id", "clinic_id"}
"""Path parameters that do not name something of one clinic."""
NAMED_IN_THE_BODY = "PUT /api/references/{study}|POST /references/{study}/use"


def may(caller, route):
    """Staff of the other clinic, such as `other judge`, may call what names nothing of this one."""
    allowed = next((who for known, who in WHO_MAY.items() if re.fullmatch(known, route)), None)
    assert allowed is not None, f"Say in WHO_MAY who may call {route}."
    role = caller.removeprefix("other ")
    if caller == role or role not in SIGNED_IN:
        return caller in allowed
    if re.fullmatch(NAMED_IN_THE_BODY, route):
        return False
    if role == "operator" and "{job_id}" in route:  # They look after every clinic's jobs.
        return True
    names_ours = set(re.findall(r"{(\w+)}", route)) - NOT_A_CLINICS and "/operators" not in route
    return role in allowed and not names_ours
