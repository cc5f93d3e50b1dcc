"""What passes between the parsers and the OCR."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from shared.errors import BoleError


class NeedsOcr(BoleError):
    """`pages` count from 0. The file has `total` in all."""

    def __init__(self, pages: list[int], total: int) -> None:
        super().__init__(pages, total)
        self.pages, self.total = pages, total


class Glyph(NamedTuple):
    character: str
    confidence: float
    centre: float  # from 0 to 1, along its line's strip


@dataclass(slots=True)
class ScannedLine:
    """Measured in points, from the top left of the page once it is upright."""

    glyphs: list[Glyph]
    left: float
    right: float
    baseline: float
    size: float
    strip: bytes = b""  # the line as it was scanned, in JPEG, if that was asked for

    @property
    def text(self) -> str:
        return "".join(glyph.character for glyph in self.glyphs)


@dataclass(slots=True)
class ScannedPage:
    width: float
    height: float
    lines: list[ScannedLine] = field(default_factory=list)


# By page. None: the OCR has not been asked yet. Empty: the file is to be read without it.
Scans = Mapping[int, ScannedPage] | None
