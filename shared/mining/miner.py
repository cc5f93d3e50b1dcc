"""From a corpus to ranked terms, each with its counts, company, examples and definitions."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from shared.lexicon import keys
from shared.lexicon.corpus import Source
from shared.lexicon.keys import key_of
from shared.mining import definitions, grammar, scoring
from shared.mining.context import Context, Usage
from shared.mining.definitions import Definition
from shared.mining.grammar import Role
from shared.mining.scoring import Candidate
from shared.mining.tokens import Tokens, find
from shared.mining.typos import without_typos
from shared.text.word_lists import words

MAX_TERMS = 20_000
MAX_SOURCES, MAX_DEFINITIONS = 6, 3  # of one term
_CANDIDATES = 2 * MAX_TERMS  # the rest of them serve to expose typos
_DEFINED_BONUS = 0.7
_WIDELY_USED = 10  # records; the dictionary takes many a plain word for a name, as it does 许可证
_CAPITALISED = re.compile(r"[A-Z][a-z'-][A-Za-z'-]*[a-z]")


@dataclass(frozen=True, slots=True)
class Quotation:
    record_id: str
    version: int
    uses: int
    example: str
    definition: str


@dataclass(slots=True)
class Mined:
    key: str
    text: str
    uses: int
    record_count: int
    site_count: int
    quotations: list[Quotation]
    collocations: list[tuple[str, int]]
    related: list[str]  # keys


def mine(
    tokens: Tokens,
    sources: list[Source],
    wanted: Collection[str] = (),
    advance: Callable[[float], None] = lambda _share: None,
) -> list[Mined]:
    """Best first. The keys in `wanted` are terms wherever they occur. `advance` takes shares of 1."""
    defined: defaultdict[str, list[Definition]] = defaultdict(list)
    for definition in definitions.find(tokens.sentences):
        defined[definition.key].append(definition)
    chosen = _chosen(tokens, defined)
    ranked = [*chosen, *sorted(set(wanted) - set(chosen))]
    advance(0.3)
    context, mined = Context(tokens, find(tokens, ranked)), []
    for number, key in enumerate(ranked):
        advance(0.7 / len(ranked))
        if not (usages := context.usages(number)):
            continue
        text = _spelling(key, [tokens.sentences[usage.example] for usage in usages[:20]])
        is_name = key in chosen and (
            is_english_name(text) or holds_chinese_name(tokens, chosen[key], len(usages))
        )
        if is_name and key not in wanted and key not in defined:
            continue
        term = Mined(
            key=key,
            text=text,
            uses=sum(usage.uses for usage in usages),
            record_count=len(usages),
            site_count=len({sources[usage.source].site for usage in usages}),
            quotations=list(_quotations(tokens, sources, usages, defined.get(key, []))),
            collocations=context.collocations(number, text),
            related=[ranked[other] for other in context.related(number)],
        )
        mined.append(term)
    return mined


def _chosen(tokens: Tokens, defined: dict[str, list[Definition]]) -> dict[str, Candidate]:
    found: dict[str, Candidate] = {}
    for candidate in scoring.candidates(tokens, _CANDIDATES):
        found.setdefault(candidate.key, candidate)
    explicit = [key for key, each in defined.items() if any(one.is_explicit for one in each)]
    # What a text takes the trouble to define is a term, however seldom it is used.
    sure_place = list(found.values())[min(len(found), MAX_TERMS) // 3].score if found else 0.0
    for candidate in _well_formed(tokens, explicit):
        candidate = found.setdefault(candidate.key, candidate)
        candidate.score = max(candidate.score + _DEFINED_BONUS, sure_place)
    best = sorted(without_typos(tokens, list(found.values())), key=lambda each: (-each.score, each.key))
    return {candidate.key: candidate for candidate in best[:MAX_TERMS]}


def _well_formed(tokens: Tokens, defined: list[str]) -> Iterator[Candidate]:
    """Texts also define whole clauses, and a pattern may catch "this" or a name."""
    found = find(tokens, defined)
    for number, key in enumerate(defined):
        starts, ends = found.start[found.of(number)], found.end[found.of(number)]
        if len(starts):
            words = tokens.stream[starts[0] : ends[0]]
            if tokens.roles[words].min() > Role.FUNCTION and len(words) <= 6:
                sites = set(tokens.site_of[tokens.source_of[tokens.sentence_at[starts]]].tolist())
                yield Candidate(key, words.tolist(), float("-inf"), len(starts), len(sites))


def _spelling(key: str, sentences: list[str]) -> str:
    """Chinese in simplified characters; other words in their usual case, hyphens and number."""
    if not any(character.isascii() for character in key):
        return key
    written = Counter(each[start:end] for each in sentences for start, end in keys.places(key, each))
    # Headings and the starts of sentences have capitals that the term itself doesn't.
    usual = min(
        written,
        key=lambda each: (not each.islower(), len(each) != len(key), -written[each], each),
        default=key,
    )
    return keys.simplified(usual)


def _quotations(
    tokens: Tokens, sources: list[Source], usages: list[Usage], defined: list[Definition]
) -> Iterator[Quotation]:
    """From the sources that define it, and then those that use it most."""
    best_first = sorted(defined, key=lambda each: not each.is_explicit)
    by_source = {int(tokens.source_of[each.sentence]): each for each in reversed(best_first)}
    defining = [usage for usage in usages if usage.source in by_source]
    defining = sorted(defining, key=lambda usage: not by_source[usage.source].is_explicit)[:MAX_DEFINITIONS]
    for usage in list(dict.fromkeys(defining + usages[:MAX_SOURCES]))[:MAX_SOURCES]:
        definition = tokens.sentences[by_source[usage.source].sentence] if usage in defining else ""
        source = sources[usage.source]
        yield Quotation(
            source.record_id, source.version, usage.uses, tokens.sentences[usage.example], definition
        )


# Tells the names of people who are only mentioned, such as the parties of a case, from terms.


def holds_chinese_name(tokens: Tokens, candidate: Candidate, record_count: int) -> bool:
    """A lone surname before one or two characters, or a word that the dictionary calls a name."""
    if record_count >= _WIDELY_USED:
        return False
    spelt = [tokens.words[word] for word in candidate.words]
    roles = tokens.roles[candidate.words].tolist()
    for word, role, following in zip(spelt, roles, [*spelt[1:], ""], strict=True):
        is_surname = role == Role.LONE and 1 <= len(following) <= 2 and roles[-1] != Role.SUFFIX
        is_full_name = role == Role.PROPER and len(word) <= 3
        if (is_surname or is_full_name) and word[0] in words("chinese.surnames"):
            return True
    return False


def is_english_name(spelling: str) -> bool:
    """Always capitalised, and with no everyday word at its end: John Smith, but not Supreme Court."""
    parts = spelling.split()
    return all(map(_CAPITALISED.fullmatch, parts)) and key_of(parts[-1]) not in grammar.everyday_english()
