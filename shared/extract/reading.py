"""What reading one page or file gives.

Body text is plain text with one block a line: a list item starts with `BULLET`, the cells of a table
row are joined by `CELL`, and a heading is a line that is also in `headings`.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, NamedTuple

from shared.extract.profile import Profile

BULLET = "• "
CELL = "\t"

FileType = Literal["html", "pdf", "docx", "doc", "rtf", "txt", "png", "jpeg", "tiff"]
LinkKind = Literal["anchor", "frame", "refresh", "embed"]


class Link(NamedTuple):
    url: str  # absolute http(s), without a fragment, escapes untouched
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


ALL_OF_LINKS = LinkNeeds()


@dataclass(slots=True)
class Content:
    """What a page or file says, before anyone asks whether it describes a person."""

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
    has_password_field: bool = False
    has_captcha: bool = False
    # The rest helps to find a person, and is never stored.
    window_title: str = ""  # the whole <title>, with the site's name
    visible_text: str = ""  # every visible line in order, menus and footers too
    meta: dict[str, str] = field(default_factory=dict)  # <meta> by lower-case name or property
    structured: list[dict[str, Any]] = field(default_factory=list)  # JSON-LD and microdata, as JSON-LD
    mailto: list[Link] = field(default_factory=list)  # `url` holds the bare e-mail address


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
