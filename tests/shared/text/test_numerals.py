import random

import pytest

from shared.text.numerals import in_chinese, value_of


@pytest.mark.parametrize(
    ("numeral", "value"),
    [
        ("十", 10),
        ("十二", 12),
        ("一百一十", 110),
        ("一百零一", 101),
        ("一千零七十九", 1079),
        ("一万零五", 10005),
    ],
)
def test_both_ways(numeral, value):
    assert (value_of(numeral), in_chinese(value)) == (value, numeral)


def test_other_ways_of_writing():
    assert [value_of(each) for each in ("1079", "１０７９", "一〇七九", "两百", "一百十")] == [1079] * 3 + [
        200,
        110,
    ]


@pytest.mark.parametrize("text", ["", "十十", "百", "万", "一百一千", "条", "千万"])
def test_what_is_no_number(text):
    assert value_of(text) is None


def test_every_number_reads_back():
    for number in [*range(1300), *random.Random(1).sample(range(10**8), 500)]:
        assert value_of(in_chinese(number)) == number
