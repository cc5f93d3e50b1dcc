"""Finds the names of institutions, their departments and companies in a line."""

import re

from shared.extract.people.english.keywords import ENGLISH_INSTITUTIONS, Keyword, is_vocabulary, with_campus
from shared.extract.people.facts import Mention
from shared.extract.people.weights import common_words
from shared.text.institutions import Institution, find_institutions
from shared.text.word_lists import pattern, words

_KEYWORD = pattern(
    r"\b(?:(?P<whole><english.whole_names>)|<english.institutions>|<english.units>|<english.companies>)\b",
    re.IGNORECASE,
)
# Where a name plainly begins, all the capitalised words up to the keyword are part of it.
_PLAIN_START = re.compile(
    r"(?:^|[\n\t|] ?|\b(?:at|from|joined|joining|the) )((?:[A-Z][\w'’]+(?:-\w+)? ){1,3})$"
)
_ABBREVIATION = re.compile(r"(?: ?,| at(?: the)?)?\s([A-Z]{2,6})\b(?![ -]?[A-Z]?\d)(?: ([A-Z][a-z]+))?")
_CAPITALISED = r"(?:[A-ZÀ-Þ][\w'’&-]*|(?:[A-Z]|St)\.)"
_LEFT = re.compile(rf"(?<![\w'’.-])(?:(?:{_CAPITALISED},?|&|and) )+$")
_RIGHT = re.compile(
    rf" (?:of|for) (?:the )?{_CAPITALISED}(?: (?:and |& )?(?!Univ|Depart|School|Prof|Ph\.?D|I\b"
    rf"|[BM]\.){_CAPITALISED}){{0,4}}(?! (?:of|Univ))"
)
_FOREIGN_RIGHT = re.compile(
    rf"(?: (?:(?:de|di|du|der|des|del|für|zu|la|und|et|degli) ){{0,2}}{_CAPITALISED}){{1,5}}"
)
_FIRM_WORDS = (
    "inc",
    "ltd",
    "llc",
    "llp",
    "plc",
    "pllc",
    "gmbh",
    "corp",
    "corporation",
    "associates",
    "partners",
)
_FIRM = re.compile(
    rf"\b(?:{'|'.join(_FIRM_WORDS)}|law (?:firm|group|offices?)|p\.[ac]|attorneys)\b|\w, \w+ & \w",
    re.IGNORECASE,
)
_OPENERS = {
    "the",
    "at",
    "in",
    "from",
    "before",
    "after",
    "joined",
    "visited",
    "since",
    "copyright",
    "phd",
    "bs",
    "ms",
    "ba",
    "ma",
    "jd",
    "now",
    "present",
}
_NO_PLACE = re.compile(
    r" (?:Scholar|Press|Licen[sc]e|Review|Technology Review|TR ?35|Sites|Maps)|\.[A-Za-z]"
    r"|,? [A-Z]{2},? \d{5}|-[a-z]"
)
_LISTED_WITHIN = 3000  # characters
_LONGEST_PARAGRAPH = 1800
_JOINT = re.compile(r"[\s,|]*(?:\([A-Z]+\)[\s,]*)?(?:(?:at|of|in) )?(?:[Tt]he )?")


def find_organizations(line: str, not_words: frozenset[str] = frozenset()) -> list[Mention]:
    """`not_words` are those of the person's name, which may stand right before an organisation's."""
    mentions: list[Mention] = []
    is_punctuated = len(line) < _LONGEST_PARAGRAPH or "\n" in line
    for keyword in _KEYWORD().finditer(line):
        floor = mentions[-1].end if mentions else 0
        is_capitalised = keyword[0][0].isupper() or line[:200].islower()
        if not is_capitalised or keyword.start() < floor:
            continue
        if is_punctuated and not keyword["whole"] and (phrase := _phrase(keyword, floor, not_words)):
            mentions.append(phrase)
        elif keyword["whole"]:
            if _stands_alone(keyword, line):
                mentions.append(Mention(*keyword.span(), "institution"))
        elif mention := Keyword(keyword, floor, not_words).grown():
            may_widen = keyword[0].startswith(("Univ", "Inst"))
            if may_widen and (start := _plain_start(line, mention.start, floor, not_words)) < mention.start:
                mention = Mention(start, mention.end, "institution")
            mentions.append(mention)
            if mention.kind == "unit" and (short := _abbreviated(line, mention.end)):
                mentions.append(short)
    return _with_listed(line, mentions)


def _with_listed(line: str, mentions: list[Mention]) -> list[Mention]:
    """Harvard and DeepMind have no keyword."""
    for institution, start, end, is_sure in find_institutions(line[:_LISTED_WITHIN]):
        is_told = is_sure or line.endswith((" at ", " from ", "@"), 0, start)
        if is_told and line[start].isascii() and line[start].isupper() and not _NO_PLACE.match(line, end):
            overlapping = [each for each in mentions if each.start < end and start < each.end]
            if all(start <= each.start and each.end <= end for each in overlapping):
                mentions = [each for each in mentions if each not in overlapping]
                mentions.append(Mention(start, end, "institution" if is_academic(institution) else "company"))
    return sorted(mentions)


