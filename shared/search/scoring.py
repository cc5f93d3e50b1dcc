"""What a match is worth: BM25 over several views of the text, below a few fixed tiers.

The weights are the same for every kind of text; docs/search.md has what they were measured on.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from shared.index import analyzer
from shared.index.tree import NOTHING, Best, Boost, Constant, Node, Phrase, Terms, each_of, either
from shared.search import matching
from shared.search.query_analysis import SENTENCE_WORDS, AnalyzedText, Span, is_chinese, is_lone_character
from shared.text import words

# Beside a weight of 1 for each stem and each Chinese character.
CHINESE_PAIR = 0.5
NEIGHBOURS = 0.5  # two other words, next to each other as they were typed
TITLE = 0.3
TITLE_WITH_EVERY_WORD = 1.0  # such a query tends to name what it is after
HEADINGS = 0.5  # times the title's weight
CHINESE_TITLE = 0.3  # likewise, for each pair
TRANSLATED_TITLE = 0.35  # likewise
EQUIVALENT = 0.7
LESSER_SENSE = 0.2  # the nth equivalent counts 1 / (1 + n times this)
PASTED_SENSES = 2  # of each term of a pasted text; the best of many is slow to score
LONE_CHARACTER = 0.5  # for its translations
# What a person works on, by field: her whole page, her areas, her papers' titles.
EXPERTISE = {"subjects": 1.0, "areas": 1.0, "papers": 0.5}
BROADER = 0.3  # the subject that a term lies within

# Text scores are means over the query's terms, so they stay below one tier.
TIER = 256.0
AS_TYPED, OWN_PAGE, OWN_PAGE_RESPELT, VERBATIM, WORKS_ON = 16 * TIER, 8 * TIER, 4 * TIER, 2 * TIER, TIER
CONDITION = 32 * TIER  # for each that a person meets, or that her page mentions


def split(score: float) -> tuple[float, float]:
    """The tier and the text score."""
    return divmod(score, TIER)


def text_score(analyses: list[AnalyzedText], title_weight: float, *, is_pasted: bool = False) -> Node:
    text = "\n".join(analyzed.text for analyzed in analyses)
    telling = (analyzed.words[at] for analyzed in analyses for at in analyzed.telling)
    stems = [words.stem(word) for word in telling if not is_chinese(word)]
    # Chinese stop words stay: their characters and pairs say what kind of sentence is wanted.
    units, pairs = stems + list("".join(words.HAN_RUN.findall(words.alike(text)))), words.pairs(text)
    spans = (span for each in analyses for span in (each.whole_senses if is_pasted else each.senses))
    senses = {span.text: span for span in spans}.values()
    translated = [mark for span in senses for mark in analyzer.telling_terms(span.equivalents[0])[1]]
    nodes = [*_weighted("body", stems if is_pasted else units, 1)]
    nodes += _weighted("pairs", pairs, 1 if is_pasted else CHINESE_PAIR)
    for field, weight in ("title", title_weight), ("headings", title_weight * HEADINGS):
        nodes += _weighted(field, stems, weight)
        nodes += _weighted(field, pairs, weight * CHINESE_TITLE)
        nodes += _weighted(field, translated, weight * TRANSLATED_TITLE)
    nodes += (Boost(phrase, NEIGHBOURS) for analyzed in analyses for phrase in _neighbours(analyzed))
    nodes += (_best_equivalent(span, PASTED_SENSES if is_pasted else None) for span in senses)
    return Boost(either(nodes), 1 / max(1, len(units)))


def _weighted(field: str, terms: list[str], weight: float) -> Iterator[Node]:
    """A term that was typed several times counts for more."""
    counts = Counter(terms)
    for times in sorted(set(counts.values())):
        yield Boost(
            Terms(field, tuple(term for term in counts if counts[term] == times)), weight * times**0.5
        )


def own_page_tiers(analyses: list[AnalyzedText]) -> list[Node]:
    spans = [span for analyzed in analyses for span in analyzed.spans]
    named = [span for span in spans if not span.is_common_word]
    return [
        Constant(matching.own_page(spans), OWN_PAGE),
        Constant(matching.own_page_respelt(named), OWN_PAGE_RESPELT),
        Constant(matching.own_page_variant(spans), VERBATIM),
    ]


def expertise_score(analyses: list[AnalyzedText]) -> Node:
    """It treats the two languages alike."""
    terms = [(analyzed, term) for analyzed in analyses for term in analyzed.terms]
    nodes: list[Node] = []
    for analyzed, term in terms:
        parts = analyzed.pieces.get(term.places[0], []) if len(term.places) == 1 else []
        translated = term.equivalents[:2] or [
            " ".join(each for part in parts for each in part.equivalents[:1])
        ]
        forms = [marks for each in (*(term.anchors or [term.text]), *translated) if (marks := _marks(each))]
        broader = term.subject.broader if term.subject else []
        # Among the many terms of a sentence, a subject's single words and its broader subjects add little,
        # and their lists are long.
        if term.subject and len(terms) >= SENTENCE_WORDS:
            forms, broader = [], []
        for field, weight in EXPERTISE.items():
            ways: list[Node] = [
                Boost(Terms(field, marks), 1 / len(marks)) for marks in forms if field != "subjects"
            ]
            if term.subject:
                ways.append(matching.of_subject(term, field))
                ways += (Boost(Terms(field, (each.term,)), BROADER) for each in broader)
            nodes += [Boost(Best(tuple(ways)), weight)] if ways else []
    return Boost(either(nodes), 1 / max(1, len(terms)))


def works_on_tier(analyses: list[AnalyzedText]) -> Node:
    """For the people with every term among their areas or in their papers' titles."""
    groups = (group for analyzed in analyses for group in analyzed.alternatives)
    return Constant(each_of(either(map(matching.in_expertise, group)) for group in groups), WORKS_ON)


