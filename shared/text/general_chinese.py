"""What jieba knows of general Chinese. Its parts take a second and 100 MB to load, so each is loaded late."""

import math
import warnings
from importlib import import_module
from types import ModuleType


def _jieba(part: str = "") -> ModuleType:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # of its old escapes, and of pkg_resources
        return import_module(f"jieba{part}")


def counts() -> dict[str, int]:
    """Of each word in general text."""
    tokenizer = _jieba().Tokenizer()
    # Not `initialize`, which would trust a cache in the shared temporary folder.
    with_prefixes, _total = tokenizer.gen_pfdict(tokenizer.get_dict_file())
    return {word: count for word, count in with_prefixes.items() if count}


def parts_of_speech() -> dict[str, str]:
    tags: dict[str, str] = _jieba(".posseg").dt.word_tag_tab
    return tags


def rarities() -> tuple[dict[str, float], float]:
    """The inverse document frequencies of its keyword extractor, and their median, for unknown words."""
    by_word, median = _jieba(".analyse").default_tfidf.idf_loader.get_idf()
    return by_word, median


def newer_counts() -> dict[str, float]:
    """From the rarities, which are of newer text, on about the scale of `counts`."""
    return {word: math.exp(13.5 - rarity) for word, rarity in rarities()[0].items()}
