"""RapidOCR's two networks: one finds lines, and one reads a line.

They are opened from the files in its wheel, and not by its own loader, which downloads what it misses and
gives no confidence or place for each character.
"""

import math
import os
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from shared.extract.ocr.scan import Glyph

Picture = NDArray[Any]  # rows, columns, and blue, green and red
Box = NDArray[np.float32]  # four corners

STRIP_HEIGHT = 48  # what the reading network takes
_FINDING_PIXELS = 1_500_000
_MOST_ENLARGED = 2.0
_MOST_LINES = 1500


def find_lines(picture: Picture) -> list[Box]:
    from rapidocr.ch_ppocr_det.utils import DBPostProcess

    height, width = picture.shape[:2]
    scale = min(
        _MOST_ENLARGED if max(width, height) < 500 else 1.0, math.sqrt(_FINDING_PIXELS / (width * height))
    )
    size = [max(32, round(side * scale / 32) * 32) for side in (width, height)]
    chances = _run("det", cv2.resize(picture, size, interpolation=cv2.INTER_AREA))
    outline = DBPostProcess(box_thresh=0.5, max_candidates=_MOST_LINES, unclip_ratio=1.6, use_dilation=True)
    return [np.asarray(box, np.float32) for box in outline(chances, (height, width))[0]]


def read_line(strip: Picture) -> list[Glyph]:
    """The network names a character, or none, at each step along the strip. A repeat is the same one."""
    padded = cv2.copyMakeBorder(strip, 0, 0, 0, -strip.shape[1] % 64, cv2.BORDER_REPLICATE)
    chances = _run("rec", padded)[0]
    best, surest = chances.argmax(axis=1), chances.max(axis=1)
    step = padded.shape[1] / len(best) / strip.shape[1]
    starts = [0, *(np.flatnonzero(np.diff(best)) + 1).tolist()]
    glyphs = [
        Glyph(_alphabet()[best[start]], float(surest[start:end].max()), (start + end) / 2 * step)
        for start, end in zip(starts, [*starts[1:], len(best)], strict=True)
        if best[start]
    ]
    for centre in _skipped(strip, glyphs):
        at = int(centre / step)
        near = chances[max(0, at - 1) : at + 2].max(axis=0) * _are_han()
        glyphs.append(Glyph(_alphabet()[near.argmax()], float(near.max()), centre))
    return sorted(glyphs, key=lambda glyph: glyph.centre)


def _skipped(strip: Picture, glyphs: list[Glyph]) -> list[float]:
    """The centres of squares in Chinese text that have a character's ink, but no character.

    The network names none for a blot. Its best guess is better than a silent gap, since that is doubted.
    """
    width = strip.shape[1]
    pitches = [
        b.centre - a.centre for a, b in pairwise(glyphs) if _is_han(a.character) and _is_han(b.character)
    ]
    if len(pitches) < 3:
        return []
    pitch, grey = float(np.percentile(pitches, 40)), strip.mean(axis=2)
    ink = abs(grey - np.median(grey[[0, -1]]))[STRIP_HEIGHT // 4 : -STRIP_HEIGHT // 4].mean(axis=0)

    def inked(centre: float) -> float:
        """A median of the columns, so that a table's rule is no character."""
        start, end = (round((centre + side * pitch) * width) for side in (-0.35, 0.35))
        return float(np.median(ink[start:end])) if 0 <= start < end <= width else 0.0

    anchors = [glyph.centre for glyph in glyphs if _is_han(glyph.character)]
    least = 0.4 * float(np.median([inked(centre) for centre in anchors]))
    taken = [glyph.centre for glyph in glyphs if not glyph.character.isspace()]
    skipped: list[float] = []
    while anchors and least:
        anchor = anchors.pop()
        for centre in anchor + pitch, anchor - pitch:
            if min(abs(centre - other) for other in taken) > 0.65 * pitch and inked(centre) > least:
                for places in anchors, taken, skipped:
                    places.append(centre)
    return skipped


def _run(network: str, picture: Picture) -> NDArray[np.float32]:
    session = _session(network)
    batch = (picture.astype(np.float32) / 127.5 - 1).transpose(2, 0, 1)[np.newaxis]
    result: NDArray[np.float32] = session.run(None, {session.get_inputs()[0].name: batch})[0]
    return result


@cache
def _alphabet() -> list[str]:
    return ["", *_session("rec").get_modelmeta().custom_metadata_map["character"].splitlines(), " "]


@cache
def _are_han() -> NDArray[np.bool_]:
    return np.array([_is_han(character) for character in _alphabet()])


def _is_han(character: str) -> bool:
    return "\u4e00" <= character <= "\u9fff"


@cache
def _session(network: str) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # or ONNX Runtime reports to its maker, from its import on
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it keeps a plan for every width of line
    options.log_severity_level = 3
    model = files("rapidocr") / "models" / f"PP-OCRv6_{network}_small.onnx"
    return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
