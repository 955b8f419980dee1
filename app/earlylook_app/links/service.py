"""Private links, for a parent at home or a clinic's tablet."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Annotated
from uuid import UUID

from pydantic import Field
from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session, joinedload

from earlylook_app.accounts.caller import Caller
from earlylook_app.audit import service as audit
from earlylook_app.kit.clock import now
from earlylook_app.kit.errors import NotFound
from earlylook_app.kit.language import Language, translatable
from earlylook_app.kit.secrets import digest, new_secret
from earlylook_app.kit.text import BlankIsNone, Email, Entry
from earlylook_app.links.tables import Link
from earlylook_app.screenings import service as screenings
from earlylook_app.screenings.tables import Screening

TABLET_LIFETIME = timedelta(hours=2)


class LinkClosed(NotFound):
    def __init__(self) -> None:
        super().__init__(
            translatable(
                "This link does not work. Check that it was copied whole, "
                "or ask your clinic for a new one."
            )
        )


class NewLink(Entry):
    at_home: bool = True
    language: Language | None = None
    """By default, that of the screening's consent."""
    days: int = Field(default=14, ge=1, le=90)
    email: Annotated[Email | None, BlankIsNone] = None
    """Where to send it. The address is not kept."""


def create(db: Session, caller: Caller, screening: Screening, entry: NewLink) -> tuple[Link, str]:
    """Returns the link and its path, which cannot be had again."""
    if screening.signed_at and entry.at_home:  # The family fetches its report by link.
        screenings.require_unblocked(screening)
    else:
        screenings.require_changeable(screening)
    secret = new_secret()
    link = Link(
        digest=digest(secret),
        screening=screening,
        at_home=entry.at_home,
        language=entry.language or screening.language or "en",
        expires_at=now() + (timedelta(days=entry.days) if entry.at_home else TABLET_LIFETIME),
    )
    if entry.at_home and screening.revision == 0 and not screening.signed_at:
        screening.setting = "home"
    db.add(link)
    db.flush()
    kind = "for home" if entry.at_home else "for a tablet"
    audit.record(db, caller, "Made a link", screening.participant_id, kind)
    return link, f"/link/{secret}"


_BY_DIGEST = (
    select(Link)
    .where(Link.digest == bindparam("digest"))
    .options(joinedload(Link.screening).joinedload(Screening.clinic, innerjoin=True))
)


def find(db: Session, secret: str) -> Link | None:
    """Changes nothing, so a mail scanner or a message preview uses nothing up."""
    link = db.scalar(_BY_DIGEST, {"digest": digest(secret)})
    if link is None or link.revoked_at or (link.expired and not link.at_home):
        return None
    return link


def holder(link: Link) -> Caller:
    clinic = link.screening.clinic
    name = "Family, by link" if link.at_home else "Family, on a clinic tablet"
    return Caller(clinic, name, None, screening_id=link.screening_id, may_record=not link.expired)


def standing(db: Session, theirs: Sequence[Screening]) -> list[Link]:
    """Those that still open something, newest first."""
    links = select(Link).where(
        Link.screening_id.in_(s.id for s in theirs), Link.revoked_at.is_(None)
    )
    found = db.scalars(links.order_by(Link.created_at.desc()))
    return [link for link in found if link.at_home or not link.expired]


def revoke(db: Session, caller: Caller, screening: Screening, link_id: UUID) -> None:
    link = db.get(Link, link_id)
    if link is None or link.screening_id != screening.id:
        raise NotFound("There is no such link.")
    link.revoked_at = link.revoked_at or now()
    audit.record(db, caller, "Revoked a link", screening.participant_id)
