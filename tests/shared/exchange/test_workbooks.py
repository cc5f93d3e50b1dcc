"""Files that are called workbooks, and cells whose link is their value."""

import io
import quopri

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shared.errors import BoleError
from shared.tabular import links, markup
from tests.support.documents import archive
from tests.support.workbooks import xls

HOME, OTHER = "https://qinglan.example/people?id=1&tab=2", "https://qinglan.example/gu"
ROWS = [["姓名", "单位", "个人主页"], ["沈若兰", "青岚大学", "点击查看"], ["顾言舟", "青岚大学", "查看"]]
PEOPLE = [
    {"name": "沈若兰", "organization": "青岚大学", "homepage": HOME},
    {"name": "顾言舟", "organization": "青岚大学", "homepage": OTHER},
]
HTML = f"""<html><head><meta charset="gbk"><style>td {{}}</style></head><body><table><tr><td>
<table><tr><th colspan=3>专家名单<tr><th>姓名<th>单位<th>个人主页</table>
<table><tr><td> 沈若兰&nbsp;<td rowspan="2">青岚<b>大学</b><td><a href="{HOME}">点击查看</a>
<tr><td>顾言舟<td><a href="https://stale.example/">{OTHER}</a></table></td></tr></table></body></html>"""
XML = f"""<?xml version="1.0"?>
<?mso-application progid="Excel.Sheet"?>
<Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet" xmlns:ss="urn:schemas-microsoft-com:office:spreadsheet">
<Worksheet ss:Name="名单"><Table>
<Row ss:Index="2"><Cell ss:Index="2"><Data>姓名</Data></Cell><Cell><Data>单位</Data></Cell><Cell><Data>主页</Data></Cell></Row>
<Row><Cell ss:Index="2"><Data>沈若兰</Data><Comment><Data>待定</Data></Comment></Cell>
<Cell ss:MergeDown="1"><Data>青岚大学</Data></Cell><Cell ss:HRef="{HOME}"><Data>点击查看</Data></Cell></Row>
<Row><Cell/><Cell><Data>顾言舟</Data></Cell>
<Cell ss:Index="4" ss:Formula='=HYPERLINK("{OTHER}","查看")'><Data>查看</Data></Cell></Row>
</Table></Worksheet>
<Worksheet ss:Name="草稿"><Table><Row><Cell><Data>姓名</Data></Cell></Row><Row><Cell><Data>不该出现</Data></Cell></Row></Table>
<WorksheetOptions xmlns="urn:schemas-microsoft-com:office:excel"><Visible>SheetHidden</Visible></WorksheetOptions>
</Worksheet></Workbook>"""
ARCHIVE = (
    b'MIME-Version: 1.0\nContent-Type: multipart/related; boundary="b"\n\n--b\n'
    b"Content-Type: text/html; charset=gbk\nContent-Transfer-Encoding: quoted-printable\n\n"
    + quopri.encodestring(HTML.encode("gbk"))
    + b"\n--b--\n"
)


def xlsx():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [*ROWS[:2], [*ROWS[2][:2], '=HYPERLINK("https://qinglan.example/"&D3,"查看")', "gu"]]:
        book.active.append(row)
    book.active["C2"].hyperlink = HOME
    book.active["A2"].hyperlink = "https://elsewhere.example/"
    book.save(file)
    return file.getvalue()


def ods():
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    rows = [ROWS[0]] + [
        [*row[:2], f'<text:a xlink:href="{target.replace("&", "&amp;")}">{row[2]}</text:a>']
        for row, target in zip(ROWS[1:], (HOME, OTHER), strict=True)
    ]
    table = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    spaces = " ".join(f'xmlns:{each}="urn:{each}"' for each in ("office", "table", "text", "xlink"))
    content = f'<office:document-content {spaces}><table:table table:name="名单">{table}</table:table></office:document-content>'
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return archive({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content})


FILES = {
    "html": lambda: HTML.encode("gbk"),
    "html in utf-16": lambda: HTML.encode("utf-16"),
    "web archive": lambda: ARCHIVE,
    "xml": XML.encode,
    "xlsx": xlsx,
    "ods": ods,
    "xls": lambda: xls([*ROWS[:2], ROWS[2][:2]], links=[(1, 2, HOME)], formulas=[(2, 2, OTHER)]),
    "csv": lambda: (
        f'姓名,单位,主页\n沈若兰,青岚大学,"=HYPERLINK(""{HOME}"",""点击查看"")"\n顾言舟,青岚大学,{OTHER}\n'
    ),
}


@pytest.mark.parametrize("kind", FILES)
def test_every_kind_of_table_gives_its_people_and_their_links(exchange, kind):
    exchange.load(FILES[kind]())
    assert exchange.faults == [] and exchange.people() == PEOPLE


def test_lines_mail_links_and_rounded_numbers_in_an_html_cell(exchange):
    exchange.load(
        "<table><tr><td>姓名<td>邮箱<td>电话<td>论文<tr><td>沈若兰"
        '<td><a href="mailto:shen@qinglan.example?subject=Hi">写信</a><td x:num="13800138000">1.38E+10'
        "<td>固态电池\n  界面<br>硫化物电解质</table>"
    )
    papers = [{"text": "固态电池 界面"}, {"text": "硫化物电解质"}]
    assert exchange.people() == [
        {"name": "沈若兰", "email": "shen@qinglan.example", "phone": "13800138000", "papers": papers}
    ]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (xls(ROWS, encrypted=True), "password"),
        (XML[:-200], "damaged"),
        ("<p>Sign in first</p>", "not a table"),
    ],
    ids=["encrypted", "cut short", "no table"],
)
def test_a_workbook_that_cannot_be_read_says_why(exchange, content, cause):
    with pytest.raises(BoleError, match=cause):
        exchange.load(content)


def test_a_formula_that_reaches_into_another_row_or_calls_more_gives_no_link():
    assert links.of_formula('HYPERLINK("mailto:"&$B$3,"x")', 2) == ["mailto:", 1]
    assert links.of_formula('HYPERLINK("https://a.example/"&B1)', 2) == []
    assert links.of_formula('HYPERLINK("https://a.example/"&LOWER(B3))', 2) == []


TAGS = [
    "<table>",
    "</table>",
    "<tr>",
    "<td>",
    "<td rowspan=3>",
    "<th colspan=2 rowspan=x>",
    "<a href>",
    "<br>",
]


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*TAGS, "王"]), max_size=25))
def test_any_html_gives_rows_of_one_width_that_hold_only_its_words(pieces):
    (sheet,) = markup.sheets(f"<meta charset=utf-8><table>{''.join(pieces)}".encode())
    for cells in sheet.cells():
        assert len(cells.values) == sheet.width and set("".join(cells.values)) <= {"王", "\n"}
