import random

import pytest

from shared.lexicon import cleaning
from tests.support import rules


@pytest.mark.parametrize(
    ("written", "cleaned"),
    [
        ("企業(yè)應(yīng)當（dāng）登記。", "企業應當登記。"),
        ("善意(shàn yì)取得和物权(quan)，以及业yè务。", "善意取得和物权，以及业务。"),
        ("世界贸易组织(WTO)旁的咖啡馆(café)。", "世界贸易组织(WTO)旁的咖啡馆(café)。"),
        ('<p class="x">合同&nbsp;<b>无效</b></p>[b]的[/b]**情形**[1]。', "合同 无效的情形。"),
        ("见[第二章](/law/2.html)。", "见第二章。"),
        ("If a < b and c > d, the ﬁrst wins.", "If a < b and c > d, the first wins."),
    ],
)
def test_markup_and_glosses_go_and_all_else_stays(written, cleaned):
    assert cleaning.sentences(written) == [cleaned]


@pytest.mark.parametrize(
    "line",
    [
        "锟斤拷锟斤拷合同",
        "合同\ufffd\ufffd无效",
        "当事人应当按照约定全面履行自己的义务".encode().decode("gb18030", "ignore"),
        "当事人应当履行".encode().decode("latin-1"),
        ".nav { color: red; }",
        "var page = 1;",
    ],
)
def test_garbled_lines_and_code_go(line):
    assert cleaning.sentences(f"合同成立。\n{line}\n當事人應當按照約定履行義務。") == [
        "合同成立。",
        "當事人應當按照約定履行義務。",
    ]


def test_sentences_end_where_a_reader_would_stop():
    text = "他说：“可以。”于是成交。Dr. Vale agreed. It held."
    assert cleaning.sentences(text) == ["他说：“可以。”", "于是成交。", "Dr. Vale agreed.", "It held."]


def test_boilerplate_goes_and_a_copied_sentence_counts_once():
    footer = "本站内容仅供参考，浏览次数{}。"
    texts = [("a.example", f"{name}方应当付款。\n{footer.format(n)}") for n, name in enumerate("甲乙丙丁")]
    found = rules.corpus_of([*texts, ("b.example", "甲方应当付款。另有约定的除外。")])
    assert [source.sentences for source in found.sources] == [
        *([f"{name}方应当付款。"] for name in "甲乙丙丁"),
        ["另有约定的除外。"],
    ]


def test_of_a_byline_or_a_menu_only_what_differs_stays():
    lines = "责任编辑：小舟 来源：星河法务网 2031-01-0{}\n上一篇：{} | 返回顶部\nNext: {} | Print this page\n第一章 {}"
    titles = ("抵押", "Liens"), ("留置", "Torts"), ("定金", "Wills")
    found = rules.corpus_of(("a", lines.format(n, zh, en, zh)) for n, (zh, en) in enumerate(titles))
    assert [each.sentences for each in found.sources] == [[zh, en, f"第一章 {zh}"] for zh, en in titles]


def test_any_text_gives_short_single_lines():
    chance = random.Random(8)
    pieces = [*"业法。！”(（)<>[]{}&;\n \t\0é", "yè", "<b", "http://", "word", "法" * 700]
    for _ in range(300):
        for sentence in cleaning.sentences("".join(chance.choices(pieces, k=30))):
            assert 0 < len(sentence) <= cleaning.MAX_SENTENCE and "\n" not in sentence
