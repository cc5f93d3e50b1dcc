"""The tables, the smoothing and the bytes."""

import math
import random
from collections import Counter

import numpy as np
import pytest

from shared.proofread import learning, model, sounds
from shared.proofread.alphabet import encode
from shared.proofread.correcting import Corrector
from shared.proofread.findings import find
from shared.proofread.hashing import Table
from shared.proofread.ngrams import count_ngrams, read_ngrams
from tests.support import laws


@pytest.mark.parametrize("size", [0, 1, 7, 5000])
def test_a_table_gives_what_was_put_in_and_zeros_for_the_rest(size):
    hashes = np.random.default_rng(size).integers(2**64, size=2 * size + 1, dtype=np.uint64)
    values = (1 + np.arange(size) % 1000).astype(np.float16)[:, None]
    [found] = Table.of(hashes[:size], values).look_up(hashes)
    assert found.tolist() == [*values[:, 0], *[0] * (size + 1)]


def test_counts_are_those_of_the_text():
    text = "".join(random.Random(1).choices("甲乙丙丁", k=400))
    _chances, counts = read_ngrams(count_ngrams(encode(text)), encode(text))
    for length, found in enumerate(counts, 1):
        grams = [text[n : n + length] for n in range(len(text) - length + 1)]
        assert np.rint(np.expm1(found)).tolist() == list(map(Counter(grams).get, grams))


@pytest.mark.parametrize("context", ["人民法", "应当承", "法院应", "甲乙丙"])
def test_the_chances_of_what_comes_next_sum_to_one(context):
    text = "\n".join(laws.LAWS.values())
    seen = np.unique(encode(text))
    windows = np.vstack(
        [np.repeat(encode(context)[:, None], len(seen) + 1, axis=1), np.append(seen, encode("龘"))]
    )
    *of_seen, of_unseen = np.exp(read_ngrams(count_ngrams(encode(text)), windows)[0][-1])
    assert math.isclose(sum(of_seen) + of_unseen * (6000 - len(seen)), 1, abs_tol=0.02)


@pytest.mark.parametrize(
    ("pair", "likeness"),
    [
        ("制治", sounds.SAME),
        ("重冲", sounds.OTHER_READING),
        ("祖主", sounds.BLURRED),
        ("匍辅", sounds.NEAR),
        ("子案", sounds.UNLIKE),
        ("，法", sounds.UNLIKE),
    ],
)
def test_likeness_in_sound(pair, likeness):
    assert sounds.likeness(*map(encode, pair)) == likeness


def test_a_saved_model_finds_the_same_and_holds_no_text():
    data, words = model.to_bytes(laws.learnt()), "当事人对自己"
    found = find(Corrector(model.from_bytes(data)), laws.spoilt())
    assert found and found == find(Corrector(laws.learnt()), laws.spoilt())
    for damaged in b"", data[:70], data[:5000], data[:-100], data.replace(b"model 1", b"model 0"):
        with pytest.raises(ValueError):
            model.from_bytes(damaged)
    assert not any(
        form in data for form in (words.encode(), words.encode("utf-16-le"), encode(words).tobytes())
    )


@pytest.mark.parametrize("texts", [[], ["Only English."], ["法"]])
def test_a_corpus_with_hardly_any_chinese_raises_no_false_alarm(texts):
    assert find(Corrector(learning.learn(texts)), laws.JUDGMENT) == []


def test_an_error_that_the_corpus_repeats_is_not_learnt():
    endings = "支持", "确认", "减少"
    sound = [f"对第{n}项，人民法院予以{ending}。" for n in range(4) for ending in endings]
    scanned = [f"对该项，人民法院子以{ending}。" for ending in endings] * 2
    learnt = learning.learn([*laws.LAWS.values(), *sound, *scanned, "发送电子以外的文件。"])
    assert [each.suggestion for each in find(Corrector(learnt), "本院子以支持。")] == ["予以"]
