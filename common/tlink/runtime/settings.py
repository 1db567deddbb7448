"""The settings of servers and workers, read from `TLINK_*` environment variables."""

import os
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import (
    DirectoryPath,
    Field,
    FilePath,
    PositiveFloat,
    PositiveInt,
    ValidationError,
    model_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from tlink.runtime.errors import InputError

SHORTEST_TOKEN = 16


class Settings(BaseSettings):
    """docs/deployment.md explains each one."""

    model_config = SettingsConfigDict(env_prefix="TLINK_", env_ignore_empty=True, frozen=True)

    host: str = "127.0.0.1"
    port: int = Field(50051, ge=0, le=65535)
    metrics_port: int = Field(9464, ge=0, le=65535)
    http_port: int = Field(8080, ge=0, le=65535)
    public_url: str | None = None
    gateway: str | None = None

    token: str | None = Field(None, pattern=rf"^[!-~]{{{SHORTEST_TOKEN},}}$", repr=False)
    admin_token: str | None = Field(None, pattern=rf"^[!-~]{{{SHORTEST_TOKEN},}}$", repr=False)
    tls_cert: FilePath | None = None
    tls_key: FilePath | None = None

    redis_url: str | None = Field(None, pattern=r"^(rediss?|unix)://", repr=False)
    broker_url: str | None = Field(None, pattern=r"^(rediss?|unix)://", repr=False)
    cache_url: str | None = Field(None, pattern=r"^(rediss?|unix)://", repr=False)
    data_dir: Path = Path("tlink-data")

    engine: Literal["bundled", "stanza"] = "bundled"
    tagger: DirectoryPath | None = None

    server_processes: PositiveInt | None = None
    max_calls: PositiveInt = 64
    drain_seconds: PositiveFloat = 25
    max_jobs: PositiveInt = 1_000
    job_quota_mb: PositiveFloat = 1_024
    job_keep_hours: PositiveFloat = 7 * 24
    job_width: PositiveInt = 16
    job_lease_seconds: PositiveFloat = 10
    log_level: Literal["DEBUG", "INFO", "WARNING", "ERROR"] = "INFO"

    @model_validator(mode="after")
    def _check_pairs(self) -> Self:
        if bool(self.tls_cert) != bool(self.tls_key):
            raise InputError("TLS needs both TLINK_TLS_CERT and TLINK_TLS_KEY")
        if self.token and self.token == self.admin_token:
            raise InputError("TLINK_TOKEN and TLINK_ADMIN_TOKEN must differ")
        return self


def environment_of(settings: Settings) -> dict[str, str]:
    """The environment for a child process that is to have the same settings."""
    given = settings.model_dump(exclude_none=True)
    return dict(os.environ) | {f"TLINK_{name}".upper(): str(given[name]) for name in given}


def load_settings(**options: Any) -> Settings:
    """The environment's settings, overridden by those `options` that are not None."""
    try:
        return Settings(**{name: value for name, value in options.items() if value is not None})
    except ValidationError as error:
        fault = error.errors()[0]
        name = f"TLINK_{fault['loc'][0]}".upper()
        if name.endswith("TOKEN"):
            raise InputError(
                f"{name} needs at least {SHORTEST_TOKEN} ASCII characters and no spaces: "
                "make one with `openssl rand -hex 24`"
            ) from None
        raise InputError(f"{name}: {fault['msg']}") from None
