"""The person's own ORCID, Google Scholar and DBLP pages. A page also links to those of its co-authors."""

import re

from shared.extract.people.facts import Found
from shared.extract.people.names import is_likely_name, key_of, names_in
from shared.extract.people.page import PersonPage

_ADDRESSES = {
    "orcid": (
        re.compile(r"(?i:orcid)(?:\.org/|(?: ?i[Dd])?\W{1,3})((?:\d{4}-){3}\d{3}[\dX])"),
        "https://orcid.org/{}",
    ),
    "google_scholar": (
        re.compile(
            r"//scholar\.google\.[a-z.]{2,7}/citations\?(?![^\s]*view_citation)(?:[^\s]*?&)?user=([\w-]{12})"
        ),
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
    beside = [block for each in page.sections if each.kind in ("aside", "news") for block in each.blocks]
    elsewhere = {
        link for block in beside if block.links and _names_another(block.text, own) for link in block.links
    }
    places = [
        (link.url, link.anchor)
        for link in page.content.links
        if _SERVICE.search(link.url) and link.url not in elsewhere
    ]
    places += [(line, "") for line in page.lines if len(line) < 300 and _SERVICE.search(line)]
    found: dict[str, Found] = {}
    for place, anchor in places:
        if _names_another(anchor, own):
            continue
        for field, (expression, address) in _ADDRESSES.items():
            match = expression.search(place)
            if match and (field != "orcid" or _has_its_check_digit(match[1])):
                found.setdefault(field, Found(address.format(match[1]), f"{anchor} {place}".strip()))
    return found


def _names_another(text: str, own: set[str]) -> bool:
    names = [name for name in names_in(text.strip("*†, ")) if not _SERVICE.search(name)]
    return any(map(is_likely_name, names)) and own.isdisjoint(map(key_of, names))


def _has_its_check_digit(orcid: str) -> bool:
    """ISO 7064 mod 11-2, which a theme's placeholder fails."""
    total = 0
    for digit in orcid[:-1].replace("-", ""):
        total = (total + int(digit)) * 2
    return "0123456789X"[(12 - total % 11) % 11] == orcid[-1]
