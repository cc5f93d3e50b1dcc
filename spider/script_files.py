"""Reads a site's own script files over plain HTTP, to tell without a browser if they could add to a page."""

import re
import time
from collections import OrderedDict
from collections.abc import Callable
from typing import NamedTuple

from shared.extract.html.script_signs import brings_content, writes_in_place
from shared.extract.reading import Content
from shared.fetch import urls

FILES_A_PAGE, FILES_A_HOST, KEPT_HOSTS, KEPT_SECONDS = 6, 20, 500, 24 * 3600
LONGEST_PLAIN = 200_000  # bytes; a longer file is a bundle, which names everything

_IMPORTS = re.compile(
    r"""\bimport\s*[("'{*]|\bimport \w+ from|\brequire\(|\.use\(\s*[\["']|\.getScript\(|webpack|\beval\("""
    r"""|createElement\(["']script|<scr"""
)


class _File(NamedTuple):
    words: str = ""  # each between spaces
    brings_content: bool = False
    writes_in_place: bool = False
    is_opaque: bool = False  # it may do anything


_UNKNOWN = _File(is_opaque=True)


class ScriptFiles:
    """A host is visited by one thread at a time."""

    def __init__(self) -> None:
        self._hosts: OrderedDict[str, tuple[float, dict[str, _File]]] = OrderedDict()

    def signs(self, content: Content, fetch: Callable[[str], bytes | None]) -> list[str]:
        """The page's signs, as its files bear them out. `fetch` gives None for what can't be had now."""
        if not content.script_files:
            return content.script_signs
        known, site = self._of_host(urls.host(content.url)), urls.site(content.url)
        files = []
        spare = FILES_A_PAGE
        for url in content.script_files:
            path = url.partition("?")[0]  # a query changes the data, not the program
            if path not in known and spare and len(known) < FILES_A_HOST and urls.site(url) == site:
                spare -= 1
                known[path] = _UNKNOWN if (code := fetch(url)) is None else _read(code)
            files.append(known.get(path, _UNKNOWN))
        signs = content.script_signs
        brings = any(file.brings_content for file in files)
        if not any(file.is_opaque for file in files):
            signs = [
                sign for sign in signs if not (sign.startswith("?empty") or (sign == "?bare" and not brings))
            ]
        found = ["?writes"] * any(file.writes_in_place for file in files)
        if brings:
            named = (name for name in content.empty_boxes if any(f" {name} " in file.words for file in files))
            found += [f"?named {name}" for name in named][:3]
        return signs + found

    def _of_host(self, host: str) -> dict[str, _File]:
        read_at, files = self._hosts.pop(host, (0.0, {}))
        self._hosts[host] = kept = (
            (read_at, files) if time.time() < read_at + KEPT_SECONDS else (time.time(), {})
        )
        if len(self._hosts) > KEPT_HOSTS:
            self._hosts.popitem(last=False)
        return kept[1]


def _read(body: bytes) -> _File:
    if len(body) > LONGEST_PLAIN:
        return _UNKNOWN
    code = body.decode("latin-1").replace('\\"', '"')
    words = " ".join(["", *set(re.findall(r"[A-Za-z_][\w-]{1,60}", code, re.ASCII)), ""])
    return _File(words, brings_content(code), writes_in_place(code), bool(_IMPORTS.search(code)))
