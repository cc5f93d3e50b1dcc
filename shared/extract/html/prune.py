"""Stage 4, prune: choose the lines that are the body.

The forests give each line its odds. The rules here then mend what costs few words but much meaning:
half a table, a missing tab, a profile without its contact card.
"""

import re
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from shared.extract.html import hints
from shared.extract.html.layout import Floats, Layout, Mask, running
from shared.extract.html.page import Page, Row


_LIKELY = 0.45
_TINY_PAGE = 8  # lines
_LONGEST_NAME = 30  # bytes
_LISTS = ("ul", "ol", "dl", "tbody")
_TAB = hints.PANE | hints.HIDDEN
_CARD_LABEL = re.compile(
    r"(?:e-?mail|phone|tel|telephone|office|fax|room|title|position|research (?:interests|areas))\b"
    r"|姓 ?名|职 ?[称务]|学 ?[位历]|(?:电子)?邮 ?[箱件]|(?:联系|办公)?电 ?话|办公[室地]|研究[方领]|所在单位|毕业院校",
    re.IGNORECASE,
)
_EMAIL = re.compile(r"\w@[\w-]+\.\w")
_POST = re.compile(r"professor|lecturer|researcher|scientist|fellow|ph\.?d|教授|讲师|研究员|[博硕]士|导师|工程师|律师", re.I)
_FOOTER_WORDS = re.compile(r"©|copyright|all rights|版权所有|ICP", re.IGNORECASE)
_LONGEST_CARD = 25  # lines


def furniture(layout: Layout) -> Mask:
    """Lines inside a menu, footer, share bar, notice or advert that the markup names as one."""
    found = np.zeros(layout.count, bool)
    for hint in hints.FURNITURE_HINTS:
        found |= layout.reach(hint) < 0.6
    return found


def unseen(layout: Layout) -> Mask:
    """Hidden lines, but for those that a click on a tab shows."""
    return (layout.reach(hints.HIDDEN) < 0.9) & (layout.reach(hints.PANE) > 1)


def whole_page(page: Page, layout: Layout) -> Mask | None:
    """The body of a page too small or too bare to have anything else; None for any other page."""
    if layout.count > _TINY_PAGE and not _is_bare(page, layout):
        return None
    kept = ~furniture(layout) & ~unseen(layout)
    if layout.count <= _TINY_PAGE and (layout.plain * kept).sum() > (layout.size * kept).sum() / 2:
        kept &= (layout.linked < 0.8) | (layout.heading > 0) | (layout.reach(hints.LIST) < 2)
    for number in range(max(1, layout.count - 3), layout.count):
        text = page.lines[number].text
        kept[number] &= len(text) > 200 or not _FOOTER_WORDS.search(text)
    return kept if kept.any() else ~unseen(layout)


def _is_bare(page: Page, layout: Layout) -> bool:
    """Written by hand: headings, paragraphs and lists, with no template around them."""
    styled = sum("." in box.style or bool(box.hints & hints.FURNITURE) for box in page.boxes)
    if styled > 1:
        return False
    outside_tables = layout.size @ (layout.reach(hints.TABLE) > 1)
    return bool(outside_tables > 0.3 * layout.size.sum() or layout.plain.sum() > 0.93 * layout.size.sum())


def prune(page: Page, layout: Layout, odds: Floats, rows: Mapping[int, Row], title: str) -> Mask:
    kept = _likely(layout, odds)
    allowed = ~furniture(layout) & ~unseen(layout)
    for rule in RULES:
        rule(page, layout, odds, rows, title, kept, allowed)
    return kept


def _likely(layout: Layout, odds: Floats) -> Mask:
    """The likeliest lines, as many as give the best expected F1. The less sure the page, the lower the bar."""
    order = np.argsort(-odds)
    expected_right = (odds * layout.size)[order].cumsum()
    expected_f1 = expected_right / (layout.size[order].cumsum() + expected_right[-1])
    likely: Mask = odds >= odds[order[expected_f1.argmax()]]
    return likely


def _share_kept(layout: Layout, kept: Mask) -> Floats:
    return layout.over_boxes(layout.size * kept) / layout.box_size


def _rest_of_lists(page: Page, layout: Layout, kept: Mask) -> Mask:
    """A list or table that is mostly kept is kept whole."""
    is_list = np.array([box.style.partition(".")[0] in _LISTS for box in page.boxes])
    is_short = layout.box_size < 200 * (layout.end - layout.start)
    return layout.depth_in(is_list & is_short & (_share_kept(layout, kept) > 0.6)) > 0


def _rest_of_rows(rows: Mapping[int, Row], kept: Mask) -> Mask:
    """A value needs its label, and a label its value."""
    flags = kept.tolist()
    for start, row in rows.items():
        if any(flags[start : row.edges[-1]]):
            flags[start : row.edges[-1]] = [True] * (row.edges[-1] - start)
    return np.array(flags)


