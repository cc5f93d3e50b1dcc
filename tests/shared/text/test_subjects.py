import pytest

from shared.text import spellings, subjects
from shared.text.fold import fold


def test_every_name_in_the_list_means_its_own_subject_and_none_lies_within_itself():
    for subject in subjects.every().values():
        assert [
            name for name in subject.chinese + subject.english if subjects.named(name) is not subject
        ] == []
        assert subject not in subject.ancestors


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Embodied Artificial Intelligence Lab", ["具身智能"]),
        ("鋰離子電池與 tumours", ["锂电池", "肿瘤"]),
        ("参数学习，文化学者", []),
        ("He will explain the physical model. Data, mining", []),
    ],
)
def test_the_longest_name_counts_and_none_by_chance(text, names):
    assert [each.name for each in subjects.mentioned(fold(text))] == names


@pytest.mark.parametrize(
    "pair",
    [
        "tumour tumor", "behavioural behavioral", "optimisation optimization", "analyse analyze", "centres centers",
        "defence defense", "modelling modeling", "haematology hematology", "paediatric pediatric", "sulphur sulfur",
        "第1079条 第一千零七十九条", "第12章 第十二章",
    ],
)  # fmt: skip
def test_each_spelling_gives_the_other(pair):
    one, other = pair.split()
    assert other in spellings.other_spellings(one) and one in spellings.other_spellings(other)


def test_other_words_are_left_alone():
    assert [
        word
        for word in ("four", "hour", "size", "noise", "genre", "author")
        if spellings.other_spellings(word)
    ] == []
