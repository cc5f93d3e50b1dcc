"""Reads the cells of one row as what they say of a record."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from shared.exchange import careers, lists, typed
from shared.exchange.cells import CONTROLS, EDITABLE, stamp
from shared.exchange.columns import LABELS
from shared.exchange.rows import MAX_TITLE
from shared.extract.people.layout import ENTRY_KINDS
from shared.i18n import _
from shared.text.storable import storable

MAX_LINE = 500  # of a name, a job title and the like
MAX_LIST = 500_000

_OWN_ID = re.compile(r"(?:bole:)?([0-9a-f]{16})(?::([0-9a-f]+))?")  # and the stamps of its cells
_NO_VALUE = {
    "-", "--", "—", "——", "/", "\\", "N/A", "n/a", "#N/A", "NULL", "null", "无", "暂无", "未知", "不详"
}  # fmt: skip
_SPACED_NAME = re.compile(r"[\u3400-\u9fff](?: [\u3400-\u9fff]){1,2}")  # 王　伟, padded to line up


def patch_of(row: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """The fields of a `Patch`, from each cell with its column. Raises ValueError."""
    columns: dict[str, dict[str, None]] = {}
    for column, cell in row:
        columns.setdefault(column, {})[storable(cell)] = None
    own_id = _OWN_ID.fullmatch(next(filter(None, columns.pop("id", ())), ""))
    stamps = own_id and own_id[2]
    values: dict[str, Any] = {}
    for column, cells in columns.items():
        parts = (CONTROLS.sub("", cell).strip() for cell in cells)
        if filled := [part for part in parts if part and (stamps or part not in _NO_VALUE)]:
            values[column] = _value(column, filled, is_exported=bool(stamps))
    patch: dict[str, Any] = {
        name: values.pop(name) for name in ("title", "text", "date", "topics") if name in values
    }
    patch["urls"] = values.pop("url", [])
    if spare := _gather(values):
        patch["text"] = "\n".join(filter(None, [patch.get("text"), *spare]))
    if values and not (own_id or "name" in values or "title" in patch):
        raise ValueError(_("a person needs a name"))
    if not (values or "title" in patch or "text" in patch):
        raise ValueError(_("a record needs a name, a title or a text"))
    if stamps:
        patch["touched"] = {
            EDITABLE[column]: old
            for column, old in zip(EDITABLE, re.findall(".{5}", stamps), strict=False)
            if column in columns and stamp("\n".join(columns[column])) != old
        }
    return patch | {"id": own_id and own_id[1], "profile": values or None}


def _value(field: str, parts: list[str], is_exported: bool) -> Any:
    text = "\n".join(parts)
    if field == "text":
        return text
    most = MAX_TITLE if field == "title" else MAX_LINE
    if field in _LISTS or is_exported:
        most = MAX_LIST
    try:
        if len(text) > most:
            raise ValueError(_("it is longer than {most} characters", most=f"{most:,}"))
        if is_exported and (value := _as_exported(field, text)):
            return value
        text = unicodedata.normalize("NFC", text)
        if field in ("phone", "job_title"):
            return "; ".join(map(_SINGLE.get(field, typed.line), parts))
        return (_LISTS.get(field) or _SINGLE.get(field) or typed.line)(text)
    except ValueError as error:
        if is_exported and field == "date":  # Excel respells it, and no import changes a known one
            return None
        raise ValueError(_("{column}: {cause}", column=_(LABELS[field]), cause=error)) from None


def _as_exported(field: str, text: str) -> Any:
    """Bole's own cells hold values as their page wrote them, so nothing in them is guessed at or refused."""
    if field in ENTRY_KINDS:
        return [lists.entry_of(each) for each in map(typed.line, text.split("\n")) if each]
    if field in ("other_names", "research_areas"):
        return [each for each in map(typed.line, re.split("[;\n]", text)) if each]
    if field in ("email", "topics"):
        return text.split("\n")
    return text if field in ("name", "title", "homepage", "organization", "job_title") else None


def _name(text: str) -> str:
    name = typed.line(text)
    return name.replace(" ", "") if _SPACED_NAME.fullmatch(name) else name


def _gather(values: dict[str, Any]) -> list[str]:
    """Turn columns into a profile's fields, in place. Returns what has no field, to be kept as text."""
    given, family = values.pop("given_name", ""), values.pop("family_name", "")
    if (given or family) and "name" not in values:
        values["name"] = _joined(family, given) if _is_chinese(family + given) else _joined(given, family)
    if (department := values.pop("department", "")) not in (employer := values.get("organization", "")):
        in_order = (employer, department) if _is_chinese(department) else (department, employer)
        values["organization"] = department if employer in department else _joined(*in_order, glue=", ")
    if study := {part: values.pop(part) for part in ("degree", "major", "school") if part in values}:
        values.setdefault("education", [study])
    if "job_title" in values:
        values["title"] = values.pop("job_title")
    contacts = values.pop("contact", [])
    emails: list[str] = values.pop("email", []) + [each for each in contacts if "@" in each]
    phones = [values.pop("phone", ""), *(typed.phone(each) for each in contacts if "@" not in each)]
    if any(phones):
        values["phone"] = "; ".join(filter(None, phones))
    if emails:
        values["email"] = emails[0]
    return emails[1:]


def _is_chinese(text: str) -> bool:
    return text[:1] >= "\u3400"


def _joined(first: str, second: str, glue: str = " ") -> str:
    return ("" if _is_chinese(first) and _is_chinese(second) else glue).join(filter(None, [first, second]))


def _contacts(text: str) -> list[str]:
    addresses = typed.emails(text) if "@" in text else []
    for address in addresses:
        text = text.replace(address, "")
    return addresses + re.findall(r"[+(]?\d[\d ().E+-]{5,}\d", text)


_SINGLE: Mapping[str, Callable[[str], Any]] = {
    "name": _name,
    "email": typed.emails,
    "phone": typed.phone,
    "contact": _contacts,
    "homepage": lambda text: typed.web_address(text.split("\n")[0]),
    "country": typed.country,
    "date": typed.day,
}


_LISTS: Mapping[str, Callable[[str], Any]] = {
    "url": lambda text: [typed.web_address(each) for each in text.split("\n") if each.strip()],
    "topics": lists.names,
    "other_names": lists.names,
    "research_areas": lists.areas,
    "positions": lambda text: careers.steps("positions", text),
    "education": lambda text: careers.steps("education", text),
} | dict.fromkeys(ENTRY_KINDS, lists.entries)
