"""Stage 3, analyse: measure every line, by itself and by the company it keeps.

The forests know these features by position: after any change here, train them again.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from shared.extract.html import hints
from shared.extract.html.cues import CONTROL, CREDIT, END_OF_BODY, cue_of
from shared.extract.html.layout import Features, Floats, Indexes, Layout, column, first_of_kind, running
from shared.extract.html.page import FlatPage
from shared.text.character_map import code_points

OTHER, STOP, COMMA, COLON, DIGIT, CAPITAL, HAN, SEPARATOR, COPYRIGHT, ELLIPSIS = range(10)
_CLASSES = {
    STOP: ".!?。！？”\"", COMMA: ",;，；、", COLON: ":：", DIGIT: "0123456789",
    CAPITAL: "ABCDEFGHIJKLMNOPQRSTUVWXYZ", SEPARATOR: "|>»›·/｜→", COPYRIGHT: "©", ELLIPSIS: "…",
}  # fmt: skip
_CUT_SHORT = ("...", "…", "…]", "...]", "more", "More", "»", "详细]", "全文")
_SHORTEST_PROSE = 40  # bytes
_LONGEST_CUE = 160  # characters


@cache
def _character_classes() -> NDArray[np.uint8]:
    table = np.zeros(0x10000, np.uint8)
    table[0x3400:0xA000] = HAN
    for kind, characters in _CLASSES.items():
        table[[ord(character) for character in characters]] = kind
    return table


def analyse(page: FlatPage, layout: Layout, title: str, meta: dict[str, str]) -> Features:
    texts = layout.texts
    size, reach = layout.size, layout.reach
    counts, length, last = _count_characters(texts)
    marks = counts[STOP] + counts[COMMA]
    aside = (
        layout.hint_reach[: hints.COMMENT.bit_length()].min(axis=0) < 0.5
    ) | (reach(hints.HIDDEN) < 0.5) | (reach(hints.COMMENT) < 0.95)  # fmt: skip
    first_copy = first_of_kind(texts, layout.count)
    copies = np.bincount(first_copy)[first_copy]
    prose = np.maximum(layout.plain - _SHORTEST_PROSE, 0) * np.where(marks > 0, 1, 0.3) / copies
    prose = prose * np.where(aside, 0.1, 1) + 1e-3
    prose_total = prose.sum()
    prose /= prose_total
    bullet = column(page.lines, "bullet", bool)
    cues = np.zeros(layout.count, np.intp)
    may_be_cue = np.flatnonzero((length <= _LONGEST_CUE + 1) & ~(bullet & (layout.linked > 0.9)))
    cues[may_be_cue] = [cue_of(texts[number]) for number in may_be_cue.tolist()]
    summary = meta.get("description") or meta.get("og:description") or ""
    summary = summary[:600]
    summarised = np.array([len(text) > 24 and text[4:24] in summary for text in texts], float)
    on_subject = _echoes(texts, layout, f"{title}\n{summary}")
    says_title = first_copy == (texts.index(title) if title in texts else -1)
    is_title = says_title | (layout.heading == 1)
    rank = says_title * 1.5 + (layout.heading == 1) + (layout.heading > 0) + ~aside * 0.7 - layout.linked
    title_at = int((is_title * (2 + rank)).argmax())
    prose_before, box_prose = running(prose)[:-1], layout.over_boxes(prose)
    past_title = prose_before - prose_before[title_at]

    columns: list[Floats | NDArray[np.generic]] = [
        size, layout.linked, layout.plain, prose, layout.heading, last, marks / size, counts[STOP],
        counts[COLON] / length, counts[DIGIT] / length, counts[CAPITAL] / length, counts[SEPARATOR] / length,
        counts[COPYRIGHT], copies, aside, is_title, summarised,
        cues == CONTROL, cues == END_OF_BODY, cues == CREDIT, first_copy < layout.index, bullet,
        column(page.lines, "after_image", bool),
        layout.index / layout.count, prose_before, layout.index - title_at, past_title,
    ]  # fmt: skip
    columns += _since_last_cue(layout, cues, prose_before, title_at)
    columns += _company(layout, prose, box_prose, summarised + is_title)
    near_title = np.exp(past_title * np.where(past_title < 0, 12, -4))
    for favoured in prose, prose * near_title:
        columns += _beside_densest_box(layout, favoured, box_prose)
    columns += _kinship(page, layout, box_prose, title_at)
    box_subject = layout.over_boxes(on_subject) / (layout.box_size + 200)
    columns += [on_subject / size, box_subject[layout.ancestors[0]] / (on_subject.sum() / size.sum() + 1e-6)]
    columns += [np.array([text.endswith(_CUT_SHORT) for text in texts])]
    whole_page = [
        prose_total,
        counts[HAN].sum() / length.sum(),
        layout.plain.sum() / size.sum(),
        meta.get("og:type") == "article",
        "article:published_time" in meta,
        (reach(hints.MAIN) < 2).any(),
        prose @ (reach(hints.ARTICLE) < 2),
        prose @ (reach(hints.PARAGRAPH) < 2),
        (~aside & (layout.heading > 1)).sum() * 1000 / (prose_total + 100),
    ]
    features = np.empty((len(columns) + len(whole_page) + hints.HINT_COUNT, layout.count), np.float32)
    features[: len(columns)] = columns
    features[len(columns) : -hints.HINT_COUNT] = np.array(whole_page)[:, None]
    features[-hints.HINT_COUNT :] = layout.hint_reach
    return features


def _count_characters(texts: list[str]) -> tuple[Floats, Floats, NDArray[np.uint8]]:
    """Each line's count of each class of character, its length, and the class of its last character."""
    classes = _character_classes().take(code_points("\n".join(texts) + "\n"), mode="clip")
    lengths = np.fromiter(map(len, texts), np.intp, len(texts)) + 1
    slots = np.repeat(np.arange(len(texts)) * 10, lengths) + classes
    counts = np.bincount(slots, minlength=10 * len(texts)).reshape(-1, 10).T
    return counts.astype(float), lengths.astype(float), classes[lengths.cumsum() - 2]


