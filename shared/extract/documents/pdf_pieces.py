"""Gathers a PDF page's characters into pieces: runs on one line with no wide gap, in the order drawn."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median, median_low

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from shared.extract.documents.characters import is_letter_spaced
from shared.extract.ocr.scan import ScannedLine

WIDE_GAP = 0.9  # ems; the narrowest gutter in common use is one
STAMP_LENGTH, STAMP_PIECES = 200, 4  # what a scanner or an archive may add to the picture of a page
PAGE_NUMBER_LENGTH = 30
HUGE = 3  # times the size of the body's type
OUTLINES = 20  # drawn shapes; more may be text that was turned into curves
LINE_END_HYPHEN = (0x02, 0xFFFE)  # pdfium's marks for it
BOLD_FONT = re.compile(rb"bold|black|heavy|demi|-medi|cmbx|sfbx", re.IGNORECASE)
# TeX draws an accent and its letter as two characters.
ACCENTS = {"´": "\u0301", "¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c", "¸": "\u0327"}
LOOSE_ACCENT = re.compile(f"([{''.join(ACCENTS)}])([A-Za-zı])")


@dataclass(slots=True)
class Piece:
    """Measured in points, from the top left of the page as it is read."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    bold: bool = False
    faint: bool = False  # pale or translucent
    scanned: ScannedLine | None = None

    @property
    def top(self) -> float:
        return self.baseline - 0.75 * self.size

    @property
    def bottom(self) -> float:
        return self.baseline + 0.1 * self.size

    def covers(self, other: "Piece") -> bool:
        across = min(self.right, other.right) - max(self.left, other.left)
        down = min(self.bottom, other.bottom) - max(self.top, other.top)
        return across > min(self.size, other.size) and down > 0.3 * min(self.size, other.size)

    def is_level_with(self, other: "Piece") -> bool:
        return abs(self.baseline - other.baseline) < 0.55 * max(self.size, other.size)


@dataclass(slots=True)
class PdfPage:
    width: float
    height: float
    pieces: list[Piece] = field(default_factory=list)
    sideways: str = ""  # stamps and labels that run at a right angle to the rest
    unnamed: int = 0  # characters that their font doesn't name
    has_drawings: bool = False
    may_be_scan: bool = False  # it has little text, and pictures or outlines that may show more


def read_page(page: pdfium.PdfPage) -> PdfPage:
    text_page = page.get_textpage()
    try:
        result = Characters(text_page, page.get_bbox()).gather()
    finally:
        text_page.close()
    letters = sum(len(piece.text) for piece in result.pieces)
    if letters < PAGE_NUMBER_LENGTH or (letters < STAMP_LENGTH and len(result.pieces) <= STAMP_PIECES):
        drawn = [item for item in page.get_objects() if item.type != raw.FPDF_PAGEOBJ_TEXT]
        areas = [_area_on_page(item) for item in drawn if item.type == raw.FPDF_PAGEOBJ_IMAGE]
        result.has_drawings = bool(drawn)
        covered = sum(areas)
        share = covered / max(1, result.width * result.height)
        is_outlined = len(drawn) > OUTLINES + 10 * letters
        result.may_be_scan = is_outlined or share > (0.1 if letters < PAGE_NUMBER_LENGTH else 0.5)
    return result


def _area_on_page(item: pdfium.PdfObject) -> float:
    """An image is a unit square, scaled by its own matrix and by those of the forms that hold it."""
    a, b, c, d, _x, _y = item.get_matrix().get()
    return float(abs(a * d - b * c)) * (_area_on_page(item.container) if item.container else 1)


