"""Which records count as having a word, an item, or a name."""

from collections.abc import Iterator
from functools import lru_cache

from shared.index import analyzer
from shared.index.tree import NOTHING, Node, Phrase, Terms, any_of, each_of, either
from shared.search.query_analysis import SENTENCE_WORDS, AnalyzedText, Span, is_chinese, is_lone_character
from shared.text import names, words
from shared.text.fold import fold


@lru_cache(maxsize=5000)
def literal(folded: str, field: str = "body") -> Node:
    """These very characters and words, in any inflection."""
    units, pairs = tuple(words.units(folded)), tuple(words.pairs(folded))
    if field == "body" and pairs and len(pairs) == len(units) - 1:  # one run of Chinese
        return Phrase("pairs", pairs)  # far shorter lists than single characters have
    return Phrase(field, units) if units else NOTHING


def own_page(spans: list[Span]) -> Node:
    """The records of the people whom these spans name, as typed."""
    return any_of("name_keys", (key for span in spans for key in span.written_keys))


def own_page_respelt(spans: list[Span]) -> Node:
    """Likewise, of those whose name is written in the other script."""
    spelt = any_of("name_keys", (key for span in spans for key in span.spelt_keys))
    return either([spelt, any_of("name_sounds", (key for span in spans for key in span.sound_keys))])


def as_typed(analyzed: AnalyzedText, place: int) -> Node:
    """The word itself. A name counts in any spelling, unless it is also a common word."""
    spans = [span for span in analyzed.spans if place in span.places]
    named = [span for span in spans if not span.is_common_word]
    return either([literal(analyzed.words[place]), own_page(spans), own_page_respelt(named)])


def in_any_way(analyzed: AnalyzedText, place: int, field: str = "body") -> Node:
    word, spans = analyzed.words[place], [span for span in analyzed.spans if place in span.places]
    pieces = analyzed.pieces.get(place)  # a record with the word has its pieces, which are quicker to find
    ways = [_in_pieces(pieces, field) if pieces else literal(word, field)]
    ways += (way for span in spans for way in _equivalents(span, field))
    if field == "body":
        ways += [own_page(spans), own_page_respelt(spans)]
        ways.append(_partly_named(analyzed, spans))
    return either(ways)


def every_word(analyzed: AnalyzedText, field: str = "body") -> Node:
    return each_of(in_any_way(analyzed, place, field) for place in analyzed.telling)


def some_word(analyzed: AnalyzedText) -> Node:
    """A word, a pair of characters out of one, or a translation. It includes all of `every_word`."""
    telling = [analyzed.words[place] for place in analyzed.telling]
    ways = [own_page(analyzed.spans), own_page_respelt(analyzed.spans)]
    if len(telling) >= SENTENCE_WORDS:
        # `every_word` would be slow here, so its ways of matching are taken singly.
        terms = [term for span in analyzed.senses for term in span.equivalents]
        ways += (_in_pieces(pieces, "body") for pieces in analyzed.pieces.values())
        ways.append(any_of("name_parts", [word for word in telling if not is_chinese(word)]))
    else:
        # Among keywords a lone character is mostly a scrap of a word, and a lesser sense another subject.
        senses = [span for span in analyzed.senses if not is_lone_character(span.text)] or analyzed.senses
        terms = [term for span in senses for term in span.main_senses]
        telling = [word for word in telling if not is_lone_character(word)] or telling
        ways += [every_word(analyzed), _partly_named(analyzed, analyzed.spans)]
    ways += (way for word in telling for way in _marks(word))
    return either([*ways, *(each_of(_marks(term)) for term in terms)])


def in_main_sense(analyzed: AnalyzedText) -> Node:
    """Every word in its likeliest translations. Leaving records out by lesser ones would cut too much."""
    ways = []
    for place in analyzed.telling:
        spans = [span for span in analyzed.spans if place in span.places and span.equivalents]
        ways.append(either(literal(fold(term)) for span in spans for term in span.main_senses))
    return each_of(ways)


def named(typed: str, analyzed: AnalyzedText) -> Node:
    """`name:`: the whole name in any spelling, or a surname or given name."""
    whole = [span for span in analyzed.spans if len(span.places) == len(analyzed.words)]
    ways = [own_page(whole), own_page_respelt(whole)]
    if is_chinese(key := names.key_of(typed)):
        ways.append(any_of("name_parts", [key]))
    elif parts := names.latin_words(typed):
        ways.append(each_of(any_of("name_parts", [part]) for part in parts))
    return either(ways)


def on_site(address: str) -> Node:
    return any_of("sites", ["/".join(analyzer.site_path(address))[: analyzer.MAX_KEY]])


def _partly_named(analyzed: AnalyzedText, spans: list[Span]) -> Node:
    """The people with such a surname or given name in pinyin: Zeng, or Prof. Zeng."""
    keys = (key for span in spans if not span.is_common_word for key in span.sound_keys)
    return any_of("name_parts", (key for key in keys if key in analyzed.words and len(key) > 1))


def _in_pieces(pieces: list[Span], field: str) -> Node:
    return each_of(either([literal(each.text, field), *_equivalents(each, field)]) for each in pieces)


def _marks(text: str) -> list[Node]:
    field, terms = analyzer.telling_terms(text)
    return [Terms(field, (term,)) for term in terms]


def _equivalents(span: Span, field: str) -> Iterator[Node]:
    return (literal(fold(each), field) for each in span.equivalents)
