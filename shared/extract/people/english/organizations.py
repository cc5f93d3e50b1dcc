"""Names of institutions, their departments and companies, also where no punctuation bounds them."""

import re
from typing import Literal, NamedTuple

from shared.extract.people.vocabulary import pattern, words
from shared.extract.people.weights import common_words

_KEYWORD = pattern(
    r"\b(?:(?P<whole><english.whole_names>)|<english.institutions>|<english.units>|<english.companies>)\b",
    re.IGNORECASE,
)
# Where a name plainly begins, all the capitalised words up to the keyword are part of it.
_PLAIN_START = re.compile(
    r"(?:^|[\n\t|] ?|\b(?:at|from|joined|joining|the) )((?:[A-Z][\w'’]+(?:-\w+)? ){1,3})$"
)
_TOKEN = re.compile(r"[^\W\d_]+(?:['’&][^\W\d_]+)?|\d+|\S|[\t\n]")
_CAMPUS = re.compile(r"(?: at | ?[-–]{1,2} ?|, )((?:[A-Z][a-z]+)(?:[ -][A-Z][a-z]+)?)")
_ABBREVIATION = re.compile(r"(?: ?,| at(?: the)?)?\s([A-Z]{2,6})\b(?![ -]?[A-Z]?\d)(?: ([A-Z][a-z]+))?")
_JOINT = re.compile(r"[\s,|]*(?:\([A-Z]+\)[\s,]*)?(?:(?:at|of|in) )?(?:[Tt]he )?")
_REACH = 90


class Mention(NamedTuple):
    start: int
    end: int
    kind: Literal["institution", "unit", "company"]


def find_organizations(line: str, not_words: frozenset[str] = frozenset()) -> list[Mention]:
    """`not_words` are those of the person's name, which may stand right before an organisation's."""
    mentions: list[Mention] = []
    for keyword in _KEYWORD().finditer(line):
        floor = mentions[-1].end if mentions else 0
        is_capitalised = keyword[0][0].isupper() or line[:200].islower()
        if not is_capitalised or keyword.start() < floor:
            continue
        if keyword["whole"]:
            if _stands_alone(keyword, line):
                mentions.append(Mention(*keyword.span(), "institution"))
        elif mention := _grow(line, keyword, floor, not_words):
            may_widen = keyword[0].startswith(("Univ", "Inst"))
            if may_widen and (start := _plain_start(line, mention.start, floor, not_words)) < mention.start:
                mention = Mention(start, mention.end, "institution")
            mentions.append(mention)
            if mention.kind == "unit" and (short := _abbreviated(line, mention.end)):
                mentions.append(short)
    return mentions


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
        start
        if is_prose or any(word in other or _is_vocabulary(word) for word in lower)
        else opening.start(1)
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


def _grow(line: str, keyword: re.Match[str], floor: int, not_words: frozenset[str]) -> Mention | None:
    word = keyword[0].lower()
    left = list(_TOKEN.finditer(line, max(floor, keyword.start() - _REACH), keyword.start()))[::-1]
    right = list(_TOKEN.finditer(line, keyword.end(), keyword.end() + _REACH))
    if right and right[0][0] == "." and word in ("dept", "univ"):
        right.pop(0)
    texts = [token[0] for token in right]
    start, end = keyword.span()
    is_linked = bool(texts) and texts[0] in ("of", "for", "Of", "OF", "de", "di", "für")
    subjects = _subject_run(texts[1:]) if is_linked else 0
    is_university = word.startswith("univ")

    if is_linked and texts[0] == "for" and (purpose := _purpose_run(texts[1:])):
        return Mention(start, right[max(purpose, subjects)].end(), "unit")
    if subjects:
        taken = 1 + subjects
        is_institution = word in words("english.institutions") and (
            is_university or word == "academy" or texts[subjects].lower() in ("technology", "science")
        )
        is_institution |= word == "institute" and bool(left) and left[0][0].lower() not in common_words()
        if is_institution and texts[taken : taken + 1] == ["of"]:
            taken += (places := _place_run(texts[taken + 1 :])) + bool(places)
        if is_institution and (names := _name_run(left, not_words)):
            return Mention(left[names - 1].start(), right[taken - 1].end(), "institution")
        return Mention(start, right[taken - 1].end(), "institution" if is_university else "unit")
    if is_linked and word in words("english.institutions", "english.units"):
        if not (places := _place_run(texts[1:])):
            return None
        for token in left[:2]:  # National Technical University of Athens
            if token[0].lower() not in words("english.institution_qualifiers") - {"engineering", "research"}:
                break
            start = token.start()
        places += texts[places + 1 : places + 2] == ["Technology"]
        end = _with_campus(line, right[places].end()) if is_university else right[places].end()
        return Mention(start, end, "institution" if is_university else "unit")
    if word in words("english.institutions"):
        # "University Professor" is a rank, and "Polytechnic University" is read at its last word.
        is_unfinished = word == "polytechnic" and {"University", "Institute"} & set(texts[:2])
        if texts[:1] == ["Professor"] or is_unfinished:
            return None
        is_english = word in (
            "university",
            "univ",
            "institute",
            "college",
            "academy",
            "hospital",
            "polytechnic",
        )
        if not is_english and (names := _capitalised_run(right[:2], not_words)):
            return Mention(start, right[names - 1].end(), "institution")  # Universität Bonn
        if names := _name_run(left, not_words):
            if word == "college" and texts[:1] in (["London"], ["Dublin"], ["Cork"]):
                end = right[0].end()
            return Mention(left[names - 1].start(), end, "institution")
        return None
    if word in words("english.companies"):
        if left and left[0][0] == "," and word in ("inc", "ltd", "llc"):
            left.pop(0)
        names = _capitalised_run(left, not_words)
        return Mention(left[names - 1].start(), end, "company") if names else None
    subjects = _subject_run([token[0] for token in left])
    return Mention(left[subjects - 1].start(), end, "unit") if subjects and word != "faculty" else None


