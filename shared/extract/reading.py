"""What reading one page or file gives.

Body text is plain text with one block a line: a list item starts with `BULLET`, the cells of a table
row are joined by `CELL`, and a heading is a line that is also in `headings`.
"""

import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, NamedTuple

from shared.extract.profile import Profile

BULLET = "• "
CELL = "\t"
BOLD = 7  # the rank of a line that is set off, but is no <h1> to <h6>

_NAME_OPENING = re.compile(
    r"([一-鿿])\s*([一-鿿])(?![一-鿿]{7})|(?:(?:Dr|Prof|Professor|Mr|Ms)\.? )*(?:\w\. ?)*"
    r"(\w[\w'-]+),? (?:\w\.? )*(\w[\w'-]+)"
)

FileType = Literal["html", "pdf", "docx", "doc", "rtf", "txt", "png", "jpeg", "tiff"]
Zone = Literal["own", "margin", "menu", "footer"]  # a margin holds the few words of a masthead or a sidebar
LinkKind = Literal["anchor", "frame", "refresh", "embed", "feed"]


class Link(NamedTuple):
    url: str  # absolute http(s), without a fragment unless that is a route, escapes untouched
    anchor: str = ""
    context: str = ""  # the words around it
    kind: LinkKind = "anchor"
    in_body: bool = False  # in the page's own content, not in its menus or footer
    nofollow: bool = False
    rel_next: bool = False
    selected: bool = False  # inside, or itself, an element that the caller's CSS selector matches


# From all of its fields in order. A page has hundreds, and this takes a quarter of the constructor's time.
link_of: Callable[[tuple[Any, ...]], Link] = partial(tuple.__new__, Link)


class LinkNeeds(NamedTuple):
    """What the caller wants to know of a page's links."""

    selector: str | None = None  # CSS
    context: bool = True
    doubtful_signs: bool = True  # that scripts would add some; only a browser can settle those


ALL_OF_LINKS = LinkNeeds()


class Known(NamedTuple):
    """What a crawl knows of a page before reading it."""

    link_mark: int = 0  # the `name_mark` of the link that led here; a roster's links are names
    template: frozenset[int] = frozenset()  # the `line_key`s that the site's other people's pages all have
    owner: str = ""  # the employer of most of those people
    person: str = ""  # whose own page led here, as to their publications or CV


NOTHING_KNOWN = Known()


def name_mark(text: str) -> int:
    """The same for 王明 and 王 明 教授. Too short to say who is meant; 0 for what is no name."""
    if len(text) > (45 if text.isascii() else 24) or not (opening := _NAME_OPENING.match(text)):
        return 0
    return 1 + line_key("".join(sorted(word.lower() for word in opening.groups() if word))) % 0xFFF


def line_key(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


@dataclass(slots=True)
class Block:
    """A line that a reader sees, with its place in the page's tree."""

    text: str
    zone: Zone = "own"
    heading: int = 0  # 1 to 6, or BOLD
    linked: float = 0.0  # the share of it that is inside links
    bullet: bool = False
    style: str = ""  # alike lines share it
    boxes: tuple[tuple[int, str], ...] = ()  # the number and tag of each element around it, outermost first
    links: tuple[str, ...] = ()  # as written


class Subject(NamedTuple):
    """Whose page it is."""

    logit: float  # that it is one person's own
    name: str = ""
    evidence: str = ""


@dataclass(slots=True)
class Content:
    """What a page or file says."""

    file_type: FileType
    url: str = ""
    title: str = ""
    text: str = ""
    headings: list[str] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    date: str | None = None  # of publication, YYYY-MM-DD
    language: str | None = None  # ISO 639-1
    ocr: bool = False  # some of the text was read from pictures
    canonical: str | None = None
    noindex: bool = False
    nofollow: bool = False
    has_scripts: bool = False
    script_signs: list[str] = field(default_factory=list)  # that they would add to the page
    script_files: list[str] = field(default_factory=list)  # other than well-known libraries
    empty_boxes: list[str] = field(default_factory=list)  # the names by which those files could fill one
    has_password_field: bool = False
    has_captcha: bool = False
    # The rest helps to find a person, and is never stored.
    window_title: str = ""  # the whole <title>, with the site's name
    visible_text: str = ""  # every visible line in order, menus and footers too
    meta: dict[str, str] = field(default_factory=dict)  # <meta> by lower-case name or property
    structured: list[dict[str, Any]] = field(default_factory=list)  # JSON-LD and microdata, as JSON-LD
    mailto: list[Link] = field(default_factory=list)  # `url` holds the bare e-mail address
    known: Known = NOTHING_KNOWN
    blocks: list[Block] = field(default_factory=list)  # of a web page that may be a person's
    subject: Subject | None = None  # of a web page, which is decided before its body is


@dataclass(slots=True)
class Person:
    profile: Profile
    evidence: dict[str, str]  # the words each value came from, by path: "name", "positions.0"


@dataclass(slots=True)
class Reading:
    """Content as it may be stored, with sensitive facts already cut, and the person it describes."""

    content: Content
    is_profile: bool = False
    confidence: float = 0.0  # that this is one person's own profile or CV, 0 to 1
    person: Person | None = None
    # The rest is of a profile alone, and for the crawl.
    sub_pages: list[str] = field(default_factory=list)  # the addresses of more of the person's own
    edge_lines: frozenset[int] = frozenset()  # the `line_key`s of its first and last lines
    checksum: str = ""  # of all that it shows, whatever a reader makes of that
