import datetime

import pytest
from hypothesis import HealthCheck, given
from hypothesis import settings as examples
from hypothesis import strategies as st

from shared.errors import BoleError
from tests.support.documents import archive, docx, paragraph

CLEAN = """姓名,单位,职称,邮箱,电话,研究方向
沈若兰,青岚大学,教授,shen@qinglan.example,13800138000,固态电池、电解质
顾言舟,云川研究院,研究员,,010-62770000,机器学习
"""
SHEN = {
    "name": "沈若兰",
    "organization": "青岚大学",
    "title": "教授",
    "email": "shen@qinglan.example",
    "phone": "13800138000",
    "research_areas": ["固态电池", "电解质"],
}
GU = {
    "name": "顾言舟",
    "organization": "云川研究院",
    "title": "研究员",
    "phone": "010-62770000",
    "research_areas": ["机器学习"],
}
HEADER, *BODY = CLEAN.splitlines(keepends=True)
CELLS = [line.split(",") for line in CLEAN.splitlines()]

AS_SAVED = {
    "gbk": CLEAN.replace("\n", "\r\n").encode("gbk"),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "unicode text": CLEAN.replace(",", "\t").encode("utf-16"),
    "old mac": CLEAN.replace("\n", "\r"),
    "semicolons": CLEAN.replace(",", ";").replace("、", ","),
    "declared separator": "sep=|\n" + CLEAN.replace(",", "|"),
    "title rows": "2024年专家名单,,,,,\n单位：,人事处,,,,\n\n" + CLEAN,
    "empty rows": HEADER + ",,,,,\n" + BODY[0] + "  \n" + BODY[1] + ",,,,,\n",
    "decorated headings": "*姓　名,工作單位（全称）,职称 Job title,E-Mail:,联系电话1,研究方向(必填)\n"
    + "".join(BODY),
    "english": "Full Name,Affiliation,TITLE,e_mail,Phone number,researchInterests\n" + "".join(BODY),
    "two rows of headings": "姓名,单位,职称,联系方式,,研究方向\n,,,邮箱,电话,\n" + "".join(BODY),
    "headings on each page": HEADER + BODY[0] + HEADER + BODY[1],
    "totals and signatures": CLEAN + "合计,2,,,,\n填表人：李四,,日期：2024-01-02,,,\n",
    "text formulas": CLEAN.replace("13800138000", '="13800138000"'),
    "number formats": CLEAN.replace("13800138000", "1.3800138000E+10"),
    "placeholders": CLEAN.replace("研究员,,", "研究员,无,"),
    "numbered spare rows": "".join(
        f"{n},{line}" for n, line in zip(["序号", 1, 2, 3], [HEADER, *BODY, "\n"], strict=True)
    ),
}


@pytest.mark.parametrize("form", AS_SAVED)
def test_a_table_as_it_is_really_saved_reads_as_the_clean_one(exchange, form):
    exchange.load(AS_SAVED[form])
    assert exchange.faults == [] and exchange.people() == [SHEN, GU]


def test_a_workbook_with_a_title_numbers_and_several_sheets(exchange):
    exchange.load(
        exchange.workbook(
            名单=[["专家名单"], [], CELLS[0], [*CELLS[1][:4], 13800138000, CELLS[1][5]]],
            说明=[["请勿改动表头"]],
            补充=[[None, *row[::-1]] for row in (CELLS[0], CELLS[2], ["", "某大学", "讲师", "", "", ""])],
            草稿=[["姓名"], ["不该出现"]],
            merged=["A1:F1"],
            hidden=["草稿"],
        )
    )
    assert exchange.people() == [SHEN, GU] and exchange.findings.skipped_sheets == ["说明", "草稿"]
    assert exchange.faults == ["sheet 补充, line 3: a person needs a name"]


