import pytest

from shared.statutes import articles, titles


@pytest.mark.parametrize(
    ("cited", "page"),
    [
        ("民诉法", "中华人民共和国民事诉讼法（2023修正）_某某网"),
        ("民法典", "中华人民共和国民法典 婚姻家庭编"),
        ("中華人民共和國民法典", "【法律】《中华人民共和国民法典》全文 - 某某网"),
        ("刑法", "中华人民共和国刑法(2020-12-26)"),
        ("民法总则", "中华人民共和国民法总则"),
        ("民诉法解释", "最高人民法院关于适用《中华人民共和国民事诉讼法》的解释"),
        (
            "关于适用〈民法典〉婚姻家庭编的解释（一）",
            "最高人民法院关于适用《中华人民共和国民法典》婚姻家庭编的解释(一)",
        ),
    ],
)
def test_titles_of_the_same_law(cited, page):
    assert list(titles.of_page(page, "")) == [titles.key_of(cited)]


@pytest.mark.parametrize(
    ("cited", "page"),
    [
        ("合同法", "劳动合同法"),
        ("民法", "民法总则"),
        ("刑法", "刑法修正案（八）"),
        ("公司法", "公司法（草案）"),
        ("公司法", "公司法解读"),
        ("民法典", "民法典第五条解读"),
        ("公司法解释（一）", "公司法解释（二）"),
    ],
)
def test_titles_of_something_else(cited, page):
    assert titles.key_of(cited) not in titles.of_page(page, "")


def test_a_page_may_name_its_law_in_its_first_lines():
    assert list(titles.of_page("法规数据库", "首页\n中华人民共和国渡运法\n第一条 …")) == ["渡运法"]


@pytest.mark.parametrize(
    "text",
    [
        "第一章 总则\n第一条 甲依照\n第九条处理。\n第二章　附　则\n第二条　乙。\n附件\n表",
        "第一条 甲依照第九条处理。 第二条 乙。",
        "**第1条**甲依照第九条处理。\n　　第2条：乙。",
    ],
)
def test_articles_in_any_layout(text):
    found = [(number.label, "".join(words.split())) for number, words in articles.split("", text).articles]
    assert found == [("第一条", "甲依照第九条处理。"), ("第二条", "乙。")]
