"""Compiles `vocabulary.toml`."""

import re
import tomllib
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
    subjects_heading: Pattern
    subject: Pattern
    answer: Pattern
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
    research_question: Pattern


@cache
def vocabulary() -> Vocabulary:
    data = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    names = re.compile(rf"\$({'|'.join(sorted(data['words'], key=len, reverse=True))})")

    def expand(entries: str | list[str]) -> str:
        joined = entries if isinstance(entries, str) else "|".join(entries)
        return "(?:" + names.sub(lambda name: expand(data["words"][name[1]]), joined) + ")"

    def pattern(entries: str | list[str], flags: int = re.IGNORECASE) -> Pattern:
        return re.compile(expand(entries), flags)

    def from_word_start(entries: list[str]) -> Pattern:
        """Spares trying every entry at every letter."""
        return re.compile(rf"(?<!\w)(?=\w){expand(entries)}")

    def ambiguous(label: str, value: str, **traits: Any) -> Label:
        return Label(pattern(label), pattern(value), **traits)

    labels = [Label(pattern(data["labels"]["short"])), Label(pattern(data["labels"]["long"]), long=True)]
    labels += [ambiguous(**entry) for entry in data["ambiguous"]]
    clauses, prose = data["clauses"], data["prose"]
    return Vocabulary(
        labels=labels,
        any_label=pattern([label.pattern.pattern for label in labels]),
        other_label=pattern(data["labels"]["other"]),
        subjects_heading=pattern(data["subjects"]["headings"]),
        subject=pattern(data["subjects"]["labels"]),
        answer=pattern(data["subjects"]["answers"]),
        address_line=pattern(data["addresses"]["continuation"]),
        sure_clause=pattern(clauses["sure"], 0),
        doubtful_clause=pattern(clauses["doubtful"], 0),
        date=pattern(clauses["dates"], 0),
        event=pattern(clauses["events"], 0),
        chinese_phrase=pattern(prose["chinese_phrases"], 0),
        english_phrase=from_word_start(prose["english_phrases"]),
        birth=pattern(prose["birth"], 0),
        sentence=from_word_start(prose["sentences"]),
        cues=frozenset("|".join(prose["cues"]).encode().split(b"|")),
        professional=pattern(prose["professional"], 0),
        research_question=pattern(prose["research_questions"], 0),
    )