def _other_tabs(page: Page, layout: Layout, kept: Mask) -> Mask:
    """Panes beside one that is kept, which a click would show."""
    found = np.zeros(layout.count, bool)
    parts = [(box.parent, box.start, box.end, box.hints, box.style) for box in page.boxes if box.hints & _TAB]
    parts += [(line.box, n, n + 1, line.hints, "") for n, line in enumerate(page.lines) if line.hints & _TAB]
    if not parts:
        return found
    plain, kept_size = running(layout.plain), running(layout.size * kept)
    size = running(layout.size)
    hidden_size = layout.over_boxes(layout.size * ((layout.reach(hints.HIDDEN) < 1) & ~kept))
    for parent, start, end, hint, style in parts:
        if hint & (hints.FORM | hints.COMMENT | hints.RELATED | hints.MEDIA | hints.FURNITURE):
            continue
        group = page.boxes[parent]
        is_named = (hint | group.hints) & hints.PANE
        # An unnamed hidden element is a pane when it repeats the markup of a sibling that shows.
        if not is_named and not (style and style == _first_child_style(page, parent) and start > group.start):
            continue
        shown = layout.box_size[parent] - hidden_size[parent]
        is_beside_body = kept_size[group.end] - kept_size[group.start] > 0.5 * shown
        if is_beside_body and plain[end] - plain[start] > 0.3 * (size[end] - size[start]):
            found[start:end] = True
    return found


def _first_child_style(page: Page, parent: int) -> str:
    box = page.lines[page.boxes[parent].start].box
    for _step in range(4):
        if page.boxes[box].parent == parent != box:
            return page.boxes[box].style
        box = page.boxes[box].parent
    return ""


def _contact_card(page: Page, layout: Layout, kept: Mask, title: str) -> Mask:
    """The small box near the body that gives a person's name or post, and how to reach them."""
    found = np.zeros(layout.count, bool)
    body = np.flatnonzero(kept)
    if not len(body):
        return found
    near = range(max(0, body[0] - 2 * _LONGEST_CARD), min(layout.count, body[-1] + _LONGEST_CARD))
    for number in near:
        line = page.lines[number]
        if len(line.text) > 100 or line.is_menu or not (_CARD_LABEL.match(line.text) or ("@" in line.text and _EMAIL.search(line.text))) or found[number]:
            continue
        box = page.boxes[line.box]
        for _step in range(3):
            texts = [other.text for other in page.lines[box.start : min(box.end, box.start + _LONGEST_CARD)]]
            if box.end - box.start > _LONGEST_CARD or box.parent == line.box or _FOOTER_WORDS.search("\n".join(texts)):
                break
            if layout.linked[box.start : box.end].mean() > 0.6:
                break
            if (title in texts and len(title.encode()) <= _LONGEST_NAME) or _POST.search("\n".join(text for text in texts if len(text) < 100)):
                found[box.start : box.end] = True
                if title in texts or found.sum() > 3:
                    break
            box = page.boxes[box.parent]
    return found


def _headings_above(page: Page, layout: Layout, kept: Mask, title: str) -> Mask:
    """The headings of kept text, and a title as short as a name. A headline is in `title` alone."""
    found = np.zeros(layout.count, bool)
    found[:-1] = (layout.heading[:-1] > 1) & kept[1:] & (layout.linked[:-1] < 0.5)
    first = int(kept.argmax())
    if len(title.encode()) <= _LONGEST_NAME:
        for number in range(first, max(first - 6, -1), -1):
            if page.lines[number].text == title:
                found[number] = True
                break
    return found

def _whole_document(page: Page, layout: Layout, kept: Mask, allowed: Mask, title: str) -> Mask | None:
    """All of the box that holds the title and the body, if it plainly is one document with nothing mixed in."""
    starts = [n for n in np.flatnonzero(layout.heading).tolist() if page.lines[n].text == title and allowed[n]]
    if not starts:
        return None
    own = layout.size * (kept & allowed)
    holds = (layout.start <= starts[0]) & (starts[0] < layout.end) & (layout.over_boxes(own) >= 0.9 * own.sum())
    is_main = np.array([bool(box.hints & hints.MAIN) for box in page.boxes])
    is_alone = layout.over_boxes(layout.size * allowed) > layout.size @ allowed - _STRAY_TEXT
    mixed_in = np.min([layout.reach(hint) for hint in _MIXED_IN], axis=0) < 0.5
    is_clean = layout.over_boxes(mixed_in + 0.0) == 0
    opens_with_title = layout.start >= starts[0] - 1
    fits = holds & is_clean & opens_with_title & ((is_main & MAINOK) | is_alone) & (layout.box_size < layout.box_size[-1])
    if not fits.any():
        return None
    whole: Mask = (layout.depth_in(fits) > 0) & allowed
    return whole
MAINOK=True
_STRAY_TEXT=60
_MIXED_IN=(hints.SHARE,hints.ADVERT,hints.RELATED,hints.COMMENT,hints.FORM,hints.MENU)
def r_doc(page, layout, odds, rows, title, kept, allowed):
    w=_whole_document(page, layout, kept, allowed, title)
    if w is not None: kept[:]=w; page.notes['doc']=1
def r_fill(page, layout, odds, rows, title, kept, allowed):
    kept |= (layout.depth_in(_share_kept(layout, kept) > 0.85)>0) & allowed & (odds > 0.3)
def r_lists(page, layout, odds, rows, title, kept, allowed): kept |= _rest_of_lists(page, layout, kept) & allowed
def r_rows(page, layout, odds, rows, title, kept, allowed): kept |= _rest_of_rows(rows, kept) & allowed
def r_tabs(page, layout, odds, rows, title, kept, allowed): kept |= _other_tabs(page, layout, kept) & ~furniture(layout)
def r_card(page, layout, odds, rows, title, kept, allowed): kept |= _contact_card(page, layout, kept, title) & allowed
def r_heads(page, layout, odds, rows, title, kept, allowed): kept |= _headings_above(page, layout, kept, title) & allowed
RULES=[r_tabs,r_lists,r_rows,r_card,r_heads,r_doc]
