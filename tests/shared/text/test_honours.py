import pytest

from shared.text.honours import find_honours, forms, full_name


def test_every_form_is_found_whole_under_its_one_name():
    for name, written in forms().items():
        for form in written:
            assert full_name(form) == name
            assert [mention.name for mention in find_honours(f"。{form}。")] == [name], form


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("教授，国家杰青，IEEE  fellow", ["国家杰出青年科学基金", "IEEE Fellow"]),
        ("找一位杰青或优青", ["国家杰出青年科学基金", "国家优秀青年科学基金"]),
        ("入选教育部“长江学者奖励计划”青年学者", ["青年长江学者"]),
        ("國家傑出青年科學基金獲得者", ["国家杰出青年科学基金"]),
        ("ACM Fellows in databases", ["ACM Fellow"]),
        ("浙江省杰出青年科学基金，北京市杰青", []),
        ("王杰青", []),
        ("an IEEE fellowship committee", []),
        ("Fellow of the Royal Society of Arts", []),
    ],
)
def test_honours_are_told_from_what_resembles_them(text, names):
    assert [mention.name for mention in find_honours(text)] == names


def test_a_mention_spans_the_words_as_written():
    text = "She is a Fellow of the IEEE."
    [mention] = find_honours(text)
    assert text[mention.start : mention.end] == "Fellow of the IEEE"
