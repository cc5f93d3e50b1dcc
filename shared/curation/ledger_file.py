"""A copy of the erasure ledger beside the database, so that erasures outlive the loss of it."""

import os
import re
from collections.abc import Collection

from shared.errors import BoleError
from shared.i18n import _
from shared.settings import Settings

NAME = "erasures.ledger"


def append(settings: Settings, prints: Collection[str]) -> None:
    path = settings.home / NAME
    try:
        path.touch(mode=0o600)
        with path.open("a") as file:
            file.write("\n".join(["", *prints, ""]))  # the first break ends a line that a crash tore
            file.flush()
            os.fsync(file.fileno())
    except OSError as error:
        raise BoleError(
            _("Can't add to the erasure ledger {file}: {cause}", file=path, cause=error.strerror)
        ) from error


def read(settings: Settings) -> set[str]:
    path = settings.home / NAME
    lines = path.read_text("ascii", errors="replace").split() if path.exists() else []
    return {line for line in lines if re.fullmatch("[0-9a-f]{64}", line)}
