from hypothesis import given, settings
from hypothesis import strategies as st

from shared.text import words
from shared.text.fold import fold, fold_aligned

texts = st.text(max_size=30) | st.text("cC+#é ’-\n海帶著，(.\u2ea0\u200bＡﬁİ", max_size=30)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(texts)
def test_a_record_and_a_query_are_cut_alike(text):
    folded = fold(text)
    assert words.spaced_units(folded).split() == words.units(folded)
    assert set(words.spaced_pairs(folded).split()) >= set(words.pairs(folded))
    assert len(fold_aligned(text)) == len(text)
    assert words.spaced_units(folded + " " * 300).split() == words.units(folded)
    assert fold(text + " " * 300).rstrip() == folded.rstrip() == fold(folded).rstrip()


def test_pairs_reach_across_padding_but_not_across_words():
    spaced = words.spaced_pairs("曾  伟:农业 业务,简 历 表")
    assert spaced.split() == ["曾伟", "_", "农业", "_", "业务", "_", "简历", "历表"]


def test_a_character_folds_the_same_inside_any_word():
    assert fold("王乾") in fold("王乾坤")
