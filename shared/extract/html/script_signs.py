"""Signs that a page's scripts would add text or links to it. An ordinary page has none, scripts or not.

Each sign is a short string that pages of one template share, so that a spider can learn what it is worth.
One that starts with ? is only worth a try; with any other, the page plainly lacks something.
"""

import re
from functools import lru_cache

from selectolax.lexbor import LexborHTMLParser

from shared.extract.html import hints
from shared.extract.html.page import FlatPage

LONGEST_SCRIPT = 20_000  # characters that are looked at; a longer one is a library or data
THIN_PAGE = 800  # characters outside links
MOST_SIGNS = 12

_KNOWN_SCRIPT = re.compile(
    r"jquery|bootstrap|popper|modernizr|polyfill|html5|respond|swiper|slick|slide|carousel|wow\.|lazy|mathjax"
    r"|katex|highlight|prism|fontawesome|analytics|gtag|googletag|hm\.js|cnzz|count|click|share|cdn-cgi|wp-includes"
)
_LOADS = re.compile(r"fetch\(|\.ajax\(|XMLHttpRequest|axios|\$\.(?:get|post)|\.load\(\s*[\"']")
_DRAWS = re.compile(  # one first character makes it several times faster
    r"\.(?:(?:inner|outer|insertAdjacent)HTML|textContent|innerText|append"
    r"|(?:html|text|write|writeln|load|replaceChildren|render|mount)\()"
)
_WRITES_CONTENT = re.compile(r"<(?:li|p|td|dd|h[1-4])[ >]|<a [^<>]{0,80}href|new Vue|createApp\(")
_LEADS = re.compile(
    r"function (\w+)\s*\([^)]+\)\s*\{[^}]{0,400}?(?:location(?:\.href)?\s*=[^=]|window\.open\()"
)
_HANDLED = ':is([onclick], a[href^="javascript"])'
_HOLES = ":is(div, ul, ol, dl, tbody, table, section, main, article):blank"
_CONTENT = re.compile(
    r"list|content|^(?:app|root)\b|main|data|result|detail|info|pane|tab|teacher|staff|people|member|faculty"
    r"|expert|doctor|profile|paper|pub|news|article|roster|directory"
)
_DECOR = re.compile(
    r"banner|slide|swiper|carousel|share|social|map|clear|mask|overlay|modal|dialog|popup|lightbox|foot|head"
    r"|menu|nav|crumb|toolbar|toc|form|login|sug|vote|count(?!e|r)|click|clock|weather|comment|disqus|related|video"
    r"|player|cookie|captcha|icon|logo|progress|fb-|gpt|\bot-|(?:^|[_-])ads?(?:$|[_-])|advert|toast|msg|error"
    r"|(?:top|time|date|code|line|space|pic|img|image|tip|bg|tags?)(?![_-]?list)"
)
_PLACEHOLDER = re.compile(
    r"(?i)\W*(?:(?:数据|内容)?(?:正在)?(?:努力)?(?:加载|载入)(?:数据)?中?(?:，请稍[候后等])?"
    r"|loading(?: \w+)?)\W*"
    r"|.{0,12}\{\{\s*[\w.]+\s*\}\}.*"
)
_FURTHER = re.compile(
    r"(?i)\W*(?:[下后]一?页|(?:点击)?(?:加载|显示|查看)更多|next(?: page)?|(?:load|show) more\b.*)\W*"
)
_SECTION = re.compile(r"论文|成果|项目|经历|简介|Publications|Research|Biography")
_TABS = ':is([role=tab], [class*=tab] > :is(li, span, button, a[href^="#"], a[href^="javascript"]))'
_ANY_FURTHER = re.compile(_SECTION.pattern + r"|页|更多|Next|next|NEXT|[mM]ore|MORE|[lL]oading|载|\{\{")
_CONTROLS = (
    ':is(a:not([href]), a[href^="javascript"], a[href="#"], a[href=""], button, [onclick], [class*=more])'
)