class Characters:
    """Calls pdfium's C functions directly, since there are several calls for every character."""

    def __init__(self, text_page: pdfium.PdfTextPage, box: tuple[float, float, float, float]) -> None:
        self._handle = text_page.raw
        self._count = max(0, raw.FPDFText_CountChars(self._handle))
        self._matrix, self._rectangle = raw.FS_MATRIX(), raw.FS_RECTF()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._colour = [ctypes.c_uint() for _ in "rgba"]
        self._font_name = ctypes.create_string_buffer(128)
        sample = range(0, self._count, max(1, self._count // 40))
        turns = Counter(
            self._turn(index) for index in sample if not raw.FPDFText_IsGenerated(self._handle, index)
        )
        self._page_turn = max((0, 90, 180, 270), key=turns.__getitem__)
        corners = self._upright(*box[:2]), self._upright(*box[2:])
        self._left, right = sorted(corner[0] for corner in corners)
        self._top, bottom = sorted(corner[1] for corner in corners)
        self._page = PdfPage(right - self._left, bottom - self._top)

    def gather(self) -> PdfPage:
        page = self._page
        places: list[list[int]] = []  # the indexes of each piece's characters
        piece: Piece | None = None
        space = ""
        for index in range(self._count):
            code = raw.FPDFText_GetUnicode(self._handle, index)
            character = "-" if code in LINE_END_HYPHEN else chr(code) if 0 < code < 0x110000 else "\ufffd"
            if character.isspace():
                space = " "
                continue
            if index % 8 == 0:
                page.unnamed += 8 * (raw.FPDFText_HasUnicodeMapError(self._handle, index) == 1)
            left, right, baseline = self._place(index)
            if piece and _continues(piece, left, baseline):
                # pdfium also guesses at spaces, and sees one wherever Chinese is justified.
                is_chinese = min(piece.text[-1], character) >= "\u2e80"
                is_close = is_chinese and left - piece.right < 0.3 * piece.size
                piece.text += character if is_close else space + character
                piece.right = max(piece.right, right)
                places[-1].append(index)
            elif (turn := self._turn(index)) != self._page_turn:
                if turn % 90 == 0 and not self._is_faint(index):  # or it is a watermark
                    page.sideways += space + character
            else:
                piece = Piece(character, left, right, baseline, self._size(index))
                page.pieces.append(piece)
                places.append([index])
            space = ""
        for piece, indexes in zip(page.pieces, places, strict=True):
            self._finish(piece, indexes)
        page.pieces = _without_watermarks(_without_overprints(page.pieces))
        page.sideways = _whole_characters(page.sideways)
        return page

    def _finish(self, piece: Piece, indexes: list[int]) -> None:
        """Looks at three characters, since a piece that only begins in bold or with an icon is no heading."""
        sample = [indexes[len(indexes) * sixths // 6] for sixths in (1, 3, 5)]
        piece.bold = all(map(self._is_bold, sample))
        piece.faint = all(map(self._is_faint, sample))
        piece.size = sorted(map(self._size, sample))[1]
        if is_letter_spaced(piece.text):
            piece.text = self._closed_up(piece, indexes)
        piece.text = LOOSE_ACCENT.sub(_accented, _whole_characters(piece.text))

    def _closed_up(self, piece: Piece, indexes: list[int]) -> str:
        """Only a gap clearly wider than the usual one parts two words."""
        gaps = [second[0] - first[1] for first, second in pairwise(map(self._place, indexes))]
        word_gap = median_low(gaps) + 0.15 * piece.size
        letters = zip(piece.text.replace(" ", ""), [*gaps, 0.0], strict=True)
        return "".join(letter + " " * (gap > word_gap) for letter, gap in letters).rstrip()

    def _upright(self, x: float, y: float) -> tuple[float, float]:
        if self._page_turn == 0:
            return x, -y
        return {90: (y, x), 180: (-x, y), 270: (-y, -x)}[self._page_turn]

    def _place(self, index: int) -> tuple[float, float, float]:
        box = self._rectangle
        raw.FPDFText_GetLooseCharBox(self._handle, index, box)
        raw.FPDFText_GetCharOrigin(self._handle, index, self._x, self._y)
        baseline = self._upright(self._x.value, self._y.value)[1]
        left, right = sorted((self._upright(box.left, box.bottom)[0], self._upright(box.right, box.top)[0]))
        return left - self._left, right - self._left, baseline - self._top

    def _turn(self, index: int) -> int:
        """Degrees anticlockwise, to the nearest 15."""
        raw.FPDFText_GetMatrix(self._handle, index, self._matrix)
        angle = math.degrees(math.atan2(self._matrix.b, self._matrix.a))
        return round(angle / 15) * 15 % 360 if math.isfinite(angle) else 0

    def _size(self, index: int) -> float:
        raw.FPDFText_GetMatrix(self._handle, index, self._matrix)
        size = abs(raw.FPDFText_GetFontSize(self._handle, index)) * math.hypot(self._matrix.c, self._matrix.d)
        return float(size) if 1 <= size < 1000 else 10.0

    def _is_faint(self, index: int) -> bool:
        is_known = raw.FPDFText_GetFillColor(self._handle, index, *self._colour)
        *levels, opacity = (each.value for each in self._colour)
        return bool(is_known) and (0 < opacity < 128 or min(levels) > 170)

    def _is_bold(self, index: int) -> bool:
        self._font_name.value = b""
        raw.FPDFText_GetFontInfo(self._handle, index, self._font_name, len(self._font_name), None)
        return bool(BOLD_FONT.search(self._font_name.value))


def _continues(piece: Piece, left: float, baseline: float) -> bool:
    on_its_line = abs(baseline - piece.baseline) < 0.55 * piece.size
    return on_its_line and -1.5 * piece.size < left - piece.right < WIDE_GAP * piece.size


def _whole_characters(text: str) -> str:
    """pdfium gives a rare character (𠮷) as two surrogates."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _accented(match: re.Match[str]) -> str:
    return unicodedata.normalize("NFC", match[2].replace("ı", "i") + ACCENTS[match[1]])


def _without_watermarks(pieces: list[Piece]) -> list[Piece]:
    """A level watermark is faint or huge, and lies over other text or is tiled. A heading does neither."""
    plain = [piece for piece in pieces if not piece.faint]
    huge = HUGE * median([piece.size for piece in plain] or [0])
    suspects = [each for each in pieces if each.faint or (each.size > huge and len(each.text) > 1)]
    if not plain or len(suspects) * len(plain) > 250_000:  # a map
        return pieces
    marks = {each.text for each in suspects if sum(map(each.covers, plain)) > (0 if each.faint else 2)}
    for text, count in Counter(each.text for each in suspects if len(each.text) > 3).items():
        tiles = [each for each in suspects if each.text == text] if count >= 6 else []
        if len({round(each.left) for each in tiles}) > 1 < len({round(each.baseline) for each in tiles}):
            marks.add(text)
    dropped = {id(each) for each in suspects if each.text in marks}
    return [piece for piece in pieces if id(piece) not in dropped]


def _without_overprints(pieces: list[Piece]) -> list[Piece]:
    """Shadows and imitation bold draw the same words again, a hair's breadth away."""
    kept: list[Piece] = []
    by_text: dict[str, list[Piece]] = {}
    for piece in pieces:
        twins = by_text.setdefault(piece.text, [])
        near = 0.3 * piece.size
        distances = (
            abs(twin.left - piece.left) + abs(twin.baseline - piece.baseline) for twin in twins[-50:]
        )
        if not any(distance < near for distance in distances):
            twins.append(piece)
            kept.append(piece)
    return kept
