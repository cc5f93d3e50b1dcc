"""Every setting, as one typed object: `bole.toml` in the data folder, overridden by `BOLE_*` variables."""

import re
import secrets
import tomllib
from email.utils import parseaddr
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from filelock import FileLock
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    FilePath,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    ValidationError,
)
from pydantic_settings import BaseSettings, EnvSettingsSource, NoDecode, SettingsConfigDict

from shared.errors import BoleError
from shared.extract.limits import MEGABYTE, Limits
from shared.home import OWN_WORDS, default_home
from shared.i18n import _
from shared.private_files import write_privately
from shared.text.mailboxes import is_mailbox

Service = Literal["frontend", "admin", "spider", "monitor"]
SERVICES: tuple[Service, ...] = ("frontend", "admin", "spider", "monitor")


def _address(*schemes: str, trim: str = "/") -> AfterValidator:
    def check(url: str) -> str:
        try:
            parts = urlsplit(url)
            is_sound = parts.scheme in schemes and parts.hostname and parts.port != 0
        except ValueError:  # whose message would quote a part of the password
            is_sound = False
        if not is_sound and "://" in url and "@" in url and url.startswith(schemes):
            raise ValueError(_("in a name or password, write / as %2F, ? as %3F, # as %23 and [ as %5B"))
        if not is_sound:
            examples = ", ".join(f"{scheme}://host:port" for scheme in schemes)
            raise ValueError(_("it must be an address such as {examples}", examples=examples))
        return url.rstrip(trim)

    return AfterValidator(check)


def _split(value: Any) -> Any:
    return value.replace(",", " ").replace(";", " ").split() if isinstance(value, str) else value


def _mailbox(text: str) -> str:
    """`a@b.example` or `Name <a@b.example>`."""
    if not text.isprintable() or not is_mailbox(parseaddr(text)[1]):
        raise ValueError(_("it must be an e-mail address such as ops@campus.example"))
    return text.strip()


