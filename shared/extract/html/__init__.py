"""Reads an HTML page."""

from ada_url import join_url
from selectolax.lexbor import LexborHTMLParser
from w3lib.encoding import html_to_unicode

from shared.extract.reading import BULLET, CELL, Content, Link


def read_html(
    data: bytes, *, url: str = "", content_type: str | None = None, link_selector: str | None = None
) -> Content:
    tree = LexborHTMLParser(html_to_unicode(content_type, data, url=url or None)[1])
    content = Content("html", url, has_scripts=bool(tree.tags("script")))
    content.title = content.window_title = " ".join("".join(n.text() for n in tree.css("title")[:1]).split())
    content.meta = {(n.attrs.get("name") or "").lower(): n.attrs.get("content") or "" for n in tree.css("meta[name]")}
    content.noindex = "noindex" in content.meta.get("robots", "").lower()
    for node in tree.css("a[href], frame[src], iframe[src]"):
        try:
            target = join_url(url or "about:blank", node.attrs.get("href") or node.attrs.get("src") or "")
        except ValueError:
            continue
        if target.startswith("http"):
            content.links.append(Link(target.partition("#")[0], " ".join(node.text().split()), in_body=True))
    tree.strip_tags(["script", "style", "head"])
    content.headings = [" ".join(n.text().split()) for n in tree.css("h1,h2,h3,h4,h5,h6")]
    for node in tree.css("p,div,li,tr,br,h1,h2,h3,h4,h5,h6,dt,dd"):
        node.insert_before("\ue000" + BULLET * (node.tag == "li"))
        node.insert_after("\ue000")
    for node in tree.css("td,th"):
        node.insert_after("\ue001")
    lines = (line.replace("\ue001", CELL).strip() for line in " ".join(tree.text().split()).split("\ue000"))
    content.text = content.visible_text = "\n".join(filter(None, lines))
    return content
