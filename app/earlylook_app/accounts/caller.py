"""Who is asking. Every query for people's data starts from this."""

from dataclasses import dataclass
from typing import Self
from uuid import UUID

from earlylook_app.accounts.tables import Role, User
from earlylook_app.clinics.tables import Clinic


@dataclass(frozen=True)
class Caller:
    """A member of staff with a role, or a family, which has none and may reach one screening."""

    clinic: Clinic
    name: str
    role: Role | None
    user_id: UUID | None = None
    screening_id: UUID | None = None
    may_record: bool = True
    operator: bool = False
    """Runs the installation, which opens no other clinic's data."""

    @classmethod
    def of(cls, user: User) -> Self:
        return cls(user.clinic, user.name, user.role, user.id, operator=bool(user.operator))

    @classmethod
    def automatic(cls, clinic: Clinic) -> Self:
        """For the log of what the site does by itself."""
        return cls(clinic, "earlylook", None)

    @property
    def handed_over(self) -> bool:
        """A family is holding a device that staff signed in on."""
        return self.role is None and self.user_id is not None
