from hypothesis import given, settings
from hypothesis import strategies as st

from shared.text.simplified import fold_with_punctuation, fold_words


def test_only_one_of_the_two_folds_punctuation():
    assert fold_words("學歷：Ｐh．Ｄ，２００３。") == "学历：Ph.D，2003。"
    assert fold_with_punctuation("學歷：Ｐh．Ｄ，２００３。") == "学历:Ph.D,2003。"


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.text(alphabet="學歷乾著０＠a 学…ﬁ㈱⼤\r") | st.text())
def test_folding_keeps_offsets(text):
    assert len(fold_words(text)) == len(fold_with_punctuation(text)) == len(text)
