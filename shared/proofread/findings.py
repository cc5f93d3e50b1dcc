"""Finds the errors in a text, and words each as a clerk reads it: a whole word, in the text's own script."""

from collections.abc import Collection, Iterator
from functools import cache
from itertools import accumulate

from opencc import OpenCC

from shared.progress import Advance, unwatched
from shared.proofread import judge, shapes, sounds
from shared.proofread.alphabet import encode
from shared.proofread.correcting import Corrector
from shared.proofread.draft import Correction
from shared.proofread.finding import Finding, Kind
from shared.proofread.protected import Protection
from shared.proofread.sentences import Sentence, sentences
from shared.text.fold import fold_aligned
from shared.text.words import HAN_RUN

_LEAST_TRADITIONAL = 0.08  # of a paragraph's characters; in traditional text about a third differ
_GAP = 20  # characters of white space, at most
_AROUND = 200  # characters that tell which script a place is in


def find(
    corrector: Corrector, text: str, allowed: Collection[str] = (), advance: Advance = unwatched
) -> list[Finding]:
    """In order, and never overlapping."""
    allowed = set(map(fold_aligned, allowed))
    protection = Protection(fold_aligned(text), allowed)
    every = list(sentences(text))
    distinct = list(dict.fromkeys(sentence.folded for sentence in every))
    corrections = dict(zip(distinct, corrector.correct(distinct, protection, advance), strict=True))
    return [
        finding
        for sentence in every
        if corrections[sentence.folded]
        for finding in _findings(text, sentence, corrections[sentence.folded], protection)
        if fold_aligned(finding.word) not in allowed  # a missing character stands beside it, not in it
    ]


def _findings(
    text: str, sentence: Sentence, made: list[Correction], protection: Protection
) -> Iterator[Finding]:
    made = [each for each in made if not _is_across_a_gap(text, sentence, each)]
    corrected = sentence.folded
    for each in sorted(made, key=lambda each: (each.start, each.end), reverse=True):
        corrected = each.applied_to(corrected)
    word_ends = set(accumulate(map(len, _shortest_words(corrected)), initial=0))
    cells, causes = _cells(sentence.folded, made, word_ends)
    starts = list(accumulate(map(len, cells), initial=0))  # of each cell, in `corrected`
    may_end = {place for place, start in enumerate(starts) if start in word_ends}
    for start, end in _words(sentence, cells, causes, may_end, protection):
        first = sentence.offsets[start]
        found = text[first : first + end - start]
        suggestion = as_written(text, first, found, "".join(cells[start:end]))
        if suggestion == found:
            continue
        within = (causes[place] for place in range(start, end) if place in causes)
        least_sure = min(within, key=lambda each: each.confidence)
        spans = _with_neighbours(sentence.folded, start, end)
        left, right = next(((a, b) for a, b in reversed(spans) if b - a > 1), spans[-1])
        yield Finding(
            start=first,
            end=first + len(found),
            found=found,
            suggestion=suggestion,
            kind=_kind(sentence.folded, least_sure, sentence.folded[start:end]),
            confidence=round(least_sure.confidence, 2),
            word="".join(text[offset] for offset in sentence.offsets[left:right]),
            phrases=tuple(corrected[a:b] for a, b in _with_neighbours(corrected, starts[start], starts[end]))
            if suggestion
            else (),
        )


def _is_across_a_gap(text: str, sentence: Sentence, correction: Correction) -> bool:
    """What seems missing or extra beside a line end or a space belongs to a word that is broken there."""
    if correction.end - correction.start == len(correction.meant):
        return False
    edges = sentence.folded[max(0, correction.start - 1) : correction.end + 1]
    if not correction.meant:
        return len(edges.split()) > 1 or edges != edges.strip()
    place = sentence.offsets[correction.start - 1] + 1 if correction.start else sentence.offsets[0]
    before, after = text[max(0, place - _GAP) : place].rstrip(), text[place : place + _GAP].lstrip()
    return correction.meant in fold_aligned(before[-1:] + after[:1])


