"""What is found, and what is left alone."""

import random
from itertools import pairwise

import pytest
from opencc import OpenCC

from shared.proofread import confused_words
from shared.proofread.correcting import Corrector
from shared.proofread.findings import find
from shared.proofread.lines import context
from shared.proofread.protected import Protection, is_a_matter_of_style, makes_a_number
from shared.text.fold import fold_aligned
from tests.support import laws


@pytest.fixture(scope="module")
def corrector():
    return Corrector(laws.learnt())


def corrected(corrector, text, allowed=()):
    for finding in reversed(find(corrector, text, allowed)):
        assert text[finding.start : finding.end] == finding.found
        text = text[: finding.start] + finding.suggestion + text[finding.end :]
    return text


def test_each_kind_of_error_is_found_as_a_word_with_its_reason(corrector):
    findings = find(corrector, laws.spoilt())
    assert [(each.found, each.suggestion) for each in findings] == laws.FOUND
    assert [each.kind for each in findings] == ["variant", "sound", "shape"]
    assert "“则” sounds like “责” (ze)" in findings[1].reason


SLIPS = [
    ("可以向人民民法院提起诉讼。", "人民民", "人民", "extra", "“民”"),
    ("被告应当应当承担违约责任。", "应当应当", "应当", "extra", "“应当”"),
    ("当事人可以申请行政议复。", "议复", "复议", "swapped", "changed places"),
    ("经营者侵犯消费者合法权益的，应当承担偿责任。", "偿", "赔偿", "missing", "“赔”"),
    ("不服的，可以向人民院提起诉讼。", "院", "法院", "missing", "“法”"),
]


@pytest.mark.parametrize(("text", "found", "suggestion", "kind", "reason"), SLIPS)
def test_missing_extra_and_swapped_characters(corrector, text, found, suggestion, kind, reason):
    [finding] = find(corrector, text)
    assert (finding.found, finding.suggestion, finding.kind) == (found, suggestion, kind)
    assert reason in finding.reason and find(corrector, text, [finding.word]) == []
    traditional = OpenCC("s2tw").convert
    expected = traditional(text.replace(found, suggestion)).replace("複", "復")
    assert corrected(corrector, traditional(text)) == expected


def test_a_right_word_in_the_wrong_place_is_told_by_its_clause(corrector):
    [finding] = find(corrector, "原告享有要求被告返还借款的权力。")
    assert (finding.found, finding.suggestion, finding.kind) == ("权力", "权利", "word")
    assert corrected(corrector, "应当双倍返还订金。") == "应当双倍返还定金。"
    assert find(corrector, "行政机关享有处罚的权力。被告支付了订金。") == []


@pytest.mark.parametrize(
    ("sentence", "found", "meant", "is_called_for"),
    [
        ("民警依法询问了犯罪嫌疑人", "询问", "讯问", True),
        ("被告人到店里询问了价格", "询问", "讯问", False),
        ("原告向物业反应漏水", "反应", "反映", True),
        ("被告遇情况反应不及", "反应", "反映", False),
        ("被告不服,提起上述", "上述", "上诉", True),
        ("原告在起诉时提出上述主张", "上述", "上诉", False),
        ("原告有权行驶解除权", "行驶", "行使", True),
    ],
)
def test_a_cue_counts_only_on_its_own_side_of_the_word(sentence, found, meant, is_called_for):
    start = sentence.index(found)
    assert (confused_words.weight(sentence, start, start + 2, meant) > 1) == is_called_for


def test_errors_of_several_lengths_in_one_sentence(corrector):
    text = "被吿不服的，可以申请行政议复，也可以向人民民法院提起诉讼，并要求其承担偿责任或者违约则任。"
    assert (
        corrected(corrector, text)
        == "被告不服的，可以申请行政复议，也可以向人民法院提起诉讼，并要求其承担赔偿责任或者违约责任。"
    )


def test_a_word_that_a_line_end_or_a_space_breaks_lacks_nothing(corrector):
    assert find(corrector, "经营者应当承担赔\n偿责任，可以向人民法院提起诉 讼。\n原 告：汪志成") == []


@pytest.mark.parametrize(
    ("text", "changed", "place", "is_style"),
    [
        ("被告应承担责任", "被告应当承担责任", 3, True),
        ("关于案涉房屋", "关于涉案房屋", 2, True),
        ("做为证据", "作为证据", 0, False),
    ],
)
def test_a_courts_own_usage_is_no_error(text, changed, place, is_style):
    assert is_a_matter_of_style(text, changed, place) == is_style


def test_a_sound_judgment_has_no_findings(corrector):
    assert find(corrector, laws.JUDGMENT) == []