def test_an_opendocument_sheet(exchange):
    rows = "".join(
        "<table:table-row>"
        + "".join(
            f'<table:table-cell office:value-type="string"><text:p>{cell}</text:p></table:table-cell>'
            for cell in row
        )
        + "</table:table-row>"
        for row in CELLS
    )
    content = f'<office:document-content><table:table table:name="名单">{rows}</table:table></office:document-content>'
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    exchange.load(archive({"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content}))
    assert exchange.people() == [SHEN, GU]


def test_merged_cells_repeat_and_a_merged_name_is_one_person(exchange):
    rows = [
        ["单位", "姓名", "成果", None],
        [None, None, "论文", "著作"],
        ["青岚大学", "沈若兰", "固态电池界面研究. 2020", None],
        [None, None, "硫化物电解质. 2022", "电池导论"],
        [None, "顾言舟", None, None],
    ]
    exchange.load(exchange.workbook(名单=rows, merged=["A1:A2", "B1:B2", "C1:D1", "A3:A5", "B3:B4"]))
    shen, gu = exchange.people()
    assert [paper["year"] for paper in shen["papers"]] == [2020, 2022] and shen["books"] == [
        {"text": "电池导论"}
    ]
    assert gu == {"name": "顾言舟", "organization": "青岚大学"}


def test_a_second_table_captions_and_a_column_without_a_heading(exchange):
    rows = [
        ["姓名", "单位"],
        ["沈若兰", "青岚大学", "待定"],
        ["二、青年专家"],
        ["序号", "职称", "姓名", "单位"],
        [1, "讲师", "顾言舟"],
    ]
    exchange.load(exchange.workbook(名单=rows, merged=["A3:D3"]))
    assert exchange.people() == [
        {"name": "沈若兰", "organization": "青岚大学"},
        {"name": "顾言舟", "title": "讲师"},
    ]
    assert exchange.findings.notes() == [
        "Columns left out: #3, 序号.",
        "Taken for totals or notes, and left out: sheet 名单, line 3.",
    ]


def test_a_second_table_has_its_own_column_of_names(exchange):
    rows = [
        ["姓名", "单位"],
        ["沈若兰", "青岚大学"],
        ["单位", "姓名"],
        ["云川大学", "顾言舟"],
        [None, "唐小满"],
    ]
    exchange.load(exchange.workbook(名单=rows, merged=["A4:A5"]))
    assert [each["name"] for each in exchange.people()] == ["唐小满", "沈若兰", "顾言舟"]


def test_people_under_an_unknown_heading_are_not_taken_for_texts(exchange):
    table = "人选,单位,职称,简介\n沈若兰,青岚大学,教授,沈若兰，女，汉族，教授。\n"
    assert exchange.load(table) == {} and exchange.faults == ["line 2: a person needs a name"]
    assert exchange.load("单位,正文\n某局,第一条\n") == {"added": 1}


@pytest.mark.parametrize(
    ("table", "heading"),
    [
        ("序号,人选,单位,邮箱,简介\n1,王明,青岚大学,w@x.example,王明，男，汉族，教授\n", "人选"),
        (
            "Who,Title,Affiliation,Research interests,Bio\nAda Quill,Professor,Cork,Salts,Born in 1972.\n",
            "Who",
        ),
    ],
)
def test_a_table_of_people_needs_its_column_of_names(exchange, table, heading):
    assert exchange.load(table) == {} and exchange.findings.likely_column_of_names() == heading
    assert exchange.load(table, {heading: "name"}) == {"added": 1}


@pytest.mark.parametrize(
    "content",
    [
        "人选,单位,简介\n王明,青岚大学,男，1972年3月生，教授\n",
        "姓名,个人简介（200字）\n,王明，1972年3月生，教授\n",
        "单位,职称,内容\n青岚大学,教授,1972年3月生，教授\n",
        "名称,内容\n王明,王明，男，1972年3月生，教授\n",
        "Who,Summary\nAda Quill,Ada Quill was born in 1972. She is a chemist.\n",
        [{"人选": "王明", "简介": "1972年3月生，教授"}],
        [{"人选": "王明", "text": "王明，1972年3月生，教授"}],
    ],
)
def test_a_row_without_a_name_keeps_no_private_facts_of_a_person(exchange, content):
    assert exchange.load(content) == {"added": 1}
    (record,) = exchange.records()
    assert record["text"] and "1972" not in record["text"]


@pytest.mark.parametrize(
    "headings",
    ["文号,单位,领域,正文", "文号,标题,职务,正文", "Title,Email,Country,Text", "No,Title,Field,Abstract"],
)
def test_documents_with_columns_that_people_have_too_stay_whole(exchange, headings):
    text = "被告人张某的妻子患有糖尿病，两人于2010年结婚。"
    exchange.load(f"{headings}\n甲,乙,丙,{text}\n")
    assert [(row["text"], row["profile"]) for row in exchange.records()] == [(text, None)]


def test_documents_keep_their_dates(exchange):
    rows = [
        ["标题", "正文", "单位", "链接", "发布日期"],
        ["数据条例", "第一条", "某局", "law.example/1", datetime.date(2024, 3, 5)],
    ]
    exchange.load(exchange.workbook(法规=rows))
    (record,) = exchange.records()
    assert (record["url"], record["date"], record["profile"]) == ("https://law.example/1", "2024-03-05", None)


def test_several_columns_make_one_field(exchange):
    exchange.load(
        "姓,名,学校,院系,职称,职务,学位,毕业院校,联系方式\n沈,若兰,青岚大学,材料学院,教授,院长,博士,云川大学,13800138000 s@q.example\n"
    )
    assert exchange.people() == [
        {
            "name": "沈若兰",
            "organization": "青岚大学材料学院",
            "title": "教授; 院长",
            "education": [{"degree": "博士", "school": "云川大学"}],
            "phone": "13800138000",
            "email": "s@q.example",
        }
    ]


@pytest.mark.parametrize(
    ("headings", "cells", "fields", "text"),
    [
        (
            "教育经历,学位,毕业院校,专业",
            "2001-2005 青岚大学 学士,博士,云川大学,化学",
            {"education": [{"degree": "学士", "school": "青岚大学", "start": "2001", "end": "2005"}, {"degree": "博士", "school": "云川大学", "major": "化学"}]},
            "",
        ),
        ("教育经历,学位,专业", "云川大学 博士,博士,化学", {"education": [{"degree": "博士", "school": "云川大学", "major": "化学"}]}, ""),
        ("电话", "010-62770000转8012", {"phone": "010-62770000转8012"}, ""),
        ("联系方式", "电话：010-62770000转8012，邮箱s@q.example", {"phone": "010-62770000转8012", "email": "s@q.example"}, ""),
        ("联系方式", "555 0100 ext. 12 https://q.example/s", {"phone": "555 0100 ext. 12", "homepage": "https://q.example/s"}, ""),
        ("电话,分机", "62770000,8012", {"phone": "62770000 ext. 8012"}, ""),
        ("联系方式", "13800138000，北京市海淀区青岚路1号3栋502室", {"phone": "13800138000"}, ""),
        ("联系方式", "shen AT q.example", {"email": "shen AT q.example"}, ""),
        ("主页", "中文：https://q.example/a b.html 英文：https://q.example/en（旧）", {"homepage": "https://q.example/a b.html"}, "https://q.example/en"),
        ("联系方式", "微信 shen_rl", {"phone": "微信 shen_rl"}, ""),
        ("联系方式", "请通过学院办公室联系", {}, "请通过学院办公室联系"),
        ("邮箱", "s@q.example 13800138000", {"email": "s@q.example", "phone": "13800138000"}, ""),
        ("主页,网站", "https://q.example/s；lab.example/s,https://orcid.org/0000-0002-1825-0097", {"homepage": "https://q.example/s", "orcid": "https://orcid.org/0000-0002-1825-0097"}, "https://lab.example/s"),
        ("是否博导,人才称号,ORCID", "是,杰青（2018）、青岚学者,0000-0002-1825-0097", {"doctoral_supervisor": True, "honours": [{"text": "国家杰出青年科学基金", "year": 2018}, {"text": "青岚学者"}], "orcid": "https://orcid.org/0000-0002-1825-0097"}, ""),
        ("是否博导", "否", {}, ""),
        ("导师类别", "硕士生导师", {}, "硕士生导师"),
    ],
    ids=range(16),
)  # fmt: skip
def test_no_cell_of_a_known_column_is_dropped(exchange, headings, cells, fields, text):
    exchange.load(f"姓名,{headings}\n沈若兰,{cells}\n")
    assert [(row["profile"], row["text"]) for row in exchange.records()] == [
        ({"name": "沈若兰"} | fields, text)
    ]


def test_private_columns_are_named_and_never_stored_whatever_is_chosen(exchange, settings):
    table = "姓名,身份证号码,出生年月,民族,政治面貌,Date of Birth,配偶姓名,简介\n沈若兰,110101199003074514,1990-03,土家族,九三学社,1990-03,配偶某某,沈若兰，女，教授。\n"
    exchange.load(table, {"民族": "text"})
    assert [(row["text"], row["profile"]) for row in exchange.records()] == [
        ("沈若兰，教授。", {"name": "沈若兰"})
    ]
    assert exchange.findings.notes() == [
        "Private, so never stored: 身份证号码, 出生年月, 民族, 政治面貌, Date of Birth, 配偶姓名."
    ]
    stored = b"".join(path.read_bytes() for path in settings.home.rglob("*") if path.is_file())
    assert "沈若兰".encode() in stored
    assert not [each for each in ("199003", "土家族", "九三学社", "配偶某某") if each.encode() in stored]


def test_a_relatives_name_under_a_group_heading_is_private(exchange):
    exchange.load("姓名,单位,配偶,\n,,姓名,电话\n沈若兰,青岚大学,某某,13800138000\n")
    assert exchange.people() == [{"name": "沈若兰", "organization": "青岚大学"}]


def test_unknown_headings_are_shown_and_can_be_explained(exchange):
    table = "人选;东家\n沈若兰;青岚大学\n"
    assert exchange.load(table) == {} and "line 1 has: 人选, 东家" in exchange.findings.refusal
    assert exchange.findings.columns["人选"].example == "沈若兰"
    exchange.load(table, {"人选": "name", "东家": "organization"})
    assert exchange.people() == [{"name": "沈若兰", "organization": "青岚大学"}]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",青岚大学,教授,,,", "a person needs a name"),
        ("陆之恒,,,not-an-address,,", "E-mail: “not-an-address” is not an e-mail address"),
        ("陆之恒,,,,1.38E+10,", "rounded the phone number"),
        ("陆之恒,a,b,,,c,d", "more cells than there are headings"),
        ('陆之恒,"青岚大学,教授\n唐小满,,,,,', "quotation mark"),
        ("沈若兰,别处,,shen@qinglan.example,,", "line 2 has the same id, or name and e-mail"),
        ("陆" * 501, "longer than 500"),
    ],
    ids=range(7),
)
def test_a_bad_row_is_named_by_the_line_that_an_editor_shows(exchange, row, cause):
    exchange.load(CLEAN.replace("机器学习", '"机器\n学习"') + row)
    assert (
        len(exchange.faults) == 1
        and exchange.faults[0].startswith("line 5: ")
        and cause in exchange.faults[0]
    )


