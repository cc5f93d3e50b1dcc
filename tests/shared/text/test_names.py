import pytest

from shared.text import names


@pytest.mark.parametrize(
    ("name", "wrong"), [("曾伟", "ceng"), ("单雄", "dan"), ("仇英", "chou"), ("解缙", "jie")]
)
def test_a_surname_is_not_read_as_the_common_word(name, wrong):
    surnames = {reading.surname for reading in names.readings(name)}
    assert surnames and wrong not in surnames
