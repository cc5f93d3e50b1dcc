"""Finds what else the words of a query could be written as."""

import re
from collections.abc import Iterator
from itertools import chain

from shared.index import analyzer
from shared.index.indexer import Index
from shared.index.tree import Node, Phrase, any_of, either
from shared.search.query_analysis import SENTENCE_WORDS, AnalyzedText, Span, is_chinese
from shared.search.stored import searchable
from shared.store import synonyms
from shared.text import dictionary, names, words

MAX_TRANSLATED = 5  # words together; only an admin's pair may be longer
MAX_PART_SENSES = 3
MAX_NAMESAKES = 6  # records read to learn how a name in pinyin is written in Chinese
_SOLID = re.compile(r"(?=[0-9]*[a-z])[a-z0-9]{4,24}")
_IN_TWO_PARTS = re.compile(r"([a-z][a-z0-9]*)[-._/]([a-z0-9]+)")


def expand(index: Index, analyzed: AnalyzedText) -> None:
    """Add admins' synonyms, translations, and the spellings of names and compounds."""
    lexicon = dictionary.load(index.database.settings.home)
    stop = words.stop_words()
    for span in analyzed.spans:
        own = [analyzed.words[at] for at in span.places]
        if len(own) <= MAX_TRANSLATED:
            if not stop.issuperset(own):
                _translate(span, own, lexicon)
            _spell(span, is_alone=len(own) == len(analyzed.words))
        if len(own) == 1 and is_chinese(span.text) and not span.is_common_word and span.text not in stop:
            pieces = [Span(each, span.places, lexicon.english(each)) for each in _pieces(span.text, lexicon)]
            # The characters of a name mean nothing, one by one.
            if len(pieces) < len(span.text) or not names.is_chinese_name(span.text):
                analyzed.pieces[span.places[0]] = [piece for piece in pieces if piece.text not in stop]
    _thin_out_parts(analyzed)
    if len(analyzed.telling) < SENTENCE_WORDS:  # a sentence finds its record by its other words
        _add_compounds(index, analyzed)
    _add_synonyms(index, analyzed)
    _add_chinese_names(index, [span for span in analyzed.spans if span.sound_keys and _is_pinyin(span)])
    for span in chain(analyzed.spans, *analyzed.pieces.values()):
        if span.equivalents[1:]:
            span.equivalents = _each_once(span.equivalents)


def _each_once(terms: list[str]) -> list[str]:
    """To search, solid-state and solid states are one term."""
    by_key: dict[str, str] = {}
    for term in terms:
        by_key.setdefault(synonyms.key_of(term), term)
    return list(by_key.values())


def _translate(span: Span, own: list[str], lexicon: dictionary.Dictionary) -> None:
    if words.HAN_RUN.fullmatch(joined := span.text.replace(" ", "")):
        span.equivalents = lexicon.english(joined)
    elif span.text.isascii() and len(span.text) > 1 and not span.text.isdigit():
        span.equivalents = lexicon.chinese(" ".join(own))
        span.equivalents += _spelt_out(span, lexicon)
    # A famous person's name is in the dictionary too, but it is still a name.
    if is_chinese(span.text):
        span.is_common_word = any(not term[0].isupper() for term in span.equivalents)
    else:
        span.is_common_word = bool(span.equivalents) and len(own) == 1


def _spelt_out(span: Span, lexicon: dictionary.Dictionary) -> list[str]:
    """What an abbreviation stands for: NLP and natural language processing share a translation."""
    terms = lexicon.english(span.equivalents[0]) if span.equivalents else []
    if span.text.upper() not in terms:
        return []
    return [term for term in terms if "".join(re.findall(r"\b\w", term)).lower() == span.text]


