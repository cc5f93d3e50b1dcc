"""Reads JSON Lines: records as an export gives them, or flat objects whose keys are a table's headings."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from shared.exchange.cells import patch_of
from shared.exchange.columns import PRIVATE, UNUSED, Choices, fields_of, meaning
from shared.exchange.findings import Findings, Place
from shared.exchange.rows import Patch, Row, checked
from shared.exchange.text_files import check_decoded
from shared.i18n import _
from shared.store.edits import storable

_OWN_KEYS = frozenset(Row.model_fields)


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
    if foreign := {key for key in value if key.strip().lower() not in _OWN_KEYS}:
        fields = dict(zip(value, fields_of(list(value), choices), strict=True))
        is_flat = not profile and any(fields[key] not in (UNUSED, PRIVATE) for key in foreign)
        for key, field in fields.items():
            if is_flat or key in foreign:
                shown = field if is_flat or field == PRIVATE else UNUSED
                findings.add_column(storable(key), shown, storable(_as_cell(value[key])))
        if is_flat:
            cells = [
                (field, _as_cell(value[key]))
                for key, field in fields.items()
                if field not in (UNUSED, PRIVATE)
            ]
            own = {
                key: value[key] for key in ("status", "held", "rank", "language", "file_type") if key in value
            }
            return checked(Patch, patch_of(cells) | own)
    return checked(Row, value)


def _as_cell(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(map(_as_cell, value))
    if isinstance(value, dict):
        return ", ".join(map(_as_cell, value.values()))
    return "" if value is None else str(value)
