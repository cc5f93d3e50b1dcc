"""Reads the patterns in `data/`. Each is compiled on first use: most texts need few of them."""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

Pattern = re.Pattern[str]
Span = tuple[int, int]


@cache
def entries(file: str) -> dict[str, Any]:
    return tomllib.loads((Path(__file__).parent / "data" / f"{file}.toml").read_text("utf-8"))


def expanded(alternatives: str | list[str]) -> str:
    """As one pattern, with each `$name` written out."""
    joined = alternatives if isinstance(alternatives, str) else "|".join(alternatives)
    return "(?:" + _names().sub(lambda name: expanded(entries("words")[name[1]]), joined) + ")"


@cache
def _names() -> Pattern:
    return re.compile(rf"\$({'|'.join(sorted(entries('words'), key=len, reverse=True))})")


@cache
def pattern(file: str, *keys: str, flags: int = 0) -> Pattern:
    """The entry under these keys of one file."""
    found: Any = entries(file)
    for key in keys:
        found = found[key]
    return re.compile(expanded(found), flags)


class Rule:
    def __init__(self, cues: Iterable[str], source: str, needs: str | None) -> None:
        self.cues, self._source = frozenset(cues), source
        self._needs = re.compile(expanded(needs)) if needs else None

    def may_match(self, text: str) -> bool:
        return self._needs is None or bool(self._needs.search(text))

    @cached_property
    def pattern(self) -> Pattern:
        return re.compile(expanded(self._source))

    def spans(self, text: str) -> Iterator[Span]:
        """Of the pattern's group, if it has one."""
        return (match.span(self.pattern.groups) for match in self.pattern.finditer(text))


class Rules:
    """Most text has no cue for most rules, which then cost nothing."""

    def __init__(
        self, listed: list[dict[str, str]], split: Callable[[str], Iterable[str]], lead: str = ""
    ) -> None:
        """`split` parts a rule's cues, and `lead` goes before its pattern."""
        self._rules = [
            Rule(split(each["cues"]), f"{lead}(?:{each['pattern']})", each.get("needs")) for each in listed
        ]
        self.cues = frozenset(cue for rule in self._rules for cue in rule.cues)
        self._cued_by = lru_cache(maxsize=4096)(self._with_any_of)

    def worth_trying(self, text: str, tokens: Iterable[str]) -> list[Rule]:
        """`tokens` are the text's words or characters."""
        found = self.cues.intersection(tokens)
        return [rule for rule in self._cued_by(found) if rule.may_match(text)] if found else []

    def _with_any_of(self, cues: frozenset[str]) -> list[Rule]:
        return [rule for rule in self._rules if not cues.isdisjoint(rule.cues)]
