"""What the elements inside a line say: that it is set in bold, or holds a label and a value, or tags."""

import re

from selectolax.lexbor import LexborHTMLParser

from shared.extract.html import hints
from shared.extract.html.page import FlatPage, Line
from shared.extract.people.layout import FIELD_KINDS, label_kind
from shared.extract.reading import CELL

_SET_OFF = ("dt", "th", "summary", "caption", "legend")
_BOLD = 'b, strong, span[style*="bold"], span[class*="title"]'
_GOES_ON = re.compile("[为是及与和，、,]|包括|主要")
_LONGEST_LABEL = 40
_MOST_ELEMENTS = 3000


def _squeezed(text: str) -> str:
    return "".join(text.split())


class Inline:
    def __init__(self, tree: LexborHTMLParser, page: FlatPage) -> None:
        self.pieces = page.pieces
        self.bold = {_squeezed(node.text()) for node in tree.css(_BOLD)[:_MOST_ELEMENTS]}
        tags = tree.css("span[class] + span[class], a + a")[:_MOST_ELEMENTS]
        self.tags = {
            node.text().strip() for node in tags if "style" not in node.attrs and "lang" not in node.attrs
        }

    def is_set_off(self, line: Line) -> bool:
        if line.hints & hints.TITLE or line.style.partition(".")[0] in _SET_OFF:
            return True
        if len(line.text) > 5 * _LONGEST_LABEL:
            return False
        return _squeezed(line.text) in self.bold or self.bold.issuperset(
            map(_squeezed, self._parts(line) or ["\0"])
        )

    def parted(self, line: Line) -> str:
        """The text, with a cell's edge wherever only the markup parts a label from its value, or two tags."""
        if line.end_piece - line.first_piece < 2 or line.heading or "\n" in line.text:
            return line.text
        parts = self._parts(line)
        if len(parts) < 2 or _squeezed("".join(parts)) != _squeezed(line.text):  # something was masked
            return line.text
        if self.tags.issuperset(parts[1:]) and all(map(_is_tag, parts)) and not label_kind(line.text):
            return CELL.join(parts)
        label = ""
        for count, part in enumerate(parts[:-1][:4], 1):
            label += part
            kind = label_kind(label) if part[-1] not in ":：" else ""
            rest = self._after(line.text, label)
            if not kind or not rest or rest[0] in ":：" or label_kind(line.text):
                continue
            # In running text, a word processor's spans and a link's words end anywhere.
            is_field = (
                kind in FIELD_KINDS and len(rest) < 80 and not rest[0].islower() and rest[-1] not in "。."
            )
            is_field |= kind in ("email", "homepage") and " " not in rest
            is_bold = (
                _squeezed(label) in self.bold and parts[count] not in self.bold and not rest[0].islower()
            )
            goes_on = _GOES_ON.match(rest) or label_kind(line.text.replace("：", ":").partition(":")[0])
            if (is_field or is_bold) and not goes_on:
                return line.text[: -len(rest)].strip() + CELL + rest
        return line.text

    def _parts(self, line: Line) -> list[str]:
        return [
            " ".join(words)
            for piece in self.pieces[line.first_piece : line.end_piece]
            if (words := piece.split())
        ]

    @staticmethod
    def _after(text: str, label: str) -> str:
        left = len(_squeezed(label))
        for place, character in enumerate(text):
            left -= not character.isspace()
            if left < 0:
                return text[place:]
        return ""


def _is_tag(text: str) -> bool:
    return 1 < len(text) <= _LONGEST_LABEL and text[0].isalnum() and text[-1].isalnum() and "@" not in text