def _cells(
    folded: str, made: list[Correction], word_ends: set[int]
) -> tuple[list[str], dict[int, Correction]]:
    """What each character becomes, and for those that change, why. A missing one joins its own word."""
    cells, causes, growth = list(folded), {}, 0
    for each in sorted(made, key=lambda each: (each.start, each.end)):
        if each.start < each.end:
            for n, place in enumerate(range(each.start, each.end)):
                cells[place], causes[place] = cells[place][:-1] + each.meant[n : n + 1], each
        elif each.start + growth in word_ends and HAN_RUN.match(folded, each.start):
            cells[each.start], causes[each.start] = each.meant + cells[each.start], each
        elif HAN_RUN.match(folded[each.start - 1 : each.start]):
            cells[each.start - 1], causes[each.start - 1] = cells[each.start - 1] + each.meant, each
        else:
            cells[each.start], causes[each.start] = each.meant + cells[each.start], each
        growth += len(each.meant) - (each.end - each.start)
    return cells, causes


def _with_neighbours(corrected: str, start: int, end: int) -> list[tuple[int, int]]:
    """The span with less and less of the Chinese around it."""
    spans = ((start - before, end + after) for before, after in ((0, 2), (2, 0), (1, 0), (0, 1), (0, 0)))
    return [(a, b) for a, b in spans if a >= 0 and b <= len(corrected) and HAN_RUN.fullmatch(corrected[a:b])]


def _shortest_words(folded: str) -> Iterator[str]:
    """违约责任 is 违约 and 责任."""
    import rjieba

    for word in rjieba.cut(folded, False):
        head = next((word[:n] for n in range(2, len(word) - 1) if len(rjieba.cut(word[:n], False)) == 1), "")
        yield from [head, *_shortest_words(word[len(head) :])] if head else [word]


def _words(
    sentence: Sentence,
    cells: list[str],
    causes: dict[int, Correction],
    may_end: set[int],
    protection: Protection,
) -> Iterator[tuple[int, int]]:
    """The words that changed. One ends early at a line end or a space, and at a name or a number."""
    is_kept = protection.mask(sentence.folded)
    is_kept[list(causes)] = False
    start = 0
    for end in range(1, len(cells) + 1):
        if (
            end == len(cells)
            or is_kept[end - 1] != is_kept[end]
            or sentence.offsets[end] != sentence.offsets[end - 1] + 1
            or not HAN_RUN.fullmatch(sentence.folded[end - 1 : end + 1])
            # What is deleted is shown with the word before it, or failing that, with the next.
            or (end in may_end and cells[end] and any(cells[start:end]) and not _is_one(causes, end))
        ):
            if any(place in causes for place in range(start, end)):
                yield start, end
            start = end


def _is_one(causes: dict[int, Correction], place: int) -> bool:
    return place in causes and causes[place] is causes.get(place - 1)


def _kind(folded: str, correction: Correction, word: str) -> Kind:
    import rjieba

    found = folded[correction.start : correction.end]
    if len(found) != len(correction.meant):
        return "extra" if found else "missing"
    if found == correction.meant[::-1]:
        return "swapped"
    ours, meant = encode(found[0]), encode(correction.meant[0])
    if shapes.glyphs().twins[ours] == meant:
        return "variant"
    least = sounds.NEAR if correction.kind == judge.TYPING else sounds.OTHER_READING
    is_seen = correction.kind == judge.SCANNING and shapes.misreadings().count(ours, meant)[0] > 0
    if sounds.likeness(ours, meant)[0] < least or is_seen:
        return "shape"
    return "word" if len(word) > 1 and len(rjieba.cut(word, False)) == 1 else "sound"


# The model knows only simplified characters. This puts a suggestion into the text's own script.


def as_written(text: str, start: int, found: str, meant: str) -> str:
    """`meant`, to stand for `found` at `start`. The characters that stay keep their form."""
    forms = _traditional_forms(meant) if _is_traditional(text, start) else []
    return "".join(
        next((own for own in found if fold_aligned(own) == simple or own in written), (*written, simple)[0])
        for simple, *written in zip(meant, *forms, strict=True)
    )


def _is_traditional(text: str, place: int) -> bool:
    around = "".join(HAN_RUN.findall(text[max(0, place - _AROUND) : place + _AROUND]))
    differing = sum(own != simple for own, simple in zip(around, fold_aligned(around), strict=True))
    return differing > _LEAST_TRADITIONAL * len(around)


def _traditional_forms(simplified: str) -> list[str]:
    """Taiwan's, then OpenCC's standard one."""
    forms = (_converter(name).convert(simplified) for name in ("s2tw", "s2t"))
    return [form for form in forms if len(form) == len(simplified)]


@cache
def _converter(name: str) -> OpenCC:
    return OpenCC(name)
