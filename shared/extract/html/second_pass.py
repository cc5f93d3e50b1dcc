"""Features that need a first verdict on every line. As with `analyse`, a change means training again."""

import numpy as np

from shared.extract.html import hints
from shared.extract.html.layout import Features, Floats, Layout, running

_TRAIT_HINTS = [
    hint.bit_length() - 1
    for hint in (hints.PARAGRAPH, hints.ARTICLE, hints.CODE, hints.LIST, hints.TABLE, hints.CARD, hints.MAIN)
]
_NEWS_HINTS = [hint.bit_length() - 1 for hint in (hints.BYLINE, hints.SHARE, hints.COMMENT, hints.ADVERT)]


def second_pass_features(layout: Layout, probabilities: Floats) -> Features:
    """What the first verdicts on its neighbours, its boxes and lines like it say of each line."""
    weight = np.sqrt(layout.size)
    kept = probabilities * layout.size
    kept /= kept.sum() + 1e-9
    box_probabilities = layout.over_boxes(probabilities * weight) / layout.over_boxes(weight)
    box_kept, kept_before = layout.over_boxes(kept), running(kept)
    body = int(layout.over_boxes((probabilities - 0.5) * layout.size).argmax())
    core = int((box_kept > 0.7).argmax())
    columns = [
        probabilities, probabilities / (probabilities.max() + 1e-9), kept_before[:-1], 1 - kept_before[1:],
        layout.distance(body), layout.distance(core), np.full(layout.count, box_kept[body]),
        np.full(layout.count, box_probabilities[core]),
        layout.over_style(probabilities * weight) / layout.over_style(weight), layout.over_style(kept),
    ]  # fmt: skip
    for boxes in layout.ancestors:
        columns += [box_probabilities[boxes], box_kept[boxes]]
    for reach in (1, 3, 10):
        before, after = layout.around(probabilities, reach)
        columns += [before, after, np.minimum(before, after)]
    return np.array(columns, np.float32)


def page_traits(layout: Layout, probabilities: Floats, title: str, meta: dict[str, str]) -> Floats:
    """What tells an article, one run of prose, from a profile, list, manual or page of sections."""
    kept = probabilities * layout.size
    total = kept.sum() + 1e-9
    kept /= total
    by_box, by_style = np.bincount(layout.ancestors[0], kept), np.bincount(layout.style, kept)
    return np.array(
        [
            meta.get("og:type") == "article",
            meta.get("og:type") == "website",
            any("publish" in key or "date" in key for key in meta),
            any("author" in key for key in meta),
            np.log(min(len(title.encode()), 100) + 5) / 2,
            np.log(total + 50) / 3,
            by_box.max(),
            by_box @ by_box,
            by_style.max(),
            kept @ probabilities,
            kept @ layout.linked,
            kept @ (layout.size > 150),
            probabilities @ (layout.size < 50) / (probabilities.sum() + 1),
            4 * probabilities @ (layout.heading > 0) / (probabilities.sum() + 1),
            total / (layout.plain.sum() + total),
            *(layout.hint_reach[_TRAIT_HINTS] < 2) @ kept,
            *(layout.hint_reach[_NEWS_HINTS].min(axis=1) < 2),
        ]
    )
