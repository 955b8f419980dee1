"""Settings, from the command line and from EARLYLOOK_* environment variables."""

import os
from pathlib import Path
from typing import Literal, Self

from pydantic import (
    DirectoryPath,
    Field,
    HttpUrl,
    SecretStr,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_settings import (
    BaseSettings,
    PydanticBaseSettingsSource,
    SecretsSettingsSource,
    SettingsConfigDict,
)

from earlylook.errors import EarlylookError

_SCHEMES = {
    "database_url": ("postgresql://", "postgres://", "postgresql+psycopg://"),
    "redis_url": ("redis://", "rediss://"),
}


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="EARLYLOOK_", env_ignore_empty=True, hide_input_in_errors=True
    )

    data: Path
    site_key: SecretStr | None = None
    workers: int = Field(default=min(os.cpu_count() or 1, 4), ge=0)
    lease_seconds: float = Field(default=20, gt=0)
    hang_seconds: float = Field(default=180, gt=0)
    """A job that reports no progress for this long has hung."""
    idle_minutes: float = Field(default=30, gt=0)
    requests_per_minute: int = Field(default=1200, gt=0)
    """For one screening's family, or the strangers at one address. Staff get ten times as many."""

    database_url: SecretStr | None = None
    """PostgreSQL, in place of the data folder's SQLite."""
    database_connections: int = Field(default=10, ge=2)
    """How many requests each web process works on at once."""
    redis_url: SecretStr | None = None
    """Wakes workers through Celery, in place of their polling."""
    s3_bucket: str | None = None
    """In place of the data folder's store."""
    s3_prefix: str | None = None
    s3_endpoint: HttpUrl | None = None
    """For a server other than Amazon's."""
    s3_region: str = "us-east-1"
    s3_access_key: str | None = None
    s3_secret_key: SecretStr | None = None

    log_level: Literal["debug", "info", "warning", "error"] | None = None
    """By default `info`, or `warning` on a terminal."""
    metrics_token: SecretStr | None = Field(default=None, min_length=32)
    """Opens the metrics, and nothing else."""
    heartbeat_folder: DirectoryPath | None = None
    """Where workers and the scheduler touch a file while they are well, for health checks."""

    public_url: HttpUrl | None = None
    """Where families reach the site."""
    trusted_proxies: str = "127.0.0.1,::1"
    """Whose X-Forwarded-For and X-Forwarded-Proto are believed."""
    smtp_host: str | None = None
    smtp_port: int = 587
    smtp_security: Literal["starttls", "tls", "none"] = "starttls"
    smtp_user: str | None = None
    smtp_password: SecretStr = SecretStr("")
    smtp_from: str | None = None

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        """Last come the files in EARLYLOOK_SECRETS, each named like its variable."""
        folder = os.environ.get("EARLYLOOK_SECRETS") or None
        # Otherwise a mistyped folder would start a new, empty site on SQLite.
        if folder and not (Path(folder).is_dir() and os.access(folder, os.R_OK | os.X_OK)):
            raise EarlylookError(f"EARLYLOOK_SECRETS: {folder} is not a folder that can be read.")
        return init_settings, env_settings, SecretsSettingsSource(settings_cls, folder)

    @field_validator("database_url", "redis_url")
    @classmethod
    def _known_scheme(cls, url: SecretStr | None, field: ValidationInfo) -> SecretStr | None:
        schemes = _SCHEMES[str(field.field_name)]
        if url and not url.get_secret_value().startswith(schemes):
            raise ValueError(f"must begin with {schemes[0]}")
        return url

    @model_validator(mode="after")
    def _bucket_has_keys(self) -> Self:
        # Without keys, the S3 client would go and ask a cloud's metadata service for some.
        if self.s3_bucket and not (self.s3_access_key and self.s3_secret_key):
            raise ValueError(
                "EARLYLOOK_S3_BUCKET needs EARLYLOOK_S3_ACCESS_KEY and EARLYLOOK_S3_SECRET_KEY"
            )
        return self

    def as_environment(self) -> dict[str, str]:
        """For a child process, which then has the same settings."""
        return {
            f"EARLYLOOK_{name.upper()}": (
                value.get_secret_value() if isinstance(value, SecretStr) else str(value)
            )
            for name, value in self
            if value is not None
        }
