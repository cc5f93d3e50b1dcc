"""Scans, read by the real networks."""

import contextlib
import subprocess
import sys
from importlib.metadata import requires

import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw

from shared.extract.limits import Limits
from shared.extract.ocr.scan import NeedsOcr
from shared.extract.ocr.seals import without_seals
from shared.extract.reader import Reader
from shared.extract.unreadable import Unreadable
from shared.proofread.documents import read as to_proofread
from tests.support import documents, scans

TYPED = documents.column(["This page was typed, and needs no recognition at all."])


@pytest.fixture(scope="module")
def reader():
    with Reader(1, Limits(max_scanned_pages=2)) as reader:
        yield reader


def reason(reader, data, **options):
    with pytest.raises(Unreadable) as refusal:
        reader.read(data, **options)
    return refusal.value.reason


@pytest.mark.parametrize(("turn", "kind"), [(-7, "PNG"), (92, "JPEG"), (181, "TIFF"), (270, "PNG")])
def test_a_page_is_read_into_paragraphs_however_it_lies(reader, turn, kind):
    picture = scans.chinese().rotate(turn, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    content = reader.read(scans.saved(picture, kind)).content
    assert (content.text, content.ocr, content.file_type) == (scans.TEXT, True, kind.lower())


def test_scans_pasted_into_word_are_read_in_their_order(reader):
    pasted = scans.docx(scans.chinese(), scans.english("Mara Quill, Professor"), caption="附件一")
    content = reader.read(pasted).content
    assert (content.text, content.ocr) == (f"附件一\n{scans.TEXT}\nMara Quill, Professor", True)
    assert reader.read(pasted, ocr="never").content.text == "附件一"
    assert not reader.read(scans.docx(scans.chinese(), caption="正文。" * 40), ocr="ask").content.ocr


def test_a_word_file_is_proofread_as_a_scan_only_if_its_pictures_have_text():
    document = to_proofread(scans.docx(scans.chinese(), caption="附件一"), Limits(), 1000)
    assert (document.text, document.form) == (f"附件一\n{scans.TEXT}\n", "extracted")
    assert document.text.index("则") in document.places
    with_a_blank = scans.docx(Image.new("RGB", (80, 80), "white"), caption="附件一")
    assert to_proofread(with_a_blank, Limits(), 1000).form == "docx"


def test_a_seal_is_taken_off_and_coloured_text_is_not(reader):
    seal = Image.new("RGB", scans.chinese().size, "white")
    ImageDraw.Draw(seal).circle((300, 110), 90, outline=(210, 30, 30), width=8)
    ImageDraw.Draw(seal).regular_polygon((300, 105, 28), 5, fill=(210, 30, 30))
    stamped = ImageChops.multiply(scans.chinese(), seal)
    assert reader.read(scans.saved(stamped, "PNG")).content.text == scans.TEXT
    red = np.array(scans.chinese())
    red[..., 2] = 230
    assert (without_seals(red) == red).all()


@pytest.mark.parametrize("mode", ["1", "I;16", "LA", "CMYK"])
def test_a_picture_reads_the_same_however_its_pixels_are_stored(reader, mode):
    grey = scans.english("Mara Quill, Professor").convert("L")
    picture = {
        "1": grey.convert("1", dither=Image.Dither.NONE),
        "I;16": Image.fromarray(np.asarray(grey).astype(np.uint16) * 200 + 9000),
        "LA": Image.merge("LA", [Image.new("L", grey.size), ImageChops.invert(grey)]),
        "CMYK": grey.convert("CMYK"),
    }[mode]
    assert reader.read(scans.saved(picture, "TIFF")).content.text == "Mara Quill, Professor"


def test_each_page_of_a_tiff_is_read_with_progress_and_private_facts_are_cut(reader):
    first, second = scans.english("The applicant is listed."), scans.english("ID 110105194912310021")
    steps = []

    def progress(_title, total):
        steps.append(total)
        return contextlib.nullcontext(steps.append)

    data = scans.saved(first, "TIFF", save_all=True, append_images=[second])
    assert reader.read(data, progress=progress).content.text == "The applicant is listed.\nID […]"
    assert steps == [2, 1, 1]


def test_only_the_scanned_pages_of_a_mixed_file_go_to_the_ocr(reader):
    stamp = documents.drawn("Scanned at the archive of Qinglan, box 12", 50, 500)
    data = documents.pdf(TYPED, scans.on_a_page(scans.chinese()) + stamp)
    with pytest.raises(NeedsOcr) as needed:
        reader.read(data, ocr="ask")
    assert needed.value.pages == [1]
    assert reader.read(data).content.text.startswith(
        f"This page was typed, and needs no recognition at all.\n{scans.TEXT}"
    )
    unread = reader.read(data, ocr="never").content
    assert "被告" not in unread.text and not unread.ocr


def test_a_font_that_misnames_its_characters_is_read_by_its_looks(reader):
    misnaming = "1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfrange <20> <7e> <e020> endbfrange"
    data = documents.pdf(documents.drawn("The court finds for the plaintiff.", 50, 200, 14), misnaming)
    data = data.replace(b"/Encoding/WinAnsiEncoding", b"/ToUnicode 7 0 R".ljust(25), 1)
    assert reason(reader, data, ocr="never") == "garbled"
    assert reader.read(data).content.text == "The court finds for the plaintiff."


def test_what_cannot_be_read_says_why(reader):
    blank = Image.new("L", (200, 200), 255)
    assert reason(reader, scans.saved(blank, "PNG")) == "image_only"
    assert reason(reader, scans.saved(scans.chinese(), "PNG")[:3000]) == "damaged"
    assert reason(reader, scans.saved(Image.new("1", (9000, 9000)), "PNG")) == "too_large"
    assert (
        reason(reader, scans.saved(blank, "TIFF", save_all=True, append_images=[blank] * 2))
        == "too_many_scans"
    )


def test_a_book_with_more_plates_than_the_limit_is_read_without_them(reader):
    pages = [documents.drawn(f"Chapter {name} has words of its own to read.", 50, 300) for name in "ABC"]
    content = reader.read(documents.pdf(*pages, *[documents.PAGE_SIZED_PICTURE] * 3)).content
    assert content.text.count("Chapter") == 3 and not content.ocr


def test_it_needs_neither_the_network_nor_a_display():
    assert not [each for each in requires("rapidocr") if "opencv" in each and "headless" not in each]
    script = """if True:
        import os, sys
        sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and os._exit(3))
        from shared.extract.ocr.recognition import read_page
        print(read_page(sys.stdin.buffer.read(), 0, False).lines[0].text, os.environ["ORT_DISABLE_TELEMETRY"])
    """
    picture = scans.saved(scans.english("Offline"), "PNG")
    assert subprocess.check_output([sys.executable, "-c", script], input=picture).split() == [
        b"Offline",
        b"1",
    ]


def test_a_lone_stroke_after_a_line_is_not_lost(reader):
    page = scans.chinese()
    ImageDraw.Draw(page).rectangle((222, 180, 640, 230), "white")
    ImageDraw.Draw(page).line((249, 200, 273, 200), "black", 2)
    assert reader.read(scans.saved(page, "PNG")).content.text.replace(" ", "").endswith("常依琳一")