def is_academic(institution: Institution) -> bool:
    return bool(
        re.search(
            "Univ|Institut|College|School|Academy|大学|学院",
            " ".join([institution.name, *institution.other_names]),
        )
    )


def is_firm(name: str) -> bool:
    return bool(_FIRM.search(name))


def _phrase(keyword: re.Match[str], floor: int, not_words: frozenset[str]) -> Mention | None:
    """Where punctuation and small words bound it, a name is all the capitalised words around its keyword."""
    line, word = keyword.string, keyword[0].lower()
    left = _LEFT.search(line[max(floor, keyword.start() - 70) : keyword.start()])
    before = left[0].split() if left else []
    is_firm_word = word in _FIRM_WORDS
    for place in reversed(range(len(before))):
        lower = before[place].lower().strip(",")
        is_link = (
            (lower in ("and", "&") or before[place].endswith(","))
            and not is_firm_word
            and before[place - 1 : place + 2 : 2] != ["A", "M"]
        )
        if (
            is_link
            or (lower in not_words and not is_firm_word)
            or (is_vocabulary(lower) and lower != "research")
            or lower.replace(".", "") in _OPENERS
            or lower in words("english.honorifics")
        ):
            before = before[place + 1 :]
            break
    start = keyword.start() - sum(len(each) + 1 for each in before)
    if joined_on := re.search(
        r"(?:[A-Z]\w+-)+$", line[max(floor, start - 40) : start]
    ):  # Humboldt-Universität
        start -= len(joined_on[0])
    is_proper = any(
        each.lower() not in words("english.subjects", "english.unit_qualifiers") for each in before
    )
    is_foreign = word in words("english.institutions") and word not in ENGLISH_INSTITUTIONS
    right = (_FOREIGN_RIGHT if is_foreign else _RIGHT).match(line, keyword.end())
    end = right.end() if right and not is_firm_word else keyword.end()
    if len(before) > 6 or _KEYWORD().match(line, end + 1) or line.startswith(" Professor", end):
        return None
    if (
        right
        and (inner := _KEYWORD().search(line, keyword.end(), end))
        and inner[0].startswith(("Univ", "Inst"))
    ):
        return None  # the Department of Physics of Northfield University
    if word.startswith("univ") and (before or right):
        return Mention(start, with_campus(line, end) if right else end, "institution")
    if is_firm_word and before:
        return Mention(start, end, "company")
    if (is_proper or (is_foreign and right)) and word in (*words("english.institutions"), "school"):
        return Mention(start, end, "institution")
    if (right and word in ("institute", "center", "centre")) or (
        is_proper and word in words("english.companies")
    ):
        return Mention(start, end, "company" if is_proper else "unit")
    return None


def _stands_alone(name: re.Match[str], line: str) -> bool:
    """Not "MIT Press" or an address at mit.edu; and "Mit" is German."""
    is_cased = " " in name[0] or len(name[0]) > 6 or name[0].isupper()
    return is_cased and not re.match(r" (?:Press|Licen[sc]e)|\.[A-Za-z]", line[name.end() : name.end() + 8])


def _plain_start(line: str, start: int, floor: int, not_words: frozenset[str]) -> int:
    opening = _PLAIN_START.search(line, max(0, start - 50), start)
    if not opening or opening.start(1) < floor:
        return start
    other = not_words | words("english.subjects", "english.honorifics", "english.post_modifiers")
    lower = opening[1].lower().split()
    is_prose = opening.start(1) - opening.start() < 3 and common_words().issuperset(lower)  # "Visited"
    return (
        start if is_prose or any(word in other or is_vocabulary(word) for word in lower) else opening.start(1)
    )


def _abbreviated(line: str, start: int) -> Mention | None:
    """Capitals right after a department are its institution: "Department of Physics, ETH Zurich"."""
    short = _ABBREVIATION.match(line, start)
    if not short or short[1].lower() in words("english.subjects", "english.not_names"):
        return None
    place = (short[2] or "").lower()
    end = short.end(2) if place and place not in common_words() else short.end(1)
    return None if _KEYWORD().match(line, short.end(1) + 1) else Mention(short.start(1), end, "institution")


def joined(line: str, mentions: list[Mention]) -> tuple[int, int]:
    """The span of the first organisation, with those right after it that it is part of."""
    first = last = mentions[0]
    for mention in mentions[1:]:
        if last.kind == "institution" or not _JOINT.fullmatch(line, last.end, mention.start):
            break
        last = mention
    return (last if "\n" in line[first.start : last.end] else first).start, last.end
