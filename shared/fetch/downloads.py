"""Tells pages and documents from other downloads, as early as can be."""

import re
from collections.abc import Mapping

_OTHER_ENDING = re.compile(
    r"(?i)\.(jpe?g|png|gif|svg|webp|avif|ico|bmp|tiff?|xbm|mp[34]|mpe?g|avi|mov|wmv|flv|webm|mkv|wav|ogg|m4a|swf"
    r"|zip|rar|7z|t?gz|(?:tar|ps|dvi)\.z|bz2|xz|tar|iso|exe|msi|dmg|apk|deb|rpm|jar|whl|epub|css|m?js|json|ics"
    r"|woff2?|ttf|otf|eot|xlsx?|pptx?|csv|e?ps|dvi)[\"']?$"
)
_READABLE_TYPE = re.compile(
    r"text/html|xhtml|text/plain|pdf|msword|ms-word|wordprocessingml|rtf|wps|ms-works"
)
_VAGUE_TYPE = re.compile(r"octet-stream|download|binary|unknown|application/zip|\*|^[^/]+$")
_XML_TYPE = re.compile(r"(?:text|application)/(?:(?:rss|atom|rdf)\+)?xml")
_LIST_OF_PAGES = re.compile(rb"<(?:\w+:)?(?:rss|feed|RDF|urlset|sitemapindex)[\s>]")
_DOCUMENT_STARTS = (b"%PDF", b"\xd0\xcf\x11\xe0", b"PK\x03\x04", b"{\\rtf", b"<")
_PICTURE_NAME = re.compile(r"(?i)^[^?]*//[^/]*/[^?]*\.(?:png|jpe?g|tiff?)(?:\?|$)")
_SITEMAP_NAME = re.compile(r"(?i)sitemap[^/]*\.xml(\.gz)?$")


def named_as_sitemap(url: str) -> bool:
    return url.endswith((".xml", ".gz")) and bool(_SITEMAP_NAME.search(url))


def starts_as_sitemap(start: bytes) -> bool:
    """A feed counts as one."""
    root = re.search(rb"<[A-Za-z]", start[:2000])
    return bool(root and _LIST_OF_PAGES.match(start, root.start()))


def named_as_picture(url: str) -> bool:
    """Of a kind that may be a scan."""
    return bool(_PICTURE_NAME.match(url))


def named_as_other_download(url: str) -> bool:
    return bool(_OTHER_ENDING.search(url[url.index("/", 8) :].partition("?")[0]))


def declared_as_other_download(headers: Mapping[str, str]) -> bool:
    kind = headers.get("Content-Type", "").lower()
    if _OTHER_ENDING.search(headers.get("Content-Disposition", "").rstrip("; ")):
        return True
    return bool(kind) and not any(each.search(kind) for each in (_READABLE_TYPE, _VAGUE_TYPE, _XML_TYPE))


def starts_as_other_download(headers: Mapping[str, str], start: bytes) -> bool:
    """Download scripts call everything an octet stream, so there the first bytes decide."""
    kind = headers.get("Content-Type", "").lower()
    if _XML_TYPE.search(kind):
        return not (b"<html" in start[:2000] or b"<datastore" in start[:200] or starts_as_sitemap(start))
    vague = _VAGUE_TYPE.search(kind)
    return bool(vague) and not start.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(_DOCUMENT_STARTS)
