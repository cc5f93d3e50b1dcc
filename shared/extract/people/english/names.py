"""Names in Latin letters: a line's, and the runs of capitalised words near the top of a page."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from shared.extract.people.facts import Found, around
from shared.extract.people.page import PersonPage
from shared.extract.people.weights import Candidate, common_words
from shared.text.word_lists import pattern, words

_TOKEN = re.compile(r"[^\W\d_]\.(?![a-z])|[^\W\d_]+(?:(?:-|['’](?!s\b))[^\W\d_]+)*|['’]s\b|\d+|[\n\t]|\S")
_WORD = re.compile(r"[^\W\d_]{2,}")
_MAILBOX_END = re.compile(r"@|[(\[]at[)\]]|mail\W{1,4}[\w.-]{2,30}")
_MAILBOX = re.compile(r"[\w.-]{2,30}(?= ?$| ?@| ?[(\[]at)")
_LINE = pattern(
    r"(?i:(?:(?:welcome to )?(?:the )?(?:home ?page|website|cv|curriculum vitae) of |about |meet ?"
    r"|contact |attorney "
    r"|(?:hi|hello)\W+|i am |i['’]m |(?:assoc|asst)\.? |<english.honorifics>\.? |dr\.)*)"
    r"([A-ZÀ-ÞČŁŠŽ][\w'’.-]*?(?: [(\"“]?[\w'’.-]+?[)\"”]?){1,5}?)"
    r"(?:,? (?:[JS]r\.?|I{2,3}|Esq\.?|Ph\.? ?D\.?|M\.?D\.?))?(?i:(?:['’]s?)? (?:personal |academic )?"
    r"(?:home ?page|web ?site|web ?page|cv))?[.!]?"
)
_SUFFIX = re.compile(r",? (?:[JS]r\b\.?|I{2,3}\b|IV\b)")
_OPENING = 1800


class _Clues(NamedTuple):
    counts: Counter[str]  # of each word, in lower case
    mailboxes: str
    opening: str


def name_in(part: str) -> str:
    """The name that fills this part of a line, less "Dr." or "Homepage of"."""
    line = _LINE().fullmatch(part.strip())
    if not line:
        return ""
    kinds = [_kind(token) for token in _TOKEN.findall(line[1])]
    foreign = [kind for kind in kinds if kind not in (*_NAME_KINDS, "(", ")", ".")]
    return line[1] if not foreign or (len(foreign) == 1 and len(kinds) > 3 and "Initial" in kinds) else ""


def unusual_name_in(heading: str) -> str:
    """A heading may set a name in lower case or surname first, and some people have but one."""
    parts = heading.strip("* ").split()
    if len(parts) == 2 and parts[0].endswith(","):
        return heading * all(
            _TOKEN.fullmatch(part) and _kind(part) == "Name" for part in (parts[0][:-1], parts[1])
        )
    is_rare = bool(parts) and _kind(parts[-1]) in ("rare", "Name") and all(map(str.isalpha, parts))
    return " ".join(parts) * (is_rare and (len(parts) == 1 or (heading.islower() and len(parts) < 4)))


def is_likely(name: str) -> bool:
    kinds = [_kind(token) for token in name.split()]
    is_worded = kinds.count("Word") > (len(kinds) < 4) or (
        name.endswith(("tion", "ics", "ogy", "ment", "ing")) and kinds[-1] == "Word"
    )
    return len(kinds) > 1 and ("Name" in kinds or (name.isupper() and "Capitals" in kinds)) and not is_worded


def shape_features(name: str) -> list[str]:
    kinds = [_kind(token) for token in _TOKEN.findall(name)]
    return [f"shape={' '.join(kinds)}", f"length={len(kinds)}", f"starts={kinds[0]}", f"ends={kinds[-1]}"]


def completed(name: Found, opening: str, heads: Iterable[str]) -> Found:
    """With the middle names of a heading, a "Jr.", or the surname of "Surname, Given Names"."""
    parts = name.value.split()
    for head in map(str.split, heads if len(parts) > 1 else ()):
        if len(head) > len(parts) and (head[0], head[-1]) == (parts[0], parts[-1]):
            name = Found(" ".join(head), " ".join(head))
            break
    if suffix := _SUFFIX.match(opening.partition(name.value)[2]):
        return Found(name.value + suffix[0], name.evidence)
    if inverted := re.match(r"([A-Z][a-z]+), ", opening):
        is_surname = inverted[1].lower() not in common_words() and inverted[1] not in name.value
        if is_surname and opening.startswith(name.value, inverted.end()):
            return Found(inverted[0] + name.value, name.evidence)
    return name


def candidates(page: PersonPage, masthead: list[str]) -> Iterator[Candidate[Found]]:
    """Text with no markup may name its person anywhere in its first lines."""
    body = page.text[: _OPENING if len(page.lines) < 6 else _OPENING // 2]
    heads = page.title, page.window_title, *masthead
    above = [line[:150] for line in heads if line and line[:150] not in body[:300]]
    opening = "\n".join([*dict.fromkeys(above), body])
    counts = Counter(_WORD.findall(f"{opening} {page.text[_OPENING:12000]}".lower()))
    clues = _Clues(counts, _mailboxes(page.text[:6000].lower()), opening)
    tokens = list(_TOKEN.finditer(opening))
    texts = ["^", "^", *(token[0] for token in tokens), "$", "$"]
    kinds = [_kind(text) for text in texts]
    order = 0
    for start, ends in _spans(texts, kinds):
        for end in ends:
            span = tokens[start - 2].start(), tokens[end - 3].end()
            name = opening[span[0] : span[1]]
            features = _context_features(texts, kinds, start, end) + _page_features(name, clues)
            features += _extension_features(opening, span, kinds[start - 1], kinds[end])
            features += [f"order={order.bit_length()}", f"offset={(span[0] // 10).bit_length()}"]
            yield Candidate(Found(name, around(opening, *span)), features)
        order += kinds[start] == "Name" and kinds[start - 1] not in ("Name", "Initial")


def _mailboxes(text: str) -> str:
    """The first few, disguised or not: they only hint at the name."""
    ends = [match.end() for match in islice(_MAILBOX_END.finditer(text), 4)]
    return " ".join(mailbox for end in ends for mailbox in _MAILBOX.findall(text, max(0, end - 36), end))


@lru_cache(maxsize=4096)
def _kind(token: str) -> str:
    lower = token.lower()
    if not token[0].isalpha():
        return "Digits" if token[0].isdigit() else "Break" if token.isspace() else token.replace("’", "'")
    if lower in words("english.particles"):
        return "Particle"
    if len(token.rstrip(".")) == 1 and token[0].isupper() and token != "I":
        return "Initial"
    for kind in "honorifics", "posts", "institutions", "units", "subjects", "not_names":
        if lower in words(f"english.{kind}"):
            return kind
    is_common = lower in common_words() or all(part in common_words() for part in lower.split("-"))
    if token[0].isupper():
        return "Word" if is_common else "Capitals" if token.isupper() else "Name"
    return "word" if is_common else "rare"


_NAME_KINDS = {"Name", "Word", "Capitals", "Initial", "Particle"}


def _spans(texts: list[str], kinds: list[str]) -> Iterator[tuple[int, list[int]]]:
    for start in range(2, len(kinds) - 3):
        if start < 8 and kinds[start] == kinds[start + 1] == "rare":  # a page all in lower case
            yield start, [start + 2]
        if start < 8 and kinds[start] == kinds[start + 2] == "rare" and texts[start + 1].endswith("."):
            yield start, [start + 3]
        if kinds[start] not in _NAME_KINDS or not texts[start][0].isupper():
            continue
        ends, last = [], start + 1
        while last < start + 6:
            if kinds[last] == "(" and kinds[last + 2 : last + 3] == [")"] and kinds[last + 1] in _NAME_KINDS:
                last += 3  # Xiaoming (Simon) Wang
            if kinds[last] not in _NAME_KINDS:
                break
            last += 1
            is_whole = kinds[last - 1] != "Initial" and texts[last - 1][0].isupper()
            if is_whole and (start < 12 or {"Name", "Capitals"} & set(kinds[start:last])):
                ends.append(last)
        yield start, ends


def _context_features(texts: list[str], kinds: list[str], start: int, end: int) -> list[str]:
    def plain(place: int) -> str:
        is_vocabulary = kinds[place] in ("word", "Word", "not_names", "posts", "honorifics")
        return (
            texts[place].lower() if is_vocabulary and texts[place].lower() in common_words() else kinds[place]
        )

    before = start - 1 - (texts[start - 1] == ".")
    after = end + (texts[end] == ",")
    return [
        "in prose",
        f"shape={' '.join(kinds[start:end])}",
        f"length={end - start}",
        f"starts={kinds[start]}",
        f"ends={kinds[end - 1]}",
        f"before={kinds[before]}",
        f"after={kinds[after]}",
        f"touches={kinds[end]}",
        f"word before={plain(before)}",
        f"word after={plain(after)}",
        f"two before={plain(start - 2)} {plain(start - 1)}",
        f"two after={kinds[end]} {kinds[end + 1]}",
        f"with={bool({'with', 'by', 'under', 'advisor'} & set(texts[max(0, start - 4) : start]))}",
        f"modifier after={texts[after].lower() in words('english.post_modifiers')}",
    ]


def _extension_features(opening: str, span: tuple[int, int], before: str, after: str) -> list[str]:
    """Words that never come without the same neighbour are only part of a name."""
    start, end = span
    name = opening[start:end]
    longer = {
        "left": (before, opening[opening.rfind(" ", 0, max(0, start - 1)) + 1 : end]),
        "right": (after, name + " " + opening[end + 1 : end + 30].partition(" ")[0].rstrip(",.")),
    }
    repeats = opening.count(name)
    return [
        f"{side} {kind} always={opening.count(phrase) == repeats} {repeats > 1}"
        for side, (kind, phrase) in longer.items()
        if kind in _NAME_KINDS
    ]


def _page_features(name: str, clues: _Clues) -> list[str]:
    parts = _WORD.findall(name.lower()) or [""]
    first, last = parts[0], parts[-1]
    repeats = clues.opening.count(name)
    features = [
        f"repeats={min(repeats, 3)}",
        f"first count={min(clues.counts[first].bit_length(), 4)}",
        f"last count={min(clues.counts[last].bit_length(), 4)}",
        f"rarest count={min(min(clues.counts[part] for part in parts).bit_length(), 4)}",
        f"doubled={len(set(parts)) < len(parts)}",
    ]
    if clues.mailboxes:
        features.append(f"mailbox={first[:5] in clues.mailboxes} {last[:5] in clues.mailboxes}")
        features.append(f"initials={first[:1] + last[:4] in clues.mailboxes}")
    if any(
        f"{name} {word}" in clues.opening for word in ("University", "Hall", "Building", "School", "Center")
    ):
        features.append("names a place")
    if f"by {name}" in clues.opening or f"by: {name}" in clues.opening:
        features.append("is credited")
    if any(f"{name}{verb}" in clues.opening for verb in (" is ", " received", "'s ", "’s ")):
        features.append("is a subject")
    return features
