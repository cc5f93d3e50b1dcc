"""A page laid flat: its lines in reading order, and the elements that span them."""

from collections import defaultdict
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

Attributes = dict[str, str | None]


@dataclass(slots=True)
class Line:
    """A paragraph, heading, item, cell or run up to a `<br>`. Only a `<pre>` or a menu has breaks."""

    text: str
    linked: float  # the share of its characters that are inside links
    hints: int  # from the elements that hold this line and no other
    after_image: bool
    first_piece: int = 0  # in `FlatPage.pieces`
    end_piece: int = 0
    style: str = ""  # tag and class of its innermost block; alike lines share it
    box: int = -1  # the smallest box that holds it
    heading: int = 0  # 1 to 6
    bullet: bool = False


@dataclass(slots=True)
class Box:
    """An element that holds two lines or more. Wrappers around the very same lines are one box."""

    start: int
    end: int
    hints: int
    style: str
    parent: int = -1


@dataclass(slots=True)
class Row:
    """A table row. Cell `n` holds the lines from `edges[n]` up to `edges[n + 1]`."""

    edges: list[int]
    table: int
    is_header: bool = True
    holds_table: bool = False
    keeps_columns: bool = False


@dataclass(slots=True)
class Pointer:
    """An element that names another address."""

    node: LexborNode
    tag: str
    attributes: Attributes
    line: int  # the line it stands in, or else the next one
    first_piece: int
    end_piece: int


@dataclass(slots=True)
class Menu:
    """The links of a menu that was taken in one step, as one line."""

    anchors: list[LexborNode]
    labels: list[str]
    line: int


@dataclass(slots=True)
class FlatPage:
    lines: list[Line] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)  # inner before outer; the last is the whole page
    rows: list[Row] = field(default_factory=list)
    pointers: list[Pointer | Menu] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)  # the text nodes that the lines were made of
    # Elements that show no text but tell of the page, such as <meta> and <script>, by tag.
    notes: defaultdict[str, list[LexborNode]] = field(default_factory=lambda: defaultdict(list))
