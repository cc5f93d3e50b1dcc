import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shared.extract.documents import read_document
from shared.extract.limits import Limits
from shared.extract.ocr.scan import Glyph, ScannedLine, ScannedPage
from shared.extract.unreadable import Unreadable
from tests.support.documents import PAGE_SIZED_PICTURE, column, drawn, pdf

LEFT = [
    "Solid electrolytes do not burn, and",
    "so a cell made with one can do with",
    "less casing, which leaves more room",
    "for the parts that hold the charge.",
]
RIGHT = [
    "Their weakness is the boundary with",
    "the metal, where voids form on each",
    "discharge and grow until the layers",
    "have lost contact with one another.",
]


def lines(*pages):
    return read_document(pdf(*pages), "pdf").text.split("\n")


def reason(data, **limits):
    with pytest.raises(Unreadable) as refusal:
        read_document(data, "pdf", limits=Limits(**limits), scans={})
    return refusal.value.reason


@pytest.mark.parametrize(
    "page",
    [
        column(LEFT) + column(RIGHT, x=310),
        column(RIGHT, x=310) + column(LEFT),
        "".join(drawn(LEFT[n], 50, 150 + 13 * n) + drawn(RIGHT[n], 310, 150 + 13 * n) for n in range(4)),
    ],
    ids=["left first", "right first", "line by line"],
)
def test_columns_are_read_in_order_however_they_were_drawn(page):
    title = drawn("A title that spans both of the columns", 100, 125, size=16)
    assert lines(title + page) == ["A title that spans both of the columns", " ".join(LEFT), " ".join(RIGHT)]


def test_a_table_is_read_by_rows():
    rows = [("2019", "Professor"), ("2012", "Lecturer"), ("2009", "Fellow"), ("2005", "Tutor")]
    page = "".join(drawn(a, 50, 150 + 30 * n) + drawn(b, 200, 150 + 30 * n) for n, (a, b) in enumerate(rows))
    assert lines(page) == ["\t".join(row) for row in rows]


def test_a_line_end_hyphen_goes_unless_it_belongs_to_the_word():
    page = column(
        ["We measure how the ceramic electro-", "lyte of a cell, made with a self-", "healing layer, ages."]
    )
    assert lines(page) == [
        "We measure how the ceramic electrolyte of a cell, made with a self-healing layer, ages."
    ]


def test_wrapped_chinese_is_joined_without_spaces():
    text = (
        "固态电池使用固体电解质代替液体电解液，具有能量密度高和安全性好等优点，是下一代储能技术的重要方向。"
    )
    page = column([text[:20], text[20:40], text[40:], "研究方向：固态电池"])
    content = read_document(pdf(page), "pdf")
    assert content.text == f"{text}\n研究方向：固态电池"
    assert content.language == "zh"


def test_short_lines_and_list_items_stay_apart():
    page = column(["Mara Quill", "Professor of Chemistry", "Example University", "- batteries", "- ceramics"])
    assert lines(page) == [
        "Mara Quill",
        "Professor of Chemistry",
        "Example University",
        "• batteries",
        "• ceramics",
    ]


def test_running_headers_and_page_numbers_are_dropped():
    pages = [
        drawn(f"Annual report, page {n} of 3", 50, 40)
        + drawn(f"Finding {n}.", 50, 300)
        + drawn(f"- {n} -", 290, 810)
        for n in (1, 2, 3)
    ]
    assert lines(*pages) == ["Finding 1.", "Finding 2.", "Finding 3."]


def test_an_address_in_every_footer_is_kept_once():
    pages = [drawn(f"Finding {n}.", 50, 300) + drawn("quill@uni.example", 50, 810) for n in (1, 2)]
    assert lines(*pages) == ["Finding 1.", "quill@uni.example", "Finding 2."]


def test_a_paragraph_runs_on_over_the_page():
    assert lines(column(LEFT[:2], y=600), column(LEFT[2:])) == [" ".join(LEFT)]


def test_a_shadow_is_not_read_twice():
    assert lines(drawn("Mara Quill", 50, 150) + drawn("Chemist", 50, 200) + drawn("Mara Quill", 51, 151)) == [
        "Mara Quill",
        "Chemist",
    ]


def test_large_type_gives_the_headings_and_outranks_a_leftover_title():
    page = drawn("Mara Quill", 50, 100, 20) + drawn("Research", 50, 130, 14) + column(LEFT)
    content = read_document(pdf(page, info="/Title(Blue template)/CreationDate(D:20240305101500Z)"), "pdf")
    assert (content.title, content.date) == ("Mara Quill", "2024-03-05")
    assert content.headings == ["Mara Quill", "Research"]


