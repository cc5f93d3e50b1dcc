"""Reads JSON Lines: records as an export gives them, or flat objects whose keys are a table's headings."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from shared.exchange.columns import LABELS, NAMING, PRIVATE, UNUSED, Choices, fields_of, meaning
from shared.exchange.findings import Findings, Place
from shared.exchange.nameless import without_private_facts
from shared.exchange.patches import patch_of
from shared.exchange.rows import Patch, Row, checked
from shared.i18n import _
from shared.tabular.text_files import COMMENTS, check_decoded
from shared.text.storable import storable

_OWN_KEYS = frozenset(Row.model_fields) - {"touched"}
_BESIDE_CELLS = ("status", "held", "rank", "language", "file_type", "ocr", "topics")


def read_jsonl(lines: Iterable[str], choices: Choices, findings: Findings) -> Iterator[tuple[Place, Row]]:
    for place, text in _values(lines):
        values = []
        with findings.faults_at(place):
            values = _parse(text.removesuffix(","))
        for value in values:  # a whole array may stand on one line
            with findings.faults_at(place):
                yield place, _row(value, choices, findings)


def _values(lines: Iterable[str]) -> Iterator[tuple[Place, str]]:
    """Each line, without comments and an array's brackets. An indented object comes whole."""
    numbered = enumerate(map(str.rstrip, lines), 1)
    for number, line in numbered:
        parts, indent = [line.lstrip()], line.removesuffix("{")
        if parts == ["{"]:
            for _number, inner in numbered:
                parts.append(inner)
                if inner.removesuffix(",") == indent + "}":
                    break
        if parts[0] not in ("", "[", "]") and not parts[0].startswith(COMMENTS):
            yield Place(number), " ".join(parts)


def _parse(text: str) -> list[Any]:
    check_decoded(text)
    try:
        value = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        raise ValueError(
            _("this is not JSON Lines, one JSON object a line (column {column})", column=error.colno)
        ) from None
    return value if isinstance(value, list) and value else [value]


def _row(value: Any, choices: Choices, findings: Findings) -> Row:
    if not isinstance(value, dict):
        raise ValueError(_("each line must be one JSON object"))
    if isinstance(profile := value.get("profile"), dict):
        for key in [key for key in profile if meaning(key) == PRIVATE]:
            findings.add_column(storable(key), PRIVATE)
            del profile[key]
    foreign = {key for key in value if key.strip().lower() not in _OWN_KEYS}
    if not foreign:
        return checked(Row, value)
    fields = dict(zip(value, fields_of(list(value), choices), strict=True))
    # Beside a text, a stray "summary" or "link" is only another program's bookkeeping.
    telling = NAMING if "text" in value else LABELS.keys()
    is_flat = not profile and any(fields[key] in telling or choices.get(key) for key in foreign)
    for key in value if is_flat else sorted(foreign):
        field = fields[key] if is_flat or fields[key] == PRIVATE else UNUSED
        if field or key in foreign:
            findings.add_column(storable(key), field, storable(_as_cell(value[key])))
    headed = ((key, _as_cell(cell)) for key, cell in value.items())
    if not is_flat:
        return without_private_facts(checked(Row, value), headed)
    kept = {key: value[key] for key in _BESIDE_CELLS if key in value}
    cells = [
        (field, _as_cell(value[key])) for key, field in fields.items() if field in LABELS and key not in kept
    ]
    return without_private_facts(checked(Patch, patch_of(cells) | kept), headed)


def _as_cell(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(map(_as_cell, value))
    if isinstance(value, dict):
        return ", ".join(map(_as_cell, value.values()))
    return "" if value is None else str(value)
