"""The report for the chart: as text to paste, and as a one-page PDF."""

from collections.abc import Sequence
from itertools import product

from sqlalchemy.orm import Session

from earlylook.display.presentation import Figure
from earlylook_app.clinics.tables import Clinic
from earlylook_app.participants.ages import age_text
from earlylook_app.reports.content import Report, long_day
from earlylook_app.reports.pdf import render_pdf
from earlylook_app.results import figures
from earlylook_app.results import service as results
from earlylook_app.review.tables import Addendum
from earlylook_app.screenings.tables import Screening, ScreeningState
from earlylook_app.site import Site

DISCLAIMER = "earlylook is an unvalidated research tool. It screens; it never diagnoses."
CARDS_IN_A_ROW = 3


def _joined(*parts: str | None, between: str = " ") -> str:
    return between.join(part for part in parts if part)


def _mark(report: Report) -> str:
    return _joined(
        "SIMULATED: not a real person." if report.simulated else None,
        None if report.signed_by else "DRAFT: not signed.",
    )


def _about(report: Report) -> str:
    return _joined(
        f"Born {long_day(report.birth_date)}" if report.birth_date else "Date of birth unknown",
        report.record_number and f"record {report.record_number}",
        f"screened {long_day(report.day)}, at {age_text(report.age_months)}",
        between="; ",
    )


def _signature(report: Report) -> str:
    when = f"{long_day(report.issued)}, {report.issued:%H:%M}"
    return f"Signed by {report.signed_by} on {when}." if report.signed_by else ""


def _entries(report: Report) -> list[tuple[str, str]]:
    found, mchat, video = report.findings, report.findings.mchat, report.findings.video
    published = mchat and mchat.likelihood
    plan = report.plan and f"{report.plan.capitalize()}."
    entries = {
        "Summary": _joined(*found.summary),
        "Concern": found.concern,
        "M-CHAT-R/F": _joined(f"{mchat.label}.", mchat.detail, mchat.age_note)
        if mchat
        else "Not done." * found.toddler,
        "Published likelihood": _joined(
            published.figure + "." * (mchat.score.positive is None),
            published.meaning,
            published.sources,
        )
        if mchat and published
        else "",
        "Video": _joined(f"{video.label}.", video.text, video.likelihood, video.quality),
        "Caution": _joined(*found.cautions),
        "Plan": _joined(
            plan, f"Follow up by {long_day(report.follow_up_on)}." if report.follow_up_on else None
        ),
        "Note": report.note,
    }
    return [(label, text) for label, text in entries.items() if text]


def dated(clinic: Clinic, addenda: Sequence[Addendum]) -> list[tuple[str, str]]:
    return [(f"Addendum, {long_day(clinic.day_of(a.at))}, {a.author}", a.text) for a in addenda]


def as_text(report: Report, addenda: Sequence[tuple[str, str]] = ()) -> str:
    conclusion = report.findings.conclusion
    return _joined(
        _mark(report),
        f"earlylook screening ({report.title}): {report.name}",
        f"{_about(report)}.",
        _joined(f"{conclusion.headline}.", conclusion.next_step, conclusion.disagreement),
        *(f"{label}: {text}" for label, text in _entries(report)),
        _signature(report),
        *(f"{label}: {text}" for label, text in addenda),
        DISCLAIMER,
        between="\n",
    )


def pictures(site: Site, db: Session, screening: Screening) -> list[tuple[Figure, str]]:
    """The study's first wide figure, or else a row of small ones. Never a track over time."""
    result = results.of(db, screening)
    if result is None or not result.usable_steps or screening.state is not ScreeningState.done:
        return []
    sections = [section for section in results.sections(screening, result) if not section.by_step]
    # On paper the tables give a figure's numbers, and its caption says how to read it.
    every = [
        figure.model_copy(update={"description": section.explanation if figure.wide else ""})
        for section in sections
        for figure in section.figures
    ]
    chosen = [figure for figure in every if figure.wide][:1] or every[:CARDS_IN_A_ROW]
    return [(figure, figures.draw(site, db, screening, figure.key)) for figure in chosen]


def _heading(report: Report) -> dict[str, object]:
    versions = report.findings.video.made_with
    return {
        "name": report.name,
        "about": _about(report),
        "title": f"earlylook screening report · {report.title} · {report.clinic}",
        "mark": _mark(report) or None,
        "footer": _joined(DISCLAIMER, versions and f"Made with {versions}."),
    }


def as_pdf(report: Report, drawn: Sequence[tuple[Figure, str]]) -> bytes:
    tables = [table.model_dump() for table in report.tables]
    for table, (figure, _) in product(tables, drawn):
        table["note"] = table["note"].removeprefix(figure.description).strip()
    data = _heading(report) | {
        "conclusion": report.findings.conclusion.model_dump(),
        "entries": _entries(report),
        "signature": _signature(report),
        "figures": [figure.model_dump() for figure, _ in drawn],
        "tables": tables,
    }
    return render_pdf("reports/chart.typ", data, {figure.key: svg for figure, svg in drawn})


def addenda_pdf(report: Report, addenda: Sequence[tuple[str, str]]) -> bytes:
    data = _heading(report) | {"signature": _signature(report), "addenda": addenda}
    return render_pdf("reports/addenda.typ", data)
