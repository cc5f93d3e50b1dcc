"""Reads the cells of one row as what they say of a record."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from shared.exchange import careers, lists, typed
from shared.exchange.cells import CONTROLS, EDITABLE, stamp, stamps_by_field
from shared.exchange.columns import ENTRY_LISTS, LABELS
from shared.exchange.rows import MAX_TITLE
from shared.i18n import _
from shared.privacy.sensitive import cut_sensitive_facts
from shared.text.storable import storable

MAX_LINE = 500  # of a name, a job title and the like
MAX_LIST = 500_000
IN_ONE_LINE = ("other_names", "research_areas")  # the lists that an export separates by semicolons

_OWN_ID = re.compile(r"(?:bole:)?([0-9a-f]{16})(?::([0-9a-f]+))?")  # and the stamps of its cells
_NO_VALUE = {
    "-", "--", "—", "——", "/", "\\", "N/A", "n/a", "#N/A", "NULL", "null", "无", "暂无", "未知", "不详"
}  # fmt: skip
_SPACED_NAME = re.compile(r"[\u3400-\u9fff](?: [\u3400-\u9fff]){1,2}")  # 王　伟, padded to line up
_SUPERVISES = re.compile(
    r"(?i)^(?:是|有|y|yes|true|1|[√✓✔])$|(?<![非不])博导|博士(?:研究)?生?导师|博士生?[、/,，和及]硕士|博硕导|硕博导"
)
_DOES_NOT = re.compile(r"(?i)否|不是|非博导|n|no|false|0|[×✗x]")
_CONTACT_LABEL = re.compile(
    r"(?i)(?:电子)?[邮信][箱件] ?[:：]?|e-?mail ?[:：]|mailto:|(?:联系)?电话 ?[:：]?|(?:tel|phone) ?[:：.]"
)
_LINK = re.compile(r"(?i)(?:https?://|www\.)[^\s，；、（）]+")
_NUMBER = re.compile(r"\+?\d[\d -]{5,}\d")
_SPELT_OUT = re.compile(r"(?i)\w(?: ?[\[(]at[\])] ?| at |#)[\w-]+(?:\.| dot )[a-z]")  # an e-mail address
_BETWEEN = " \n,，;；、/|"
_PROFILE_SITES = {"orcid.org/": "orcid", "scholar.google.": "google_scholar", "dblp.": "dblp"}


def patch_of(row: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """The fields of a `Patch`, from each cell with its column. Raises ValueError."""
    columns: dict[str, dict[str, None]] = {}
    for column, cell in row:
        columns.setdefault(column, {})[storable(cell)] = None
    own_id = _OWN_ID.fullmatch(next(filter(None, columns.pop("id", ())), ""))
    stamps = own_id and own_id[2]
    then = stamps_by_field(stamps) if stamps else {}
    touched = {
        name: then[name]
        for column, name in EDITABLE.items()
        if stamps and column in columns and stamp("\n".join(columns[column])) != then[name]
    }
    values: dict[str, Any] = {}
    cells: dict[str, str] = {}
    for column, own in columns.items():
        is_exported = bool(stamps) and EDITABLE.get(column) not in touched
        parts = (CONTROLS.sub("", cell).strip() for cell in own)
        if filled := [part for part in parts if part and (is_exported or part not in _NO_VALUE)]:
            values[column] = _value(column, filled, is_exported=is_exported)
            if column in _LISTS and EDITABLE.get(column) in touched:
                cells[EDITABLE[column]] = "\n".join(filled)
    patch: dict[str, Any] = {
        name: values.pop(name) for name in ("title", "text", "date", "topics") if name in values
    }
    patch["urls"] = values.pop("url", [])
    before = set(values)
    if spare := _gather(values):
        patch["is_text_spare"] = "text" not in patch
        patch["text"] = "\n".join(filter(None, [patch.get("text"), *spare]))
    if stamps:  # a changed cell may have spilt over into others
        gained = [column for column in values.keys() - before - {"title"} if column in EDITABLE]
        for column in gained + ["text"] * bool(spare):
            if column not in columns and then[EDITABLE[column]] != stamp(""):
                raise ValueError(_("a changed cell needs the column {column}", column=_(LABELS[column])))
            touched[EDITABLE[column]] = then[EDITABLE[column]]
    if values and not (own_id or "name" in values or "title" in patch):
        raise ValueError(_("a person needs a name"))
    if not (values or "title" in patch or "text" in patch):
        raise ValueError(_("a record needs a name, a title or a text"))
    if stamps:
        patch |= {"touched": touched, "cells": cells}
    return patch | {"id": own_id and own_id[1], "profile": values or None}


def listed(column: str, text: str) -> list[Any]:
    return list(_LISTS[column](unicodedata.normalize("NFC", text)))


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
    if field in ENTRY_LISTS:
        return [lists.entry_of(each) for each in map(typed.line, text.split("\n")) if each]
    if field in IN_ONE_LINE:
        return [each for each in map(typed.line, re.split("[;\n]", text)) if each]
    if field in ("email", "homepage", "topics"):
        return text.split("\n")
    as_they_are = ("name", "title", "organization", "job_title", "orcid", "google_scholar", "dblp")
    return text if field in as_they_are else None


def _name(text: str) -> str:
    name = typed.line(text)
    return name.replace(" ", "") if _SPACED_NAME.fullmatch(name) else name


def _gather(values: dict[str, Any]) -> list[str]:
    """Turn columns into a profile's fields, in place. Returns what has no field, to be kept as text."""
    given, family = values.pop("given_name", ""), values.pop("family_name", "")
    if given or family:
        whole = _joined(family, given) if _is_chinese(family + given) else _joined(given, family)
        if values.setdefault("name", whole) != whole and not all(
            each in values["name"] for each in (given, family)
        ):
            values["other_names"] = [*values.get("other_names", []), whole]
    if (department := values.pop("department", "")) not in (employer := values.get("organization", "")):
        in_order = (employer, department) if _is_chinese(department) else (department, employer)
        values["organization"] = department if employer in department else _joined(*in_order, glue=", ")
    if study := {part: values.pop(part) for part in careers.PARTS["education"] if part in values}:
        values["education"] = careers.with_study(values.get("education", []), study)
    if "job_title" in values:
        values["title"] = values.pop("job_title")
    spare: list[str] = []
    if (role := values.pop("doctoral_supervisor", "")) and not _DOES_NOT.fullmatch(role):
        if _SUPERVISES.search(role):
            values["doctoral_supervisor"] = True
        else:
            spare.append(role)
    return spare + _gather_contacts(values)


