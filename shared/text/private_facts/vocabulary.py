"""Compiles `vocabulary.toml`."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

Pattern = re.Pattern[str]
Span = tuple[int, int]

_WORD_START = r"(?<!\w)(?=\w)"  # spares trying every entry at every letter


@dataclass(frozen=True)
class Label:
    """A kind of label. Its pattern matches with the spaces between Chinese characters taken out."""

    pattern: Pattern
    value: Pattern | None = None  # how the value must begin; None if the label alone is enough
    long: bool = False  # the value may hold commas
    needs_colon: bool = False
    whole_row: bool = False  # the rest of a table's row is about the same relative


@cache
def _entries() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def _expanded(entries: str | list[str]) -> str:
    words = _entries()["words"]
    joined = entries if isinstance(entries, str) else "|".join(entries)
    names = rf"\$({'|'.join(sorted(words, key=len, reverse=True))})"
    return "(?:" + re.sub(names, lambda name: _expanded(words[name[1]]), joined) + ")"


def _caseless(entries: str | list[str]) -> Pattern:
    return re.compile(_expanded(entries), re.IGNORECASE)


def _on_first_use(table: str, key: str, before: str = "", flags: int = 0) -> "cached_property[Pattern]":
    return cached_property(lambda _self: re.compile(before + _expanded(_entries()[table][key]), flags))


class Vocabulary:
    """Compiling all of it takes a tenth of a second, and a text in one language needs only a part."""

    other_label = _on_first_use("labels", "other", flags=re.IGNORECASE)
    subjects_heading = _on_first_use("subjects", "headings", flags=re.IGNORECASE)
    subject = _on_first_use("subjects", "labels", flags=re.IGNORECASE)
    answer = _on_first_use("subjects", "answers", flags=re.IGNORECASE)
    address_line = _on_first_use("addresses", "continuation", flags=re.IGNORECASE)
    sure_clause = _on_first_use("clauses", "sure")
    doubtful_clause = _on_first_use("clauses", "doubtful")
    date = _on_first_use("clauses", "dates")
    event = _on_first_use("clauses", "events")
    chinese_phrase = _on_first_use("prose", "chinese_phrases")
    english_phrase = _on_first_use("prose", "english_phrases", _WORD_START)
    birth = _on_first_use("prose", "birth")
    sentence = _on_first_use("prose", "sentences", _WORD_START)
    professional = _on_first_use("prose", "professional")
    research_question = _on_first_use("prose", "research_questions")

    @cached_property
    def cues(self) -> frozenset[bytes]:
        return frozenset("|".join(_entries()["prose"]["cues"]).encode().split(b"|"))

    @cached_property
    def any_label(self) -> Pattern:
        sure, ambiguous = _entries()["labels"], _entries()["ambiguous"]
        return _caseless([*sure["short"], *sure["long"], *(entry["label"] for entry in ambiguous)])

    @cached_property
    def labels(self) -> list[Label]:
        def ambiguous(label: str, value: str, **traits: Any) -> Label:
            return Label(_caseless(label), _caseless(value), **traits)

        sure = _entries()["labels"]
        return [
            Label(_caseless(sure["short"])),
            Label(_caseless(sure["long"]), long=True),
            *(ambiguous(**entry) for entry in _entries()["ambiguous"]),
        ]


@cache
def vocabulary() -> Vocabulary:
    return Vocabulary()
