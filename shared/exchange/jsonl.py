"""Reads JSON Lines: records as an export gives them, or flat objects whose keys are a table's headings."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from shared.exchange.cells import patch_of
from shared.exchange.columns import LABELS, NAMING, PRIVATE, UNUSED, Choices, fields_of, meaning
from shared.exchange.findings import Findings, Place
from shared.exchange.rows import Patch, Row, checked
from shared.exchange.text_files import check_decoded
from shared.i18n import _
from shared.store.edits import storable

_OWN_KEYS = frozenset(Row.model_fields)
_BESIDE_CELLS = ("status", "held", "rank", "language", "file_type", "topics")


def read_jsonl(lines: Iterable[str], choices: Choices, findings: Findings) -> Iterator[tuple[Place, Row]]:
    for number, line in enumerate(map(str.strip, lines), 1):
        # A JSON array with one object a line reads the same.
        if line and line not in ("[", "]") and not line.startswith("```"):
            try:
                yield Place(number), _row(_parse(line.removesuffix(",")), choices, findings)
            except ValueError as error:
                findings.add_fault(Place(number), error)
            except RecursionError:
                findings.add_fault(Place(number), _("the record is nested too deeply"))


def _parse(line: str) -> dict[str, Any]:
    check_decoded(line)
    try:
        value = json.loads(line, strict=False)
    except json.JSONDecodeError as error:
        raise ValueError(
            _("this is not JSON Lines, one JSON object a line (column {column})", column=error.colno)
        ) from None
    if not isinstance(value, dict):
        raise ValueError(_("each line must be one JSON object"))
    return value


def _row(value: dict[str, Any], choices: Choices, findings: Findings) -> Row:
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
    if not is_flat:
        return checked(Row, value)
    kept = {key: value[key] for key in _BESIDE_CELLS if key in value}
    cells = [
        (field, _as_cell(value[key])) for key, field in fields.items() if field in LABELS and key not in kept
    ]
    return checked(Patch, patch_of(cells) | kept)


def _as_cell(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(map(_as_cell, value))
    if isinstance(value, dict):
        return ", ".join(map(_as_cell, value.values()))
    return "" if value is None else str(value)
