"""Lists as people paste them or keep them in one cell: research areas, names, papers and awards."""

import re
from collections.abc import Iterable, Iterator
from typing import cast

from shared.exchange.typed import line
from shared.extract.people.entries import year_of
from shared.extract.people.layout import LIST_MARK, unmarked
from shared.extract.profile import Entry
from shared.text.honours import full_name

_NEXT_NUMBER = re.compile(r"(?<=[\s。；;.])(?=\[\d{1,3}\] ?[^\s.,])|(?<=[。；])(?= ?[(（]?\d{1,2}[、.)）]\D)")
_YEAR_HEADING = re.compile(r"((?:19|20)\d\d) ?年?[:：]?")
_YEAR_ASIDE = re.compile(r"(?:19|20)\d\d ?年?度?")
_STATED_YEAR = re.compile(r" \| (\d{4})$")
_PAPER_PARTS = ("title", "venue", "doi")
_STATED_PART = re.compile(rf" \| ({'|'.join(_PAPER_PARTS)}): ")
_BREAK_WITHOUT_SPACE = re.compile(r"(?<=[\u2e80-\uffef])\n(?=[\u2e80-\uffef])|(?<=\w-)\n")
_BIBTEX_START = re.compile(r"^[ \t]*@\w+ ?\{", re.MULTILINE)
_BIBTEX_FIELD = re.compile(
    r'\b(\w{1,20})\s{0,20}=\s{0,20}(\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}|"[^"]*"|\d+)'
)


def areas(text: str) -> list[str]:
    """Commas separate only where nothing else does: "Logic, language and computation; Semantics" is two."""
    separators = "[;；、，\n]" if re.search("[;；\n]", text) else "[,、，]"
    return _distinct(unmarked(part).rstrip("。") for part in _split_outside_brackets(text, separators))


def names(text: str) -> list[str]:
    return _distinct(re.split("[;；、，\n]", text))


def _split_outside_brackets(text: str, separators: str) -> list[str]:
    return re.split(rf"(?<![\s;；]\d)(?<!^\d){separators}(?![^(（]{{0,60}}[^\d(（][)）])|[;；\n]", text)


def _distinct(parts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(line, parts))))


def entries(text: str) -> list[Entry]:
    """One a line, numbered, or set apart by empty lines; wrapped lines are joined. BibTeX is read too."""
    found = _bibtex(text) if _BIBTEX_START.search(text) else _citations(text)
    return list({entry["text"]: entry for entry in found if entry["text"]}.values())


def honours(text: str) -> list[Entry]:
    """Each under its one name, if it has one: 杰青、长江学者 are two."""
    found = [entry_of(each) for each in areas(text)]
    for entry in found:
        entry["text"] = full_name(_YEAR_ASIDE.sub("", entry["text"])) or entry["text"]
    return list({entry["text"]: entry for entry in found}.values())


def entry_of(text: str, year: int | None = None) -> Entry:
    text, *stated_parts = _STATED_PART.split(text)
    parts = cast(Entry, dict(zip(stated_parts[::2], stated_parts[1::2], strict=True)))
    if stated := _STATED_YEAR.search(text):
        text, year = text[: stated.start()], int(stated[1])
    else:
        year = year_of(text) or year
    entry: Entry = {"text": text, "year": year} if year else {"text": text}
    return entry | parts


def entry_line(entry: Entry) -> str:
    """What `entry_of` reads back."""
    text, year = line(entry.get("text", "")), entry.get("year")
    parts = [f"{name}: {line(str(entry.get(name)))}" for name in _PAPER_PARTS if entry.get(name)]
    return " | ".join([text, *([str(year)] if year and year != year_of(text) else []), *parts])


def _citations(text: str) -> Iterator[Entry]:
    text = _NEXT_NUMBER.sub("\n", text.strip())
    if "\n" not in text:
        text = text.replace("；", "\n")
    paragraphs = [[*filter(None, map(line, each.splitlines()))] for each in re.split(r"\n[^\S\n]*\n", text)]
    year = None
    for lines in paragraphs:
        is_one = len(paragraphs) > 1 and sum(bool(year_of(each)) for each in lines) == 1
        for pieces in _grouped(lines, is_one):
            if heading := _YEAR_HEADING.fullmatch(pieces[0]):
                year = int(heading[1])
            else:
                yield entry_of(unmarked(_joined(pieces)).rstrip("；;"), year)


def _grouped(lines: list[str], is_one: bool) -> list[list[str]]:
    groups: list[list[str]] = []
    for each in lines:
        if groups and _continues(groups[-1], each, is_one):
            groups[-1].append(each)
        else:
            groups.append([each])
    return groups


def _continues(group: list[str], following: str, is_one: bool) -> bool:
    if LIST_MARK.match(following) or _YEAR_HEADING.fullmatch(group[0]):
        return False
    is_open = group[-1].endswith((",", "，", "、", "-", " and"))
    if _YEAR_HEADING.fullmatch(following):
        return is_open
    return is_open or is_one or bool(LIST_MARK.match(group[0]))


def _joined(pieces: list[str]) -> str:
    return _BREAK_WITHOUT_SPACE.sub("", "\n".join(pieces)).replace("\n", " ")


def _bibtex(text: str) -> Iterator[Entry]:
    before, *items = _BIBTEX_START.split(text)
    yield from _citations(before)
    for item in items:
        fields = {
            name.lower(): line(re.sub(r'^"|"$|[{}]|\\(?=[&%_])', "", value))
            for name, value in _BIBTEX_FIELD.findall(item)
        }
        if "title" in fields:
            authors = fields.get("author", "").replace(" and ", "; ")
            venue = fields.get("journal") or fields.get("booktitle") or fields.get("publisher")
            place = ", ".join(filter(None, [venue, fields.get("year")]))
            text = " ".join(f"{part.rstrip('.')}." for part in (authors, fields["title"], place) if part)
            parts = {"title": fields["title"], "venue": venue, "doi": fields.get("doi")}
            yield entry_of(text) | cast(Entry, {name: value for name, value in parts.items() if value})
