"""Writes into a .docx, as plain runs, the text that office-oxide leaves out.

That is automatic numbers, and the characters under a phonetic guide.
"""

import re
import zipfile
import zlib
from copy import deepcopy
from dataclasses import replace
from io import BytesIO
from typing import Any

from lxml import etree

from shared.extract.documents.numbering import Counters, Level

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
BODY = "word/document.xml"
# The older way to write a phonetic guide, as an equation: EQ \o\ad(\s\up 9(chōng),翀)
GUIDE_FIELD = re.compile(r"\s*EQ\b.*\\s\\up ?\d+\(.*\)[,;](.+)\)\s*")
_MOST_STYLES = 20  # based one on another

Element = Any


def spelt_out(data: bytes) -> bytes:
    """A file whose markup can't be followed comes back as it is, for the parser to judge."""
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            if "word/numbering.xml" not in archive.namelist() and not _has_guides(archive.read(BODY)):
                return data
            parts = {name: archive.read(name) for name in archive.namelist() if "/media/" not in name}
        body, numbering, styles = (
            etree.fromstring(parts.get(name, b"<none/>"), etree.XMLParser(resolve_entities=False))
            for name in (BODY, "word/numbering.xml", "word/styles.xml")
        )
        for copy in body.findall(".//{*}Fallback"):
            if copy.getparent().find(f"{{*}}Choice//{W}txbxContent") is not None:
                copy.getparent().remove(copy)
        _drop_guides(body)
        _Lists(numbering, styles).number(body)
    except (
        KeyError,
        ValueError,
        EOFError,
        NotImplementedError,
        etree.LxmlError,
        zipfile.BadZipFile,
        zlib.error,
    ):
        return data
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, part in (parts | {BODY: etree.tostring(body, encoding="UTF-8")}).items():
            archive.writestr(name, part)
    return packed.getvalue()


def _has_guides(markup: bytes) -> bool:
    return b"rubyBase" in markup or b"\\up" in markup


def _drop_guides(body: Element) -> None:
    for ruby in list(body.iter(f"{W}ruby")):
        base = "".join(text.text or "" for text in ruby.iterfind(f"{W}rubyBase//{W}t"))
        ruby.getparent().replace(ruby, _text(base))
    code = ""
    for part in list(body.iter(f"{W}instrText", f"{W}fldChar")):
        if part.tag == f"{W}instrText":
            code += part.text or ""
            continue
        if part.get(f"{W}fldCharType") == "end" and (guided := GUIDE_FIELD.fullmatch(code)):
            part.getparent().addnext(_run(guided[1]))
        code = ""


class _Lists:
    def __init__(self, numbering: Element, styles: Element) -> None:
        self._definitions = {
            each.get(f"{W}abstractNumId"): each for each in numbering.iter(f"{W}abstractNum")
        }
        self._lists = {each.get(f"{W}numId"): each for each in numbering.iter(f"{W}num")}
        self._styles = {each.get(f"{W}styleId"): each for each in styles.iter(f"{W}style")}
        self._levels: dict[str, dict[int, Level]] = {}
        self._counters = Counters()

    def number(self, body: Element) -> None:
        for settings in body.findall(f".//{W}p/{W}pPr"):
            if settings.find(f"{W}rPr/{W}del") is not None:  # a tracked deletion
                continue
            if label := self._label(settings):
                if settings.getparent().find(f".//{W}t") is not None:
                    settings.addnext(_run(label + " ", settings.getparent().find(f"{W}r/{W}rPr")))
                for old in settings.findall(f"{W}numPr"):
                    settings.remove(old)
                # List 0 is none, whatever the style says: or the paragraph would get a bullet as well.
                etree.SubElement(etree.SubElement(settings, f"{W}numPr"), f"{W}numId").set(f"{W}val", "0")

    def _label(self, settings: Element) -> str | None:
        name = style = _value(settings, "pStyle")
        list_id, depth = _value(settings, "numPr", "numId"), _value(settings, "numPr", "ilvl")
        for _ in range(_MOST_STYLES):
            if (inherited := self._styles.get(style)) is None:
                break
            list_id = list_id or _value(inherited, "pPr", "numPr", "numId")
            depth = depth or _value(inherited, "pPr", "numPr", "ilvl")
            style = _value(inherited, "basedOn")
        if (definition := self._definition(list_id)) is None:
            return None
        if name and not depth:
            of_style = (level for level in definition.iter(f"{W}lvl") if _value(level, "pStyle") == name)
            depth = next((level.get(f"{W}ilvl") for level in of_style), "")
        key = definition.get(f"{W}abstractNumId")  # lists of one definition count on from each other
        if list_id not in self._levels:
            self._levels[list_id] = self._begin(self._lists[list_id], definition, key)
        return self._counters.next_label(key, self._levels[list_id], int(depth or 0))

    def _definition(self, list_id: str) -> Element | None:
        definition = self._definitions.get(_value(self._lists.get(list_id), "abstractNumId"))
        if link := _value(definition, "numStyleLink"):
            return next(
                (each for each in self._definitions.values() if _value(each, "styleLink") == link), None
            )
        return definition

    def _begin(self, own: Element, definition: Element, key: str) -> dict[int, Level]:
        levels = {
            int(level.get(f"{W}ilvl", 0)): Level(
                _value(level, "numFmt") or "decimal",
                _value(level, "lvlText"),
                int(_value(level, "start") or 0),
                level.find(f"{W}isLgl") is not None,
            )
            for level in (*definition.iter(f"{W}lvl"), *own.iter(f"{W}lvl"))
        }
        for override in own.iter(f"{W}lvlOverride"):
            depth, start = int(override.get(f"{W}ilvl", 0)), _value(override, "startOverride")
            if start and depth in levels:
                levels[depth] = replace(levels[depth], start=int(start))
                self._counters.restart(key, depth)
        return levels


def _value(element: Element | None, *path: str) -> str:
    found = None if element is None else element.find("/".join(W + name for name in path))
    return "" if found is None else str(found.get(f"{W}val", ""))


def _text(words: str) -> Element:
    text = etree.Element(f"{W}t", {"{http://www.w3.org/XML/1998/namespace}space": "preserve"})
    text.text = words
    return text


def _run(words: str, look: Element | None = None) -> Element:
    run = etree.Element(f"{W}r")
    run.extend([] if look is None else [deepcopy(look)])
    run.append(_text(words))
    return run
