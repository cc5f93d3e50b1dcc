"""The fonts that the proofreader's tables of shapes are made with.

Debian has them as fonts-noto-cjk (OFL), fonts-arphic-gbsn00lp and fonts-arphic-gkai00mp (Arphic Public
License), and fonts-wqy-microhei (Apache-2.0). No glyph is copied: only likeness is measured.
"""

from functools import cache

from PIL import ImageFont

# File, the face in it, and its share of what is printed: most documents are set in a Song face.
FONTS = [
    ("NotoSerifCJK-Regular.ttc", 2, 4),
    ("NotoSansCJK-Regular.ttc", 2, 3),
    ("gbsn00lp.ttf", 0, 2),
    ("gkai00mp.ttf", 0, 1),
    ("wqy-microhei.ttc", 0, 1),
]


@cache
def font(number: int, size: int) -> ImageFont.FreeTypeFont:
    file, face, _ = FONTS[number]
    return ImageFont.truetype(file, size, index=face)
