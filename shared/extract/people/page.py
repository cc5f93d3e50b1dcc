"""A page as the field readers see it: folded, and split only when somebody asks."""

import re
from functools import cached_property

from shared.extract.people.layout import Pair, Section, read_pairs, read_sections
from shared.extract.reading import Content
from shared.text.simplified import fold_words
from shared.text.word_lists import pattern

_SITE_ADDRESS = re.compile("(?:学院|学校)?(?:地址|校址)[:：]|联系我们|Contact [Uu]s")
_FOOTER = pattern(r"<contacts.footer>", re.IGNORECASE)
_FOOTER_LINES = 8
_LONGEST_FOOTER_LINE = 250


class PersonPage:
    def __init__(self, content: Content) -> None:
        self.content = content
        self.title = fold_words(content.title)
        self.window_title = fold_words(content.window_title)
        self.text = fold_words(content.text)
        self.headings = [fold_words(heading) for heading in content.headings]

    @cached_property
    def visible_text(self) -> str:
        return fold_words(self.content.visible_text) or self.text

    @cached_property
    def lines(self) -> list[str]:
        """The body, less any footer that was left in it."""
        lines = [line.strip() for line in self.text.split("\n") if line.strip()]
        footer = set(self.footer)
        while len(lines) > 1 and lines[-1] in footer:
            lines.pop()
        return lines[: _footer_start(lines)]

    @cached_property
    def pairs(self) -> list[Pair]:
        return read_pairs(self.lines)

    @cached_property
    def side_pairs(self) -> list[Pair]:
        """Pairs of a card beside the body, told from a footer's by a label that only a person has."""
        body, lines = set(self.lines), self.visible_text.split("\n")
        beside = ["" if line in body else line for line in lines[: _footer_start(lines)]]
        stated = [pair for pair in read_pairs(beside) if ":" in pair.evidence or "：" in pair.evidence]
        personal = {pair.line for pair in stated if pair.kind in ("name", "title", "degree", "personal")}
        card = {line + step for line in personal for step in range(-3, 5)}
        return [pair for pair in stated if pair.line in card]

    @cached_property
    def footer(self) -> list[str]:
        lines = self.visible_text[-2000:].split("\n")
        return [line[:_LONGEST_FOOTER_LINE] for line in lines[_footer_start(lines) :]]

    @cached_property
    def sections(self) -> list[Section]:
        return read_sections(self.lines, set(self.headings))

    def labelled(self, *kinds: str) -> list[Pair]:
        return [pair for pair in (*self.pairs, *self.side_pairs) if pair.kind in kinds]

    def as_written(self, words: str) -> str:
        """Undo the folding of words taken from this page."""
        content = self.content
        if (
            self.text is content.text
            and self.title is content.title
            and self.window_title is content.window_title
        ):
            return words
        for folded, written in (
            (self.text, content.text),
            (self.title, content.title),
            (self.window_title, content.window_title),
            (self.visible_text, content.visible_text),
        ):
            if (start := folded.find(words)) >= 0 and written:
                return written[start : start + len(words)]
        if " " in words:  # a label and its value, joined as evidence
            label, _, value = words.partition(" ")
            return f"{self.as_written(label)} {self.as_written(value) if len(value) < 200 else value}"
        return words


def _is_legal_notice(line: str) -> bool:
    return len(line) < _LONGEST_FOOTER_LINE and bool(_FOOTER().search(line))


def _footer_start(lines: list[str]) -> int:
    """The copyright line near the end, or the site's own address just above it."""
    for number in range(max(1, len(lines) - _FOOTER_LINES), len(lines)):
        if _is_legal_notice(lines[number]):
            above = range(max(1, number - 3), number)
            return next((line for line in above if _SITE_ADDRESS.match(lines[line])), number)
    return len(lines)
