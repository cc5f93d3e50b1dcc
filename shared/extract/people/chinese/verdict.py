"""How likely a Chinese page is to be one person's own. The weights are set by judgement, in log-odds."""

from shared.extract.people.chinese.names import (
    Subject,
    introduced_names,
    listed_names,
    squeezed,
    without_relatives,
)
from shared.extract.people.layout import is_laid_out_as_cv, short_line_kinds
from shared.extract.people.page import PersonPage
from shared.text.word_lists import pattern

_BIOGRAPHY = pattern("<chinese.biography_cues>")
_EVENT = pattern("<chinese.event_cues>")
_INSTITUTION = pattern("<chinese.institution_cues>")
_OTHER_TITLE = pattern("<chinese.other_titles>")
_SCHOOLING = pattern("<labels.education>")
_SAMPLE = 4000
_NOBODY = -6.0


def page_logit(page: PersonPage, subject: Subject | None) -> float:
    text = page.text[:_SAMPLE]
    if not subject and not _SCHOOLING().search(text):
        return _NOBODY
    sources = subject.sources if subject else frozenset()
    kinds = short_line_kinds(text)
    cues = len(set(_BIOGRAPHY().findall(text, 0, 1200)))
    score = -4.0 + _naming(sources, is_short=len(text) < 200) + 0.6 * min(cues, 5)
    score += 0.7 * min(len(kinds.keys() - {"ignored", "aside"}), 5) + 4.0 * is_laid_out_as_cv(kinds, text)
    score -= _other_business(page, text, sources)
    if score < -2:
        return score
    return score - _other_people(page, without_relatives(text), subject, cues)


def _naming(sources: frozenset[str], is_short: bool) -> float:
    """How plainly the page says whose it is."""
    points = (
        2.5 * ("label" in sources) + 2.0 * bool(sources & {"title", "heading"}) + 1.0 * ("title" in sources)
    )
    if "opening" in sources:
        points += 3.0 + 0.5 * is_short  # a short note has no room for more cues
    elif "introduction" in sources and points:
        points += 1.0
    return min(points, 4.0) if points else -1.0


def _other_business(page: PersonPage, text: str, sources: frozenset[str]) -> float:
    """Signs of news, notices, courses and laboratories."""
    owns_page = "title" in sources
    events = len(set(_EVENT().findall(text))) - len(text) // 1500  # a long CV mentions a meeting in passing
    points = (0.6 if owns_page else 1.1) * min(max(0, events), 8)
    if not sources & {"label", "opening"}:
        points += 2.0 * len(set(_INSTITUTION().findall(text, 0, 400)))
    is_titled = page.title in page.headings or not text.startswith(page.title)
    if is_titled and not owns_page and _OTHER_TITLE().search(page.title[:80]):
        points += 4.0
    return points


def _other_people(page: PersonPage, text: str, subject: Subject | None, cues: int) -> float:
    """Signs of a roster."""
    own = {squeezed(subject.name.value)} if subject else set()
    described = len(introduced_names(text) - own)
    listed = len(listed_names(text) - own)
    if subject and "title" in subject.sources:  # the others may be students, or colleagues in a side menu
        return min(described, 5) * (described > 1) + 1.5 * (listed >= 5 and cues < 4)
    headed = len(listed_names("\n".join(page.headings[:50])) - own)
    return 4.0 * min(described, 3) + 2.0 * min(headed, 4) + 1.5 * min(max(0, listed - 1), 6)
