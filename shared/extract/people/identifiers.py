"""The person's own ORCID, Google Scholar and DBLP pages. A page also links to those of its co-authors."""

import re

from shared.extract.people.facts import Found
from shared.extract.people.names import is_likely_name, key_of, names_in
from shared.extract.people.page import PersonPage

_ADDRESSES = {
    "orcid": (re.compile(r"(?i:orcid)(?:\.org/|(?: ?i[Dd])?\W{1,3})((?:\d{4}-){3}\d{3}[\dX])"), "https://orcid.org/{}"),
    "google_scholar": (
        re.compile(r"//scholar\.google\.[a-z.]{2,7}/citations\?(?![^\s]*view_citation)(?:[^\s]*?&)?user=([\w-]{12})"),
        "https://scholar.google.com/citations?user={}",
    ),
    "dblp": (
        re.compile(r"//(?:dblp\.org|dblp\.uni-trier\.de|dblp\.dagstuhl\.de)/((?:pid|pers)/[\w/:=%-]+)"),
        "https://dblp.org/{}",
    ),
}
_SERVICE = re.compile("orcid|scholar|dblp|谷歌学术", re.IGNORECASE)


def find_identifiers(page: PersonPage, other_names: list[str]) -> dict[str, Found]:
    own = {key_of(name) for name in (page.name, *other_names)}
    others = {
        id(block) for section in page.sections if section.kind in ("aside", "news") for block in section.blocks
        if any(is_likely_name(name) and not _SERVICE.search(name) and key_of(name) not in own for name in names_in(block.text))
    }  # fmt: skip
    elsewhere = {link for block in page.blocks if id(block) in others for link in block.links}
    places = [(link.url, link.anchor) for link in page.content.links if _SERVICE.search(link.url) and link.url not in elsewhere]
    places += [(line, "") for line in page.lines if len(line) < 300 and _SERVICE.search(line)]
    found: dict[str, Found] = {}
    for place, anchor in places:
        names = [name for name in names_in(anchor.strip("*†, ")) if not _SERVICE.search(name)]
        if names and own.isdisjoint(map(key_of, names)) and (is_likely_name(names[0]) or not _SERVICE.search(anchor)) and "rofile" not in anchor:
            continue
        for field, (expression, address) in _ADDRESSES.items():
            if field not in found and (match := expression.search(place)):
                if field != "orcid" or _has_its_check_digit(match[1]):
                    found[field] = Found(address.format(match[1]), f"{anchor} {place}".strip())
    return found


def _has_its_check_digit(orcid: str) -> bool:
    """ISO 7064 mod 11-2, which a theme's placeholder fails."""
    total = 0
    for digit in orcid[:-1].replace("-", ""):
        total = (total + int(digit)) * 2
    return "0123456789X"[(12 - total % 11) % 11] == orcid[-1]
