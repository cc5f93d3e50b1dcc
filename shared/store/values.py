"""A record's values by field, and how those of several sources are put together and shared out again."""

import difflib
import zlib
from collections.abc import Collection, Iterable, Sequence
from itertools import pairwise
from typing import Any

from shared.extract.profile import Profile

Fields = dict[str, Any]  # by the names that edits give them
PROFILE_FIELD = "profile."  # how the name of a profile's field starts
NAME, OTHER_NAMES = f"{PROFILE_FIELD}name", f"{PROFILE_FIELD}other_names"
PAPERS = f"{PROFILE_FIELD}papers"
_MOST_COMPARISONS, _COMPARED = 20_000, 200  # pairs of entries, and the characters of each


def as_fields(title: str, text: str, profile: Profile | None) -> Fields:
    of_person = {PROFILE_FIELD + name: value for name, value in (profile or {}).items()}
    return {"title": title, "text": text} | of_person


def profile_of(fields: Fields) -> dict[str, Any]:
    return {
        name.removeprefix(PROFILE_FIELD): value
        for name, value in fields.items()
        if value and name.startswith(PROFILE_FIELD)
    }


def filled(fields: Fields) -> Fields:
    return {name: value for name, value in fields.items() if value}


def words_of(entry: Any) -> str:
    """The same for entries that differ only in letter case, white space, or what was parsed from a text."""
    if isinstance(entry, dict):
        entry = entry.get("text") or " | ".join(str(value) for _name, value in sorted(entry.items()))
    return " ".join(str(entry).casefold().split())


def mark(entry: Any) -> int:
    """Tells an entry again without keeping its words."""
    year = entry.get("year", "") if isinstance(entry, dict) else ""
    return zlib.crc32(f"{words_of(entry)} {year}".encode(errors="replace"))


def joined(first: Any, second: Any) -> Any:
    """A list or a text, followed by the entries or lines that only the second has."""
    if isinstance(first, str):
        own = set(first.split("\n"))
        return "\n".join([first, *(line for line in second.split("\n") if line not in own)])
    known = set(map(words_of, first))
    return first + [entry for entry in second if words_of(entry) not in known]


def combined(sources: Iterable[Fields]) -> Fields:
    """Every entry, line and name that any of them has. Of single values, the first."""
    values: Fields = {}
    for told in sources:
        for name, value in told.items():
            if name not in values:
                values[name] = value
            elif name == "text" or isinstance(value, list):
                values[name] = joined(values[name], value)
        if told.get(NAME) != values.get(NAME) and NAME in told:
            values[OTHER_NAMES] = joined(values.get(OTHER_NAMES, []), [told[NAME]])
            values[OTHER_NAMES] = [each for each in values[OTHER_NAMES] if each != values[NAME]]
    return filled(values)


def without_papers_of(earlier: Iterable[Fields], fields: Fields) -> Fields:
    """A person's CV and their list of publications cite one paper in two styles."""
    known = {_work(paper) for each in earlier for paper in each.get(PAPERS) or ()} - {""}
    if not known or not fields.get(PAPERS):
        return fields
    return fields | {PAPERS: [paper for paper in fields[PAPERS] if _work(paper) not in known]}


def _work(paper: dict[str, Any]) -> str:
    title = "".join(filter(str.isalnum, paper.get("title", "").casefold()))
    return f"{title} {paper.get('year')}" if len(title.encode()) > 15 else ""


def rebased(edited: list[Any], seen: Collection[int], source: list[Any]) -> list[Any]:
    """A three-way merge: the source now, with what a curator added to and took from the `seen` one."""
    now, seen = {mark(entry): entry for entry in source}, set(seen)
    own = {mark(entry): entry for entry in edited}
    kept = [_filled_in(entry, now.get(key)) for key, entry in own.items() if key in now or key not in seen]
    known = set(map(words_of, kept))
    first_old = next((place for place, key in enumerate(now) if key in seen), 0)
    news = [
        (place, entry)
        for place, (key, entry) in enumerate(now.items())
        if key not in seen and words_of(entry) not in known
    ]
    above = [entry for place, entry in news if place < first_old]
    return above + kept + [entry for _place, entry in news[len(above) :]]


def _filled_in(entry: Any, in_source: Any) -> Any:
    return in_source | entry if isinstance(in_source, dict) else entry


def shared_out(owned: Sequence[list[Any]], edited: list[Any]) -> list[list[Any]]:
    """The edited whole of several lists, as those lists again.

    A reworded entry stays in its list, and so does one put between two of that list. Others go to the first.
    """
    owners: dict[str, list[int]] = {}
    for number, entries in enumerate(owned):
        for key in dict.fromkeys(map(words_of, entries)):
            owners.setdefault(key, []).append(number)
    keys = list(map(words_of, edited))
    removed = {key[:_COMPARED]: owners[key] for key in owners.keys() - set(keys)}
    if len(removed) * sum(key not in owners for key in keys) > _MOST_COMPARISONS:
        removed = {}
    known = [place for place, key in enumerate(keys) if key and key in owners]
    between = {
        place: owners[keys[start]][:1]
        for start, end in pairwise(known)
        if owners[keys[start]][0] == owners[keys[end]][0]
        for place in range(start + 1, end)
    }
    shares: list[list[Any]] = [[] for _ in owned]
    for place, (key, entry) in enumerate(zip(keys, edited, strict=True)):
        if not (takers := owners.get(key)):
            reworded = difflib.get_close_matches(key[:_COMPARED], removed, 1, 0.5)
            takers = removed[reworded[0]] if reworded else between.get(place, [0])
        for number in takers:
            shares[number].append(entry)
    return shares
