"""The report for the family: plain words and next steps, with no score and no clinical note."""

from earlylook_app.kit.language import Language, translations
from earlylook_app.kit.language import translatable as _
from earlylook_app.participants.ages import ADULT_MONTHS
from earlylook_app.reports.content import Report, long_day
from earlylook_app.reports.pdf import render_pdf
from earlylook_app.results.conclusion import LAST_ROUTINE_SCREEN_MONTHS, Kind
from earlylook_app.review.tables import Plan

_CANNOT_RULE_OUT = _("This result cannot rule out autism. Tell your clinician about any concern.")
_NO_HIGHER = _("This screening did not show a higher likelihood of autism.")
_MEANINGS: dict[Kind, tuple[str, str]] = {
    "positive": (
        _("Your answers suggest a closer look at your child's development."),
        _(
            "They show a higher likelihood of autism or another developmental difference. "
            "This is not a diagnosis. Many children with this result are not autistic."
        ),
    ),
    "follow_up_due": (
        _("Some of your answers need a few more questions."),
        _("Until your clinician has asked them, the questionnaire has no result."),
    ),
    "video_higher": (
        _("The video suggests a closer look."),
        _(
            "This is not a diagnosis. The video method is still being studied, and many people "
            "with this result are not autistic."
        ),
    ),
    "concern": (
        _("You told us about a concern, and that matters."),
        _("No screening can rule out autism, so your concern counts whatever the result."),
    ),
    "negative": (_NO_HIGHER, _CANNOT_RULE_OUT),
    "video_lower": (_NO_HIGHER, _CANNOT_RULE_OUT),
    "profile": (
        _("The video was measured."),
        _("It describes how the face moved. It does not say whether someone is autistic."),
    ),
    "no_result": (
        _("This screening gave no result about autism."),
        _("That says nothing either way. Tell your clinician about any concern."),
    ),
}
_WHAT_IS_MEASURED = {
    "micromotion": _(
        "This screening films the face at rest, smiling and looking surprised. It measures how "
        "steady the face's tiny movements are."
    ),
    "expressiveness": _(
        "This screening films the face while pleasant and unpleasant pictures are shown. It "
        "measures how strongly the face reacts, and not what the person feels."
    ),
    "posed": _(
        "This screening asks for happy, angry, sad and neutral faces. It measures how clearly "
        "each one shows, and not what the child feels."
    ),
    "conversation": _(
        "This screening films a talk with a recorded partner. It measures how the face and eyes "
        "move and, if the microphone was on, how the voice sounds, but never what is said."
    ),
}


def _steps(report: Report) -> list[str]:
    toddler = report.findings.toddler
    match report.plan:
        case Plan.refer if toddler:
            return [
                _("Your clinician recommends a full evaluation by a specialist."),
                _(
                    "Ask about early intervention: support for talking, playing and learning. "
                    "It can start before there is a diagnosis."
                ),
            ]
        case Plan.refer:
            return [_("Your clinician recommends a full evaluation by a specialist.")]
        case Plan.rescreen:
            return [_("Your clinician would like to do the screening again.")]
        case Plan.reassure if toddler and report.age_months < LAST_ROUTINE_SCREEN_MONTHS:
            return [
                _("Go on with the usual check-ups."),
                _("All children are screened again at 24 months."),
            ]
        case Plan.reassure:
            return [_("Go on with the usual check-ups.")]
        case None:
            return [_("Your clinician will talk with you about the next step.")]


def as_pdf(report: Report, language: Language) -> bytes:
    say = translations(language).gettext
    steps = [say(step) for step in _steps(report)]
    if report.follow_up_on:
        by = say(_("If you have not heard from the clinic by %(day)s, please call."))
        steps.append(by % {"day": long_day(report.follow_up_on, language)})
    if report.age_months < ADULT_MONTHS:
        steps.append(
            say(_("Call at any time if you are worried, or if your child loses words or skills."))
        )
    marks = [_("SIMULATED: not a real person.")] * report.simulated
    marks += [_("DRAFT: not signed.")] * (not report.signed_by)
    footer = [_("earlylook is an unvalidated research tool. It screens; it never diagnoses.")]
    footer += [_("This page was translated from English by a language model.")] * (language != "en")
    headline, meaning = _MEANINGS[report.findings.conclusion.kind]
    measured = _WHAT_IS_MEASURED.get(report.study)
    reviewed = say(_("Reviewed by %(name)s on %(day)s."))
    data = {
        "language": language,
        "mark": " ".join(map(say, marks)) or None,
        "title": say(_("Screening report")),
        "about": f"{report.name} · {say(report.title)} · {long_day(report.day, language)}",
        "headline": say(headline),
        "meaning": say(meaning),
        "measured_title": say(_("What this screening looks at")),
        "measured": measured and say(measured),
        "next_title": say(_("What happens next")),
        "steps": steps,
        "questions": say(_("Questions?")),
        "contact": [line for line in (report.clinic, report.contact) if line],
        "signature": report.signed_by
        and reviewed % {"name": report.signed_by, "day": long_day(report.issued, language)},
        "footer": " ".join(map(say, footer)),
    }
    return render_pdf("reports/handout.typ", data)
