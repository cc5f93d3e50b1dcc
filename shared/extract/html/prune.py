"""Stage 4, prune: choose the lines that are the body.

A tiny or hand-written page is all body. On any other forests give each line a probability, and rules then
fix what costs few words but much meaning: half a table, a missing tab. A person's page is not pruned.
"""

from collections.abc import Mapping
from itertools import islice

import numpy as np

from shared.extract.html import hints, postprocess
from shared.extract.html.cues import FOOTER_WORDS
from shared.extract.html.forest import Verdict
from shared.extract.html.layout import Floats, Layout, Mask
from shared.extract.html.page import FlatPage, Menu, Row
from shared.extract.html.second_opinion import second_opinion

_TINY_PAGE = 6  # lines
_SURE = 0.8  # probability
_UNSURE = 0.7  # expected F1; about one page in a hundred is an article below it
_SECOND_OPINION_WEIGHT = 0.45
_LONGEST_FURNITURE = 800  # bytes outside links
_STRAY_TEXT = 60  # bytes
_NEVER_BODY = (hints.MENU, hints.FOOTER, hints.CONSENT)
_MIXED_IN = (hints.SHARE, hints.ADVERT, hints.RELATED, hints.COMMENT, hints.FORM)


def unseen(layout: Layout) -> Mask:
    """Hidden lines, but for those that a click on a tab shows."""
    return (layout.reach(hints.HIDDEN) < 0.95) & (layout.reach(hints.PANE) > 1)


def whole_page(page: FlatPage, layout: Layout) -> Mask | None:
    """The body of a page too small or too bare to have anything else; None for any other page."""
    if layout.count > _TINY_PAGE and not _is_bare(page, layout):
        return None
    kept = ~_furniture(layout) & ~unseen(layout)
    if layout.count <= _TINY_PAGE and layout.plain @ kept > layout.size @ kept / 2:
        kept &= (layout.linked < 0.8) | (layout.heading > 0) | (layout.reach(hints.LIST) < 2)
    for number in range(max(1, layout.count - 3), layout.count):
        text = page.lines[number].text
        kept[number] &= len(text) > 200 or not FOOTER_WORDS.search(text)
    return kept if kept.any() else ~unseen(layout)


def prune(
    page: FlatPage, layout: Layout, verdict: Verdict, rows: Mapping[int, Row], title: str, markup: bytes
) -> Mask:
    link_lists = _side_link_lists(layout)
    furniture = _furniture(layout) | link_lists
    allowed = ~furniture & ~unseen(layout)
    probabilities = verdict.probabilities
    kept, expected_f1 = _likeliest(layout, probabilities)
    if verdict.is_article:
        opinion = second_opinion(page, markup) if expected_f1 < _UNSURE else None
        # It may choose among our candidates, but not name another part of the page.
        if opinion is not None and (opinion * kept) @ layout.size > 0.7 * opinion @ layout.size:
            probabilities = probabilities + _SECOND_OPINION_WEIGHT * (opinion - probabilities)
            kept, _ = _likeliest(layout, probabilities)
        is_sure, is_reply = probabilities > _SURE, layout.reach(hints.COMMENT) < 0.95
        if is_sure.any():
            kept &= probabilities > 0.5
        if (is_sure & ~is_reply).any():  # long replies to a short post read like its body
            kept &= is_sure | ~is_reply
        kept |= postprocess.gaps_in_article(layout, kept, probabilities) & allowed
    certain_furniture = link_lists | (named(layout, _NEVER_BODY, 0.6) & (probabilities < 0.9))
    at_stake = float(layout.plain @ (kept & certain_furniture))
    if at_stake > _LONGEST_FURNITURE and at_stake > 0.7 * float(layout.plain @ kept):
        return kept  # the body is in an element with a misleading name
    if (kept & ~certain_furniture).any() or not allowed.any():
        kept &= ~certain_furniture
    else:
        kept = allowed.copy()

    if (inside := _one_document(page, layout, verdict, kept & allowed, allowed, title)) is not None:
        # A menu that points only within the page is its table of contents.
        is_contents = (named(layout, (hints.MENU,), 0.6) | link_lists) & ~_leads_away(page, layout)
        document = inside & (~furniture | is_contents)
        return (document & ~unseen(layout)) | (
            postprocess.other_tabs(page, layout, document & allowed) & document
        )
    if not verdict.is_article:
        kept |= postprocess.other_tabs(page, layout, kept) & ~furniture
        kept |= postprocess.rest_of_entries(layout, kept) & allowed
    kept |= postprocess.rest_of_lists(page, layout, kept) & allowed
    kept |= postprocess.rest_of_rows(rows, kept) & allowed
    kept |= postprocess.headings_above(page, layout, kept, title) & allowed
    return kept


