"""Cuts what Bole must not keep about a person. Text that holds nothing of the kind comes back unchanged."""

import re

from shared.privacy import chinese, english
from shared.privacy.erasing import erase
from shared.privacy.fields import cut_fields
from shared.privacy.identity import cut_identity_numbers
from shared.privacy.vocabulary import Span
from shared.text.simplified import fold_with_punctuation

__all__ = ["cut_identity_numbers", "cut_sensitive_facts"]

# A cut can bring two pieces together that make a new fact. Real text settles in two rounds.
MAX_ROUNDS = 8
CELL = "\t"
HAN = re.compile(r"[\u4e00-\u9fff]")
QUOTED = re.compile(r'《[^《》]{1,200}》|“[^“”]{1,300}”|"[^"]{1,300}"')


def cut_sensitive_facts(text: str) -> str:
    """Without identity numbers, sex, age, birth, origin, home, family, religion, politics and health."""
    for _ in range(MAX_ROUNDS):
        before, text = text, cut_prose(cut_fields(cut_identity_numbers(text)))
        if text == before:
            break
    return text


# Cuts facts that have no label, line by line. `chinese` and `english` find them.


def cut_prose(text: str) -> str:
    kept_lines = []
    for line, folded in zip(text.split("\n"), fold_with_punctuation(text).split("\n"), strict=True):
        has_chinese, cues = not folded.isascii() and bool(HAN.search(folded)), english.cues_in(folded)
        spans = (
            [_facts(cell, has_chinese, cues) for cell in folded.split(CELL)] if has_chinese or cues else []
        )
        if not any(spans):
            kept_lines.append(line)
            continue
        cells = zip(line.split(CELL), spans, strict=True)
        kept = [rest for cell, facts in cells if (rest := erase(cell, facts)) or not facts]
        if any(kept):
            kept_lines.append(CELL.join(kept))
    return "\n".join(kept_lines)


def _facts(cell: str, line_has_chinese: bool, cues: frozenset[str]) -> list[Span]:
    has_chinese = line_has_chinese and HAN.search(cell)
    # Titles of works are blanked out, so that nothing in them is taken for a fact.
    cell = QUOTED.sub(lambda title: "_" * len(title[0]), cell)
    return [*(chinese.facts(cell) if has_chinese else ()), *(english.facts(cell, cues) if cues else ())]
