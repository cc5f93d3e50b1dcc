"""Compiles `vocabulary.toml`, and folds text to the forms that it is written in."""

import re
import tomllib
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

Pattern = re.Pattern[str]
Span = tuple[int, int]


@dataclass(frozen=True)
class Label:
    """A kind of label. Its pattern matches with the spaces between Chinese characters taken out."""

    pattern: Pattern
    value: Pattern | None = None  # how the value must begin; None if the label alone is enough
    long: bool = False  # the value may hold commas
    needs_colon: bool = False
    whole_row: bool = False  # the rest of a table's row is about the same relative


@dataclass(frozen=True)
class Vocabulary:
    labels: list[Label]
    any_label: Pattern
    other_label: Pattern
    address_line: Pattern
    sure_clause: Pattern
    doubtful_clause: Pattern
    date: Pattern
    event: Pattern
    chinese_phrase: Pattern
    english_phrase: Pattern
    birth: Pattern
    sentence: Pattern
    cues: frozenset[bytes]
    professional: Pattern


@cache
def vocabulary() -> Vocabulary:
    data = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    names = re.compile(rf"\$({'|'.join(sorted(data['words'], key=len, reverse=True))})")

    def expand(entries: str | list[str]) -> str:
        joined = entries if isinstance(entries, str) else "|".join(entries)
        return "(?:" + names.sub(lambda name: expand(data["words"][name[1]]), joined) + ")"

    def pattern(entries: str | list[str], flags: int = re.IGNORECASE) -> Pattern:
        return re.compile(expand(entries), flags)

    def ambiguous(label: str, value: str, **traits: Any) -> Label:
        return Label(pattern(label), pattern(value), **traits)

    labels = [Label(pattern(data["labels"]["short"])), Label(pattern(data["labels"]["long"]), long=True)]
    labels += [ambiguous(**entry) for entry in data["ambiguous"]]
    clauses, prose = data["clauses"], data["prose"]
    return Vocabulary(
        labels=labels,
        any_label=pattern([label.pattern.pattern for label in labels]),
        other_label=pattern(data["labels"]["other"]),
        address_line=pattern(data["addresses"]["continuation"]),
        sure_clause=pattern(clauses["sure"], 0),
        doubtful_clause=pattern(clauses["doubtful"], 0),
        date=pattern(clauses["dates"], 0),
        event=pattern(clauses["events"], 0),
        chinese_phrase=pattern(prose["chinese_phrases"], 0),
        english_phrase=pattern(prose["english_phrases"], 0),
        birth=pattern(prose["birth"], 0),
        sentence=pattern(prose["sentences"], 0),
        cues=frozenset("|".join(prose["cues"]).encode().split(b"|")),
        professional=pattern(prose["professional"], 0),
    )


@cache
def _simplifier() -> Callable[[str], str]:
    from opencc import OpenCC

    convert: Callable[[str], str] = OpenCC("t2s").convert
    return convert


class _Folding(dict[int, str]):
    """A table for `str.translate` that fills itself, always one character for one."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        folded = unicodedata.normalize("NFKC", character)
        if len(folded) == 1 and "\u4e00" <= folded <= "\u9fff":
            folded = _simplifier()(folded)
        self[code] = folded if len(folded) == 1 else character
        return self[code]


_FOLDING = _Folding({ord("\r"): " ", ord("∶"): ":", ord("’"): "'"})


def fold(text: str) -> str:
    """Simplified and half-width. Offsets into the result are offsets into the original."""
    return text.translate(_FOLDING)
