"""A row without a name is a document, which is a biography throughout only if it describes a person."""

import re
from collections.abc import Iterable

from shared.exchange.columns import UNUSED, meaning, tell_of_people
from shared.exchange.rows import Patch, Row
from shared.privacy.sensitive import cut_sensitive_facts
from shared.text.fold import fold
from shared.text.names import is_chinese_name

_LONGEST_NAME = 40
_LATIN_NAME = re.compile(r"[A-Z][\w.'-]*(?: [A-Z][\w.'-]*){1,3}")
_INTRODUCES = re.compile(r"[\u3400-\u9fff]{0,4} ?[,，(（]| (?:is|was)\b")


def without_private_facts(row: Row, cells: Iterable[tuple[str, str]]) -> Row:
    """`cells` are the row's own, each after its heading."""
    is_exported = isinstance(row, Patch) and row.touched is not None
    if not (row.profile or is_exported) and _describes_a_person(row.text, cells):
        row.title, row.text = cut_sensitive_facts(row.title), cut_sensitive_facts(row.text)
    return row


def _describes_a_person(text: str, cells: Iterable[tuple[str, str]]) -> bool:
    filled = [(heading, cell) for heading, cell in cells if cell]
    return tell_of_people(heading for heading, _cell in filled) or any(
        _introduces(text, cell) for heading, cell in filled if meaning(heading) in (UNUSED, "title")
    )


def _introduces(text: str, name: str) -> bool:
    """As in 王明，男，… and "Ada Quill was born …"."""
    if len(name) > _LONGEST_NAME or not (text.startswith(name) and _INTRODUCES.match(text, len(name))):
        return False
    return bool(_LATIN_NAME.fullmatch(name)) or is_chinese_name(fold(name))
