"""The lists in this folder (surnames, posts, labels…), and patterns that are built from them when used."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path

from w3lib.encoding import html_to_unicode

from shared.errors import BoleError
from shared.home import OWN_WORDS, default_home
from shared.i18n import _
from shared.text.simplified import simplifier

_Trie = dict[str, "_Trie"]


def parse(text: str) -> dict[str, set[str]]:
    """`[name]` opens a list, and commas or line ends separate its terms. Those before any are under ""."""
    found: dict[str, set[str]] = {"": set()}
    terms = found[""]
    for line in map(str.strip, text.splitlines()):
        if line.startswith("["):
            terms = found.setdefault(line.strip("[] "), set())
        elif not line.startswith("#"):
            terms.update(filter(None, map(str.strip, re.split("[,，]", line))))
    return found


def _shipped(file: str) -> dict[str, set[str]]:
    path = Path(__file__).with_name(f"{file}.txt")
    return {name: terms for name, terms in parse(path.read_text("utf-8")).items() if name}


@cache
def _own() -> dict[str, set[str]]:
    """What users added in the data folder, as the shipped lists are written: lower case and simplified."""
    path = default_home() / OWN_WORDS
    try:
        text = html_to_unicode(None, path.read_bytes())[1]
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise BoleError(_("Can't read {file}: {cause}", file=path, cause=error.strerror)) from error
    found = parse(re.sub("[、;；]", ",", simplifier()(text)).lower())
    if found.pop(""):
        raise BoleError(
            _("{file} must open a list, such as [labels.name], before its first word.", file=path)
        )
    return found


def with_own(group: str, shipped: Mapping[str, Iterable[str]]) -> dict[str, frozenset[str]]:
    """The lists of a group, each with what users added under `[group.name]`."""
    known = {f"{group}.{name}".lower() for name in shipped}
    groups = {"columns", *(path.stem for path in Path(__file__).parent.glob("*.txt"))}
    for name in _own().keys() - known:
        if (given := name.partition(".")[0]) == group or given not in groups:
            choices = known if given == group else {f"{each}.…" for each in groups}
            raise BoleError(
                _(
                    "{file} has an unknown list: [{name}]. The lists are: {known}",
                    file=default_home() / OWN_WORDS,
                    name=name,
                    known=", ".join(sorted(choices)),
                )
            )
    return {
        name: frozenset([*terms, *_own().get(f"{group}.{name}".lower(), ())])
        for name, terms in shipped.items()
    }


@cache
def lists(file: str) -> dict[str, frozenset[str]]:
    return with_own(file, _shipped(file))


def check_own() -> None:
    """Raises at a fault in the users' file, so that it is said at the start and not blamed on a page."""
    for path in Path(__file__).parent.glob("*.txt") if _own() else ():
        lists(path.stem)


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
