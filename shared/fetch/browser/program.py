"""Finds the system's Chromium."""

import shutil
from pathlib import Path

from shared.settings import Settings

_PROGRAMS = (
    "chromium", "chromium-browser", "google-chrome", "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)  # fmt: skip


def find_chromium(settings: Settings) -> Path | None:
    found = next(filter(None, map(shutil.which, _PROGRAMS)), None)
    return settings.chromium or (Path(found) if found else None)