def _spell(span: Span, *, is_alone: bool) -> None:
    key = names.key_of(names.without_honorifics(span.text))
    if not is_chinese(key):
        span.sound_keys = span.written_keys
    elif names.is_chinese_name(key) or (is_alone and len(key) < 4 and not span.is_common_word):
        readings = names.readings(key)
        span.spelt_keys = [each for reading in readings for each in reading.both_orders()]
        if readings and not span.is_common_word and names.is_chinese_name(key):
            likeliest = (each for each in readings[:3] if each.given == readings[0].given)
            span.equivalents += [name for reading in likeliest for name in reading.spellings()]


def _thin_out_parts(analyzed: AnalyzedText) -> None:
    """Once "regular expression" is translated whole, the lesser senses of "expression" are only noise."""
    wholes = [span.places for span in analyzed.spans if span.equivalents and len(span.places) > 1]
    for span in analyzed.spans:
        if len(span.places) == 1 and any(span.places[0] in whole for whole in wholes):
            del span.equivalents[MAX_PART_SENSES:]


def _pieces(word: str, lexicon: dictionary.Dictionary) -> Iterator[str]:
    while word:
        length = next((end for end in range(min(len(word), 8), 1, -1) if lexicon.english(word[:end])), 1)
        yield word[:length]
        word = word[length:]


def _add_synonyms(index: Index, analyzed: AnalyzedText) -> None:
    spans = list(chain(analyzed.spans, *analyzed.pieces.values()))
    with index.database.read() as connection:
        found = synonyms.equivalents(connection, [span.text for span in spans])
    for span in spans:
        span.equivalents = found.get(span.text, []) + span.equivalents


def _add_compounds(index: Index, analyzed: AnalyzedText) -> None:
    for span in analyzed.spans:
        # Or "carpet" would find "car, pet".
        if not span.is_common_word and (form := other_form(index, span.text)):
            span.equivalents = [form, *span.equivalents]


def _is_pinyin(span: Span) -> bool:
    return len(span.sound_keys[0]) > 3 and names.may_be_pinyin(span.sound_keys[0])


def _add_chinese_names(index: Index, spans: list[Span]) -> None:
    """Zeng Wei could be many names; the records say which, so that mentions of those are found too."""
    if not spans:
        return
    bearers = index.search(any_of("name_sounds", (span.sound_keys[0] for span in spans)), MAX_NAMESAKES)
    for record in searchable(index.database, bearers.scores):
        sounds = analyzer.name_terms(record).sounds
        chinese = list(filter(None, map(names.chinese_part, analyzer.names_of(record) or [record.title])))
        for span in spans:
            if span.sound_keys[0] in sounds:
                span.equivalents = chinese[:1] + span.equivalents


# A word that some write solid and others in two parts: nodejs and Node.js, GPT-4 and gpt4.
#
# No list knows them all, so the index is asked which of the possible forms its records have.


def other_form(index: Index, folded: str) -> str | None:
    """`node js` for `nodejs`, and `nodejs` for `node.js`, if some record has that."""
    if parts := _IN_TWO_PARTS.fullmatch(folded):
        forms = [parts[1] + parts[2]]
    else:
        forms = _cuts(folded) if _SOLID.fullmatch(folded) else []
    if len(forms) > 1 and not index.count(either(map(_having, forms))):  # one question settles most words
        return None
    return next((form for form in forms if index.count(_having(form))), None)


def _cuts(word: str) -> list[str]:
    """The most even first."""
    places = sorted(range(1, len(word)), key=lambda at: abs(2 * at - len(word)))
    return [f"{word[:at]} {word[at:]}" for at in places if _may_be_parts(word[:at], word[at:])]


def _may_be_parts(head: str, tail: str) -> bool:
    is_scrap = len(tail) == 1 and tail.isalpha()  # as the s of a plural; a head may be one letter: X-ray
    is_in_a_number = head[-1].isdigit() and tail[0].isdigit()
    return not (is_scrap or is_in_a_number) and words.stop_words().isdisjoint((head, tail))


def _having(form: str) -> Node:
    return Phrase("body", tuple(words.units(form)))
