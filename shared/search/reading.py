"""Keeps what has been read out of a brief, and tells whether each condition is wanted, denied or waived."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from shared.search.brief_words import Place
from shared.search.filters import NOT
from shared.text import subjects
from shared.text.fold import fold_aligned

TAKEN = "\0"  # in place of each character that has been read
JOINER = re.compile(r" ?(?:或者?是?|还是|[和与及跟、/]|,? n?or|,? and) ?(?:the |an? )?")

_CLAUSE_END = r"(?=[了吧]?(?:[ ,;.。)]|$))"
_DENIAL = re.compile(
    r"(?:不要|不想要|不找|不招|不能|不得|不考虑|不包[括含]|不含|别找|排除|去掉|除了|(?<![^ ,;])除"
    r"|(?<![南北东西中亚])非|[不没未无])[是在有]?$"
    r"|\b(?:not|non|no|never|neither|except(?: for)?|exclud(?:e|ing)|outside(?: of)?|other than|without"
    r"|(?:any|every)\w+ but|(?:do|is|are)n't(?: want)?)[ -](?:be |currently |yet )?(?:an? |any )?$"
)
_LATE_DENIAL = re.compile(
    rf"[以之]外|的?除外|的?就?(?:不要|不考虑|不行|算了|免谈){_CLAUSE_END}| (?:are |is )?excluded\b"
)
_WAIVER = re.compile(
    r"(?:不要求|不需要|不一定要?|不必|无需|不限于?|不用)[是在有]?$"
    r"|\b(?:not necessarily|need not be|no need (?:for|to be)|(?:does)?n[o']t (?:have|need) to be) (?:an? )?$"
)
_LATE_WAIVER = re.compile(
    rf"(?:与否|不限|不是必须的?|无所谓){_CLAUSE_END}"
    r"| (?:is )?(?:not (?:required|needed|necessary)|optional)\b"
)
_CONCESSION = re.compile(r"的?也(?:可以?|行|没关系)| (?:is|are) (?:fine|ok)\b")
_ACADEMIES = ["中国科学院院士", "中国工程院院士"]


class Condition(NamedTuple):
    start: int
    end: int
    facet: str
    values: list[str]
    wordings: list[str]  # the ways in which any text would name it


@dataclass
class Reading:
    """A text, and what has been read out of it."""

    text: str
    left: str = ""  # folded, and as long
    taken: list[Condition] = field(default_factory=list)
    read: list[Place] = field(default_factory=list)  # where the conditions stood
    ignored: list[str] = field(default_factory=list)
    # These two are whole only after `settle`.
    conditions: dict[str, list[str]] = field(default_factory=dict)
    wordings: list[list[str]] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.left = fold_aligned(self.text)
        self._subjects = list(subjects.find_subjects(self.left))

    @property
    def has_subject(self) -> bool:
        return bool(self._subjects)

    def blank(self, start: int, end: int) -> None:
        self.left = self.left[:start] + TAKEN * (end - start) + self.left[end:]

    def is_free(self, start: int, end: int) -> bool:
        """Neither read already, nor a part of a subject's name, as Meta is of meta-learning."""
        overlapping = (each for each in self._subjects if each.start < end and start < each.end)
        return TAKEN not in self.left[start:end] and all(
            start <= each.start and each.end <= end for each in overlapping
        )

    def find(self, pattern: re.Pattern[str] | str) -> Iterator[re.Match[str]]:
        return (match for match in re.finditer(pattern, self.left) if self.is_free(*match.span()))

    def is_denied(self, start: int) -> bool:
        """Whether words here would be ruled out, alone or with the conditions that they are joined to."""
        for each in sorted(self.taken, reverse=True):
            if each.end <= start and JOINER.fullmatch(self.left, each.end, start):
                start = each.start
        return bool(self._before(_DENIAL, start))

    def take(self, facet: str, values: list[str], start: int, end: int, *wordings: str) -> None:
        self.taken.append(Condition(start, end, facet, values, list(wordings)))
        self.drop(start, end)

    def drop(self, start: int, end: int) -> None:
        self.read.append((start, end))
        self.blank(start, end)

    def settle(self) -> None:
        """A "not" holds for all of a list: 不要博士后或学生, "anyone but Harvard and MIT"."""
        signed: dict[int, Condition] = {}  # by start
        for chain in self._chains():
            start, end = chain[0].start, chain[-1].end
            waivers = [self._before(_WAIVER, start), self._after(_LATE_WAIVER, end)]
            denials = [self._before(_DENIAL, start), self._after(_LATE_DENIAL, end)]
            if any(denials):  # 不是博导也可以
                waivers.append(self._after(_CONCESSION, end))
            for cue in filter(None, waivers + denials):
                self.drop(*cue.span())
            for each in () if any(waivers) else _on_one_facet(chain):
                denied = each._replace(values=[NOT + value for value in each.values], wordings=[])
                signed[each.start] = denied if any(denials) else each
        for each in (signed[each.start] for each in self.taken if each.start in signed):
            values = [*self.conditions.get(each.facet, []), *each.values]
            self.conditions[each.facet] = list(dict.fromkeys(values))
            self.wordings += [each.wordings] * bool(each.wordings)

    def _chains(self) -> list[list[Condition]]:
        chains: list[list[Condition]] = []
        for each in sorted(self.taken):
            last = chains[-1][-1] if chains else None
            if last and (
                JOINER.fullmatch(self.left, last.end, each.start)
                or (last.facet == each.facet and self.left[last.end : each.start] in ("", ", "))
            ):
                chains[-1].append(each)
            else:
                chains.append([each])
        return chains

    def _before(self, cue: re.Pattern[str], start: int) -> re.Match[str] | None:
        found = cue.search(self.left, max(0, start - 30), start)
        return found if found and self.is_free(*found.span()) else None

    def _after(self, cue: re.Pattern[str], end: int) -> re.Match[str] | None:
        return cue.match(self.left, end)


def _on_one_facet(chain: list[Condition]) -> list[Condition]:
    """Only the values of one facet add up, so in 院士或杰青 both are honours."""
    if all(each.facet != "honour" for each in chain):
        return chain
    return [
        each._replace(facet="honour", values=_ACADEMIES) if each.values == ["academician"] else each
        for each in chain
    ]
