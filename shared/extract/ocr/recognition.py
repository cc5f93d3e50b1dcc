"""Reads one page: finds its lines, turns it upright, and reads each line. It runs in an OCR worker."""

import math
import re
from dataclasses import replace
from itertools import pairwise
from statistics import fmean

import cv2
import numpy as np

from shared.extract.ocr.networks import STRIP_HEIGHT, Box, Picture, find_lines, read_line
from shared.extract.ocr.pictures import page_picture
from shared.extract.ocr.scan import Glyph, ScannedLine, ScannedPage
from shared.extract.ocr.seals import without_seals

PAGE_WIDTH = 595  # points. A picture doesn't say how large its paper was, so every page is taken for A4.
_SLANTED = 12  # degrees from the other lines: a watermark, or the rim of a seal
_LEAST_CONFIDENCE = 0.5  # of a line; less is a smudge or a signature
_CELL_GAP = 2.4  # ems between the centres of two characters
_LONGEST_STRIP = 120 * STRIP_HEIGHT
_QUALITY = (cv2.IMWRITE_JPEG_QUALITY, 85)
_SAME_SIZE = (0.72, 1.2)  # a line's ink is lower without descenders, and higher with brackets
_FULL_WIDTH = str.maketrans(",;:?!()", "，；：？！（）")
_CHINESE = re.compile("[\u3001-\u303f\u3400-\u9fff\uff01-\uff60]")


def read_page(data: bytes, number: int, with_strips: bool) -> ScannedPage:
    cv2.setNumThreads(1)
    scanned = cv2.cvtColor(np.asarray(page_picture(data, number)), cv2.COLOR_RGB2BGR)
    picture = without_seals(scanned)
    boxes = find_lines(picture)
    angle = _text_angle(picture, boxes)
    if quarters := round(angle / 90) % 4:  # lines are found best when they lie level
        scanned, picture = (np.ascontiguousarray(np.rot90(each, quarters)) for each in (scanned, picture))
        boxes, angle = find_lines(picture), (angle + 45) % 90 - 45
    height, width = picture.shape[:2]
    scale = PAGE_WIDTH / width
    # Turns places in the picture about its centre, until the lines are level.
    levelling = cv2.getRotationMatrix2D((width / 2, height / 2), angle, 1) * scale
    lines = []
    for box in (_from_top_left(box, angle) for box in boxes):
        if _is_long(box) and abs(_slope(box) - angle) > _SLANTED:
            continue
        box = _with_last_stroke(picture, box, boxes)
        strip, as_scanned = _strip(picture, box), _strip(scanned, box)
        glyphs = read_line(strip)
        # A seal's thick ink takes the print under it along when it goes. A short line is its own remains.
        if len(glyphs) > 3 and not np.array_equal(strip, as_scanned):
            glyphs = max(glyphs, read_line(as_scanned), key=_weight)
        jpeg = cv2.imencode(".jpg", as_scanned, _QUALITY)[1].tobytes() if with_strips else b""
        place = cv2.transform(box[np.newaxis], levelling)[0]
        lines += [replace(line, strip=jpeg) for line in _lines_in(_tidied(glyphs), strip, place)]
    _even_sizes(lines)
    return ScannedPage(PAGE_WIDTH, height * scale, lines)


def _text_angle(picture: Picture, boxes: list[Box]) -> float:
    """Degrees clockwise. The boxes show how the lines lie, and only reading shows which way up they are."""
    long = [box for box in (_from_top_left(box, _long_axis(box)) for box in boxes) if _is_long(box)]
    if not long:
        return 0.0
    slopes, lengths = np.array([_slope(box) for box in long]), np.array([_sides(box)[0] for box in long])
    apart = (slopes[:, np.newaxis] - slopes + 90) % 180 - 90
    commonest = int(((abs(apart) < 3) @ lengths).argmax())
    alike = np.flatnonzero(abs(apart[commonest]) < 3)
    angle = float(slopes[commonest] - np.average(apart[commonest, alike], weights=lengths[alike]))
    longest = sorted(alike, key=lambda n: -lengths[n])[:3]
    samples = [_strip(picture, _from_top_left(long[n], angle))[:, : 10 * STRIP_HEIGHT] for n in longest]
    as_it_lies = sum(map(_legibility, samples))
    turned = sum(_legibility(cv2.rotate(sample, cv2.ROTATE_180)) for sample in samples)
    return angle + 180 * (turned > as_it_lies)


