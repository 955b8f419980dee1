from dataclasses import dataclass


@dataclass(frozen=True)
class Finding:
    subject: str
    text: str
    remedy: str | None = None
    """What to do. None if all is well."""

    def __str__(self) -> str:
        line = f"{'PROBLEM' if self.remedy else 'ok':8}{self.subject}: {self.text}"
        return f"{line}\n{'':8}{self.remedy}" if self.remedy else line
