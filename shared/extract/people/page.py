"""A page as the field readers see it: folded, and split only when somebody asks."""

import re
from dataclasses import replace
from functools import cached_property

from shared.extract.people.layout import Pair, footer_start, read_pairs
from shared.extract.people.periods import YEAR
from shared.extract.people.sections import Section, read_sections
from shared.extract.reading import BOLD, BULLET, Block, Content
from shared.text.simplified import fold_words

_HAN = re.compile("[一-鿿]+")
_CARD = 8  # lines after the name
_LONGEST_CARD_LINE = 200


def is_chinese(text: str) -> bool:
    return sum(map(len, _HAN.findall(text))) > len(text) / 10


class PersonPage:
    def __init__(self, content: Content, name: str = "") -> None:
        self.content, self.name = content, name
        blocks = content.blocks or _blocks_of_text(content)
        self._written = "\n".join([content.title, content.window_title, *(block.text for block in blocks)])
        self._folded = fold_words(self._written)
        self.title, self.window_title = content.title, content.window_title
        if self._folded is not self._written:
            self.title, self.window_title = fold_words(self.title), fold_words(self.window_title)
            texts = self._folded.split("\n")[-len(blocks) :]
            blocks = [replace(block, text=text) for block, text in zip(blocks, texts, strict=False)]
        self.blocks = blocks
        self.own = [block for block in blocks if block.zone == "own"]
        self.lines = [block.text for block in self.own]
        self.text = "\n".join(self.lines)

    @cached_property
    def is_chinese(self) -> bool:
        """Told from the opening, since a Chinese profile may go on with pages of English citations."""
        return is_chinese(self.text[:600])

    @cached_property
    def visible_text(self) -> str:
        return fold_words(self.content.visible_text) or self.text

    @cached_property
    def pairs(self) -> list[Pair]:
        return read_pairs([BULLET + block.text if block.bullet else block.text for block in self.own])

    @cached_property
    def side_pairs(self) -> list[Pair]:
        """Pairs of a card that the markup sets beside the body."""
        return read_pairs([block.text for block in self.card if block.zone == "margin"])

    @cached_property
    def name_block(self) -> Block | None:
        """The line that heads the page with the person's name."""
        name = "".join(self.name.split())
        naming = [
            block
            for block in self.blocks[:400]
            if block.zone in ("own", "margin") and len(block.text) < len(name) + 60
            if name and name in "".join(block.text.split()) and (block.heading or not YEAR.search(block.text))
        ]
        early = {id(block) for block in self.own[:25]}
        ranked = (block for block in naming if block.zone == "margin" or id(block) in early or block.heading)
        return min(ranked, key=lambda block: (block.linked > 0.5, block.zone != "own"), default=None)

    @cached_property
    def card(self) -> list[Block]:
        """The short lines around the name, where a post and an employer need no label."""
        shown = [block for block in self.blocks if block.zone in ("own", "margin")]
        head = self.name_block or next(iter(self.own), None)
        at = next((number for number, block in enumerate(shown) if block is head), 0)
        card = [block for block in shown[max(0, at - 1) : at] if block.zone == "own" and block.linked < 0.5]
        for block in shown[at : at + _CARD + 1]:
            if len(block.text.encode()) > _LONGEST_CARD_LINE:
                break
            card.append(block)
        told = {
            id(block)
            for section in self.sections
            if section.kind not in _CARD_KINDS
            for block in section.blocks
        }
        return [block for block in card if id(block) not in told]

    @cached_property
    def sections(self) -> list[Section]:
        return read_sections(self.own, self.name_block)

    def labelled(self, *kinds: str) -> list[Pair]:
        return [pair for pair in (*self.pairs, *(self.side_pairs if self.name else ())) if pair.kind in kinds]

    def as_written(self, words: str) -> str:
        """Undo the folding of words taken from this page."""
        if self._folded is self._written or words.isascii():
            return words
        if (start := self._folded.find(words)) >= 0:
            return self._written[start : start + len(words)]
        parts = re.split(r"([\s，]+)", words)  # lines or clauses that were joined
        return "".join(map(self.as_written, parts)) if len(parts) > 1 and all(parts[::2]) else words


_CARD_KINDS = ("", "biography", "contact")


def _blocks_of_text(content: Content) -> list[Block]:
    """A document has no tree: only its lines, bullets and headings."""
    lines = [line.strip() for line in content.text.split("\n") if line.strip()]
    headings, footer = set(content.headings), footer_start(lines)
    return [
        Block(
            line.removeprefix(BULLET),
            "own" if number < footer else "footer",
            BOLD if line in headings else 0,
            bullet=line.startswith(BULLET),
        )
        for number, line in enumerate(lines)
    ]
