"""Reads a web page character by character, so that some can be changed and all its markup can stay."""

import html
import re
from collections.abc import Iterator
from itertools import islice

# Word saves a web page with tags inside its words, and Chinese often as numbers.
_HIDDEN_WORDS = re.compile(r"urn:schemas-microsoft-com:office:word|(?:&#(?:\d{5}|x\w{4});){4}")
_PIECE = re.compile(
    r"<!--.*?(?:-->|\Z)|<(?P<unseen>script|style|xml)\b.*?(?:</(?P=unseen)\s*>|\Z)|<[!?][^<>]*>"
    r"|</?(?P<tag>[a-z][\w:]*+)[^<>]*>|(?P<space>[ \t\r\n]+)|(?P<character>&#?\w{1,8};|.)",
    re.DOTALL | re.IGNORECASE,
)
_ENDS_A_LINE = re.compile(r"p|div|br|hr|h[1-6]|li|d[td]|t[rdh]|title|caption|blockquote|pre", re.IGNORECASE)


def hides_its_words(markup: str) -> bool:
    """Any other page can be proofread as the plain text that it is."""
    return bool(_HIDDEN_WORDS.search(markup))


def text_of(markup: str, at_most: int) -> str:
    """A line for each paragraph."""
    return "".join(islice((shown for shown, _span in _characters(markup)), at_most))


def with_changes(markup: str, changes: dict[int, str], encoding: str) -> str:
    """`changes` gives what stands in place of a character of `text_of`, by its offset."""
    pieces, copied = [], 0
    for offset, (shown, span) in enumerate(_characters(markup)):
        if span and changes.get(offset, shown) != shown:
            # A page that writes numbers may declare no encoding, and one that declares it must keep it.
            allowed = "ascii" if markup.startswith("&#", span[0]) else encoding
            written = html.escape(changes[offset], quote=False).encode(allowed, "xmlcharrefreplace")
            pieces += [markup[copied : span[0]], written.decode(allowed)]
            copied = span[1]
    return "".join([*pieces, markup[copied:]])


def _characters(markup: str) -> Iterator[tuple[str, tuple[int, int] | None]]:
    """Each with its place in the markup; a line end has none."""
    last = "\n"
    for piece in _PIECE.finditer(markup):
        if piece["character"]:
            last = html.unescape(piece[0])[:1] or " "
            yield last, piece.span()
        elif piece["space"] and last not in " \n":
            last = " "
            yield last, piece.span()
        elif piece["tag"] and last != "\n" and _ENDS_A_LINE.fullmatch(piece["tag"]):
            last = "\n"
            yield last, None
    if last != "\n":
        yield "\n", None
