"""Which records count as having a word, an item, or a name."""

from collections.abc import Iterator
from functools import lru_cache

from shared.index import analyzer
from shared.index.tree import NOTHING, Bool, Node, Phrase, Terms, any_of, each_of, either
from shared.lexicon.keys import spaced
from shared.search.query_analysis import SENTENCE_WORDS, AnalyzedText, Span, is_chinese, is_lone_character
from shared.text import names, words
from shared.text.fold import fold

EXPERTISE = ("areas", "papers")  # fields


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


def own_page_variant(spans: list[Span]) -> Node:
    """Likewise, in Wade-Giles, with a Cantonese surname, or by pinyin initials."""
    rare = [span for span in spans if not span.is_common_word]
    spelt = any_of("name_keys", (key for span in rare for key in span.variant_keys))
    return either([spelt, any_of("name_variants", (key for span in rare for key in span.sound_keys))])


def bearers(span: Span) -> Node:
    """The people of this very name, in either script. The span needs no expansion."""
    return either([own_page([span]), any_of("name_sounds", span.written_keys)])


def mention(name: str, field: str = "body") -> Node:
    """Of an institution or the like. 东北大学 holds 北大 only by chance."""
    node = literal(folded := fold(name), field)
    is_short = is_chinese(folded) and folded.endswith("大")
    return Bool(must=(node,), must_not=(literal(f"{folded}学", field),)) if is_short else node


def _written(term: Span, field: str = "body") -> Node:
    if term.institution:
        return mention(term.text, field)
    return either(literal(each, field) for each in term.anchors or [spaced(term.text), *term.spellings])


def of_subject(term: Span, field: str = "subjects") -> Node:
    """The people whose page names it in any way, or what lies within it."""
    return Terms(field, (term.subject.term,)) if term.subject else NOTHING


def in_expertise(term: Span) -> Node:
    """The people with it among their areas or in their papers' titles, as typed or translated."""
    if term.subject:
        return either(of_subject(term, field) for field in EXPERTISE)
    forms = [analyzer.marks(fold(each)) for each in (term.text, *term.main_senses)]
    return either(each_of(Terms(field, (mark,)) for mark in marks) for field in EXPERTISE for marks in forms)


def as_typed(analyzed: AnalyzedText, term: Span, *, of_people: bool) -> Node:
    """The term itself. A name counts in any spelling, unless it is also a common word.

    What a person works on counts in either language.
    """
    spans = analyzed.around(term)
    named = [span for span in spans if not span.is_common_word]
    ways = [_written(term), own_page(spans), own_page_respelt(named)]
    if term.institution:
        ways += (mention(each) for each in term.equivalents)
    if of_people:
        ways.append(of_subject(term) if term.subject else in_expertise(term))
    return either(ways)


def in_any_way(analyzed: AnalyzedText, term: Span, field: str = "body") -> Node:
    """A term is there whole or in translation, never as its scattered words."""
    spans = analyzed.around(term)
    pieces = analyzed.pieces.get(term.places[0]) if len(term.places) == 1 else None
    # A record with the word has its pieces, which are quicker to find.
    ways = [_in_pieces(pieces, field) if pieces else _written(term, field)]
    ways += (way for span in spans for way in _equivalents(span, field))
    if len(term.places) > 1 and not term.equivalents:  # a mined term is translated word by word
        ways.append(each_of(either(_equivalents(word, field)) for word in analyzed.words_of(term)))
    if field == "body":
        ways += [of_subject(term), own_page(spans), own_page_respelt(spans), own_page_variant(spans)]
        ways.append(_partly_named(analyzed, spans))
    elif term.institution:
        ways.append(any_of("organization", [term.institution.name]))
    return either(ways)


def every_word(analyzed: AnalyzedText, field: str = "body") -> Node:
    return each_of(
        either(in_any_way(analyzed, term, field) for term in group) for group in analyzed.alternatives
    )


def some_word(analyzed: AnalyzedText) -> Node:
    """A word, a pair of characters out of one, or a translation. It includes all of `every_word`.

    A lone character is mostly a scrap of a word, so it finds nothing by itself.
    """
    spans = analyzed.spans
    ways = [
        own_page(spans),
        own_page_respelt(spans),
        own_page_variant(spans),
        *map(of_subject, analyzed.terms),
    ]
    if len(analyzed.terms) < SENTENCE_WORDS:
        ways += [every_word(analyzed), _partly_named(analyzed, spans)]
        terms = [term for term in analyzed.terms if not is_lone_character(term.text)] or analyzed.terms
        return either([*ways, *(way for term in terms for way in _loosely(analyzed, term))])
    # `every_word` would be slow here, so its ways of matching are taken singly.
    telling = [analyzed.words[place] for place in analyzed.telling]
    ways += (_in_pieces(pieces, "body") for pieces in analyzed.pieces.values())
    ways.append(any_of("name_parts", [word for word in telling if not is_chinese(word)]))
    whole = [word for word in telling if not is_lone_character(word)] or telling
    ways += (way for word in whole for way in _marks(word))
    ways += (_written(term) for term in analyzed.terms if term.anchors)
    return either([*ways, *(each_of(_marks(term)) for span in analyzed.senses for term in span.equivalents)])


def _loosely(analyzed: AnalyzedText, term: Span) -> Iterator[Node]:
    """Among keywords a lesser sense is another subject, and one word of a term says nothing."""
    if term.is_term:
        yield in_any_way(analyzed, term)
        parts = [] if term.institution else analyzed.words_of(term)
        whole = [word for word in parts if not is_lone_character(word.text)]
        if whole[1:]:
            yield each_of(
                either([_written(word), *map(literal, map(fold, word.equivalents))]) for word in whole
            )
        yield Terms("areas", tuple(each.term for each in term.subject.broader)) if term.subject else NOTHING
        return
    yield from [_written(term)] if term.anchors else _marks(term.text)
    pieces = (each for each in analyzed.pieces.get(term.places[0], ()) if not is_lone_character(each.text))
    yield from (
        each_of(_marks(each)) for span in (*analyzed.around(term), *pieces) for each in span.main_senses
    )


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
    ways = [own_page(whole), own_page_respelt(whole), own_page_variant(whole)]
    ways.append(any_of("name_variants", [names.key_of(typed)]))  # Wong is in the dictionary too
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
    return each_of(either([_written(each, field), *_equivalents(each, field)]) for each in pieces)


def _marks(text: str) -> list[Node]:
    field, terms = analyzer.telling_terms(text)
    return [Terms(field, (term,)) for term in terms]


def _equivalents(span: Span, field: str) -> Iterator[Node]:
    return (
        mention(each, field) if span.institution else literal(fold(each), field)
        for each in span.sure_equivalents
    )