def _subject_run(tokens: list[str]) -> int:
    """How many tokens name a field of study."""
    count = 0
    for place, token in enumerate(tokens):
        if token.lower() in words("english.subjects"):
            count = place + 1
        elif token == "," and count == place and {"and", "&"} & set(tokens[place + 1 : place + 5]):
            continue
        elif token not in ("and", "&", "And") or (count != place and tokens[place - 1] != ","):
            break
    return count


def _purpose_run(tokens: list[str]) -> int:
    """How many tokens finish "Centre for …": capitalised words, but no proper name."""
    count = 0
    for place, token in enumerate(tokens[:5]):
        lower = token.lower()
        if token[0].isupper() and (not place or lower in common_words()):
            if lower != "research" and (_is_vocabulary(lower) or lower in words("english.institutions")):
                break
            count = place + 1
        elif token not in ("and", "&") or count != place:
            break
    return count


def _place_run(tokens: list[str]) -> int:
    for count, token in enumerate(tokens[:4], 1):
        lower = token.lower()
        if not (token[0].isupper() or lower == "the" or (token.isalpha() and lower not in common_words())):
            break
        if lower not in words("english.place_starts"):
            return count if lower not in words("english.not_names") else 0
    return 0


def _with_campus(line: str, end: int) -> int:
    """University of California, San Diego and University of Texas at Austin, but no postal town."""
    campus = _CAMPUS.match(line, end)
    if not campus or (campus[0].startswith(",") and not line.endswith("California", 0, end)):
        return end
    first, _, second = campus[1].partition(" ")
    if first.lower() in words("english.place_starts"):
        return campus.end()
    return end if first.lower() in common_words() else campus.end() - len(second) - bool(second)


def _name_run(left: list[re.Match[str]], not_words: frozenset[str]) -> int:
    """How many tokens before "University" belong to its name."""
    count = proper = 0
    for place, match in enumerate(left[:7]):
        token, lower = match[0], match[0].lower()
        if token in ("-", "&") and count == place and place + 1 < len(left) and count:
            is_joined = left[place + 1].end() == match.start() or len(left[place + 1][0]) == 1
            if is_joined:
                proper = 0
                continue
        if (
            not token[0].isupper()
            or lower in not_words
            or (_is_vocabulary(lower) and (count or lower != "research"))
        ):
            break
        if (
            lower in words("english.institution_qualifiers")
            and not proper
            and (lower != "engineering" or not count)
        ) or (count and (lower == "national" or lower in words("english.place_starts"))):
            count = place + 1
        elif (
            proper < 2
            and lower not in words("english.subjects")
            and (not count or lower not in common_words())
        ):
            count, proper = place + 1, proper + (len(token) > 1)
        else:
            break
    return count


def _capitalised_run(left: list[re.Match[str]], not_words: frozenset[str]) -> int:
    count = 0
    for place, match in enumerate(left[:5]):
        lower = match[0].lower()
        if (
            match[0][0].isupper()
            and lower not in not_words
            and (lower == "research" or not _is_vocabulary(lower))
        ):
            count = place + 1
        elif lower not in ("and", "&", "-") or count != place:
            break
    return count


def _is_vocabulary(word: str) -> bool:
    return word in words("english.posts", "english.not_names", "english.units", "english.degrees")
