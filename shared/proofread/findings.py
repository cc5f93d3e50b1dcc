"""Finds the errors in a text, and words each as a clerk reads it: a whole word, in the text's own script."""

from collections.abc import Collection, Iterator
from functools import cache

import numpy as np
from opencc import OpenCC

from shared.progress import Advance, unwatched
from shared.proofread import judge, shapes, sounds
from shared.proofread.alphabet import encode
from shared.proofread.correcting import Correction, Corrector
from shared.proofread.finding import Finding, Kind
from shared.proofread.protected import Protection
from shared.proofread.sentences import Sentence, sentences
from shared.text.fold import fold_aligned
from shared.text.words import HAN_RUN

_LEAST_TRADITIONAL = 0.08  # of a paragraph's characters; in traditional text about a third differ
_AROUND = 200  # characters that tell which script a place is in


def find(
    corrector: Corrector, text: str, allowed: Collection[str] = (), advance: Advance = unwatched
) -> list[Finding]:
    """In order, and never overlapping."""
    protection = Protection(fold_aligned(text), set(map(fold_aligned, allowed)))
    every = list(sentences(text))
    distinct = list(dict.fromkeys(sentence.folded for sentence in every))
    corrections = dict(zip(distinct, corrector.correct(distinct, protection, advance), strict=True))
    return [
        finding
        for sentence in every
        if corrections[sentence.folded]
        for finding in _findings(text, sentence, corrections[sentence.folded], protection)
    ]


def _findings(
    text: str, sentence: Sentence, made: list[Correction], protection: Protection
) -> Iterator[Finding]:
    by_place = {each.place + n: each for each in made for n in range(len(each.meant))}
    corrected = "".join(
        by_place[place].meant[place - by_place[place].place] if place in by_place else found
        for place, found in enumerate(sentence.folded)
    )
    for start, end in _words(corrected, sentence, by_place, protection):
        first = sentence.offsets[start]
        found = text[first : first + end - start]
        suggestion = as_written(text, first, corrected[start:end])
        if suggestion == found:
            continue
        within = (by_place[place] for place in range(start, end) if place in by_place)
        least_sure = min(within, key=lambda each: each.confidence)
        spans = _with_neighbours(corrected, start, end)
        left, right = next(((a, b) for a, b in reversed(spans) if b - a > 1), spans[-1])
        yield Finding(
            start=first,
            end=first + len(found),
            found=found,
            suggestion=suggestion,
            kind=_kind(sentence.folded[least_sure.place], least_sure),
            confidence=round(least_sure.confidence, 2),
            word="".join(text[offset] for offset in sentence.offsets[left:right]),
            phrases=tuple(corrected[a:b] for a, b in spans),
        )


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
    corrected: str, sentence: Sentence, changed: dict[int, Correction], protection: Protection
) -> Iterator[tuple[int, int]]:
    """The words that changed. One ends early at a line end or a space, and at a name or a number."""
    is_kept = protection.mask(sentence.folded)
    is_kept[list(changed)] = False
    ends = set(np.cumsum(list(map(len, _shortest_words(corrected)))).tolist())
    ends -= {each.place + 1 for each in changed.values() if len(each.meant) == 2}
    start = 0
    for end in range(1, len(corrected) + 1):
        if (
            end in ends
            or is_kept[end - 1] != is_kept[end]
            or sentence.offsets[end] != sentence.offsets[end - 1] + 1
            or not HAN_RUN.fullmatch(corrected[end - 1 : end + 1])
        ):
            if any(place in changed for place in range(start, end)):
                yield start, end
            start = end


def _kind(found: str, correction: Correction) -> Kind:
    ours, meant = encode(found), encode(correction.meant[0])
    if shapes.glyphs().twins[ours] == meant:
        return "variant"
    least = sounds.NEAR if correction.kind == judge.TYPING else sounds.OTHER_READING
    is_seen = correction.kind == judge.SCANNING and shapes.misreadings().count(ours, meant)[0] > 0
    return "sound" if sounds.likeness(ours, meant)[0] >= least and not is_seen else "shape"


# The model knows only simplified characters. This puts a suggestion into the text's own script.


def as_written(text: str, start: int, meant: str) -> str:
    """`meant`, to stand at `start`. The characters that stay keep their form."""
    forms = _traditional_forms(meant) if _is_traditional(text, start) else []
    return "".join(
        own if fold_aligned(own) == simple or own in written else (*written, simple)[0]
        for own, simple, *written in zip(text[start : start + len(meant)], meant, *forms, strict=True)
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
