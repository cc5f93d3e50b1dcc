"""The facets that results are counted and narrowed by, and a record's values for each."""

import re
from collections.abc import Iterable

from shared.i18n import N_
from shared.privacy.contacts import contact_spans
from shared.store.record import Record
from shared.text.fold import fold

FACETS = ("topic", "organization", "country", "rank", "degree", "area", "language", "file_type")
FREE_TEXT = ("organization", "area")  # in a page's own words, so they can tell of one record
MAX_VALUE = 120  # characters
MAX_AREAS = 20

FACET_LABELS = {
    "topic": N_("Topic"),
    "organization": N_("Organisation"),
    "country": N_("Country or region"),
    "rank": N_("Rank of post"),
    "degree": N_("Highest degree"),
    "area": N_("Research area"),
    "language": N_("Language"),
    "file_type": N_("File type"),
}
RANK_LABELS = {
    "academician": N_("Academician"),
    "professor": N_("Professor or equivalent"),
    "associate": N_("Associate professor or equivalent"),
    "assistant": N_("Assistant professor or lecturer"),
    "postdoc": N_("Postdoctoral researcher"),
    "student": N_("Student"),
    "executive": N_("Executive"),
    "professional": N_("Engineer or other professional"),
}
DEGREE_LABELS = {
    "doctor": N_("Doctorate"),
    "master": N_("Master's degree"),
    "bachelor": N_("Bachelor's degree"),
}

# The first that fits counts, so 副教授 is tried before 教授.
_RANKS = (
    ("academician", r"院士|academician"),
    ("postdoc", r"博士后(?!.{0,2}导师)|post-? ?doc"),
    ("associate", r"副教授|副研究员|副主任医师|\bassoc(?:iate|\.) (?:\w+ )?prof|senior lecturer|\breader\b"),
    ("assistant", r"助理教授|助理研究员|\bass(?:istant|t\.?) (?:\w+ )?prof"),
    ("professor", r"教授|研究员|主任医师|\bprof(?:essor)?\b"),
    ("assistant", r"讲师|助教|lecturer|instructor"),
    ("student", r"(?:博士|硕士|研究|本科|学)生(?!导师)|student|candidate|undergraduate"),
    ("executive", r"董事|总裁|经理|总监|[院校所行]长|president|director|\b(?:dean|chief|founder|c[eotf]o)\b"),
    ("professional", r"师|科学家|engineer|scientist|researcher|research fellow|developer|lawyer|analyst"),
)
_DEGREES = (
    ("doctor", r"博士(?!后)|doctor|\b(?:ph\.? ?d|d\.? ?phil|sc\.?d|d\.?sc|ed\.?d|m\.?d|j\.?d|dr)\b"),
    ("master", r"硕士|研究生|master|\b(?:m\.? ?(?:sc?|a|eng|phil|e|tech)|e?m\.?b\.?a|ll\.?m|s\.?m)\b"),
    ("bachelor", r"学士|本科|bachelor|\b(?:b\.? ?(?:sc?|a|eng|e|tech)|a\.?b|s\.?b|ll\.?b)\b"),
)


def rank_of(title: str) -> str | None:
    return _first_code(_RANKS, title)


def degree_of(degrees: Iterable[str]) -> str | None:
    """The highest of them."""
    return _first_code(_DEGREES, "\n".join(degrees))


def _first_code(patterns: Iterable[tuple[str, str]], text: str) -> str | None:
    folded = fold(text)
    return next((code for code, pattern in patterns if re.search(pattern, folded)), None) if text else None


def is_showable(value: str, record: Record) -> bool:
    """Whether a field's value is short enough for a list, and free of contact details."""
    return 0 < len(value) <= MAX_VALUE and not contact_spans(value, record.contacts)


def _area(value: str) -> str:
    """Machine Learning and machine learning are one area; NLP and IoT keep their capitals."""
    return re.sub(r"\b[A-Z][a-z]+\b", lambda word: word[0].lower(), value)


def facet_values(record: Record) -> dict[str, list[str]]:
    profile, page = record.profile or {}, record.main_page
    found: dict[str, Iterable[str | None]] = {
        "topic": record.topics,
        "organization": [profile.get("organization")],
        "country": [profile.get("country", "").upper()],
        "rank": [rank_of(profile.get("title", ""))],
        "degree": [degree_of(each.get("degree", "") for each in profile.get("education", []))],
        "area": profile.get("research_areas", [])[:MAX_AREAS],
        "language": [page.language if page else None],
        "file_type": [page.file_type if page else None],
    }
    values = {}
    for name, raw in found.items():
        tidy = (" ".join(value.split()) for value in raw if value)
        shown = (value for value in tidy if is_showable(value, record))
        values[name] = list(dict.fromkeys(map(_area, shown) if name == "area" else shown))
    return values
