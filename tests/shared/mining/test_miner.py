import random

import pytest

from shared.mining import definitions
from shared.mining.miner import mine
from shared.mining.tokens import find, tokenise
from tests.support import rules

FRAMES = ["关于{}的争议由法院处理。", "主张{}的，应当举证。", "{}、赔偿和返还可以并用。", "本章规定了{}。", "对{}有异议的，可以起诉。", "因{}而受损的，可以求偿。"]  # fmt: skip


def mined(texts, wanted=(), names=()):
    """`texts` are (site, text)."""
    read = rules.corpus_of(texts)
    read.names = set(names)
    return {term.text: term for term in mine(tokenise(read), read.sources, wanted)}


def pages(site, word):
    return [(site, f"据{site}记载，{frame.format(word)}") for frame in FRAMES]


@pytest.fixture(scope="module")
def legal():
    return mined(("laws.example", text) for text in rules.TEXTS.values())


def test_words_and_longer_terms_are_found_and_fragments_are_not(legal):
    assert {"善意取得", "无民事行为能力人", "法定代理人", "受让人", "抵押权", "浮桥通行权"} <= set(legal)
    assert not {"的规定", "行为能力人", "能力人", "民事行为能力", "第一条", "应当", "通行权"} & set(legal)


def test_with_the_same_use_a_term_of_the_field_outranks_everyday_phrases_and_clauses():
    ranked = list(
        mined(page for text in ("联系方式", "管理制度", "善意取得", "法院确定") for page in pages("a", text))
    )
    assert ranked.index("善意取得") < min(map(ranked.index, ("管理制度", "法院确定")))


def test_the_start_of_an_article_number_ends_no_term():
    found = mined(pages("a", "民法典第三百一十一条") + pages("a", "第三人"))
    assert "第三人" in found and not [text for text in found if text.endswith("第三")]


def test_a_term_has_counts_company_and_a_definition(legal):
    term = legal["善意取得"]
    assert (term.uses, term.record_count, term.site_count) == (6, 2, 1)
    assert ("主张善意取得", 2) in term.collocations and "受让人" in term.related
    assert [each.record_id for each in term.quotations] == ["0", "1"]
    assert term.quotations[0].definition.startswith("第一条 本法所称善意取得，是指")
    assert all("善意取得" in each.example for each in term.quotations)


def test_both_scripts_count_as_one_term_and_examples_stay_as_written():
    found = mined([("a", "關於著作權(quán)的爭議。著作權受保護。"), ("b", "侵犯著作权的，应当赔偿。")])
    assert found["著作权"].uses == 3 and "著作權" in found["著作权"].quotations[0].example


@pytest.mark.parametrize(
    ("right", "wrong"),
    [("善意取得", "善意取德"), ("善意取得", "善意取的"), ("被告人", "被吿人"), ("不可抗力", "不可抗立"), ("诉讼时效", "诉讼实效"), ("民事权利", "民事权力"), ("liquidated damages", "liquidated damges")],
)  # fmt: skip
def test_a_typo_that_one_site_repeats_is_no_term(right, wrong):
    found = mined(pages("a", right)[:3] + pages("b", right)[3:] + pages("careless", wrong))
    assert right in found
    assert not [text for text in found if text in wrong and text not in right] and wrong[:-1] not in found


def test_the_dictionary_exposes_a_typo_that_no_other_site_corrects():
    assert "不可抗立" not in mined(pages("careless", "不可抗立"))


def test_a_sound_term_of_one_site_stays_beside_its_neighbour():
    found = mined(
        pages("a", "上诉人") + pages("b", "上诉人") + pages("c", "申诉人") + pages("c", "浮桥通行权")
    )
    assert {"上诉人", "申诉人", "浮桥通行权"} <= set(found)


def test_people_and_titles_are_no_terms():
    texts = [
        page
        for word in ("欧阳澜", "王小舟", "Mara Ellwood", "《浮桥管理办法》", "抵押权")
        for page in pages("a", word)
    ]
    found = mined(texts, names=["欧阳澜"])
    assert "抵押权" in found
    assert not [
        text for text in found if any(part in text for part in ("欧阳", "小舟", "Mara", "Ellwood", "浮桥"))
    ]


def test_english_phrases_keep_their_usual_spelling():
    found = mined(
        [
            ("a", "The boundary layer thickens at a high angle of attack. Boundary layers separate in the wind tunnel. NACA tested it."),
            ("b", "A probe crossed the boundary layer. The angle of attack was fixed in a wind tunnel by NACA."),
            ("b", '"Stall margin" means the lift that is left before the wing stalls.'),
        ]
    )  # fmt: skip
    assert {"boundary layer", "angle of attack", "wind tunnel", "NACA", "Stall margin"} <= set(found)
    assert found["boundary layer"].uses == 3 and not {"the boundary", "of attack", "layer"} & set(found)


def test_an_approved_term_is_counted_whatever_its_form():
    assert mined([("a", rules.TEXTS["property"])], wanted=["本章的规定", "无处可寻"])["本章的规定"].uses == 1


@pytest.mark.parametrize(
    ("sentence", "key"),
    [
        ("本條例所稱“古樹”，係指樹齡百年以上的樹木。", "古树"),
        ("（三）处理者（以下简称甲方），是指决定处理目的的组织。", "处理者"),
        ("第五条 租赁合同是出租人将物交付承租人使用的合同。", "租赁合同"),
        ("In this Act, “personal data” means any information about a person.", "personal data"),
        ("本法所称的重伤，是指下列情形：", None),
        ("各部门应当分工，指导下级工作。", None),
        ("辩护人是律师的，应当出示执业证书和所在事务所的证明。", None),
        ("第九条 被告是法人或者其他组织的，由其住所地的法院管辖。", None),
        ("申请人是未成年人，应当提交其监护人签名的书面意见。", None),
        ("受托人可以是受益人，但不得是同一信托的唯一受益人。", None),
        ("监护人是指定监护人的，应当提交指定文书。", None),
        ("当事人为法人的，是指其主要办事机构所在地。", None),
        ("暴力是指使用武力伤害他人。", "暴力"),
        ("法人是具有权利能力，依法独立承担义务的组织。", "法人"),
    ],
)
def test_definitions(sentence, key):
    assert {each.key for each in definitions.find([sentence])} == ({key} if key else set())


def test_every_use_is_found_in_any_text():
    chance, words = random.Random(3), ["合同", "无效", "，", "债权人", "的", "。", "登记"]
    for _ in range(5):
        read = rules.corpus_of([("a", "".join(chance.choices(words, k=200)))])
        wanted, text = ["合同无效", "债权人", "债权人的登记"], "\n".join(read.sources[0].sentences)
        found = find(tokenise(read), wanted)
        assert [len(found.start[found.of(n)]) for n in range(3)] == [text.count(each) for each in wanted]
