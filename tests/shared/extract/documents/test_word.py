import contextlib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shared.extract.documents import read_document
from shared.extract.limits import Limits
from shared.extract.unreadable import Unreadable
from tests.support.documents import archive, docx, paragraph, table, text_box

FIXTURES = Path(__file__).parent / "fixtures"


def lines(*blocks):
    return read_document(docx(*blocks), "docx").text.split("\n")


def reason(data, file_type, **limits):
    with pytest.raises(Unreadable) as refusal:
        read_document(data, file_type, limits=Limits(**limits))
    return refusal.value.reason


def test_a_table_gives_a_line_a_row_with_its_labels_closed_up():
    form = table(["姓    名", "王明", "职\n称", "教授"], ["电话", "", "单位", "青岚大学"])
    assert lines(form) == ["姓名\t王明\t职称\t教授", "电话\t\t单位\t青岚大学"]


def test_a_section_in_a_cell_keeps_its_lines():
    posts = ["2019-2024 青岚大学 教授", "2012-2019 青岚大学 讲师", "2009-2012 云溪大学 助教"]
    content = read_document(docx(table(["工作经历", "\n".join(posts)])), "docx")
    assert content.text.split("\n") == ["工作经历", *posts]
    assert content.headings == ["工作经历"]


def test_a_value_is_not_joined_to_the_next_label():
    assert lines(paragraph("性    别： 女        籍    贯：北京")) == ["性别： 女\t籍贯：北京"]


def test_text_boxes_are_read_once_and_as_they_lie_on_the_page():
    boxes = text_box("Taught chemistry.", 50, 140), text_box("Mara Quill", 50, 40), text_box("Posts", 50, 100)
    assert lines(*boxes) == ["Mara Quill", "Posts", "Taught chemistry."]


def test_large_type_gives_the_title():
    content = read_document(
        docx(paragraph("Mara Quill", 20), paragraph("She works on the ceramics.")), "docx"
    )
    assert (content.title, content.headings, content.language) == ("Mara Quill", ["Mara Quill"], "en")


def test_an_old_word_file_keeps_headings_lists_tables_and_notes():
    content = read_document((FIXTURES / "lists.doc").read_bytes(), "doc")
    assert content.headings == ["Mara Quill", "Lists"]
    assert {"• nested", "r\tx", "A footnote"} <= set(content.text.split("\n"))


def test_locked_files_are_told_from_damaged_ones():
    old = (FIXTURES / "lists.doc").read_bytes()
    flags = old.index(b"\xec\xa5") + 11
    assert reason(old[:flags] + bytes([old[flags] | 1]) + old[flags + 1 :], "doc") == "encrypted"
    assert reason((FIXTURES / "locked.docx").read_bytes(), "doc") == "encrypted"
    assert reason(old[:3000], "doc") == "damaged"
    assert reason(docx(paragraph("Words"))[:-60], "docx") == "damaged"


def test_a_file_without_words_says_whether_it_has_pictures():
    assert reason(docx(paragraph(" ")), "docx") == "empty"
    assert reason(docx(paragraph(""), parts={"word/media/scan.png": "."}), "docx") == "image_only"


def test_other_archives_are_unsupported():
    assert reason(archive({"xl/workbook.xml": "<workbook/>"}), "docx") == "unsupported"


def test_a_file_that_unpacks_far_beyond_the_limit_is_refused():
    assert reason(docx(paragraph("a" * 1_000_000)), "docx", max_bytes=100_000) == "too_large"


@settings(derandomize=True, max_examples=40, deadline=None, database=None)
@given(st.lists(st.lists(st.integers(0, 4), min_size=1, max_size=4), min_size=1, max_size=4))
def test_every_word_of_any_table_is_read_once(shape):
    rows = [
        ["\n".join(f"paragraph{r}x{c}x{p}" for p in range(count)) for c, count in enumerate(row)]
        for r, row in enumerate(shape)
    ]
    written = " ".join(["Title", *(cell for row in rows for cell in row)]).split()
    assert " ".join(lines(paragraph("Title"), table(*rows))).split() == written


@settings(derandomize=True, max_examples=80, deadline=None, database=None)
@given(st.integers(0, 1400), st.binary(min_size=4, max_size=4))
def test_a_corrupted_file_is_read_or_refused(place, noise):
    data = docx(text_box("One", 50, 90), text_box("Two", 50, 40))
    with contextlib.suppress(Unreadable):
        assert read_document(data[:place] + noise + data[place + 4 :], "docx").text


def test_the_rows_of_an_inner_table_stay_rows():
    inner = table(["姓名", "王明"], ["职称", "教授"]) + paragraph("")
    outer = f"<w:tbl><w:tr><w:tc>{paragraph('基本信息')}</w:tc><w:tc>{inner}</w:tc></w:tr></w:tbl>"
    assert lines(outer) == ["基本信息", "姓名\t王明", "职称\t教授"]


def test_two_paragraphs_are_one_value_unless_each_has_its_dates():
    address = ["云溪市学府路8号青岚大学东校区", "材料科学与工程学院实验楼501室"]
    posts = ["1995-2005 青岚大学 讲师", "2005至今 青岚大学 教授"]
    form = table(["地址", "\n".join(address), "邮编", "100000"], ["经历", "\n".join(posts)])
    assert lines(form) == [f"地址\t{' '.join(address)}\t邮编\t100000", "经历", *posts]


def test_letter_spaced_headings_are_words_and_choices_are_not():
    spaced = map(paragraph, ["W O R K   H I S T O R Y", "E D U C AT I O N", "A B C D E"])
    assert lines(*spaced) == ["WORK HISTORY", "EDUCATION", "A B C D E"]
