"""A corrected file differs from its original only where it was corrected."""

import codecs
import random
import zipfile
from email.message import EmailMessage
from io import BytesIO

import pytest

from shared.errors import BoleError
from shared.extract.limits import Limits
from shared.proofread import documents
from shared.proofread.documents import Change
from tests.support import documents as files

WORD = '<html xmlns:w="urn:schemas-microsoft-com:office:word">'
TEXT = "  原告的請求有事實和法律依據，\t本院子以支持。\r\n\r\n姓    名：某某，身份證號110105199003071239\n被告應當承擔責任。\r"


def read(data):
    return documents.read(data, Limits(), 10_000)


def corrected(data, found="子以", meant="予以"):
    document = read(data)
    start = document.text.index(found)
    return document.corrected([Change(start, start + len(found), meant)])


def parts(data):
    with zipfile.ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (b"", "gbk"),
        (b"", "big5"),
    ],
)
def test_text_keeps_its_encoding_line_ends_and_private_facts(mark, encoding):
    data = mark + TEXT.encode(encoding)
    assert read(data).text == TEXT
    assert corrected(data) == mark + TEXT.replace("子以", "予以").encode(encoding)


def test_a_stray_byte_is_written_back():
    data = codecs.BOM_UTF8 + b"\xff" + TEXT.encode()
    assert corrected(data) == data.replace("子".encode(), "予".encode())


def test_a_correction_that_the_encoding_lacks_turns_the_file_into_utf8():
    assert corrected(TEXT.encode("big5"), meant="给予").decode("utf-8-sig") == TEXT.replace("子以", "给予")


def test_word_keeps_its_formatting_where_a_word_spans_two_runs():
    body = "<w:p><w:r><w:t>A&amp;B 本院&#23376;</w:t></w:r><w:r><w:rPr><w:b/></w:rPr><w:t/><w:t>以支持</w:t><w:tab/></w:r></w:p>"
    data = files.docx(body, files.table(["甲", "乙"]), parts={"word/media/seal.png": b"GIF89a\1\0\1\0"})
    assert read(data).text == "A&B 本院子以支持\t\n甲\n乙\n"
    assert parts(corrected(data)) == {
        name: part.replace(b"&#23376;", "予".encode()) for name, part in parts(data).items()
    }


def test_word_is_corrected_in_text_boxes_and_footnotes():
    notes = {"word/footnotes.xml": f"<w:footnotes>{files.paragraph('注：被吿')}</w:footnotes>"}
    data = files.docx(files.text_box("子以确认", 0, 0), parts=notes)
    assert read(data).text.split() == ["子以确认", "注：被吿"]
    assert read(corrected(corrected(data), "吿", "告")).text.split() == ["予以确认", "注：被告"]


def test_any_replacement_in_word_reads_back_as_typed():
    chance = random.Random(3)
    for _ in range(60):
        lines = ["".join(chance.choices("法院<&> 😀a", k=chance.randint(1, 8))) + "法" for _ in range(3)]
        document = read(files.docx(*map(files.paragraph, lines)))
        start = chance.randrange(len(lines[0]))
        change = Change(
            start,
            chance.randint(start + 1, len(lines[0])),
            "".join(chance.choices("予<&", k=chance.randint(0, 5))),
        )
        text = document.text
        assert read(document.corrected([change])).text == text[:start] + change.text + text[change.end :]


def test_a_pdf_becomes_text_with_nothing_cut():
    line = "被告出生于1990年3月7日，身份证号110105199003071239。"
    document = read(files.pdf(files.column([line])))
    assert (document.form, document.text) == ("extracted", line + "\n")


def web_archive(page):
    archive = EmailMessage()
    archive.set_content(page, "html", "gbk", "quoted-printable")
    archive.add_related(b"GIF89a", "image", "gif")
    return archive.as_bytes()


