"""What a screening shows, in the words that its page, PDFs and chart text all use."""

import hashlib

from babel.dates import format_timedelta
from pydantic import Field
from sqlalchemy.orm import Session

from earlylook.models.estimate import Estimate
from earlylook.studies import get_study
from earlylook.values import Value
from earlylook_app.mchat import service as mchats
from earlylook_app.mchat.covariates import imported_in_words
from earlylook_app.mchat.meaning import Questionnaire, read
from earlylook_app.participants.ages import age_text
from earlylook_app.recordings import takes
from earlylook_app.recordings.faces import SAME_SITTING
from earlylook_app.references.tables import STAGES
from earlylook_app.results import service
from earlylook_app.results.conclusion import Conclusion, Tone, conclude
from earlylook_app.results.status import OUTCOMES
from earlylook_app.screenings.tables import Screening, ScreeningState
from earlylook_app.web.templates import percent

PROFILE = "Measured"


class Video(Value):
    label: str
    tone: Tone = "quiet"
    text: str
    estimate: Estimate | None = None
    quality: str | None = None
    stage: int | None = None
    versions: dict[str, str] = Field(default_factory=dict)

    @property
    def made_with(self) -> str:
        """No tracker has run where no recording could be read."""
        return ", ".join(f"{part} {version}" for part, version in self.versions.items() if version)

    @property
    def standing(self) -> str:
        return f"Stage {self.stage}: {STAGES[self.stage].lower()}." if self.stage else ""

    @property
    def needs_model(self) -> bool:
        return self.label == OUTCOMES[None][0]

    @property
    def likelihood(self) -> str | None:
        one = self.estimate
        if one is None or one.probability is None or one.interval is None:
            return None
        low, high = map(percent, one.interval)
        return (
            f"Likelihood of autism {percent(one.probability)} ({low} to {high}), from "
            f"{percent(one.prevalence)} before screening. {self.standing}"
        )


class Findings(Value):
    conclusion: Conclusion
    toddler: bool
    """The M-CHAT-R/F goes with this protocol."""
    mchat: Questionnaire | None
    video: Video
    summary: tuple[str, ...] = ()
    """The study's own words, where there is no estimate."""
    concern: str
    cautions: tuple[str, ...]

    @property
    def fingerprint(self) -> str:
        """Tells whether these are the findings that someone was shown."""
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:16]


def current(db: Session, screening: Screening) -> Findings:
    mchat, video = mchats.of(db, screening), _video(db, screening)
    concern, toddler = screening.participant.identity.concern, mchats.belongs_with(screening)
    imported = toddler and not mchat and imported_in_words(db, screening)
    describes = video.label == PROFILE
    return Findings(
        conclusion=conclude(
            mchat.score if mchat else None,
            video.estimate.outcome if video.estimate else "profile" if describes else None,
            concern=bool(concern),
            age_months=screening.age_months,
            toddler=toddler,
        ),
        toddler=toddler,
        mchat=read(mchat, screening.age_months) if mchat else None,
        video=video,
        summary=() if video.likelihood else _summary(db, screening),
        concern=concern,
        cautions=(
            *_cautions(screening, toddler),
            *_sittings(db, screening),
            *filter(None, [imported]),
        ),
    )


def _summary(db: Session, screening: Screening) -> tuple[str, ...]:
    result = service.of(db, screening)
    if screening.state is not ScreeningState.done or not (result and result.usable_steps):
        return ()
    study, reference = get_study(screening.study), service.reference_used(result)
    return tuple(study.summary(result.measures, reference, screening.age_months))


def _video(db: Session, screening: Screening) -> Video:
    result = service.of(db, screening)
    if screening.state is ScreeningState.failed:
        return Video(label="Analysis failed", tone="attention", text=screening.error or "")
    if screening.state is not ScreeningState.done or result is None:
        if screening.revision:
            return Video(label="Not finished", text="The video has no result yet.")
        return Video(label="No video", text="Nothing was recorded.")
    measures, estimate = result.measures, result.estimate if result.usable_steps else None
    label, tone = OUTCOMES[estimate.outcome if estimate else None]
    if not result.usable_steps:
        label = "No result"
        text = "We could not measure enough of the video. This says nothing about the person."
    elif not get_study(screening.study).predictors:
        label, text = PROFILE, "This study describes how the face moved, and gives no estimate."
    elif estimate is None:
        text = "A risk estimate needs a model, and this site has none yet."
    else:
        text = " ".join(filter(None, [_in_words(estimate), estimate.caveat]))
    return Video(
        label=label,
        tone=tone,
        text=text,
        estimate=estimate,
        stage=service.stage(result),
        quality=f"{result.usable_steps} of {len(measures.quality)} recordings usable.",
        versions=estimate.versions if estimate else measures.versions,
    )


def _in_words(estimate: Estimate) -> str:
    like = "The measures are more like those of the {} participants that the model learnt from. "
    if estimate.outcome == "higher":
        mostly_not = " Most with this result are not autistic." * (
            (estimate.probability or 0) < 0.5
        )
        return like.format("autistic") + "This is not a diagnosis." + mostly_not
    if estimate.outcome == "lower":
        return like.format("typical") + "This cannot rule out autism."
    return estimate.reason or ""


def _cautions(screening: Screening, toddler: bool) -> tuple[str, ...]:
    cautions = []
    youngest, oldest = screening.played["age_months"]
    if not youngest <= int(screening.age_months) <= oldest:
        cautions.append(
            f"The video protocol is for {age_text(youngest)} to {age_text(oldest)}, and this "
            f"screening was at {age_text(screening.age_months)}."
        )
    if conditions := screening.participant.conditions:
        why = (
            "The published video study left such children out, so its findings may not hold here."
            if toddler
            else "This may change how the face responds."
        )
        cautions.append(f"{', '.join(conditions).capitalize()}. {why}")
    return tuple(cautions)


def _sittings(db: Session, screening: Screening) -> list[str]:
    # Only the player's takes: an uploaded file's time says nothing about its filming.
    played = takes.tracked(takes.of_screening(db, screening))
    times = [take.created_at for take in played if "user_agent" in take.settings]
    if not times or (gap := max(times) - min(times)) < SAME_SITTING:
        return []
    apart = format_timedelta(gap, locale="en")
    return [f"The video arrived in more than one sitting, {apart} apart."]
