"""What tags, roles and class names say an element is for, as bits of an int."""

import re
from functools import lru_cache

from shared.extract.html.page import Attributes

HINT_COUNT = 26
(
    MENU, HEADER, FOOTER, SIDEBAR, SHARE, CONSENT, POPUP, ADVERT, RELATED, COMMENT, BYLINE, CAPTION,
    FORM, CONTENT, ARTICLE, MAIN, TITLE, PANE, HIDDEN, LIST, TABLE, CODE, PARAGRAPH, CARD, QUOTE, MEDIA,
) = (1 << bit for bit in range(HINT_COUNT))  # fmt: skip

FURNITURE_HINTS = (MENU, FOOTER, SHARE, CONSENT, POPUP, ADVERT)
FURNITURE = sum(FURNITURE_HINTS)

OF_TAG = {
    "nav": MENU, "menu": MENU, "header": HEADER, "footer": FOOTER, "aside": SIDEBAR, "dialog": POPUP,
    "figure": MEDIA, "figcaption": CAPTION, "form": FORM, "button": FORM, "noscript": POPUP,
    "article": ARTICLE, "main": MAIN, "ul": LIST, "ol": LIST, "dl": LIST, "table": TABLE, "pre": CODE,
    "p": PARAGRAPH, "blockquote": QUOTE, "details": PANE, "address": CARD,
}  # fmt: skip

# "position", "location" and "bottom" are left out: on a profile they hold a post, an office or a section.
# Matched against each word of a class, id, role or itemprop. Chinese sites often name parts in pinyin.
_WORDS = {
    MENU: r"nav(?![ya])|menu|crumb|^pag(er|ination|ing)$|toolbar|^skip|daohang|^dh$|^(prev|previous|next)$"
    r"|^(weizhi|dqwz)$|dropdown",
    HEADER: r"header|^head$|masthead|banner|^top(bar)?$|logo",
    FOOTER: r"foot(?!note|ball)|copyright|contentinfo|colophon|banquan|^legal$|disclaim|friendlink",
    SIDEBAR: r"side(bar|box|$)|^side|widget|complementary|^rail$",
    SHARE: r"shar(e(?!d|point|hold)|ing)|social|^follow|addthis|^print$|fenxiang|qrcode|^likes?$|^vote"
    r"|^tools?$",
    CONSENT: r"cookie|consent|gdpr|onetrust|^privacy$",
    POPUP: r"modal|popup|dialog|overlay|tooltip|lightbox|popover|drawer|offcanvas",
    ADVERT: r"^ads?$|^adv$|advert|adsby|sponsor|promo|^dfp$|outbrain|taboola|newsletter|subscri"
    r"|signup|paywall",
    RELATED: r"relate|recommend|popular|trending|^more|^hot|^rank|latest|recent|teaser|recirc"
    r"|excerpt|testimonial|xiangguan|tuijian",
    COMMENT: r"comment|^repl(y|ies)|disqus|respond|^cmt|pinglun|feedback",
    BYLINE: r"byline|author|^meta|^date|^time(stamp)?$|^tags?$|^source$|^editor$|^categor|keyword|^publish",
    CAPTION: r"caption|credit",
    QUOTE: r"tweet|quote|embed",
    MEDIA: r"gallery|photo|^image|^img|^video|^slide|carousel|swiper|player",
    FORM: r"^form$|search|login|^btn|button|filter|^sort|^cta$|^cart$",
    CONTENT: r"content|^text$|^txt$|^body$|detail|^desc|^con$|^cont$|summary",
    ARTICLE: r"article|^entry|^post$|^story|prose|markdown|^rich|zhengwen|^zoom$"
    r"|^(post|news)(body|content|text)",
    MAIN: r"^main|^primary$|^document$",
    TITLE: r"title|headline|heading|^tit$",
    PANE: r"^tabs?(pane|con|box|item|body|$)|^pane$|accordion|collaps|^faq",
    CARD: r"^[vh]card$|profile|contact|^person|^bio|teacher|faculty|^staff",
}
_TELLING = frozenset(["id", "role", "itemprop", "style", "hidden"])
_ANCHORED = frozenset(["dt", "h1", "h2", "h3", "h4", "h5", "h6"])
_WORD = re.compile(r"[A-Za-z][a-z]+|[A-Z]{2,}(?![a-z])")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_HIDING_CLASSES = frozenset(
    ["hidden", "hide", "d-none", "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text",
     "element-invisible", "headerlink", "hash-link", "anchorjs-link", "mw-editsection", "linenos", "lineno"]
)  # fmt: skip
# "hidden md:block" and "d-none d-lg-block" show on any wide screen.
_SHOWN_WHEN_WIDE = re.compile(r"\b(sm|md|lg|xl)[:-](block|flex|grid|inline|table)")
# "has-sidebar" and "category-menus" tell of the page's layout or subject, not of this element's job.
_NOT_A_JOB = (
    "has-",
    "no-",
    "with-",
    "is-",
    "category-",
    "tag-",
    "text-",
    "justify-",
    "elementor-",
    "wp-block",
)


@lru_cache(maxsize=1)
def _patterns() -> list[tuple[int, re.Pattern[str]]]:
    return [(hint, re.compile(words)) for hint, words in _WORDS.items()]


@lru_cache(maxsize=1 << 15)
def _of_word(word: str) -> int:
    word = word.lower()
    return sum([hint for hint, pattern in _patterns() if pattern.search(word)])


@lru_cache(maxsize=1 << 15)
def _of_name(name: str) -> int:
    found = 0
    if not name.startswith(_NOT_A_JOB) and ":" not in name and "[" not in name:
        for word in _WORD.findall(name):
            found |= _of_word(word)
    return found


@lru_cache(maxsize=1 << 14)
def of_class(value: str) -> tuple[int, str]:
    """The hints in a class attribute, and a short form of it that alike elements share."""
    names = value.split()
    hides = not _HIDING_CLASSES.isdisjoint(names) and not _SHOWN_WHEN_WIDE.search(value)
    found = HIDDEN if hides else 0
    for name in names:
        found |= _of_name(name)
    return found, "." + names[0].rstrip("0123456789") if names else ""


def is_hidden_by_style(attributes: Attributes) -> bool:
    style = attributes.get("style")
    return "hidden" in attributes or bool(style and _HIDING_STYLE.search(style))


def of_block(tag: str, attributes: Attributes) -> tuple[int, str]:
    """A block element's hints, and its style: the tag and short class that alike elements share."""
    found, style = OF_TAG.get(tag, 0), tag
    if not attributes or tag == "body":
        return found, style
    if names := attributes.get("class"):
        of_names, short_class = of_class(names)
        found |= of_names
        style += short_class
    if _TELLING.isdisjoint(attributes):
        return found, style
    if is_hidden_by_style(attributes):
        found |= HIDDEN
    if name := attributes.get("role") or attributes.get("itemprop"):
        found |= _of_name(name)
    # Many ids are slugs of headings: <section id="sharing-files"> is no share bar.
    name = attributes.get("id")
    if name and style != "section" and tag not in _ANCHORED and name.count("-") < 3 and "." not in name:
        found |= _of_name(name.rstrip("0123456789"))
    return found, style