def test_each_unreadable_file_gets_its_own_reason():
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{'11' * 32}>/U<{'22' * 32}>>>/ID[<01><01>]"
    assert reason(pdf(column(LEFT), trailer=lock)) == "encrypted"
    assert reason(pdf(column(LEFT))[:100]) == "damaged"
    assert reason(pdf(PAGE_SIZED_PICTURE)) == "image_only"
    assert reason(pdf(PAGE_SIZED_PICTURE + drawn("Scanned by an app", 50, 810))) == "image_only"
    assert reason(pdf("")) == "empty"
    assert reason(pdf("", "", ""), max_pages=2) == "too_many_pages"


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 30)), min_size=1, max_size=40, unique=True))
def test_words_anywhere_on_a_page_are_each_read_once(places):
    page = "".join(drawn(f"Word{x}x{y}", 40 + 85 * x, 150 + 15 * y) for x, y in places)
    assert sorted(" ".join(lines(page)).split()) == sorted(f"Word{x}x{y}" for x, y in places)


@settings(derandomize=True, max_examples=60, deadline=None, database=None)
@given(st.integers(0, 1500), st.binary(max_size=20))
def test_a_corrupted_file_is_read_or_refused(place, noise):
    data = pdf(column(LEFT))
    with contextlib.suppress(Unreadable):
        assert read_document(data[:place] + noise + data[place + 20 :], "pdf").text


@pytest.mark.parametrize("pitch", [10.5, 13])
def test_a_heading_drawn_letter_by_letter_gives_its_words(pitch):
    letters = enumerate("WORK EXPERIENCE")
    page = "".join(drawn(letter, 50 + pitch * n, 200, 14) for n, letter in letters if letter != " ")
    assert lines(page) == ["WORK EXPERIENCE"]


def test_a_page_drawn_on_its_side_reads_the_same():
    assert lines(f"q 0 1 -1 0 842 0 cm {column(LEFT, y=400)} Q") == [" ".join(LEFT)]


def test_a_font_that_names_no_characters_is_garbled():
    glyphs = "".join(f"{number:04x}" for number in range(300, 340))
    data = pdf(f"BT /Han 10 Tf 50 700 Td <{glyphs}> Tj ET")
    assert reason(data.replace(b"/UniGB-UCS2-H", b"/Identity-H  ").replace(b"(GB1)", b"(Own)")) == "garbled"


@pytest.mark.parametrize(
    "mark",
    [
        "".join(
            f"q .7 -.7 .7 .7 {x} {y} cm {drawn('k7Qx2mVd90', 0, 842)} Q "
            for x in (40, 230, 420)
            for y in (300, 500, 690)
        ),
        f"q 0.85 g {drawn('k7Qx DRAFT', 60, 165, 20)} Q",
        "q 0.85 g " + "".join(drawn("k7Qx2mVd90", x, y) for x in (40, 300) for y in (400, 500, 600)) + " Q",
        drawn("k7Qx", 60, 180, 60),
    ],
    ids=["slanted", "pale", "tiled", "huge"],
)
def test_a_watermark_is_left_out_and_a_pale_heading_is_not(mark):
    body = ["Mara Quill teaches chemistry.", "She joined in 2019.", "Her group has six members."]
    page = f"q 0.8 g {drawn('Profile', 50, 100, 20)} Q " + column(body) + mark
    assert read_document(pdf(page), "pdf").text.split() == " ".join(["Profile", *body]).split()


def test_indented_chinese_prose_runs_on_past_a_label_and_a_pages_end():
    first, second = (
        "本院认为被告应当按照约定履行自己的义务。依照本市",
        "管理办法规定：当事人不履行义务的，应当承担违约责任。",
    )
    pages = drawn(first, 90, 600, 18) + drawn(second, 54, 628, 18), drawn("原告的请求予以支持。", 54, 200, 18)
    text = read_document(pdf(pages[0], pages[1] + drawn("判决如下。", 90, 228, 18)), "pdf").text
    assert text.split("\n") == [first + second + "原告的请求予以支持。", "判决如下。"]


def test_the_columns_of_a_scan_are_read_one_after_the_other():
    def line(text, left, baseline):
        return ScannedLine([Glyph(each, 1, 0) for each in text], left, left + 6 * len(text), baseline, 10)

    left, right = ([f"{side} entry {n}" for n in range(8)] for side in ("Left", "Right"))
    lines = [line(text, 50, 200 + 14 * n) for n, text in enumerate(left)]
    lines += [line(text, 320, 200 + 24 * n) for n, text in enumerate(right)]
    lines += [line("Left end", 50, 200 + 14 * n) for n in range(8, 13)]
    text = read_document(pdf(PAGE_SIZED_PICTURE), "pdf", scans={0: ScannedPage(595, 842, lines)}).text
    assert text.split("\n") == [*left, *["Left end"] * 5, *right]
