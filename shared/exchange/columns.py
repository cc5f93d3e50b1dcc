"""What a table's heading means: a field, something private that is never read, or nothing known."""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from shared.extract.wording import PROFILE_LABELS
from shared.i18n import N_
from shared.text.fold import fold
from shared.text.word_lists import with_own

PRIVATE = "private"
UNUSED = ""
Choices = Mapping[str, str]  # a field, or UNUSED, that the user chose for a heading

# The profile's field in each column. A table's "title" is the record's own.
PROFILE_COLUMNS = {"job_title" if field == "title" else field: field for field in PROFILE_LABELS}
LABELS = {column: PROFILE_LABELS[field] for column, field in PROFILE_COLUMNS.items()} | {
    # Parts of those fields, which other people's tables have in columns of their own
    "given_name": N_("Given name"),
    "family_name": N_("Family name"),
    "department": N_("Department"),
    "contact": N_("Contact details"),
    "extension": N_("Phone extension"),
    "degree": N_("Degree"),
    "school": N_("Alma mater"),
    "major": N_("Major"),
    # Those of any record
    "title": N_("Title"),
    "text": N_("Text"),
    "url": N_("Source URL"),
    "date": N_("Publication date"),
    "topics": N_("Topics"),
    "id": N_("Bole ID"),
}
ENTRY_LISTS = ("honours", "achievements", "conferences", "papers", "books")
ADDRESSES = ("homepage", "orcid", "google_scholar", "dblp")
NAMING = {"name", "given_name", "family_name"}
SUBJECTS = NAMING | {"title", "text"}  # a table needs one of these
OF_ANY_RECORD = {"title", "text", "url", "date", "topics", "id"}

_OF_A_CAREER = {"job_title", "positions", "education"}
_LONGEST = 80
_BRACKETED = re.compile(r"[(\[【][^)\]】]*[)\]】]")
_HAN = re.compile(r"[\u3400-\u9fff]")


@cache
def _data() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def _vocabulary() -> tuple[dict[str, str], re.Pattern[str], re.Pattern[str]]:
    data = _data()
    headings = with_own("columns", {field: words.split(",") for field, words in data["fields"].items()})
    fields = {_bare(word): field for field, words in headings.items() for word in words}
    chinese, english = (re.sub(r"\n *", "", data["private"][name]) for name in ("chinese", "english"))
    return fields, re.compile(chinese), re.compile(rf"\b(?:{english})\b", re.ASCII)


def _bare(text: str) -> str:
    return re.sub(r"[\W_]", "", text)


def _plain(folded: str) -> str:
    return _bare(_BRACKETED.sub("", folded) or folded).strip("0123456789")


def _in_each_language(plain: str) -> tuple[str, str]:
    """As in 姓名 Name."""
    return "".join(_HAN.findall(plain)), _HAN.sub("", plain)


def meaning(heading: str) -> str:
    return _meaning(heading) if len(heading) <= _LONGEST else UNUSED


@lru_cache(maxsize=4096)
def _meaning(heading: str) -> str:
    fields, private_chinese, private_english = _vocabulary()
    folded = fold(re.sub("(?<=[a-z])(?=[A-Z])", " ", heading))
    if field := fields.get(_bare(folded)):
        return field
    if private_chinese.search(_bare(folded)) or private_english.search(re.sub(r"[\W_]+", " ", folded)):
        return PRIVATE
    plain = _plain(folded)
    both_languages = _in_each_language(plain)
    if all(each in fields for each in both_languages):
        return fields[both_languages[0]]
    return fields.get(plain, UNUSED)


def recognise(cells: Sequence[str]) -> int:
    return sum(bool(meaning(cell)) for cell in cells)


def fields_of(headings: Sequence[str], choices: Choices) -> list[str]:
    """The field of each column. No choice opens a private one."""
    fields = [meaning(heading) for heading in headings]
    present = {choices.get(heading, field) for heading, field in zip(headings, fields, strict=True)}
    bare = [_bare(heading).lower() for heading in headings]
    may_be_a_job = "title" in bare and "job_title" not in present and "text" not in bare
    are_people = bool(present & NAMING) or _lack_only_names(headings, choices, may_be_a_job)
    if are_people and may_be_a_job:
        fields[bare.index("title")] = "job_title"  # of a person, that is what the English word means
    if not are_people and present & SUBJECTS:  # documents: their 单位 is nobody's employer
        fields = [field if field in OF_ANY_RECORD or field == PRIVATE else UNUSED for field in fields]
    if "url" not in present:  # only a page has a date
        fields = [UNUSED if field == "date" else field for field in fields]
    return [
        field if field == PRIVATE else choices.get(heading, field)
        for heading, field in zip(headings, fields, strict=True)
    ]


def tell_of_people(headings: Iterable[str]) -> bool:
    """Beside a document's title, a job title is only its author's."""
    fields = {heading: meaning(heading) for heading in headings}
    has_a_career = "title" not in fields.values() and not _OF_A_CAREER.isdisjoint(fields.values())
    return has_a_career or any(_is_personal(heading) for heading, field in fields.items() if field)


@lru_cache(maxsize=4096)
def _is_personal(heading: str) -> bool:
    personal = {_bare(word) for word in _data()["personal"]["headings"].split(",")}
    return not personal.isdisjoint(_in_each_language(_plain(fold(heading))))


def _lack_only_names(headings: Sequence[str], choices: Choices, title_may_be_a_job: bool) -> bool:
    """They tell of people, and a column that went unrecognised may hold their names."""
    fields = {choices.get(heading, meaning(heading)) for heading in headings}
    if "title" in fields and not (title_may_be_a_job and fields & {*_OF_A_CAREER, "research_areas"}):
        return False
    has_unknown = any(not meaning(heading) and heading not in choices for heading in headings)
    return has_unknown and len(fields & PROFILE_COLUMNS.keys()) > 1 and tell_of_people(headings)
