"""Pairs a file's rows of one name and organisation with the records that earlier imports made of such."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from shared.store.edits import digest
from shared.store.values import NAME, PROFILE_FIELD, Fields

MOST = 50  # past so many, only the e-mail address or the whole content tells them apart
Facts = dict[str, str]  # what can be compared of a person, by field
_EMAIL, _PHONE = f"{PROFILE_FIELD}email", f"{PROFILE_FIELD}phone"
_SHARED = ("title", NAME, f"{PROFILE_FIELD}organization", f"{PROFILE_FIELD}country")


class _Fit(NamedTuple):
    """The less, the better."""

    lacks_same_email: bool
    conflicts: int
    distance: int  # fields that only one of the two has, less those that agree


def facts_of(fields: Fields) -> Facts:
    return {
        name: value.lower() if name == _EMAIL else digest(value)
        for name, value in fields.items()
        if value and name not in _SHARED
    }


def pair(rows: Sequence[Facts], known: Sequence[Sequence[Facts]], *, by_name_alone: bool) -> dict[int, int]:
    """For each row that is clearly one of the `known`, its place. Each of those comes in its versions."""
    is_whole_list = len(rows) == len(known) and not by_name_alone
    fits = {
        (row, other): min(found)
        for row, facts in enumerate(rows)
        for other, versions in enumerate(known)
        if (found := [fit for each in versions if (fit := _fit(facts, each, is_whole_list, by_name_alone))])
    }
    paired: dict[int, int] = {}
    for best in sorted(set(fits.values())):
        free = [
            (row, other)
            for (row, other), fit in fits.items()
            if fit == best and row not in paired and other not in paired.values()
        ]
        of_row, of_other = Counter(row for row, _other in free), Counter(other for _row, other in free)
        for row, other in free:
            says_nothing_new = any(rows[row].items() <= each.items() for each in known[other])
            if row not in paired and (says_nothing_new or of_row[row] == of_other[other] == 1):
                paired[row] = other
    return paired


def _fit(row: Facts, known: Facts, is_whole_list: bool, by_name_alone: bool) -> _Fit | None:
    """A changed value is a correction only if something else says who is meant."""
    agreeing = {name for name in row if row[name] == known.get(name)}
    conflicts = (row.keys() & known.keys()) - agreeing
    if _EMAIL in conflicts:
        is_mended = _is_typo(row[_EMAIL], known[_EMAIL]) and conflicts == {_EMAIL}
        if not (is_mended or (_PHONE in agreeing and conflicts == {_EMAIL} and is_whole_list)):
            return None
    elif not agreeing & {_EMAIL, _PHONE}:
        only_adds = known and agreeing == known.keys()
        if (conflicts and not is_whole_list) or (by_name_alone and not only_adds):
            return None
    return _Fit(_EMAIL not in agreeing, len(conflicts), len(row.keys() ^ known.keys()) - 2 * len(agreeing))


def _common(one: str, two: str) -> int:
    """The length of their common prefix."""
    shortest = min(len(one), len(two))
    return next((place for place in range(shortest) if one[place] != two[place]), shortest)


def _is_typo(one: str, two: str) -> bool:
    """An edit distance of 1, or a few letters of the domain. wang1@ and wang2@ are two people."""
    start = _common(one, two)
    end = _common(one[start:][::-1], two[start:][::-1])
    first, second = one[start : len(one) - end], two[start : len(two) - end]
    longest = max(len(first), len(second))
    if "@" in one[:start]:
        return longest <= 2 or (longest == 3 and not (first and second))
    return not (first + second).isdigit() and (longest == 1 or (longest == 2 and first == second[::-1]))
