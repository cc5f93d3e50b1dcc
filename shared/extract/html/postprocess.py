"""Lines that belong with those already kept. Each function gives the lines to add."""

from collections.abc import Mapping

import numpy as np

from shared.extract.html import hints
from shared.extract.html.layout import Floats, Layout, Mask, running
from shared.extract.html.page import Box, FlatPage, Row

_LISTS = ("ul", "ol", "dl", "tbody")
_TAB = hints.PANE | hints.HIDDEN
_NOT_A_TAB = hints.FORM | hints.COMMENT | hints.RELATED | hints.MEDIA | hints.FURNITURE
_LONGEST_NAME = 30  # bytes


def rest_of_lists(page: FlatPage, layout: Layout, kept: Mask) -> Mask:
    """A list or table of short entries that is mostly kept is kept whole."""
    share_kept = layout.over_boxes(layout.size * kept) / layout.box_size
    marked = (share_kept > 0.6) & (share_kept < 0.999) & (layout.box_size < 200 * (layout.end - layout.start))
    for number in np.flatnonzero(marked).tolist():
        marked[number] = page.boxes[number].style.partition(".")[0] in _LISTS
    return layout.depth_in(marked) > 0


def gaps_in_article(layout: Layout, kept: Mask, probabilities: Floats) -> Mask:
    """Quotations and doubtful paragraphs between an article's first line and its last."""
    is_paragraph = (layout.reach(hints.PARAGRAPH) < 2) & (probabilities > 0.3) & (layout.linked < 0.8)
    is_quotation = layout.reach(hints.QUOTE) < 0.3
    before, after = layout.around(kept.astype(float), 4)
    found: Mask = (is_paragraph | is_quotation) & (before > 0) & (after > 0)
    return found


def rest_of_entries(layout: Layout, kept: Mask) -> Mask:
    """On a roster or list page, lines marked up like many that are kept, and standing among them."""
    alike, alike_kept = layout.over_style(np.ones(layout.count)), layout.over_style(kept.astype(float))
    among = (layout.index > kept.argmax()) & (layout.index < layout.count - kept[::-1].argmax())
    found: Mask = among & (alike_kept >= 4) & (alike_kept > 0.5 * alike)
    return found


def rest_of_rows(rows: Mapping[int, Row], kept: Mask) -> Mask:
    """A value needs its label, and a label its value."""
    found = np.zeros(len(kept), bool)
    flags = kept.tolist() if rows else []
    for start, row in rows.items():
        if any(flags[start : row.edges[-1]]):
            found[start : row.edges[-1]] = True
    return found


def other_tabs(page: FlatPage, layout: Layout, kept: Mask) -> Mask:
    """Panes beside one that is kept, which a click would show."""
    found = np.zeros(layout.count, bool)
    if not (layout.box_hints & _TAB).any() and not (layout.line_hints & _TAB).any():
        return found
    panes = [box for box in page.boxes if box.hints & _TAB]
    panes += [
        Box(number, number + 1, line.hints, line.style, line.box)
        for number, line in enumerate(page.lines)
        if line.hints & _TAB
    ]
    size, plain = running(layout.size), running(layout.plain)
    shown = layout.over_boxes(layout.size * ((layout.reach(hints.HIDDEN) > 1) | kept))
    is_beside_body = layout.over_boxes(layout.size * kept) > 0.5 * shown
    shown_styles = {(box.parent, box.style) for box in page.boxes if not box.hints & hints.HIDDEN}
    for pane in panes:
        if pane.hints & _NOT_A_TAB or not is_beside_body[pane.parent]:
            continue
        # A hidden element that nothing names a pane is one if it is marked up like a sibling that shows.
        is_named = (pane.hints | page.boxes[pane.parent].hints) & hints.PANE
        is_text = plain[pane.end] - plain[pane.start] > 0.3 * (size[pane.end] - size[pane.start])
        if is_text and (is_named or (pane.parent, pane.style) in shown_styles):
            found[pane.start : pane.end] = True
    return found


def headings_above(page: FlatPage, layout: Layout, kept: Mask, title: str) -> Mask:
    """The headings of kept text, and a title as short as a name. A headline is in `title` alone."""
    found = np.zeros(layout.count, bool)
    found[:-1] = (layout.heading[:-1] > 1) & kept[1:] & (layout.linked[:-1] < 0.5)
    if len(title.encode()) <= _LONGEST_NAME:
        first = int(kept.argmax())
        for number in range(first, max(first - 6, -1), -1):
            if page.lines[number].text == title:
                found[number] = True
                break
    return found
