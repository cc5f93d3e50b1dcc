"""Takes round and oval seals in coloured ink off a page. Coloured text, such as a red letterhead, stays."""

import cv2
import numpy as np

from shared.extract.ocr.networks import Picture

_COLOURED = 50  # levels between a pixel's brightest channel and its darkest
_SMALLEST = 0.07  # of the page's shorter side: 15 mm of A4
_AROUND = np.linspace(0, 2 * np.pi, 72, endpoint=False)


def without_seals(picture: Picture) -> Picture:
    """Coloured ink is bright in its own channel, where black print under it is still dark."""
    blue, green, red = cv2.split(picture)
    brightest = np.maximum(np.maximum(blue, green), red)
    colour = brightest - np.minimum(np.minimum(blue, green), red)
    ink = (colour > _COLOURED + np.median(colour[::8, ::8])).astype(np.uint8)  # the paper may be yellow
    side = min(ink.shape)
    joined = cv2.dilate(ink, np.ones((side // 150 + 1,) * 2, np.uint8))  # print and wear break a ring
    cleaned = picture.copy()
    for outline in cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        left, top, width, height = cv2.boundingRect(outline)
        area = np.s_[top : top + height, left : left + width]
        if min(width, height) > _SMALLEST * side and ink[area].mean() < 0.5 and _is_ring(joined[area]):
            paper = np.median(brightest[area])
            level = np.median(brightest[area][ink[area] > 0])
            evened = np.minimum(brightest[area] * np.where(joined[area], paper / max(level, 1), 1), paper)
            cleaned[area] = evened[..., np.newaxis]
    return cleaned


def _is_ring(ink: Picture) -> bool:
    height, width = ink.shape

    def inked(radius: float) -> float:
        x, y = (1 + radius * np.cos(_AROUND)) * width / 2, (1 + radius * np.sin(_AROUND)) * height / 2
        inside = (x >= 0) & (x < width) & (y >= 0) & (y < height)
        return float(ink[y[inside].astype(int), x[inside].astype(int)].mean())

    return max(map(inked, (0.9, 0.93, 0.96))) > 0.7 and inked(1.2) < 0.2