def test_a_web_archive_gives_its_words():
    document = read(web_archive("<html><p>本院子以支持。"))
    assert (document.form, document.text) == ("extracted", "本院子以支持。\n")


@pytest.mark.parametrize(
    ("declared", "encoding"), [("utf-8", "utf-8-sig"), ("gb2312", "gbk"), ("windows-1252", "ascii")]
)
def test_a_page_saved_by_word_gives_its_words_and_keeps_its_markup(declared, encoding):
    page = (
        f"{WORD}<meta charset={declared}><!--[if mso]><xml>子</xml><![endif]--><style>p {{}}</style>\r\n"
        "<p class=a\r\nlang=ZH><b>本院{}</b><b>以支持。</b><o:p></o:p></p>\r\n<p>A&amp;B\r\n  C</p>"
    )
    before, after = (
        page.replace("院{}", each).encode(encoding, "xmlcharrefreplace") for each in ("院子", "院予")
    )
    assert read(before).text == "本院子以支持。\nA&B C\n" and read(before).is_converted
    assert corrected(before) == after


def test_a_page_of_numbers_is_corrected_in_numbers():
    data = "<html><p>本院子以支持。".encode("ascii", "xmlcharrefreplace")
    assert corrected(data) == "<html><p>本院予以支持。".encode("ascii", "xmlcharrefreplace")


def test_any_replacement_in_a_page_reads_back_as_typed():
    chance = random.Random(4)
    pieces = ["法", "<b>", "</p>", "&lt;", "&#38498;", "<!-- 法 -->", "<![if x]>", "😀"]
    for _ in range(60):
        document = read(f"{WORD}{''.join(chance.choices(pieces, k=8))}法".encode())
        start = chance.choice([at for at, each in enumerate(document.text) if each != "\n"])
        typed = "".join(chance.choices("予<&", k=chance.randint(1, 4)))
        expected = document.text[:start] + typed + document.text[start + 1 :]
        assert read(document.corrected([Change(start, start + 1, typed)])).text == expected


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (files.docx(files.paragraph("法"))[:200], "damaged"),
        (files.docx(), "no text"),
        (files.archive({"xl/workbook.xml": "<a/>"}), "isn't"),
        (b"GIF89a\1\0\1\0" + bytes(200), "isn't"),
        ("法".encode() * 10_001, "over the limit of 10,000"),
    ],
    ids=["cut short", "empty", "spreadsheet", "picture", "too long"],
)
def test_what_cannot_be_read_says_why(data, cause):
    with pytest.raises(BoleError, match=cause):
        read(data)


def test_the_copy_of_a_text_box_is_corrected_with_it():
    data = files.docx(
        files.text_box("甲方", 50, 20), files.text_box("本院子以确认", 50, 40), files.paragraph("完")
    )
    markup = parts(corrected(data))["word/document.xml"].decode()
    assert (
        markup == parts(data)["word/document.xml"].decode().replace("子以", "予以")
        and markup.count("予以") == 2
    )


@pytest.mark.parametrize(
    ("runs", "meant", "expected"),
    [
        (["追", "刑事"], "追究刑事", ["追究", "刑事"]),
        (["人民", "的", "法院"], "人民法院", ["人民", "", "法院"]),
        (["院"], "法院", ["法院"]),
    ],
)
def test_what_stays_of_a_longer_or_shorter_correction_keeps_its_formatting(runs, meant, expected):
    def word(texts):
        return files.docx("<w:p>" + "".join(f"<w:r><w:t>{text}</w:t></w:r>" for text in texts) + "</w:p>")

    assert parts(corrected(word(runs), "".join(runs), meant)) == parts(word(expected))


def test_a_new_word_file_holds_any_text():
    text = "民事判决书\n<b>甲 & 乙</b>\t丙\x00\n\n完。"
    assert (
        read(documents.Document.of_text(text).corrected_word_file([])).text == text.replace("\x00", "") + "\n"
    )
