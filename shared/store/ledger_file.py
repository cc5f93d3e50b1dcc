"""A copy of the erasure ledger beside the database, so that erasures outlive the loss of it."""

import os
import re
from collections.abc import Collection

from shared.errors import BoleError
from shared.i18n import _
from shared.settings import Settings

NAME = "erasures.ledger"


def append(settings: Settings, prints: Collection[str], key_check: str) -> None:
    path = settings.home / NAME
    try:
        path.touch(mode=0o600)
        with path.open("a") as file:
            file.write(
                "\n".join(["", f"key:{key_check}", *prints, ""])
            )  # the first break ends a line that a crash tore
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise BoleError(
            _("Can't add to the erasure ledger {file}: {cause}", file=path, cause=error.strerror)
        ) from error


def read(settings: Settings) -> set[str]:
    return set(re.findall(r"(?<!\S)[0-9a-f]{64}(?!\S)", _text(settings)))


def key_check(settings: Settings) -> str | None:
    """Of the key that it was last added to under."""
    return next(reversed(re.findall("key:([0-9a-f]{64})", _text(settings))), None)


def _text(settings: Settings) -> str:
    path = settings.home / NAME
    return path.read_text("ascii", errors="replace") if path.exists() else ""