def _echoes(texts: list[str], layout: Layout, subject: str) -> Floats:
    """How many of each line's runs of six bytes, a word or two Chinese characters, are in the subject."""
    subject_bytes = subject.encode().lower()
    data = np.frombuffer(subject_bytes + "\n".join(texts).encode().lower() + bytes(9), np.uint8)
    runs = np.ndarray(len(data) - 8, "<u8", data, strides=(1,)) << np.uint64(16)
    hashes = (runs * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(48)).view(np.int64)
    known = np.zeros(1 << 16, bool)
    known[hashes[: len(subject_bytes)]] = True
    starts = running(layout.size)[:-1].astype(np.intp)
    return np.add.reduceat(known.take(hashes[len(subject_bytes) :]), starts, dtype=float)


def _kinship(page: FlatPage, layout: Layout, box_prose: Floats, title_at: int) -> list[Floats | Indexes]:
    """How near each line is to the title in the tree, and whether it is in one of many alike boxes."""
    holds_title = (layout.start <= title_at) & (title_at < layout.end)
    shared_boxes = layout.depth_in(holds_title)
    shared_prose = box_prose[holds_title][::-1][shared_boxes - 1]
    is_article = layout.box_hints & hints.ARTICLE > 0
    style = layout.box_style
    has_class = np.array(["." in box.style or box.style in ("article", "li") for box in page.boxes])
    alike = np.bincount(style)[style] * has_class
    alike_prose = np.bincount(style, box_prose)[style] + 1e-9
    return [
        shared_boxes - shared_boxes.max(),
        shared_prose,
        layout.depth_in(is_article & holds_title),
        layout.depth_in(is_article & ~holds_title),
        layout.depth_in((alike > 2) & ~holds_title),
        layout.depth_in(~holds_title),
        alike[layout.ancestors[0]],
        alike[layout.ancestors[1]],
        (box_prose / alike_prose)[layout.ancestors[0]],
    ]


def _since_last_cue(layout: Layout, cues: Indexes, prose_before: Floats, title_at: int) -> list[Floats]:
    """How far each line is past a heading, and past words such as "Related" that end a body."""
    index = layout.index
    ends = (cues == END_OF_BODY) & (index > title_at) & (prose_before > 0.15)
    last_end = np.maximum.accumulate(np.where(ends, index, -1000))
    last_heading = np.maximum.accumulate(np.where(layout.heading > 0, index, 0))
    return [
        (index - last_end).astype(float),
        ends.cumsum(dtype=float),
        (index - last_heading).astype(float),
        (cues[last_heading] == END_OF_BODY).astype(float),
        layout.linked[last_heading],
    ]


def _company(layout: Layout, prose: Floats, box_prose: Floats, headlined: Floats) -> list[Floats]:
    size, linked_size = layout.size, layout.size - layout.plain
    line_count = layout.end - layout.start
    of_boxes = np.array(
        [
            box_prose,
            layout.over_boxes(linked_size) / layout.box_size,
            layout.box_size / line_count,
            line_count,
            layout.over_boxes(headlined),
        ]
    )
    columns: list[Floats] = [row for boxes in layout.ancestors[:3] for row in of_boxes[:, boxes]]
    own_box = layout.ancestors[0]
    columns += [(layout.index - layout.start[own_box]).astype(float), layout.end[own_box] - layout.index]
    style_size, style_count = layout.over_style(size), layout.over_style(np.ones(layout.count))
    columns += [layout.over_style(prose), layout.over_style(linked_size) / style_size]
    columns += [style_count, style_size / style_count]
    for reach in (1, 4):
        columns += [*layout.around(layout.plain, reach), *layout.around(layout.linked, reach)]
    return columns


def _beside_densest_box(layout: Layout, favoured: Floats, box_prose: Floats) -> list[Floats]:
    """Where each line stands towards the box that holds the most favoured prose closely, as an article's."""
    own, parent, grandparent = (
        np.bincount(boxes, favoured, len(box_prose)) for boxes in layout.ancestors[:3]
    )
    closeness = own + 0.6 * parent + 0.3 * grandparent
    densest = int(closeness.argmax())
    box_favoured = layout.over_boxes(favoured)
    widest = int((box_favoured / box_favoured[-1] - 0.6 * layout.box_size / layout.box_size[-1]).argmax())
    return [
        layout.distance(densest),
        layout.distance(layout.parent[densest]),
        layout.distance(widest),
        closeness[layout.ancestors[0]] / closeness[densest],
        np.full(layout.count, box_prose[densest]),
    ]
