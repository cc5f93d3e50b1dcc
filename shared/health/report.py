"""A process's answer to the monitor's probe."""

import shutil
import socket
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from shared.settings import Service

Condition = Literal["starting", "working", "idle", "stuck", "frozen", "no_database", "no_search", "broken"]


class Disk(BaseModel):
    place: str
    free_bytes: int

    @classmethod
    def of(cls, folder: Path) -> "Disk":
        return cls(place=f"{socket.gethostname()}:{folder}", free_bytes=shutil.disk_usage(folder).free)


class Report(BaseModel):
    service: Service
    state: Condition = "working"
    detail: str = ""  # the error, in the process's own words
    seconds_since_step: float = 0  # of a spider's loop
    seconds_since_progress: float = 0
    disk: Disk | None = None
