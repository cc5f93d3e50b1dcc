"""Opens a page of a PDF, .docx, PNG, JPEG or TIFF file as a picture. Call it only in a worker process."""

import contextlib
import math
import struct
from collections.abc import Iterator
from io import BytesIO

import pypdfium2 as pdfium
from PIL import Image, ImageOps

from shared.extract.documents import docx_pictures
from shared.extract.formats import tell_format
from shared.extract.unreadable import Unreadable

PIXELS = 4_000_000  # an A4 page at 200 dpi; the networks gain nothing from more
MOST_PIXELS = 80_000_000  # of a picture as it is stored: A3 at 600 dpi


def count_pages(data: bytes) -> int:
    """Of a picture file. A phone's JPEG and an animated PNG have frames too, but those are no pages."""
    with _opened(data) as picture:
        return int(getattr(picture, "n_frames", 1)) if picture.format == "TIFF" else 1


def page_picture(data: bytes, number: int) -> Image.Image:
    """In RGB, on white, and of at most `PIXELS`."""
    if tell_format(data) == "pdf":
        return _rendered(data, number)
    if tell_format(data) == "docx":
        data, number = docx_pictures.picture(data, number), 0
    with _opened(data) as stored:
        stored.seek(number)
        _check_size(stored)
        picture = ImageOps.exif_transpose(stored)
        across, down = (float(each) or 1.0 for each in stored.info.get("dpi", (1, 1)))
    if picture.mode.startswith("I;16"):  # a plain conversion would make all but the darkest white
        picture = picture.convert("I").point(lambda level: level / 256).convert("L")
    if picture.has_transparency_data:
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
    height = picture.height * (2 if 1.8 < across / down < 2.2 else 1)  # a fax has half as many rows
    scale = min(1.0, math.sqrt(PIXELS / (picture.width * height)))
    size = max(1, round(picture.width * scale)), max(1, round(height * scale))
    smooth = picture.convert("L" if picture.mode in ("1", "L") else "RGB")
    return smooth.resize(size, Image.Resampling.BICUBIC).convert("RGB")


def _rendered(data: bytes, number: int) -> Image.Image:
    try:
        with contextlib.closing(pdfium.PdfDocument(data)) as document:
            document.init_forms()
            page = document[number]
            width, height = page.get_size()
            picture: Image.Image = page.render(math.sqrt(PIXELS / max(1, width * height))).to_pil()
            return picture.convert("RGB")
    except pdfium.PdfiumError:
        raise Unreadable("damaged") from None


@contextlib.contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    try:
        with Image.open(BytesIO(data), formats=("PNG", "JPEG", "TIFF")) as picture:
            _check_size(picture)
            yield picture
    except Image.DecompressionBombError:
        raise Unreadable("too_large") from None
    except (OSError, ValueError, SyntaxError, EOFError, TypeError, KeyError, struct.error):
        raise Unreadable("damaged") from None


def _check_size(picture: Image.Image) -> None:
    if picture.width * picture.height > MOST_PIXELS:
        raise Unreadable("too_large")