def _legibility(strip: Picture) -> float:
    glyphs = [glyph for glyph in read_line(strip) if glyph.character.isalnum()]
    return sum(glyph.confidence**4 for glyph in glyphs) / (len(glyphs) + 2)


def _weight(glyphs: list[Glyph]) -> float:
    """Sure characters speak for a reading, and doubtful ones against it."""
    return sum(glyph.confidence - 0.7 for glyph in glyphs if glyph.character.isalnum())


def _sides(box: Box) -> tuple[float, float]:
    return math.dist(box[0], box[1]), math.dist(box[0], box[3])


def _is_long(box: Box) -> bool:
    along, across = _sides(box)
    return max(along, across) > 2.5 * min(along, across)


def _slope(box: Box) -> float:
    x, y = box[1] - box[0]
    return math.degrees(math.atan2(y, x))


def _long_axis(box: Box) -> float:
    along, across = _sides(box)
    return (_slope(box) + 90 * (across > along) + 90) % 180 - 90


def _from_top_left(box: Box, angle: float) -> Box:
    """The same corners, still clockwise, from the one where text at this angle begins."""
    turns = [np.roll(box, -first, axis=0) for first in range(4)]
    return min(turns, key=lambda turn: abs((_slope(turn) - angle + 180) % 360 - 180))


