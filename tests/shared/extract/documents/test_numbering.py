"""What Word shows but doesn't store as text: automatic numbers, and characters under a phonetic guide."""

import contextlib
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shared.extract.documents import read_document
from shared.extract.documents.doc_lists import labelled_paragraphs
from shared.extract.documents.numbering import written
from shared.extract.formats import tell_format
from shared.extract.unreadable import Unreadable
from tests.support.documents import SCHEMAS, docx, paragraph

OLD = (Path(__file__).parent / "fixtures" / "lists.doc").read_bytes()
W = f'xmlns:w="{SCHEMAS}/wordprocessingml/2006/main"'
GUIDE = r'EQ \* jc2 \* "Font:宋体" \o\ad(\s\up 9(chōng),翀)'


def lines(data):
    return read_document(data, tell_format(data)).text.split("\n")


def item(text, depth=0, of_list=1):
    place = f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{of_list}"/></w:numPr>'
    return paragraph(text).replace("<w:p>", f"<w:p><w:pPr>{place}</w:pPr>")


def with_lists(*blocks, levels, styles=""):
    defined = "".join(
        f'<w:lvl w:ilvl="{n}"><w:start w:val="1"/><w:numFmt w:val="{form}"/>{"".join(more)}<w:lvlText w:val="{pattern}"/></w:lvl>'
        for n, (form, pattern, *more) in enumerate(levels)
    )
    anew = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="9"/></w:lvlOverride>'
    lists = "".join(
        f'<w:num w:numId="{n}"><w:abstractNumId w:val="0"/>{anew * (n == 2)}</w:num>' for n in (1, 2)
    )
    numbering = (
        f'<w:numbering {W}><w:abstractNum w:abstractNumId="0">{defined}</w:abstractNum>{lists}</w:numbering>'
    )
    return docx(
        *blocks,
        parts={"word/numbering.xml": numbering, "word/styles.xml": f"<w:styles {W}>{styles}</w:styles>"},
    )


def test_levels_count_on_across_other_paragraphs_and_start_anew():
    levels = [("chineseCounting", "第%1章"), ("decimal", "%1.%2", "<w:isLgl/>"), ("lowerLetter", "(%3)")]
    blocks = (
        item("总则"),
        item("目的", 1),
        paragraph("说明"),
        item("范围", 1),
        item("甲", 2),
        item("附则"),
        item("生效", 1),
        item("附录", 0, 2),
        item("索引", 0, 2),
    )
    assert lines(with_lists(*blocks, levels=levels)) == [
        "第一章 总则", "1.1 目的", "说明", "1.2 范围", "(a) 甲", "第二章 附则", "2.1 生效", "第九章 附录", "第十章 索引",
    ]  # fmt: skip


def test_a_style_may_carry_the_number():
    styles = (
        '<w:style w:styleId="a"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
        '<w:style w:styleId="b"><w:basedOn w:val="a"/></w:style>'
    )
    styled = paragraph("本办法适用于全校。").replace("<w:p>", '<w:p><w:pPr><w:pStyle w:val="b"/></w:pPr>')
    data = with_lists(styled, styled, levels=[("japaneseCounting", "第%1条")], styles=styles)
    assert lines(data) == ["第一条 本办法适用于全校。", "第二条 本办法适用于全校。"]


@pytest.mark.parametrize(
    ("number", "form", "shown"),
    [
        (11, "chineseCounting", "十一"),
        (110, "chineseCountingThousand", "一百一十"),
        (1079, "chineseCountingThousand", "一千零七十九"),
        (12, "chineseLegalSimplified", "壹拾贰"),
        (1949, "upperRoman", "MCMXLIX"),
        (28, "lowerLetter", "bb"),
        (3, "decimalEnclosedCircleChinese", "③"),
        (21, "decimalEnclosedCircle", "21"),
    ],
)
def test_numbers_are_written_as_word_shows_them(number, form, shown):
    assert written(number, form) == shown


def test_an_old_file_has_its_numbers_whatever_the_case_of_its_streams():
    shouting = OLD
    for name in "WordDocument", "1Table":
        shouting = shouting.replace(name.encode("utf-16-le"), name.upper().encode("utf-16-le"))
    assert shouting != OLD and lines(shouting) == lines(OLD)
    assert {"• two", "1. first", "2. second"} <= set(lines(OLD))


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.integers(0, len(OLD) - 4), st.binary(min_size=4, max_size=4))
def test_damage_to_an_old_file_costs_its_numbers_at_most(place, noise):
    found = labelled_paragraphs(OLD[:place] + noise + OLD[place + 4 :])
    assert all(isinstance(text, str) for text, _label in found)


def test_characters_under_a_phonetic_guide_stay():
    def run(inside):
        return f"<w:r>{inside}</w:r>"

    ruby = run(
        f"<w:ruby><w:rt>{run('<w:t>chōng</w:t>')}</w:rt><w:rubyBase>{run('<w:t>翀</w:t>')}</w:rubyBase></w:ruby>"
    )
    mark = '<w:fldChar w:fldCharType="{}"/>'.format
    field = run(mark("begin")) + run(f"<w:instrText>{GUIDE}</w:instrText>") + run(mark("end"))
    for guided in ruby, field:
        assert lines(docx(f"<w:p>{run('<w:t>沈</w:t>')}{guided}{run('<w:t>远</w:t>')}</w:p>")) == ["沈翀远"]
    text = OLD.decode("utf-16-le", "surrogatepass")
    start, end = re.search("\x13 ?HYPERLINK[^\x15]*", text).span()
    field = "\x13" + r"EQ \o\ad(\s\up 9(chōng),翀)".rjust(end - start - 1)
    assert "Example University 翀" in lines(
        (text[:start] + field + text[end:]).encode("utf-16-le", "surrogatepass")
    )


def rtf(body):
    return (
        rb"{\rtf1\ansi\ansicpg936\deff0{\fonttbl{\f0\fnil\fcharset134 SimSun;}}{\info{\author Nobody}}\f0 "
        + body
        + b"}"
    )


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (rb"\'cd\'f5\'c3\'f7\par \u25945?\u25480?", ["王明", "教授"]),
        ("王喆镕".encode("gbk") + rb"\'86\\", ["王喆镕哱"]),
        (rb"\u-10174?\u-8265?", ["𠮷"]),
        (rb"\trowd Name\cell Mara\cell\row Next", ["Name\tMara", "Next"]),
        (rb"{\listtext 2.1\tab}Scope", ["2.1\tScope"]),
        (rb"{\shp{\*\shpinst{\sp{\sn fLine}{\sv 0}}{\shptxt Boxed\par}}{\shprslt{\*\do Boxed}}}", ["Boxed"]),
        (rb'{\field{\*\fldinst{HYPERLINK "http://a.example"}}{\fldrslt{\ul home}}} page', ["home page"]),
        (rb"{\field{\*\fldinst {EQ \\o\\ad(\\s\\up 9(ming),\'c3\'f7)}}{\fldrslt}}", ["明"]),
    ],
)
def test_rtf(body, expected):
    assert lines(rtf(body)) == expected


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(
    st.lists(
        st.sampled_from(
            [b"{", b"}", b"\\", b"\\'c", b"\\u", b"\\uc", b"-9999999", b"\\bin", b"\\pict", b"\xcd", b"a "]
        )
    )
)
def test_any_rtf_is_read_or_refused(pieces):
    with contextlib.suppress(Unreadable):
        assert lines(rtf(b"".join(pieces)))
