"""The text of a page that is empty but for the JSON from which its scripts would draw it."""

import html
import json
import re
from collections.abc import Iterator
from typing import Any

from shared.extract.html.page import FlatPage

LONGEST_SHELL = 150  # characters outside links
_DEEPEST = 20
_ASSIGNED = re.compile(
    r"""(?:__[A-Za-z_]{2,30}__|(?:[sS]tate|[dD]ata|DATA|STATE))["'\]]{0,2}\s*=\s*(?:JSON\.parse\((?=")|(?=[{\[]))"""
)
_NOT_CONTENT = re.compile(
    r"(?i)^[@_]|i18n|locale|messages|translat|config|setting|menu|^nav|footer|header|cookie|consent|token|style"
    r"|^(css|class\w*|seo|meta|query|errors?|related\w*|comments?)$"
)
_TITLE = re.compile(r"(?i)(full_?|real_?|teacher_?)?name|title|headline|姓名|标题")
_ADDRESS = re.compile(r"(?i)url|href|link|path|permalink")
_WORDED = re.compile(r"[^\x00-\x7f]|[A-Za-z][,.]? [A-Za-z]|^[A-Z][a-z]+$|^[\w.+-]+@[\w.-]+$")
_PROSE = re.compile(r"[，。；]|[a-z][,.](?: |$|<)")
_MARKUP = re.compile(r"</[a-z]\w*>|<br")


def embedded_markup(page: FlatPage) -> bytes:
    """Empty unless the page says next to nothing itself, and its JSON holds prose or links."""
    shown = 0.0
    for line in page.lines:
        if (shown := shown + len(line.text) * (1 - line.linked)) > LONGEST_SHELL:
            return b""
    blocks = list(dict.fromkeys(block for value in _values(page) for block in _blocks(value, "", 0)))
    if not any(
        each.startswith("<li><a") or (len(each.encode(errors="ignore")) > 90 and _PROSE.search(each))
        for each in blocks
    ):
        return b""
    return f"<article>{''.join(blocks).replace('h2>', 'h1>', 2)}</article>".encode(errors="ignore")


def _values(page: FlatPage) -> Iterator[Any]:
    decoder = json.JSONDecoder(strict=False)
    for script in page.notes["script"]:
        text, kind = script.text().strip(), script.attrs.get("type") or ""
        if "ld+json" in kind and "articleBody" not in text:  # it describes the page, and is read as such
            continue
        for start in [0] if "json" in kind else [found.end() for found in _ASSIGNED.finditer(text)][:5]:
            try:
                value = decoder.raw_decode(text, start)[0]
                yield decoder.decode(value) if isinstance(value, str) else value
            except (ValueError, RecursionError):
                continue


def _blocks(value: Any, key: str, depth: int) -> Iterator[str]:
    if depth > _DEEPEST or _NOT_CONTENT.search(key):
        return
    if isinstance(value, list):
        for each in value:
            yield from [link] if (link := _link(each)) else _blocks(each, key, depth + 1)
    elif isinstance(value, dict):
        title = _title(value)
        if title:
            yield f"<h2>{html.escape(title)}</h2>"
        for name, each in value.items():
            if each is not title:
                yield from _blocks(each, name, depth + 1)
    elif (
        isinstance(value, str) and _WORDED.search(value) and not value.startswith(("/", "http", "{", "data:"))
    ):
        if _MARKUP.search(value):
            yield f"<div>{value}</div>"
        else:
            label = f"{key}：" if not key.isascii() else ""  # a key in Chinese was written for people
            yield f"<p>{html.escape(label + value)}</p>".replace("\n", "<br>")


def _title(item: dict[str, Any]) -> str | None:
    """A person's name goes before their title."""
    keys = sorted(filter(_TITLE.fullmatch, item), key=lambda key: key.lower() == "title")
    return next((item[key] for key in keys if isinstance(item[key], str) and _WORDED.search(item[key])), None)


def _link(item: Any) -> str | None:
    if isinstance(item, dict) and (title := _title(item)):
        for key, value in item.items():
            if _ADDRESS.fullmatch(key) and isinstance(value, str) and re.search(r"/|\.s?htm", value):
                return f'<li><a href="{html.escape(value)}">{html.escape(title)}</a></li>'
    return None