def _strip(picture: Picture, box: Box) -> Picture:
    if _sides(box)[1] > 2 * _sides(box)[0]:  # a label written downwards, which the network reads on its side
        box = np.roll(box, -1, axis=0)
    along, across = (max(2, round(side)) for side in _sides(box))
    corners = np.array([[0, 0], [along, 0], [along, across], [0, across]], np.float32)
    flattening = cv2.getPerspectiveTransform(box, corners)
    cut = cv2.warpPerspective(
        picture, flattening, (along, across), flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    width = min(_LONGEST_STRIP, max(16, round(along * STRIP_HEIGHT / across)))
    smoothing = cv2.INTER_AREA if across > STRIP_HEIGHT else cv2.INTER_LINEAR
    return cv2.resize(cut, (width, STRIP_HEIGHT), interpolation=smoothing)


def _with_last_stroke(picture: Picture, box: Box, boxes: list[Box]) -> Box:
    """A 一 that stands apart, as in a name that is spaced out, is not found as text."""
    along, across = _sides(box)
    reach = (box[1] - box[0]) * (2 * across / max(1, along))
    beyond = np.array([box[1], box[1] + reach, box[2] + reach, box[2]], np.float32)
    inner = beyond + (beyond.mean(axis=0) - beyond) / 2
    if across > 2 * along or any(cv2.intersectConvexConvex(inner, other)[0] for other in boxes):
        return box
    grey = _strip(picture, beyond).mean(axis=2)
    ink = grey < 0.65 * np.median(grey)
    edge = STRIP_HEIGHT // 3
    stroke = ink[edge:-edge].any(axis=0) & ~ink[:edge].any(axis=0) & ~ink[-edge:].any(axis=0)
    is_one = 0.4 * STRIP_HEIGHT < stroke.sum() < 1.1 * STRIP_HEIGHT
    return np.array([box[0], beyond[1], beyond[2], box[3]]) if is_one else box


def _lines_in(glyphs: list[Glyph], strip: Picture, box: Box) -> list[ScannedLine]:
    """One line, or the cells of a row that were found as one. `box` is its place on the upright page."""
    along, across = _sides(box)
    if not glyphs or fmean(glyph.confidence for glyph in glyphs) < _LEAST_CONFIDENCE:
        return []
    left, top = float(box[[0, 3], 0].mean()), float(box[:2, 1].mean())
    if across > 2 * along:
        return [ScannedLine(glyphs, left, left + along, top + along, 0.7 * along)]
    (ink_left, ink_right), (ink_top, ink_bottom) = _ink(strip)
    size = across * (ink_bottom - ink_top) / 0.92
    baseline = top + across * (ink_top + ink_bottom) / 2 + 0.35 * size
    inked = [n for n, glyph in enumerate(glyphs) if glyph.character != " "]
    gaps = [
        (a, b) for a, b in pairwise(inked) if (glyphs[b].centre - glyphs[a].centre) * along > _CELL_GAP * size
    ]
    lines = []
    for first, last in zip([0, *(b for _a, b in gaps)], [*(a for a, _b in gaps), inked[-1]], strict=True):
        start = glyphs[first].centre * along - size / 2 if first else ink_left * along
        end = glyphs[last].centre * along + size / 2 if last < inked[-1] else ink_right * along
        # A full-width mark has its ink in one half of its square.
        start -= 0.5 * size * (glyphs[first].character in "（《“【")
        end += 0.5 * size * (glyphs[last].character in "，。、；：！？）》”】")
        lines.append(ScannedLine(glyphs[first : last + 1], left + start, left + end, baseline, size))
    return lines


def _ink(strip: Picture) -> tuple[tuple[float, float], tuple[float, float]]:
    """From where to where the print reaches, along the strip and across it, from 0 to 1."""
    grey = cv2.cvtColor(strip, cv2.COLOR_BGR2GRAY)
    ink = cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    if ink.mean() > 0.5:  # light print on a dark ground
        ink = 1 - ink
    by_row = ink.sum(axis=1)
    rows = np.flatnonzero(by_row > 0.06 * by_row.max())
    if not len(rows):
        return (0, 1), (0, 1)
    # A rule, or the edge of the next line, is set off by white rows.
    band = max(np.split(rows, np.flatnonzero(np.diff(rows) > 4) + 1), key=len)
    if len(band) < 0.3 * STRIP_HEIGHT:  # 一 or 二, or a mark alone
        band = np.arange(STRIP_HEIGHT // 6, STRIP_HEIGHT * 5 // 6)
    columns = np.flatnonzero(ink[band].any(axis=0))
    first, last = columns[[0, -1]] if len(columns) else (0, ink.shape[1] - 1)
    along = float(first / ink.shape[1]), float((last + 1) / ink.shape[1])
    return along, (float(band[0] / STRIP_HEIGHT), float((band[-1] + 1) / STRIP_HEIGHT))


def _tidied(glyphs: list[Glyph]) -> list[Glyph]:
    """The network can't see how wide a comma's square is, and takes the rest of it for a space."""
    text = "".join(glyph.character for glyph in glyphs)
    is_chinese = 6 * len(_CHINESE.findall(text)) > len(text)
    tidied = []
    for n, glyph in enumerate(glyphs):
        before, after = text[:n].rstrip()[-1:], text[n + 1 :].lstrip()[:1]
        beside_chinese = bool(_CHINESE.search(before + after))
        if glyph.character.isspace():
            is_at_mark = beside_chinese and not (before + after).isalnum()
            if before and after and not is_at_mark:
                tidied.append(glyph._replace(character=" "))
        elif is_chinese and (beside_chinese or glyph.character in "()"):
            tidied.append(glyph._replace(character=glyph.character.translate(_FULL_WIDTH)))
        else:
            tidied.append(glyph)
    return tidied


def _even_sizes(lines: list[ScannedLine]) -> None:
    """Measured sizes scatter, and lines join into a paragraph only if theirs agree."""
    left = lines
    while left:
        usual = float(np.median([line.size for line in left for _glyph in line.glyphs]))
        usual = min((line.size for line in left), key=lambda size: abs(size - usual))
        alike = [_SAME_SIZE[0] < line.size / usual < _SAME_SIZE[1] for line in left]
        for line in (line for line, is_alike in zip(left, alike, strict=True) if is_alike):
            line.size = usual
        left = [line for line, is_alike in zip(left, alike, strict=True) if not is_alike]
