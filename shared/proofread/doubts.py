"""Ties a text to the scan that it was read from: what the OCR doubts, and the picture of any place."""

import re
from collections.abc import Collection, Iterator, Sequence
from io import BytesIO
from itertools import groupby

from shared.extract.ocr.scan import Glyph, ScannedLine
from shared.proofread.finding import Finding

DOUBTED_BELOW = 0.9  # most misread characters are under it, and hardly any on a good scan
_AROUND = 5  # heights of a line that a cut-out shows on either side
_MOST_LINES = 6
_SLACK = 20  # characters that tidying may have put between two lines
_FRAME = (20, 90, 200)  # not red, as seals are
_LETTER = re.compile(r"[^\W_]")

Places = dict[int, tuple[ScannedLine, Glyph]]  # by offset in the text


def is_doubted(glyph: Glyph) -> bool:
    return glyph.confidence < DOUBTED_BELOW and glyph.character.isalnum()


def places_in(text: str, sources: Sequence[str | ScannedLine]) -> Places:
    """Joining lines changes spaces and marks, but keeps the letters and their order."""
    offsets = [letter.start() for letter in _LETTER.finditer(text)] if sources else []
    letters, at, slack = "".join(text[offset] for offset in offsets), 0, _SLACK
    places: Places = {}
    for source in sources:
        own = "".join(_LETTER.findall(source if isinstance(source, str) else source.text))
        if (start := letters.find(own, at, at + len(own) + slack * (len(own) > 3))) < 0:
            slack += 2 * len(own)  # it was respelt, as a ligature is
            continue
        if isinstance(source, ScannedLine):
            glyphs = (glyph for glyph in source.glyphs if _LETTER.match(glyph.character))
            places |= {offsets[start + n]: (source, glyph) for n, glyph in enumerate(glyphs)}
        at, slack = start + len(own), _SLACK if own else slack
    return places


def doubts(text: str, places: Places, covered: Collection[int]) -> Iterator[Finding]:
    """One for each run of doubted characters, but for those at `covered` offsets."""
    doubted = [offset for offset, (_, glyph) in places.items() if is_doubted(glyph) and offset not in covered]
    for _, run in groupby(enumerate(doubted), lambda each: each[1] - each[0]):
        offsets = [offset for _, offset in run]
        start, end = offsets[0], offsets[-1] + 1
        chance = 1 - min(places[offset][1].confidence for offset in offsets)
        yield Finding(start, end, text[start:end], text[start:end], "doubt", round(chance, 2))


def cut_outs(places: Places, start: int, end: int) -> list[bytes]:
    """A JPEG for each line of the scan that the span touches, with the span framed."""
    found = [places[offset] for offset in range(start, end) if offset in places]
    lines = [list(group) for _, group in groupby(found, lambda place: id(place[0]))][:_MOST_LINES]
    return [_cut(line[0][0].strip, line[0][1], line[-1][1]) for line in lines if line[0][0].strip]


def _cut(jpeg: bytes, first: Glyph, last: Glyph) -> bytes:
    from PIL import Image, ImageDraw

    strip, file = Image.open(BytesIO(jpeg)), BytesIO()
    width, height = strip.size
    left, right = first.centre * width - 0.42 * height, last.centre * width + 0.42 * height
    ImageDraw.Draw(strip).rectangle((left, 0, right, height - 1), outline=_FRAME, width=2)
    shown = max(0, left - _AROUND * height), 0, min(width, right + _AROUND * height), height
    strip.crop(shown).save(file, "JPEG", quality=80)
    return file.getvalue()
