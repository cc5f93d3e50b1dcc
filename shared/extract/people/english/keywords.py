"""Grows a keyword such as "University" or "Ltd" into a whole name, also where no punctuation bounds it."""

import re

from shared.extract.people.facts import Mention
from shared.extract.people.weights import common_words
from shared.text.word_lists import words

_TOKEN = re.compile(r"[^\W\d_]+(?:['’&][^\W\d_]+)?|\d+|\S|[\t\n]")
_CAMPUS = re.compile(r"(?: at | ?[-–]{1,2} ?|, )((?:[A-Z][a-z]+)(?:[ -][A-Z][a-z]+)?)")
_REACH = 90
_LINKING = ("of", "for", "Of", "OF", "de", "di", "für")
ENGLISH_INSTITUTIONS = (
    "university",
    "univ",
    "institute",
    "college",
    "academy",
    "hospital",
    "polytechnic",
    "institution",
    "observatory",
)


class Keyword:
    """With the tokens on its left, back to `floor`, and on its right: the nearest first."""

    def __init__(self, match: re.Match[str], floor: int, not_words: frozenset[str]) -> None:
        self.line, self.word = match.string, match[0].lower()
        self.start, self.end = match.span()
        self.left = list(_TOKEN.finditer(self.line, max(floor, self.start - _REACH), self.start))[::-1]
        self.right = list(_TOKEN.finditer(self.line, self.end, self.end + _REACH))
        if self.right and self.right[0][0] == "." and self.word in ("dept", "univ"):
            self.right.pop(0)
        self.after = [token[0] for token in self.right]
        self.is_university = self.word.startswith("univ")
        self.not_words = not_words

    def grown(self) -> Mention | None:
        if self.after and self.after[0] in _LINKING:
            subjects = _subject_run(self.after[1:])
            if self.after[0] == "for" and (purpose := _purpose_run(self.after[1:])):
                return Mention(self.start, self.right[max(purpose, subjects)].end(), "unit")
            if subjects:
                return self._of_subject(subjects)
            if self.word in words("english.institutions", "english.units"):
                return self._of_place()
        if self.word in words("english.institutions"):
            return self._institution()
        if self.word in words("english.companies"):
            return self._company()
        subjects = _subject_run([token[0] for token in self.left])  # Physics Department
        is_unit = subjects and self.word != "faculty"
        return Mention(self.left[subjects - 1].start(), self.end, "unit") if is_unit else None

    def _of_subject(self, subjects: int) -> Mention:
        """School of Law; Northfield Institute of Technology."""
        word, left, after, taken = self.word, self.left, self.after, 1 + subjects
        is_institution = word in words("english.institutions") and (
            self.is_university or word == "academy" or after[subjects].lower() in ("technology", "science")
        )
        is_institution |= word == "institute" and bool(left) and left[0][0].lower() not in common_words()
        if is_institution and after[taken : taken + 1] == ["of"]:
            taken += (places := _place_run(after[taken + 1 :])) + bool(places)
        end = self.right[taken - 1].end()
        if is_institution and (names := _name_run(left, self.not_words)):
            return Mention(left[names - 1].start(), end, "institution")
        return Mention(self.start, end, "institution" if self.is_university else "unit")

    def _of_place(self) -> Mention | None:
        """National Technical University of Athens."""
        if not (places := _place_run(self.after[1:])):
            return None
        start = self.start
        for token in self.left[:2]:
            if token[0].lower() not in words("english.institution_qualifiers") - {"engineering", "research"}:
                break
            start = token.start()
        places += self.after[places + 1 : places + 2] == ["Technology"]
        end = self.right[places].end()
        if self.is_university:
            return Mention(start, with_campus(self.line, end), "institution")
        return Mention(start, end, "unit")

    def _institution(self) -> Mention | None:
        """Northfield University; Universität Bonn."""
        word, after = self.word, self.after
        # "University Professor" is a rank, and "Polytechnic University" is read at its last word.
        is_unfinished = word == "polytechnic" and {"University", "Institute"} & set(after[:2])
        if after[:1] == ["Professor"] or is_unfinished:
            return None
        if word not in ENGLISH_INSTITUTIONS and (names := _capitalised_run(self.right[:2], self.not_words)):
            return Mention(self.start, self.right[names - 1].end(), "institution")
        if not (names := _name_run(self.left, self.not_words)):
            return None
        has_town = word == "college" and after[:1] in (["London"], ["Dublin"], ["Cork"])
        end = self.right[0].end() if has_town else self.end
        return Mention(self.left[names - 1].start(), end, "institution")

    def _company(self) -> Mention | None:
        has_comma = self.left and self.left[0][0] == "," and self.word in ("inc", "ltd", "llc", "llp", "pllc")
        left = self.left[1:] if has_comma else self.left
        names = _capitalised_run(left, self.not_words)
        return Mention(left[names - 1].start(), self.end, "company") if names else None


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
            if lower != "research" and (is_vocabulary(lower) or lower in words("english.institutions")):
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


def with_campus(line: str, end: int) -> int:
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
            or (is_vocabulary(lower) and (count or lower != "research"))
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
            and (lower == "research" or not is_vocabulary(lower))
        ):
            count = place + 1
        elif lower not in ("and", "&", "-") or count != place:
            break
    return count


def is_vocabulary(word: str) -> bool:
    return word in words("english.posts", "english.not_names", "english.units", "english.degrees")
