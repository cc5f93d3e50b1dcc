import pytest

from shared.lexicon import keys


@pytest.mark.parametrize(
    "spellings",
    [
        ("著作权", "著作權", " 著作 权"),
        ("boundary layer", "Boundary-Layers", "ＢＯＵＮＤＡＲＹ  layer"),
        ("third party", "Third Parties"),
    ],
)
def test_spellings_of_one_term_share_a_key_and_are_found(spellings):
    assert {keys.key_of(each) for each in spellings} == {spellings[0]}
    assert keys.places(spellings[0], f"（{spellings[1]}）") == [(1, len(spellings[1]) + 1)]


def test_a_typed_term_is_stored_in_one_form():
    assert keys.checked(" cafe\u0301\xa0 clause\u200b") == "café clause"
