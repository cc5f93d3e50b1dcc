"""How likely a Chinese page is to be one person's own. The weights are set by judgement, in log-odds."""

import re

from shared.extract.people.chinese.names import Subject, introduced_names, listed_names, squeezed
from shared.extract.people.layout import label_kind
from shared.extract.people.page import Page
from shared.extract.people.vocabulary import pattern

_BIOGRAPHY = pattern("<chinese.biography_cues>")
_EVENT = pattern("<chinese.event_cues>")
_OTHER_TITLE = pattern("<chinese.other_titles>")
_LABEL = re.compile(r"(?:^|\t)([^\n\t:：]{2,14})(?=[:：\t]|$)", re.MULTILINE)
_SOURCE_WEIGHTS = {"label": 2.5, "title": 2.5, "opening": 3.0, "heading": 2.0, "introduction": 0.5}
_SAMPLE = 4000


def log_odds(page: Page, subject: Subject) -> float:
    text = page.text[:_SAMPLE]
    name = squeezed(subject.name.value)
    owns_page = "title" in subject.sources
    cues = len(set(_BIOGRAPHY().findall(text, 0, 1200)))
    events = len(set(_EVENT().findall(text)))
    kinds = {label_kind(label) for label in _LABEL.findall(text)} - {"", "ignored", "aside"}

    score = -4.0 + min(4.0, sum(_SOURCE_WEIGHTS[source] for source in subject.sources))
    score += 0.6 * min(cues, 5) + 0.7 * min(len(kinds), 5)
    if len(text) < 200 and "opening" in subject.sources:
        score += 0.5  # a short note has no room for more cues
    # A long CV mentions a meeting or two in passing.
    score -= (0.5 if owns_page else 1.1) * min(max(0, events - len(text) // 1500), 8)
    if not owns_page and _OTHER_TITLE().search(page.title[:80]) and not text.startswith(page.title):
        score -= 4.0
    elif not owns_page and _OTHER_TITLE().search(page.title[:80]) and page.title in page.headings:
        score -= 4.0
    if score < -2:
        return score

    others = len(introduced_names(text) - {name})
    listed = len(listed_names(text) - {name})
    if owns_page:  # its own students, or colleagues in a side menu
        return score - 1.0 * min(others, 5) * (others > 1) - 1.5 * (listed >= 5 and cues < 4)
    return score - 4.0 * min(others, 3) - 1.5 * min(max(0, listed - 1), 6)