def _gather_contacts(values: dict[str, Any]) -> list[str]:
    """A way to reach someone that is no address stands with the phone, which only members see."""
    emails, links = values.pop("email", []), values.pop("homepage", [])
    extension = values.pop("extension", "")
    phones, spare = [" ext. ".join(filter(None, [values.pop("phone", ""), extension]))], list[str]()
    for piece in values.pop("contact", []):
        if "://" in piece:
            links.append(piece)
        elif "@" in piece or _SPELT_OUT.search(piece):
            emails.append(piece)
        else:
            (phones if re.search("[0-9a-zA-Z]", piece) else spare).append(piece)
    phones += (each for each in emails if not re.search("[a-zA-Z@]", each))
    emails = [each for each in emails if each not in phones]
    if any(phones):
        values["phone"] = "; ".join(dict.fromkeys(filter(None, phones)))
    for field, found in ("email", emails), ("homepage", links):
        for each in dict.fromkeys(found):
            kinds = [kind for site, kind in _PROFILE_SITES.items() if f"//{site}" in each and len(links) > 1]
            if values.setdefault(kinds[0] if kinds else field, each) != each:
                spare.append(each)
    return spare


def _is_chinese(text: str) -> bool:
    return text[:1] >= "\u3400"


def _joined(first: str, second: str, glue: str = " ") -> str:
    return ("" if _is_chinese(first) and _is_chinese(second) else glue).join(filter(None, [first, second]))


def _contacts(text: str) -> list[str]:
    """Its links, its e-mail addresses, and each piece of what is left."""
    links = [typed.web_address(each.rstrip(_BETWEEN + ".。")) for each in _LINK.findall(text)]
    addresses, rest = typed.split_emails(_LINK.sub("\n", text))
    pieces = re.split(r"[\n;]|(?<=\d{4})[ ,]+(?=[\u3400-\u9fff]{3})", _CONTACT_LABEL.sub("\n", rest))
    # What is no number may be a home address.
    pieces = [
        (each if _NUMBER.search(each) else cut_sensitive_facts(each)).strip(_BETWEEN) for each in pieces
    ]
    return [*links, *addresses, *(typed.phone(each) for each in pieces if re.search(r"\w", each))]


def _emails(text: str) -> list[str]:
    """With any phone number that stands beside them."""
    found = typed.emails(text)
    return found + _NUMBER.findall(typed.split_emails(text)[1] if "@" in found[0] else "")


def _web_addresses(text: str) -> list[str]:
    pieces = [
        each for each in re.split(r"[\n;；，、]|[ ,]+(?=\S{0,6}(?:http|www\.))", text) if "." in each
    ] or [text]
    return [
        typed.web_address(re.sub(r"^\W*[\u3400-\u9fff]+[:：]? ?|[(（][^.]*$", "", each.strip()) or each)
        for each in pieces
    ]


_SINGLE: Mapping[str, Callable[[str], Any]] = {
    "name": _name,
    "email": _emails,
    "phone": typed.phone,
    "contact": _contacts,
    "homepage": _web_addresses,
    "orcid": typed.orcid,
    "google_scholar": typed.web_address,
    "dblp": typed.web_address,
    "country": typed.country,
    "date": typed.day,
}


_LISTS: Mapping[str, Callable[[str], Any]] = (
    {
        "url": lambda text: [typed.web_address(each) for each in text.split("\n") if each.strip()],
        "topics": lists.names,
        "other_names": lists.names,
        "research_areas": lists.areas,
        "positions": lambda text: careers.steps("positions", text),
        "education": lambda text: careers.steps("education", text),
    }
    | dict.fromkeys(ENTRY_LISTS, lists.entries)
    | {"honours": lists.honours}
)
