"""The lists in this folder (surnames, posts, labels…), and patterns that are built from them when used."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

_Trie = dict[str, "_Trie"]


@cache
def lists(file: str) -> dict[str, frozenset[str]]:
    """A file's lists by name: `[name]` opens one, and commas or line ends separate its terms."""
    found: dict[str, set[str]] = {}
    terms: set[str] = set()
    for line in map(str.strip, Path(__file__).with_name(f"{file}.txt").read_text("utf-8").splitlines()):
        if line.startswith("["):
            terms = found.setdefault(line.strip("[]"), set())
        elif not line.startswith("#"):
            terms.update(filter(None, map(str.strip, re.split("[,，]", line))))
    return {name: frozenset(terms) for name, terms in found.items()}


@cache
def words(*names: str) -> frozenset[str]:
    """The terms of the lists named as `file.list`."""
    return frozenset(term for name in names for term in lists(name.split(".")[0])[name.split(".")[1]])


def pattern(template: str, flags: int = 0) -> Callable[[], re.Pattern[str]]:
    """A lazily compiled expression, in which `<file.list>` stands for any term of that list."""

    @cache
    def compiled() -> re.Pattern[str]:
        return re.compile(re.sub(r"<(\w+\.\w+)>", lambda name: any_of(words(name[1])), template), flags)

    return compiled


def any_of(terms: Iterable[str]) -> str:
    """Prefers the longest term. Shaped as a trie, so that a longer list is hardly slower."""
    trie: _Trie = {}
    for term in terms:
        node = trie
        for character in term:
            node = node.setdefault(character, {})
        node[""] = {}
    return f"(?:{_branches(trie)})"


def _branches(node: _Trie) -> str:
    branches = [re.escape(key) + _branches(child) for key, child in sorted(node.items()) if key]
    if len(branches) == 1 and "" not in node:
        return branches[0]
    return f"(?:{'|'.join(branches)}){'?' if '' in node else ''}" if branches else ""