def _marks(text: str) -> tuple[str, ...]:
    return () if is_lone_character(text) else analyzer.telling_terms(text)[1]


def verbatim_tier(analyses: list[AnalyzedText], *, of_people: bool) -> list[Node]:
    """For the records that have each run of Chinese, or all the other words, just as they were typed.

    And for the people who work on that, however they word it.
    """
    runs = [
        (run, [term for term in analyzed.terms if term.text in run])
        for analyzed in analyses
        if len(analyzed.words) > 1
        for run in words.HAN_RUN.findall(analyzed.text) or [analyzed.text]
    ]
    typed = {analyzed.words[at] for analyzed in analyses for at in analyzed.telling}
    # Where each run is one word, this would only repeat the tier AS_TYPED.
    if typed.issuperset(run for run, _ in runs):
        return []

    def has(run: str, terms: list[Span]) -> Node:
        works_on = each_of(map(matching.in_expertise, terms)) if of_people else NOTHING
        return either(
            [matching.literal(run), works_on, matching.of_subject(terms[0]) if len(terms) == 1 else NOTHING]
        )

    return [Constant(each_of(has(run, terms) for run, terms in runs), VERBATIM)]


def _neighbours(analyzed: AnalyzedText) -> Iterator[Node]:
    stop = words.stop_words()
    for both in dict.fromkeys(pairwise(analyzed.words)):
        if not any(word in stop or is_chinese(word) for word in both):
            yield Phrase("body", tuple(map(words.stem, both)))


def _best_equivalent(span: Span, most: int | None) -> Node:
    """Only the best one counts, or a word with many senses would outweigh the others."""
    ways: list[Node] = []
    for place, term in enumerate(span.equivalents[:most]):
        field, terms = analyzer.telling_terms(term)
        ways.append(Boost(Terms(field, terms), 1 / max(1, len(terms)) / (1 + LESSER_SENSE * place)))
    return Boost(Best(tuple(ways)), EQUIVALENT * (LONE_CHARACTER if is_lone_character(span.text) else 1))