def test_every_occurrence_is_reported(corrector):
    text = "对该事实，本院子以确认。😀其请求应子以支持，违约金子以减少。\r\n" * 3
    assert corrected(corrector, text) == text.replace("子以", "予以")


def test_an_error_is_reported_where_it_looks_like_a_name_unless_one_was_introduced(corrector):
    text = "任何一方不得檀自变更合同。被告檀自变更登记事项。"
    assert corrected(corrector, text) == text.replace("檀", "擅")
    assert corrected(corrector, "被告：檀自变，男。\n" + text).count("檀自变") == 3


def test_a_whole_word_of_the_same_sound(corrector):
    assert corrected(corrector, "经营者寝饭消费者合法权益。") == "经营者侵犯消费者合法权益。"


def test_traditional_text_is_corrected_in_its_own_script(corrector):
    traditional = OpenCC("s2tw").convert(laws.JUDGMENT)
    assert find(corrector, traditional) == []
    assert corrected(corrector, traditional.replace("責任", "則任")) == traditional


def test_a_word_is_read_across_the_line_ends_of_a_scanned_page(corrector):
    def printed(text):
        return "\r\n".join(text[start : start + 21] for start in range(0, len(text), 21))

    text = "原告的诉讼请求有事实和法律依据，所以本院子以支持。被告未按照合同约定履行义务，应当承担违约责任。当事人不服判决的，可以提起上诉。"
    assert "子\r\n以" in printed(text)
    assert corrected(corrector, printed(text)) == printed(text.replace("子以", "予以"))


def test_a_word_is_read_across_the_spaces_that_ocr_sets(corrector):
    assert corrected(corrector, " ".join("本院子以支持。")) == " ".join("本院予以支持。")


def test_an_allowed_word_is_left_alone_in_either_script(corrector):
    assert corrected(corrector, laws.spoilt(), ["則任"]) == laws.JUDGMENT.replace("责任", "则任")


def test_a_name_that_looks_like_a_slip_stays_wherever_it_stands(corrector):
    text = "经查，常则任应当承担违约则任。"
    assert corrected(corrector, "被告：常则任，男。\n" + text).endswith("常则任应当承担违约责任。")


@pytest.mark.parametrize(
    "marked",
    [
        "本案[（2031）京0105民初12号]已经审结",
        "《解释》（[法释〔2031〕5号]）",
        "支付[肆万捌仟元整]及利息[3万余元]",
        "[二〇三一年三月五日]生效",
        "依照[第一百零七条第二款]处理",
        "审判员　[路正清]",
        "书 记 员　[文  静]",
        "被告人[高明远]到案",
        "经[张某甲]介绍",
        "[远帆设备]有限公司起诉，[远帆公司]称",
        "证人：[阿依古丽·买买提]",
        "被告：[星禾食品]有限公司",
        "原告与被吿[星禾]有限公司无关",
        "被吿：[方以霞]，无业",
        "未经[甲方]同意，[乙方]不得转租",
    ],
)
def test_what_is_protected(marked):
    folded = fold_aligned(marked.replace("[", "").replace("]", ""))
    expected = [n % 2 == 1 for n, piece in enumerate(marked.replace("]", "[").split("[")) for _ in piece]
    assert Protection(folded).mask(folded).tolist() == expected


def test_context_stays_on_its_line_and_shows_where_it_was_cut():
    assert context("甲乙丙丁戊己\r\n庚", 3, 4, reach=2) == ("…乙丙", "戊己")
    assert context("甲\n丙丁戊己庚", 3, 4, reach=2) == ("丙", "戊己…")


def test_no_figure_is_made_up():
    assert makes_a_number("支付三千元", 3, 4)
    assert not makes_a_number("第三十三条", 4, 5)
    assert not makes_a_number("应当一律公开", 2, 3)


def test_findings_are_ordered_and_exact_in_any_text(corrector):
    chance = random.Random(8)
    pieces = [
        *laws.spoilt().split("，"),
        *laws.SLIPS,
        *(wrong for wrong, *_rest in SLIPS),
        *"\n\r\t \u3000\u200b\ufeff\x00\x0c。；;𠀀😀é㈠ﬁ⺠İ\ud800",
        "子",
        "以",
        "法" * 1200,
    ]
    seen = 0
    for _ in range(80):
        text = "".join(chance.choices(pieces, k=chance.randint(0, 12)))
        findings = find(corrector, text)
        assert all(text[each.start : each.end] == each.found != each.suggestion for each in findings)
        assert all((each.found + each.suggestion).isalpha() and each.reason for each in findings)
        assert all(one.end <= other.start for one, other in pairwise(findings))
        seen += len(findings)
    assert seen > 30
