"""Compares quoted words with an article. Punctuation, script and the way of writing a number don't count."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from itertools import accumulate, combinations, pairwise

from shared.text.fold import fold_aligned
from shared.text.numerals import value_of

Span = tuple[int, int]
Block = tuple[int, int, int]  # a run of tokens: its start in a passage and in an article, and its length

_DIGIT = r"[\d零〇一二两三四五六七八九十百千万]"
_TOKEN = re.compile(
    rf"(?P<item>(?<!第)\({_DIGIT}{{1,3}}\)|【[^】]{{1,40}}】)|(?P<number>{_DIGIT}(?:\s*{_DIGIT})*)|[^\W_]"
)
_ELLIPSIS = re.compile(r"[…⋯]|\.{2,}|。{2,}|·{3,}|\((?:中|下|以下)?略\)")
_SENTENCE = re.compile("[^。;:\0]+")
_PAUSE = re.compile(r"[,。;:\n]")
_STOP = re.compile("[。;:]")
_NEGATIONS = "不非未无"
_SENSES = (
    ("must", "应当 应 应该 必须 须"),
    ("may", "可以 可 有权"),
    ("may not", "不得 不能 不应 不可以 禁止 无权"),
    ("over", "以上"),
    ("under", "以下 以内"),
)
_OPPOSED = {frozenset(each) for each in (*combinations(("must", "may", "may not"), 2), ("over", "under"))}
_TRIED = 3  # sentences of an article, for one passage
_FIRST_NUMBER = 0xF0000  # each number is one private character
_NUMBERS = 0xFFF0


@dataclass(frozen=True)
class Wording:
    """A text as its tokens, one character each."""

    folded: str
    tokens: str
    spans: list[Span]

    @classmethod
    def of(cls, text: str, shift: int = 0) -> "Wording":
        """`shift` is added to each span."""
        folded = fold_aligned(text)
        found = [match for match in _TOKEN.finditer(folded) if not match["item"]]
        tokens = "".join(_number(each[0]) if each["number"] else each[0] for each in found)
        return cls(folded, tokens, [(each.start() + shift, each.end() + shift) for each in found])

    @cached_property
    def sentences(self) -> list[Span]:
        """In tokens."""
        starts = [0]
        while starts[-1] < len(self.tokens):
            starts.append(self.reach(starts[-1] + 1, 1, _STOP))
        return list(pairwise(starts))

    def span(self, start: int, end: int) -> Span:
        return self.spans[start][0], self.spans[end - 1][1]

    def reach(self, place: int, step: int, sign: re.Pattern[str] = _PAUSE) -> int:
        """The nearest place between tokens, in that direction, where such a sign stands."""
        while 0 < place < len(self.spans):
            if sign.search(self.folded, self.spans[place - 1][1], self.spans[place][0]):
                break
            place += step
        return place


@dataclass(frozen=True, slots=True)
class Passage:
    """A sentence of a quotation, or what an ellipsis leaves of one. At an open end, it may stop anywhere."""

    wording: Wording
    starts_open: bool
    ends_open: bool


@dataclass(frozen=True, slots=True)
class Difference:
    quoted: Span
    enacted: Span  # in the article


@dataclass(frozen=True, slots=True)
class Comparison:
    length: int  # of the quotation, in tokens
    agreeing: int
    distance: int  # the tokens that only one of the two has
    differences: list[Difference]

    @property
    def likeness(self) -> float:
        return self.agreeing / max(1, self.length)

    @property
    def is_exact(self) -> bool:
        return not self.distance

    @classmethod
    def total(cls, every: list["Comparison"]) -> "Comparison":
        differences = [difference for each in every for difference in each.differences]
        return cls(
            sum(each.length for each in every),
            sum(each.agreeing for each in every),
            sum(each.distance for each in every),
            differences,
        )


def turns_the_sense(quoted: str, enacted: str) -> bool:
    """Whether no rewording would put the one for the other: 可以 for 应当, 以下 for 以上, another figure."""
    ours, theirs = (Wording.of(each).tokens for each in (quoted, enacted))
    while ours and theirs and ours[-1] == theirs[-1] and _is_a_number(ours[0]):
        ours, theirs = ours[:-1], theirs[:-1]
    if len(ours) == len(theirs) == 1 and _is_a_number(ours) and _is_a_number(theirs):
        return True
    senses = [
        next((sense for sense, words in _SENSES if each in words.split()), "") for each in (ours, theirs)
    ]
    return frozenset(senses) in _OPPOSED


def _is_a_number(token: str) -> bool:
    return ord(token) >= _FIRST_NUMBER


def passages(packed: str, span: Span) -> Iterator[Passage]:
    quoted = _ELLIPSIS.sub(lambda dots: "\0" * len(dots[0]), packed[span[0] : span[1]])
    for match in _SENTENCE.finditer(quoted):
        wording = Wording.of(match[0], span[0] + match.start())
        if wording.tokens:
            before, after = quoted[: match.start()][-2:], quoted[match.end() :][:2]
            yield Passage(wording, not before or "\0" in before, len(after) < 2 or "\0" in after)


def compare(passage: Passage, article: Wording) -> Comparison:
    """Whole sentences and items may be left out unmarked, as courts do, so each is looked for by itself."""
    ours, theirs = passage.wording.tokens, article.tokens
    for match in re.finditer(re.escape(ours), theirs):
        if _edges(passage, article, *match.span()) == match.span():
            return Comparison(len(ours), len(ours), 0, [])
    pairs = {ours[start : start + 2] for start in range(len(ours) - 1)}
    likeliest = sorted(
        article.sentences, key=lambda each: -sum(pair in theirs[slice(*each)] for pair in pairs)
    )
    tried = filter(None, (_agreeing(ours, article, sentence) for sentence in likeliest[:_TRIED]))
    return min(
        (_aligned(passage, article, blocks) for blocks in tried),
        key=lambda each: each.distance,
        default=Comparison(len(ours), 0, len(ours), []),
    )


def _aligned(passage: Passage, article: Wording, blocks: list[Block]) -> Comparison:
    ours = passage.wording.tokens
    # What the quotation has before and after the agreeing blocks stands for the rest of the article's clause.
    lead, trail = blocks[0][0], len(ours) - blocks[-1][0] - blocks[-1][2]
    first, last = blocks[0][1], blocks[-1][1] + blocks[-1][2]
    start, end = _edges(passage, article, first, last)
    if lead:
        start = article.reach(first, -1)
        start = start if first - start <= 2 * lead + 4 else first - lead
    if trail:
        end = article.reach(last, 1)
        end = end if end - last <= 2 * trail + 4 else last + trail
    stops = [(0, start, 0), *blocks, (len(ours), end, 0)]
    differences = [
        _difference(passage.wording, article, (a + size, next_a), (b + size, next_b), size, next_size)
        for (a, b, size), (next_a, next_b, next_size) in pairwise(stops)
        if (a + size, b + size) != (next_a, next_b)
    ]
    agreeing = sum(size for *_starts, size in blocks)
    return Comparison(len(ours), agreeing, len(ours) + end - start - 2 * agreeing, differences)


def _number(written: str) -> str:
    value = value_of("".join(written.split()))
    return chr(_FIRST_NUMBER + (sum(map(ord, written)) if value is None else value) % _NUMBERS)


def _edges(passage: Passage, article: Wording, start: int, end: int) -> Span:
    """How much of the article a passage has to have, if it has this much."""
    is_negated = start > 0 and article.tokens[start - 1] in _NEGATIONS and article.reach(start, -1) < start
    return (
        start - is_negated if passage.starts_open else article.reach(start, -1),
        end if passage.ends_open else article.reach(end, 1),
    )


def _agreeing(ours: str, article: Wording, sentence: Span) -> list[Block]:
    """The runs that both have, in and around that sentence. Chance agreements are left out."""
    longest = SequenceMatcher(
        None, ours, article.tokens[slice(*sentence)], autojunk=False
    ).find_longest_match()
    if longest.size < min(3, len(ours)):
        return []
    offset = sentence[0] + longest.b - longest.a  # where the passage would start
    start, end = min(sentence[0], max(0, offset)), max(sentence[1], offset + len(ours))
    blocks = SequenceMatcher(None, ours, article.tokens[start:end], autojunk=False).get_matching_blocks()
    kept = [
        (a, b + start, size)
        for a, b, size in blocks
        if size > 1 or (size and a in (0, len(ours) - 1) and abs(b + start - a - offset) < 3)
    ]
    for outer, inner in (0, 1), (-1, -2):
        while kept[1:] and _is_from_another_clause(kept[outer], kept[inner]):
            del kept[outer]
    return kept


def _is_from_another_clause(outer: Block, inner: Block) -> bool:
    """It is short, and lies much further from the rest in the article than in the quotation."""
    return outer[2] < 5 and abs(outer[1] - inner[1]) - abs(outer[0] - inner[0]) > 3 * outer[2]


def _difference(
    ours: Wording, article: Wording, quoted: Span, enacted: Span, before: int, after: int
) -> Difference:
    """Widened into what agrees `before` and `after`: to whole words, and so that no side is empty."""
    import rjieba

    start, end = quoted
    word_starts = set(accumulate(map(len, rjieba.cut(ours.tokens, False)), initial=0))
    left = next((n for n in range(min(3, before // 2) + 1) if start - n in word_starts), 0)
    right = next((n for n in range(min(3, after // 2) + 1) if end + n in word_starts), 0)
    if not left + right and (start == end or enacted[0] == enacted[1]):
        left, right = (0, 1) if after else (1, 0)
    return Difference(
        ours.span(start - left, end + right), article.span(enacted[0] - left, enacted[1] + right)
    )
