"""Reads a data dump of the Research Organization Registry (ROR): the zip file, or its JSON or CSV."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

from shared.errors import BoleError
from shared.i18n import _
from shared.index.analyzer import site_path
from shared.index.facets import MAX_VALUE
from shared.progress import Advance
from shared.text import institutions
from shared.text.institutions import Institution, key_of
from shared.text.storable import storable

MAX_BYTES = 1_000_000_000  # unpacked; a dump's JSON is a quarter of that

_LANGUAGE = re.compile(r"^(?:[a-z]{2}|no_lang_code): ")
_DISPLAY = "names.types.ror_display"


class Organization(NamedTuple):
    name: str
    other_names: list[str]
    sites: list[str]  # domains or addresses
    country: str
    status: str


def read(path: Path) -> list[Organization]:
    try:
        if not zipfile.is_zipfile(path):
            with path.open("rb") as file:
                found = _read(file, path.stat().st_size)
        else:
            with zipfile.ZipFile(path) as archive:
                # One may hold two schemas in two formats. The earlier schema is read only as JSON.
                files = (
                    each for each in archive.infolist() if re.fullmatch(r"[^_.].*\.(csv|json)", each.filename)
                )
                best = max(
                    files,
                    key=lambda each: (
                        "v2" in each.filename,
                        ("v2" in each.filename) == each.filename.endswith("csv"),
                    ),
                )
                with archive.open(best) as member:
                    found = _read(member, best.file_size)
    except OSError as error:
        raise BoleError(_("Can't read {file}: {cause}", file=path, cause=error.strerror)) from None
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        RecursionError,
        csv.Error,
        zipfile.BadZipFile,
    ):
        found = []
    if not found:
        raise BoleError(
            _(
                "{file} is no ROR data dump, or is cut short. Give the zip file as you downloaded it.",
                file=path,
            )
        )
    return [each for each in found if each.name and each.status != "withdrawn"]


def _read(file: IO[bytes], size: int) -> list[Organization]:
    if size > MAX_BYTES:
        raise ValueError
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")
    is_json = text.read(100).lstrip().startswith("[")
    text.seek(0)
    if is_json:  # each is boiled down as it is read, or they would take gigabytes
        return [each for each in json.load(text, object_hook=_of_json) if isinstance(each, Organization)]
    return list(map(_of_row, csv.DictReader(text, restval="")))


def _of_json(said: dict[str, Any]) -> Any:
    if "names" in said:
        names = sorted(said["names"], key=lambda each: "ror_display" not in each["types"])
        sites = [
            *said.get("domains", ()),
            *(each["value"] for each in said.get("links", ()) if each["type"] == "website"),
        ]
        country = next((each["geonames_details"]["country_code"] for each in said.get("locations", ())), "")
        return Organization(
            names[0]["value"],
            [each["value"] for each in names[1:]],
            sites,
            country or "",
            said.get("status", ""),
        )
    if "aliases" in said:  # the schema before 2024
        others = [*said["aliases"], *said["acronyms"], *(each["label"] for each in said["labels"])]
        return Organization(
            said["name"], others, said["links"], said["country"]["country_code"], said["status"]
        )
    return said


def _of_row(row: dict[str, str]) -> Organization:
    def cells(*columns: str) -> list[str]:
        parts = (part.strip() for column in columns for part in row.get(column, "").split(";"))
        return [_LANGUAGE.sub("", part) for part in parts if part]

    names = cells("names.types.label", "names.types.alias", "names.types.acronym")
    country = "".join(cells("locations.geonames_details.country_code")[:1])
    return Organization(
        row[_DISPLAY], names, cells("domains", "links.type.website"), country, row.get("status", "")
    )


def by_key(organizations: Iterable[Organization], advance: Advance) -> dict[str, Institution]:
    """By the key of each name, and by `@domain`. One that two organisations share tells neither."""
    found: dict[str, dict[Institution, bool]] = {}
    for each in organizations:
        own = Institution(storable(each.name)[:MAX_VALUE], (), storable(each.country)[:2].upper())
        listed = institutions.listed(each.name)
        institution = listed if listed and listed.country in ("", own.country) else own
        for place, key in enumerate(_keys(each)):
            if key.strip("@"):
                sharing = found.setdefault(storable(key)[:MAX_VALUE], {})
                sharing[institution] = sharing.get(institution, False) or not place
        advance(1)
    # Unless it is the very name of just one of them.
    owners = {
        key: [each for each in sharing if sharing[each]] or list(sharing) for key, sharing in found.items()
    }
    return {key: each[0] for key, each in owners.items() if len(each) == 1}


def _keys(organization: Organization) -> Iterator[str]:
    yield from map(key_of, [organization.name, *organization.other_names])
    paths = map(site_path, organization.sites)
    yield from (f"@{path[0]}" for path in paths if len(path) == 1 or len(path[1]) == 2)  # a language's folder