def test_what_is_no_table_or_too_large_is_refused_with_its_cause(exchange):
    sound = exchange.workbook(名单=CELLS)
    far_cell = {"名单": [["姓名"], *[[]] * 40_000, {"XFD": "x"}]}
    for content, cause in [
        (archive({"xl/worksheets/sheet1.xml": " " * 60_000_000}), "too large"),
        (exchange.workbook(**far_cell), "too large"),
        (sound[: len(sound) // 2], "damaged"),
        (docx(paragraph("A CV")), "not a table"),
        (b"<html><table></table></html>", "not a table"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not a table"),
    ]:
        with pytest.raises(BoleError, match=cause):
            exchange.load(content)


@pytest.mark.parametrize("content", ["", HEADER])
def test_a_file_without_rows_says_so(exchange, content):
    assert exchange.load(content) == {} and exchange.findings.refusal == "The file holds no records."


PIECES = st.sampled_from(
    [
        *',,,;\t\n\n\n"|=@ ',
        "姓名",
        "邮箱",
        "论文",
        "工作经历",
        "url",
        "date",
        "联系方式",
        "id",
        "王",
        "2020",
        "1E+99",
        "\0",
    ]
)


@examples(max_examples=150, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.lists(PIECES, max_size=30))
def test_any_table_is_imported_or_explained_and_never_copied(exchange, pieces):
    table = "a title above the table\n姓名," + "".join(pieces)
    assert exchange.load(table) or exchange.faults or exchange.findings.refusal
    assert "added" not in exchange.load(table)
