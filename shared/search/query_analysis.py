"""A part of a query, cut into words, and its spans: the runs of words that may mean one thing."""

import re
from dataclasses import dataclass, field
from itertools import chain, pairwise

from shared.text import names, spellings, subjects, words
from shared.text.fold import fold
from shared.text.institutions import Institution
from shared.text.subjects import Subject

SENTENCE_WORDS = 4  # fewer are keywords
MAX_SPAN, MAX_NAME_SPAN = 10, 4  # words

_RUN_OR_WORD = re.compile(f"([{words.HAN}]+)|{words.WORD}")
_OR = ("or", "或", "或者")


@dataclass(slots=True)
class Span:
    """One or more neighbouring words, and what would do instead of them."""

    text: str  # folded
    places: range  # of its words
    equivalents: list[str] = field(default_factory=list)  # the likeliest first
    written_keys: list[str] = field(default_factory=list)  # for `name_keys`: this is the person's name
    spelt_keys: list[str] = field(default_factory=list)  # for `name_keys`: this is it, in the other script
    sound_keys: list[str] = field(default_factory=list)  # for `name_sounds`
    variant_keys: list[str] = field(default_factory=list)  # for `name_keys`: in another romanisation
    is_common_word: bool = False
    is_term: bool = False  # its words mean one thing together
    subject: Subject | None = None
    institution: Institution | None = None
    spellings: list[str] = field(default_factory=list)  # those of `equivalents` that are as good as typed
    guesses: list[str] = field(default_factory=list)  # those that only rank, and make no real match
    # A lone character with each of its neighbours in the query, since alone it stands inside too many words.
    anchors: list[str] = field(default_factory=list)

    @property
    def sure_equivalents(self) -> list[str]:
        return [each for each in self.equivalents if each not in self.guesses]

    @property
    def main_senses(self) -> list[str]:
        """Chinese equivalents are ordered by frequency, which says less than a dictionary's order."""
        return self.equivalents[: 1 if is_chinese(self.text) else 2]


@dataclass(slots=True)
class AnalyzedText:
    text: str  # folded
    words: list[str]
    spans: list[Span]
    # A Chinese word that the dictionary lacks is translated piece by piece. By the word's place.
    pieces: dict[int, list[Span]] = field(default_factory=dict)
    terms: list[Span] = field(default_factory=list)  # the known terms and the other telling words, in order

    def find_terms(self) -> None:
        """Subjects are taken first, and the longer before the shorter."""
        free, telling, self.terms = set(range(len(self.words))), set(self.telling), []
        known = (
            span
            for span in self.spans
            if span.is_term or (len(span.places) == 1 and span.places[0] in telling)
        )
        for span in sorted(
            known, key=lambda span: (not span.institution, not span.subject, -len(span.places))
        ):
            if free.issuperset(span.places):
                free -= set(span.places)
                self.terms.append(span)
        self.terms.sort(key=lambda span: span.places[0])

    @property
    def alternatives(self) -> list[list[Span]]:
        """The terms, with those together that an "or" joins."""
        groups: list[list[Span]] = []
        for term in self.terms:
            if groups and self.words[term.places[0] - 1] in _OR:
                groups[-1].append(term)
            else:
                groups.append([term])
        return groups

    def around(self, term: Span) -> list[Span]:
        """The spans that hold all of it, itself among them."""
        return [
            span for span in self.spans if term.places[0] in span.places and term.places[-1] in span.places
        ]

    def words_of(self, term: Span) -> list[Span]:
        telling = set(self.telling).intersection(term.places)
        return [span for span in self.spans if len(span.places) == 1 and span.places[0] in telling]

    @property
    def telling(self) -> list[int]:
        """The places of the words that say something; of them all, if none does."""
        places = range(len(self.words))
        return [at for at in places if self.words[at] not in words.stop_words()] or list(places)

    @property
    def senses(self) -> list[Span]:
        """Whatever has equivalents, each text once."""
        spans = chain(self.spans, *self.pieces.values())
        return list({span.text: span for span in spans if span.equivalents}.values())

    @property
    def whole_senses(self) -> list[Span]:
        """Not those of the words within a term that was translated whole."""
        wholes = [set(term.places) for term in self.terms if term.is_term and term.equivalents]
        return [span for span in self.senses if not any(set(span.places) < whole for whole in wholes)]


def is_chinese(text: str) -> bool:
    return bool(words.HAN_RUN.match(text))


def is_lone_character(text: str) -> bool:
    return len(text) == 1 and is_chinese(text)


def cut(typed: str, max_words: int) -> AnalyzedText:
    """The part with nothing added but the keys of the names that it may hold."""
    folded = fold(typed)
    found = [
        (match[0], match.start()) for match in spellings.ORDINAL.finditer(folded)
    ]  # each word and its start
    for match in _RUN_OR_WORD.finditer(spellings.ORDINAL.sub(lambda each: " " * len(each[0]), folded)):
        at = match.start()
        for word in _chinese_words(match[0]) if match[1] else [match[0]]:
            found.append((word, at))
            at += len(word)
    found.sort(key=lambda each: each[1])
    if len(found) > max_words:
        folded, found = folded[: found[max_words][1]], found[:max_words]
    is_longer = len([word for word, _ in found if word not in words.stop_words()]) > 1
    spans = []
    for first, (_, start) in enumerate(found):
        for last, (word, at) in enumerate(found[first : first + MAX_SPAN], first):
            text = folded[start : at + len(word)]
            if re.search(r"[;!?。、]", text):
                break
            spans.append(Span(text, range(first, last + 1)))
            if last - first < MAX_NAME_SPAN:
                spans[-1].written_keys = [names.key_of(names.without_honorifics(text))]
            spans[-1].anchors = anchors(folded, start) if is_lone_character(text) and is_longer else []
    analyzed = AnalyzedText(folded, [word for word, _ in found], spans)
    analyzed.find_terms()
    return analyzed


def anchors(text: str, at: int) -> list[str]:
    """The character at this place with each neighbour; with a stop word only if it has no other."""
    before, after = text[:at].rstrip()[-1:], text[at + 1 :].lstrip()[:1]
    if not (is_chinese(before) or is_chinese(after)):  # B超, 锂 battery, 甲、乙
        leading = words.characters_and_words(text[:at])[-1:]
        following = words.characters_and_words(text[at + 1 :])[:1]
        spaced = [f"{each} {text[at]}" for each in leading] + [f"{text[at]} {each}" for each in following]
        return [] if "or" in leading + following else spaced
    pairs = {
        pair: other
        for pair, other in ((before + text[at], before), (text[at] + after, after))
        if is_chinese(other)
    }
    return [pair for pair, other in pairs.items() if other not in words.stop_words()] or list(pairs)


def _chinese_words(run: str) -> list[str]:
    # The cutter is told where a subject starts and ends, or it would find 学家 in 经济学家.
    named = (each for each in subjects.find_subjects(run) if each.end - each.start > 2)
    cuts = [0, *(at for each in named for at in (each.start, each.end)), len(run)]
    cut_up = words.chinese_words(" ".join(run[start:end] for start, end in pairwise(cuts)))
    # Or 于伟 would be a stop word and one character.
    is_name = len(cut_up) == len(run) and names.is_chinese_name(run)
    return [run] if is_name else cut_up