def _split_mailboxes(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    parts = (part.strip() for part in re.split("[,;，；、]", value))
    return [each for part in parts for each in ([part] if "<" in part else part.split())]


Mailboxes = Annotated[
    list[Annotated[str, AfterValidator(_mailbox)]], NoDecode, BeforeValidator(_split_mailboxes)
]
Seconds = Annotated[float, Field(gt=0, le=366 * 24 * 3600)]
WebAddress = Annotated[str, _address("http", "https")]
Words = Annotated[list[str], NoDecode, BeforeValidator(_split)]


class Settings(BaseSettings):
    """Each field is described in docs/settings.md."""

    model_config = SettingsConfigDict(env_prefix="BOLE_", env_ignore_empty=True, frozen=True)

    home: Path
    database_url: str | None = Field(None, repr=False)

    search_url: WebAddress | None = Field(None, repr=False)
    search_user: str | None = None
    search_password: str | None = Field(None, repr=False)
    search_api_key: str | None = Field(None, repr=False)
    search_ca_file: FilePath | None = None
    index_name: Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_-]{0,99}$")] = "bole"
    search_shards: Annotated[int, Field(ge=1, le=1024)] = 1
    search_replicas: NonNegativeInt | None = None
    meaning_model: str | None = None

    listen: str = "127.0.0.1"
    port: Annotated[int, Field(ge=1, le=65532)] = 8000
    frontend_url: WebAddress | None = None
    admin_url: WebAddress | None = None
    spider_url: WebAddress | None = None
    monitor_url: WebAddress | None = None
    trusted_proxy: str | None = None
    members_only: bool = False
    rate_limit: NonNegativeInt = 120
    frontend_workers: Annotated[int, Field(ge=1, le=256)] | None = None

    bin_days: NonNegativeFloat = 30

    crawl_delay: NonNegativeFloat = 1.0
    crawl_threads: PositiveInt = 64
    crawl_contact: Annotated[str, Field(pattern=r"^[ -~]*$")] = ""
    allow_private: Words = []
    ca_file: FilePath | None = None
    proxy: Annotated[str, _address("http")] | None = Field(None, repr=False)
    fetch_seconds: PositiveFloat = 30
    max_file_mb: PositiveInt = 20
    ocr_pages: PositiveInt = 100
    searxng_url: WebAddress | None = None
    render: Literal["auto", "never"] = "auto"
    chromium: FilePath | None = None

    smtp_url: Annotated[str, _address("smtp", "smtps")] | None = Field(None, repr=False)
    mail_from: Annotated[str, AfterValidator(_mailbox)] | None = None
    alert_to: Mailboxes = []
    heartbeat_url: Annotated[str, _address("http", "https", trim="")] | None = Field(None, repr=False)
    metrics_token: Annotated[str, Field(pattern=r"^[!-~]{16,}$")] | None = Field(None, repr=False)
    probe_host: str | None = None
    probe_seconds: Seconds = 300
    probe_deadline_seconds: Seconds = 10
    recheck_seconds: Seconds = Field(default_factory=lambda given: min(10, 4 + given.get("probe_seconds", 0)))
    remind_seconds: Seconds = 2 * 3600
    stuck_seconds: Seconds = 180
    max_lag_seconds: Seconds = 600
    min_free_mb: NonNegativeInt = 1024

    def port_of(self, service: Service) -> int:
        """Where a service listens: the port of its address if that is on this machine, else by `port`."""
        reached = urlsplit(getattr(self, f"{service}_url") or "")
        if reached.scheme == "http" and reached.hostname in ("127.0.0.1", "localhost") and reached.port:
            return reached.port
        return self.port + SERVICES.index(service)

    def url_of(self, service: Service, port: int | None = None) -> str:
        """Where a service is reached; with `port`, where it listens on this machine."""
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.listen, self.listen)
        host = f"[{host}]" if ":" in host else host
        reached = None if port else getattr(self, f"{service}_url")
        return reached or f"http://{host}:{port or self.port_of(service)}"

    def read_limits(self) -> Limits:
        return Limits(max_bytes=self.max_file_mb * MEGABYTE, max_scanned_pages=self.ocr_pages)

    def secret(self, purpose: Literal["erasure", "monitor"]) -> str:
        """A random key that is made once and kept in the data folder, readable by its owner alone."""
        path = self.home / f"{purpose}.key"
        try:
            with FileLock(self.home / "keys.lock"):
                if not path.exists() or not path.stat().st_size:
                    write_privately(path, secrets.token_hex(32).encode())
                return path.read_text().strip()
        except OSError as error:
            raise unusable_home(self.home, error) from error


def unusable_home(home: Path, error: OSError) -> BoleError:
    return BoleError(_("Can't use the data folder {home}: {cause}", home=home, cause=error.strerror))


def load_settings(home: Path | None = None) -> Settings:
    """Read the settings, creating the data folder if need be."""
    home = (home or default_home()).absolute()
    file = home / "bole.toml"
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        written = tomllib.loads(file.read_text("utf-8-sig")) if file.exists() else {}
    except OSError as error:
        raise unusable_home(home, error) from error
    except ValueError as error:
        raise BoleError(_("{file} is not valid TOML in UTF-8: {cause}", file=file, cause=error)) from error
    if (home / OWN_WORDS).exists():
        from shared.text.word_lists import check_own

        check_own()
    written = {name.lower(): value for name, value in written.items()}
    try:
        values: dict[str, Any] = written | EnvSettingsSource(Settings)() | {"home": home}
        return Settings(**values)
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        if fault["type"] == "extra_forbidden":
            raise BoleError(_("{file} has an unknown setting: {name}", file=file, name=name)) from None
        raise BoleError(
            _(
                "The setting {name} ({variable}) is wrong: {cause}",
                name=name,
                variable=f"BOLE_{name.upper()}",
                cause=fault["msg"].removeprefix("Value error, "),
            )
        ) from None