def read_signs(tree: LexborHTMLParser, page: FlatPage) -> list[str]:
    has_own_file, drawing, leading = _scripts(page)
    signs = ["?handlers"] if leading and _has_handlers_that_lead(tree, leading) else []
    if not (has_own_file or drawing):
        return signs + _in_text(tree, page) if leading else []
    loading = [code for code in drawing if _LOADS.search(code)]
    writing = loading + [code for code in drawing if _WRITES_CONTENT.search(code)]
    is_thin = sum(len(line.text) for line in page.lines if line.linked < 0.5) < THIN_PAGE
    signs += _in_text(tree, page) + ["?bare"] * (has_own_file and is_thin and len(page.lines) < 5)
    for hole in tree.css(_HOLES)[:200]:
        attributes = hole.attributes
        name = attributes.get("id") or (attributes.get("class") or "").strip().partition(" ")[0]
        is_for_content = _is_for_content(hole.tag, name[:60])
        if is_for_content is False:
            continue
        if name and any(name in code for code in drawing):
            is_filled = is_for_content and any(name in code for code in loading)
            signs.append(f"{'' if is_filled else '?'}filled {name}")
        elif has_own_file and (
            is_for_content or (is_thin and name and ("id" in attributes or hole.tag == "ul"))
        ):
            signs.append(f"?empty {hole.tag} {name}")
    signs += (f"?script {''.join(sorted(set(_DRAWS.findall(code))))}" for code in writing)
    alike = (re.sub(r"\d+", "", sign)[:60] for sign in sorted(signs, key=lambda sign: sign[0] == "?"))
    return list(dict.fromkeys(alike))[:MOST_SIGNS]


def _scripts(page: FlatPage) -> tuple[bool, list[str], set[str]]:
    """Whether there is a program of the site's own that we can't look into; the code that draws; and the
    functions that go to an address.
    """
    has_own_file, drawing = False, []
    leading: set[str] = set()
    for script in page.notes["script"]:
        attributes = script.attributes
        kind = attributes.get("type") or "script"
        if source := attributes.get("src"):
            has_own_file = has_own_file or not _KNOWN_SCRIPT.search(source.lower())
        elif "script" in kind or kind == "module":
            if len(code := script.text()) > LONGEST_SCRIPT:
                has_own_file = True
            elif "PageHTML" not in code:
                drawing += [code] if "new Vue" in code or _DRAWS.search(code) else []
                leading.update(_LEADS.findall(code) if "location" in code or "open(" in code else ())
    return has_own_file, drawing, leading


def _has_handlers_that_lead(tree: LexborHTMLParser, functions: set[str]) -> bool:
    calls = {
        node.attributes.get("onclick") or node.attributes.get("href") or "" for node in tree.css(_HANDLED)
    }
    return sum(not functions.isdisjoint(re.findall(r"(\w+)\([^)]", call[:200])) for call in calls) > 1


@lru_cache(2000)
def _is_for_content(tag: str | None, name: str) -> bool | None:
    """None if its name doesn't say."""
    if _DECOR.search(name := name.lower()):
        return False
    return tag in ("tbody", "main") or bool(_CONTENT.search(name)) or None


def _in_text(tree: LexborHTMLParser, page: FlatPage) -> list[str]:
    short = [line.text for line in page.lines if len(line.text) < 80 and _ANY_FURTHER.search(line.text)]
    signs = ["?placeholder"] if any(map(_PLACEHOLDER.fullmatch, short)) else []
    if sum(len(_SECTION.findall(text)) for text in short) > 1 and _has_tabs_without_panes(tree, page):
        signs.append("?tabs")
    has_label = any(map(_FURTHER.search, short))
    for control in tree.css(_CONTROLS)[:300] if has_label else ():
        attributes = control.attributes
        is_link = not (attributes.get("href") or "#").startswith(("#", "javascript"))
        if (
            is_link
            or not _FURTHER.fullmatch(label := control.text()[:200].strip())
            or control.css("* a[href*='/']")
        ):
            continue
        if not re.search("disabled|slide|swiper|carousel|slick", " ".join(map(str, attributes.items()))):
            return [*signs, "pager" if re.search(r"(?i)页|加载|page|load", label) else "?pager"]
    return signs


def _has_tabs_without_panes(tree: LexborHTMLParser, page: FlatPage) -> bool:
    tabs = [
        tab
        for tab in tree.css(_TABS)[:50]
        if _SECTION.search(tab.text()) and 'href="/' not in (tab.html or "")
    ]
    found = [*(box.hints for box in page.boxes), *(line.hints for line in page.lines)]
    return len(tabs) > 1 and sum(bool(each & (hints.PANE | hints.HIDDEN)) for each in found) < len(tabs)
