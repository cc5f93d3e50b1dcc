"""What comes of drawing a page."""

from dataclasses import dataclass, field

from shared.fetch.failure import FetchFailure

DRAWN_TYPE = "text/html; charset=utf-8"


@dataclass(slots=True)
class Drawn:
    """`markup` has what its tabs and further pages showed, and a link for each place that a press led to."""

    markup: bytes = b""
    is_whole: bool = False  # no limit ended the pressing
    refused: list[str] = field(default_factory=list)  # scripts and data that the spider may not fetch
    trouble: FetchFailure | None = None  # of the site's own scripts or data, and likely to pass


class RenderFailure(Exception):
    """The page hung or crashed its browser."""


class NoBrowser(Exception):
    def __init__(self, cause: str = "") -> None:
        self.cause = cause  # why it could not start; empty if there is none
