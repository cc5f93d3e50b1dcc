"""What tags, roles and class names say an element is for, as bits of an int."""

import re
from functools import lru_cache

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

# Matched against each word of a class, id, role or itemprop. Chinese sites often name parts in pinyin.
_WORDS = {
    MENU: r"nav(?![ya])|menu|crumb|^pag(er|ination|ing)$|toolbar|^toc$|^skip|daohang|^dh$|^(prev|previous|next)$"
    r"|^(position|location|weizhi|dqwz)$|dropdown",
    HEADER: r"header|^head$|masthead|banner|^top(bar)?$|logo",
    FOOTER: r"foot(?!note|ball)|copyright|contentinfo|^bottom$|colophon|banquan|^legal$|disclaim|friendlink",
    SIDEBAR: r"side(bar|box|$)|^side|widget|complementary|^rail$",
    SHARE: r"shar(e(?!d|point|hold)|ing)|social|^follow|addthis|^print$|fenxiang|qrcode|^likes?$|^vote|^tools?$",
    CONSENT: r"cookie|consent|gdpr|onetrust|^privacy$",
    POPUP: r"modal|popup|dialog|overlay|tooltip|lightbox|popover|drawer|offcanvas",
    ADVERT: r"^ads?$|^adv$|advert|adsby|sponsor|promo|^dfp$|outbrain|taboola|newsletter|subscri|signup|paywall",
    RELATED: r"relate|recommend|popular|trending|^more|^hot|^rank|latest|recent|teaser|recirc|excerpt|testimonial|xiangguan|tuijian",
    COMMENT: r"comment|^repl(y|ies)|disqus|respond|^cmt|pinglun|feedback",
    BYLINE: r"byline|author|^meta|^date|^time(stamp)?$|^tags?$|^source$|^editor$|^categor|keyword|^publish",
    CAPTION: r"caption|credit",
    QUOTE: r"tweet|quote|embed",
    MEDIA: r"gallery|photo|^image|^img|^video|^slide|carousel|swiper|player",
    FORM: r"^form$|search|login|^btn|button|filter|^sort|^cta$|^cart$",
    CONTENT: r"content|^text$|^txt$|^body$|detail|^desc|^con$|^cont$|summary",
    ARTICLE: r"article|^entry|^post$|^story|prose|markdown|^rich|zhengwen|^zoom$|^(post|news)(body|content|text)",
    MAIN: r"^main|^primary$|^document$",
    TITLE: r"title|headline|heading|^tit$",
    PANE: r"^tabs?(pane|con|box|item|body|$)|^pane$|accordion|collaps|^faq",
    CARD: r"^[vh]card$|profile|contact|^person|^bio|teacher|faculty|^staff",
}
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_HIDING_CLASSES = frozenset(
    ["hidden", "hide", "d-none", "sr-only", "visually-hidden", "visuallyhidden", "screen-reader-text",
     "element-invisible", "headerlink", "hash-link", "anchorjs-link", "mw-editsection", "linenos", "lineno"]
)  # fmt: skip
# "hidden md:block" and "d-none d-lg-block" show on any wide screen.
_SHOWN_WHEN_WIDE = re.compile(r"\b(sm|md|lg|xl)[:-](block|flex|grid|inline|table)")
# "has-sidebar" and "category-menus" tell of the page's layout or subject, not of this element's job.
_NOT_A_JOB = ("has-", "no-", "with-", "is-", "category-", "tag-", "text-", "justify-", "elementor-", "wp-block")


@lru_cache(maxsize=1 << 15)
def _of_word(word: str) -> int:
    return sum(hint for hint, pattern in _patterns() if pattern.search(word))


@lru_cache(maxsize=1)
def _patterns() -> list[tuple[int, re.Pattern[str]]]:
    return [(hint, re.compile(words)) for hint, words in _WORDS.items()]


@lru_cache(maxsize=1 << 15)
def _of_name(name: str) -> int:
    hints = 0
    if not name.startswith(_NOT_A_JOB) and ":" not in name and "[" not in name:
        for word in _WORD.findall(name):
            if len(word) > 1:
                hints |= _of_word(word.lower())
    return hints


@lru_cache(maxsize=1 << 13)
def of_names(names: str) -> int:
    hints = 0
    for name in names.split():
        hints |= _of_name(name)
    return hints


@lru_cache(maxsize=1 << 13)
def _class_hides(names: str) -> bool:
    return not _HIDING_CLASSES.isdisjoint(names.split()) and not _SHOWN_WHEN_WIDE.search(names)


def is_hidden(attributes: dict[str, str | None]) -> bool:
    if (names := attributes.get("class")) and _class_hides(names):
        return True
    if (style := attributes.get("style")) and _HIDING_STYLE.search(style):
        return True
    return "hidden" in attributes


def of_attributes(attributes: dict[str, str | None]) -> int:
    hints = HIDDEN if is_hidden(attributes) else 0
    for key in ("class", "role", "itemprop"):
        if names := attributes.get(key):
            hints |= of_names(names)
    # A long id is usually a heading's slug: "sharing-files-with-samba" is no share bar.
    if (name := attributes.get("id")) and name.count("-") < 3 and "." not in name:
        hints |= _of_name(name)
    return hints