def named(layout: Layout, kinds: tuple[int, ...], largest_share: float) -> Mask:
    named: Mask = layout.hint_reach[[kind.bit_length() - 1 for kind in kinds]].min(axis=0) < largest_share
    return named


def _furniture(layout: Layout) -> Mask:
    """Lines that the markup names a menu, footer, share bar, notice or advert."""
    return named(layout, hints.FURNITURE_HINTS, 0.6) | named(layout, (hints.FOOTER, hints.CONSENT), 0.95)


def _side_link_lists(layout: Layout) -> Mask:
    """The links of a sidebar that is mostly links, and their headings. The forests judge the rest."""
    is_side = (layout.box_hints & hints.SIDEBAR > 0) & (layout.box_size < 0.5 * layout.box_size[-1])
    is_link = layout.linked > 0.5
    is_link[:-1] |= is_link[1:] & (layout.heading[:-1] > 1)
    mostly_links = layout.over_boxes(layout.plain) < 0.5 * layout.box_size
    return is_link & (layout.depth_in(is_side & mostly_links) > 0)


def _is_bare(page: FlatPage, layout: Layout) -> bool:
    """Written by hand: headings, paragraphs and lists, with no template around them."""
    styled = (box for box in page.boxes if "." in box.style or box.hints & hints.FURNITURE)
    if len(list(islice(styled, 2))) > 1:
        return False
    outside_tables = layout.size @ (layout.reach(hints.TABLE) > 1)
    return bool(outside_tables > 0.3 * layout.size.sum() or layout.plain.sum() > 0.93 * layout.size.sum())


def _likeliest(layout: Layout, probabilities: Floats) -> tuple[Mask, float]:
    """As many of the likeliest lines as give the best expected F1, and that F1."""
    order = np.argsort(-probabilities)
    expected_right = (probabilities * layout.size)[order].cumsum()
    expected_f1 = 2 * expected_right / (layout.size[order].cumsum() + expected_right[-1])
    best = expected_f1.argmax()
    return probabilities >= probabilities[order[best]], float(expected_f1[best])


def _leads_away(page: FlatPage, layout: Layout) -> Mask:
    found = np.zeros(layout.count + 1, bool)
    in_menu = [*named(layout, (hints.MENU, hints.SIDEBAR), 0.6).tolist(), False]
    for pointer in page.pointers:
        if in_menu[pointer.line]:
            nodes = pointer.anchors if isinstance(pointer, Menu) else [pointer.node]
            found[pointer.line] |= any(not (node.attrs.get("href") or "").startswith("#") for node in nodes)
    return found[:-1]


def _one_document(
    page: FlatPage, layout: Layout, verdict: Verdict, kept: Mask, allowed: Mask, title: str
) -> Mask | None:
    """The lines of a box that opens with the title and holds the body, when nothing else is mixed into it.

    The box must be the page's declared main part, or all that there is besides furniture.
    """
    headings = np.flatnonzero((layout.heading > 0) & allowed).tolist()
    at = next((number for number in headings if page.lines[number].text.startswith(title)), None)
    if at is None:
        return None
    body = layout.over_boxes(layout.size * kept)
    fits = (layout.start >= at - 1) & (layout.start <= at) & (layout.end > at) & (body >= 0.9 * body[-1])
    fits[-1] = False
    is_alone = layout.over_boxes(layout.size * allowed) > layout.size @ allowed - _STRAY_TEXT
    foreign = (*_MIXED_IN, hints.BYLINE, hints.CAPTION) if verdict.is_article else _MIXED_IN
    for number in np.flatnonzero(fits)[:3].tolist():
        box = page.boxes[number]
        inside: Mask = (layout.index >= box.start) & (layout.index < box.end)
        if (is_alone[number] or box.hints & hints.MAIN) and not (named(layout, foreign, 0.5) & inside).any():
            return inside
    return None
