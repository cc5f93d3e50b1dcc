"""Where the data folder is. Worker processes, which have no settings, find it the same way."""

import os
from pathlib import Path

from platformdirs import user_data_path

OWN_WORDS = "words.txt"  # what users add to the word lists


def default_home() -> Path:
    return Path(os.environ.get("BOLE_HOME") or user_data_path("bole", appauthor=False)).expanduser()
