import io
import random

import openpyxl
import pytest

from shared.errors import BoleError
from shared.lexicon import decisions, importing, terms
from shared.lexicon.decisions import Decision


def read(data):
    return importing.read(data).decisions


@pytest.mark.parametrize(
    "data",
    [
        "善意取得\r\n\r\n# 担保\r\n 抵押权 \r\n".encode("utf-8-sig"),
        "善意取得 12 n\n抵押权 n\n".encode("utf-16"),
        "善意取得\t120\n抵押权\t7\n".encode(),
        "法律术语表（第二稿）\n\n序号;术语;备注\n1;善意取得;\n2;抵押权;\n".encode("gb18030"),
        "法律术语表\n\n术语\n善意取得\n抵押权\n".encode(),
        "1. 善意取得\n（2）抵押权\n".encode(),
        "- 善意取得\n• 抵押权\n".encode(),
        "<ul><li>善意取得<li><b>抵押权</b></ul>".encode(),
        "<dl><dt>善意取得<dd></dd><dt>抵押权</dl>".encode(),
    ],
)
def test_files_read_as_people_save_them(data):
    assert read(data) == [Decision("善意取得", "approved"), Decision("抵押权", "approved")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no terms"),
        (b"term,note\n", "no terms"),
        (b"term,status\nlien,approved\ntort,maybe\n", "line 3: “maybe” is no decision"),
        (b"term,note\n,who is this\n", "line 2: “” is no term"),
        (b"lien,a right to hold\ntort,a wrong\n", "Line 1 has several columns"),
        (b"lien\n" + b"x" * 81, "line 2: .* is no term"),
    ],
)
def test_a_fault_is_named_with_its_line(data, cause):
    with pytest.raises(BoleError, match=cause):
        read(data)


def test_no_column_of_notes_is_lost():
    assert read(b"Term,Note,Comment\nlien,old,checked\n")[0].note == "old\nchecked"


def test_an_import_leaves_what_the_file_does_not_say(database):
    importing.store(database, [Decision("lien", "approved", "a right to hold", "checked")], "ada")
    importing.store(database, read(b"term,status,note\nLiens,rejected,\n"), "bo")
    with database.read() as connection:
        term = terms.named(connection, "lien")
        assert (term.text, term.status, term.definition, term.note) == (
            "lien",
            "rejected",
            "a right to hold",
            "checked",
        )
        assert decisions.last_made(connection, "lien")[0] == "bo"


def test_any_bytes_are_read_or_refused():
    chance = random.Random(5)
    pieces = [*b'term|,|\n|"|\t| 3 n|: |#|1.|<tr>|<td>|<![|\xff|\0|PK\3\4'.split(b"|"), "法".encode()]
    outcomes = set()
    for _ in range(150):
        try:
            outcomes.add(all(each.text.strip() for each in read(b"".join(chance.choices(pieces, k=5)))))
        except BoleError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


@pytest.mark.parametrize(
    "text",
    [
        "1、善意取得：不知情，且已付款\n2、抵押权\n3、lien: a right, to hold\n",
        "<ol><li><b>善意取得</b>：不知情，且已付款<li>抵押权<li>lien: a right, to hold</ol>",
    ],
)
def test_a_glossary_gives_terms_and_their_definitions(text):
    found = [(each.text, each.definition) for each in read(text.encode())]
    assert found == [("善意取得", "不知情，且已付款"), ("抵押权", None), ("lien", "a right, to hold")]


@pytest.mark.parametrize("text", ["ISO 9001:2015", "802.11 protocol", "401(k) plan", "*nix shell", "关键词"])
def test_what_only_looks_like_layout_is_a_term(text):
    assert [each.text for each in read(f"lien\n{text}\n".encode())] == ["lien", text]


@pytest.mark.parametrize("ending", ["\n", " 10 nz\n"], ids=["txt", "jieba"])
@pytest.mark.parametrize(
    "exported",
    [
        ["1. FC Köln"],
        ["Star Trek: Voyager", "1. FC Köln"],
        ["1. FC Köln", "1. FC Nürnberg"],
        ["Star Trek: Voyager", "Alien: Covenant"],
        ["lien", "1. FC Köln", "2. Bundesliga", "- ism", "re: invent", "附件：清单"],
    ],
)
def test_a_number_or_a_colon_in_an_exported_term_is_part_of_it(exported, ending):
    data = "".join(text + ending for text in exported).encode()
    assert read(data) == [Decision(text, "approved") for text in exported]


def test_a_numbered_list_may_have_a_title():
    assert [each.text for each in read(b"Our list\n\n1. lien\n2. tort\n")][1:] == ["lien", "tort"]


def test_titles_totals_and_comments_are_left_out_and_terms_like_them_stay():
    found = importing.read(
        "Our terms\nterm,status,uses\n# to do, later\n#MeToo,rejected,2\n合计,approved,3\nTotal,,5\n".encode()
    )
    assert found.decisions == [Decision("#MeToo", "rejected"), Decision("合计", "approved")]
    assert [each.partition(": ")[2] for each in found.remarks] == ["line 1, “Our terms”.", "line 6, “Total”."]


def test_each_sheet_is_read_by_its_own_headings():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for name, rows in {
        "Civil": [["term", "definition"], ["lien", "a right to hold"]],
        "Criminal": [["说明", "术语"], ["a killing", "homicide"]],
        "About": [["Exported on Monday"]],
    }.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    found = importing.read(file.getvalue())
    assert [(each.text, each.definition) for each in found.decisions] == [
        ("lien", "a right to hold"),
        ("homicide", "a killing"),
    ]
    assert found.remarks == ["Left out, having no column of terms: the sheet About."]
