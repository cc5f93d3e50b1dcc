"""Reads a query as a recruiter's brief: what it is about, its conditions, and what may not be asked.

Only an index that holds people has briefs. Anywhere else a query is just its words.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from shared.index import analyzer, expertise
from shared.index.indexer import Index
from shared.search import brief_words, conditions, matching, places, query_analysis, query_parser
from shared.search.brief_words import Place, listed
from shared.search.reading import TAKEN, Reading
from shared.store.institutions import Register
from shared.store.record import Record
from shared.text import institutions, subjects, words

PASTED_CHARACTERS, PASTED_WORDS = 50, 30  # of Chinese, and of other text; half will do with a word about pay
LONGEST_TYPED = 500  # characters of any kind
MAX_SUBJECTS, MAX_WORDS = 8, 12  # that a pasted text is searched by

_DEMAND = re.compile("要求|[须需应]|具有|具备|must|should|required")
_WISH = re.compile("优先|更佳|加分|prefer|desirable|a plus")
_ADVERTISING = re.compile(r"。|\w{3}\. |聘|招|\b(?:we|our|hiring|invites?)\b")
_SEEKING = re.compile(r"(?<![^ ,\0])[做搞找]|方向|领域|从事|谁|\bwho\b|\bwork(?:s|ing)? on\b|学家")
_INTRODUCING = re.compile(r"(?:^|[,;做搞] ?|\0 |研究|从事|\b(?:on|in|of|study|studies|studying) )$")
_IDLE_PHRASE = re.compile(
    r"\b(?:(?:early|mid)[- ]career|world[- ]class|well[- ]known|top[- ]tier|rising stars?"
    r"|any (?:rank|level|country|institution))\b|(?:职称|学历|地[区域点]|单位|学校|专业)(?:不限|无所谓)"
)
_UNWANTED = re.compile(
    r"(?:(?<![^ ,;。但\0])(?:不要|不做|不是|不包括|不考虑)|\b(?:but )?(?:not|except|excluding) (?!only))"
    r"([^,;.。]{2,30})(?![^,;.。])"
)
# Who advertises a post, and whom it reports to.
_ADVERTISER = re.compile(
    rf"[{words.HAN}]{{2}}大学(?![生习])|(?:University|College) of [A-Z]\w+"
    r"|\b(?:Prof(?:essor|\.)|Dr\.?)(?: [A-Z]\w+)+"
    r"|(?:\b[A-Z]\w+ )(?:University|College|Labs|Inc|Ltd)\b(?: \([^)]{1,30}\))?"
)
_ASKING = re.compile(r"什么|怎[么样]|如何|多少|是否|何时|哪[年里个]|吗|^(?:what|when|where|why|how)\b")


@dataclass(frozen=True, slots=True)
class Brief:
    text: str  # what is searched for
    unconditioned: str  # what to type for the same search, with the conditions as filters
    conditions: dict[str, list[str]] = field(default_factory=dict)
    # For each condition or ignored phrase, the ways in which a text would name it.
    wordings: list[list[str]] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    is_pasted: bool = False

    @classmethod
    def plain(cls, text: str) -> "Brief":
        return cls(text, text)


def read(index: Index, register: Register, typed: str) -> Brief:
    text = query_parser.tidied(typed)
    reading = Reading(text)
    length = len("".join(words.HAN_RUN.findall(text))) / PASTED_CHARACTERS
    length += len(re.findall("[a-z]+", reading.left)) / PASTED_WORDS
    has_errands = bool(brief_words.errands(reading.left))
    if length < (0.5 if has_errands else 1) and len(text) < LONGEST_TYPED:
        return _of_typed(index, register, reading) or Brief.plain(typed)
    if query_parser.is_deliberate(text):
        return Brief.plain(typed)
    # One long sentence may still be a recruiter's own.
    if (
        length < 2
        and len(text) < LONGEST_TYPED
        and not has_errands
        and not _ADVERTISING.search(reading.left.rstrip(". 。"))
    ):
        own = _of_typed(index, register, Reading(text))
        if own and own.conditions:
            return own
    return _of_pasted(index, register, reading)


def _of_typed(index: Index, register: Register, reading: Reading) -> Brief | None:
    """None if it is no brief."""
    operators = query_parser.operator_places(reading.text)
    for place in operators:
        reading.blank(*place)
    said = {word for word, _, _ in brief_words.words_beside_subjects(reading.left)}
    has_verb = bool(_SEEKING.search(reading.left)) or not said.isdisjoint(("做", "搞"))
    is_seeking = (has_verb and reading.has_subject) or not said.isdisjoint(listed("people"))
    if _ASKING.search(reading.left) and not is_seeking:
        return None
    conditions.ignore_personal(reading)
    conditions.read_standing(reading)
    _read_places(index, register, reading, is_seeking=is_seeking)
    conditions.read_degree(reading)
    reading.settle()
    if not (is_seeking or reading.taken or reading.ignored):
        return None
    rest = _subject_matter(reading, operators)
    if not (rest or reading.conditions or reading.ignored) or _is_a_name(index, rest):
        return None
    return Brief(rest, rest, reading.conditions, reading.wordings, reading.ignored)


def _read_places(
    index: Index, register: Register, reading: Reading, *, is_seeking: bool, only_past: bool = False
) -> None:
    found = [
        each
        for each in places.find(index, register, reading.text, reading.left)
        if reading.is_free(*each[:2])
    ]
    for role in places.roles(found, reading.left):
        is_seeking |= bool(reading.taken) and not only_past
        first, before, after = role.places[0], reading.left[: role.start], reading.left[role.end :]
        is_alone = bool(re.search(r"(?:^|[ ,\0])$", before) and re.match(r"[ ,\0]|的?$|的\0", after))
        if first.is_country:  # 中国经济 and "growth in China" are subjects
            is_meant = role.name != "present" or role.end > role.places[-1].end or "based" in reading.left
            is_meant |= first.names[0] in ("overseas", "abroad") and is_seeking and is_alone
            is_meant |= is_seeking and (
                role.is_cued or (is_alone and (not first.names[0].isascii() or _stands_apart(before, after)))
            )
        else:
            is_meant = (
                first.is_sure or role.is_cued or (is_seeking and not reading.left[first.start].isascii())
            )
        is_meant |= (
            is_seeking and reading.is_denied(role.start) and bool(re.match(r"的?(?:[ ,;。\0]|$)", after))
        )
        if is_meant and not (only_past and role.name == "present"):
            facet = role.facet(first)
            alike = [each for each in role.places if role.facet(each) == facet]
            names = (name for each in alike for name in each.names)
            reading.take(
                facet, [value for each in alike for value in each.values], role.start, role.end, *names
            )


def _stands_apart(before: str, after: str) -> bool:
    """As in "robotics, Canada" and "professor NLP Canada", but not in "history of Canada"."""
    return before.endswith(", ") or (not after and words.stop_words().isdisjoint(before.split()[-1:]))


def _idle_places(folded: str) -> Iterator[Place]:
    """Of the words that any brief has, unless they are a part of its subject: end-to-end, 研究工作记忆."""
    idle = listed("people", "filler") | (words.stop_words() - {"或", "或者", "or", "and", "not"})
    found = [each for each in brief_words.words_beside_subjects(folded) if each[0] in idle]
    telling = list(folded.replace(TAKEN, " "))
    for _, start, end in found:
        telling[start:end] = " " * (end - start)
    left = "".join(telling)
    for word, start, end in found:
        before, after = left[:start], left[end:]
        is_joined = word != "based" and (re.search(r"[a-z][-']$", before) or re.match(r"-[a-z]", after))
        is_leading = word in listed("modifiers") and _INTRODUCING.search(folded, 0, start)
        if not (is_joined or (is_leading and re.match(rf"[{words.HAN}]{{2}}| [a-z]", after))):
            yield start, end


def _subject_matter(reading: Reading, operators: list[Place]) -> str:
    """What is left, as it was typed. What it rules out gets a minus."""
    for match in reading.find(_IDLE_PHRASE):
        reading.blank(*match.span())
    unwanted = [
        each for each in _UNWANTED.finditer(reading.left) if reading.is_free(each.start(), each.start(1))
    ]
    unwanted *= bool(reading.taken) or reading.has_subject  # else it may be any sentence about a person
    for match in unwanted:
        reading.blank(match.start(), match.start(1))
    for place in list(_idle_places(reading.left)):
        reading.blank(*place)
    excluded = []
    for match in unwanted:
        parts = re.split(r"\0+ ?|或者?|[和、]|\b(?:n?or|and)\b", reading.left[slice(*match.span(1))])
        excluded += [
            f'-"{each}"' if " " in each else f"-{each}" for each in map(str.strip, parts) if each[1:]
        ]
        reading.blank(*match.span())
    kept = [" " if now == TAKEN else was for was, now in zip(reading.text, reading.left, strict=True)]
    for start, end in operators:
        kept[start:end] = reading.text[start:end]
    parts = [part for part in re.split(r"[\s,;。、?]+", "".join(kept)) if any(map(str.isalnum, part))]
    said = re.sub(r"\b(or|and|或者?)(?: (?:or|and|或者?))+\b", r"\1", " ".join(parts)).split()
    while said and said[-1] in words.stop_words():
        said.pop()
    return re.sub(r"^(?:(?:或者?|or|and) )+", "", " ".join(said + excluded))


def _is_a_name(index: Index, text: str) -> bool:
    """曾伟教授 asks for him, whatever his rank."""
    analyzed = query_analysis.cut(text, 5)
    whole = [span for span in analyzed.spans if len(span.places) == len(analyzed.words)]
    return bool(whole) and not subjects.named(text) and index.count(matching.bearers(whole[0])) > 0


def _of_pasted(index: Index, register: Register, reading: Reading) -> Brief:
    """The post on offer and its employer are no conditions on the person. Only outright demands are."""
    conditions.ignore_personal(reading)
    whole = reading.left
    for sentence in re.finditer(r"(?:[^;。\n.]|\.(?! |$))+", whole):
        if not _DEMAND.search(sentence[0]):
            reading.blank(*sentence.span())
    for clause in brief_words.CLAUSE.finditer(whole):
        if _WISH.search(clause[0]):
            reading.blank(*clause.span())
    conditions.read_standing(reading, only_demands=True)
    _read_places(index, register, reading, is_seeking=False, only_past=True)
    reading.settle()
    reading.left = whole
    read = {at for place in reading.read for at in range(*place)}
    unconditioned = "".join(each for at, each in enumerate(reading.text) if at not in read)
    named = [(each.start, each.end) for each in institutions.find_institutions(reading.text) if each.is_sure]
    named += (match.span() for match in _ADVERTISER.finditer(reading.text))
    for place in reading.read + brief_words.errands(whole) + named:
        reading.blank(*place)
    about = _telling(index, reading.left) or _telling(index, whole)
    return Brief(about, unconditioned, reading.conditions, [], reading.ignored, is_pasted=True)


def like(index: Index, record: Record) -> Brief:
    """For people like this one: her areas, and what her page is most about."""
    areas = expertise.folded(expertise.areas_of(record), record)
    commonest = [each.called("en" if areas.isascii() else "zh") for each in expertise.main_subjects(record)]
    return Brief(_telling(index, "\n".join([areas, *commonest]).lower()), "", is_pasted=True)


def _telling(index: Index, folded: str) -> str:
    """Its commonest subjects and its rarest other words. Those that stood together stay so."""
    mentions = list(subjects.find_subjects(folded))
    first = {each.subject: each for each in reversed(mentions)}
    commonest = Counter(each.subject for each in mentions).most_common(MAX_SUBJECTS)
    kept = [(first[subject].start, first[subject].end) for subject, _ in commonest]
    idle = listed("people", "filler", "boilerplate") | words.stop_words()
    said: defaultdict[str, list[Place]] = defaultdict(list)
    for word, start, end in brief_words.words_beside_subjects(folded):
        is_idle = word in idle or (len(word) > 3 and {word[:2], word[2:]} <= idle)  # 面向社会 is cut as one
        if len(word) > 1 and not is_idle and not word[0].isdigit():
            said[word].append((start, end))
    rarity = _rarities(index, list(said)) if len(said) > MAX_WORDS else dict.fromkeys(said, 1.0)
    kept += [
        said[word][0] for word in sorted(said, key=lambda word: -len(said[word]) * rarity[word])[:MAX_WORDS]
    ]
    text, reached = "", 0
    for start, end in sorted(kept):
        between = folded[reached:start]
        text, reached = text + (between if between in ("", " ", "-") else "; ") + folded[start:end], end
    return text.lstrip("; -")


def _rarities(index: Index, said: list[str]) -> dict[str, float]:
    """A word that no record has may still be found in translation, so it counts as middling."""
    terms = {word: analyzer.telling_terms(word) for word in said}
    rarities = {}
    for name in {name for name, _ in terms.values()}:
        own = {word: some for word, (field_name, some) in terms.items() if field_name == name}
        seen = index.frequencies(name, list({term for some in own.values() for term in some}))
        for word, some in own.items():
            holding = min((seen.holding[term] for term in some), default=0)
            rarities[word] = (seen.records / holding if holding else seen.records**0.5) ** 0.25
    return rarities


def warm_up() -> None:
    """Compile the patterns, and read the lists."""
    reading = Reading("在北大做过数学的教授")
    conditions.read_standing(reading)
    brief_words.errands(reading.left)
    list(places.roles(places.countries("中国"), "中国"))
