"""The person's own e-mail address, phone number and home page. Nothing disguised is decoded."""

import re
from collections.abc import Iterator

from shared.extract.people.facts import Found, around
from shared.extract.people.page import PersonPage
from shared.privacy.contacts import narrowed
from shared.privacy.emails import EMAIL
from shared.privacy.phones import phone_spans
from shared.text.word_lists import pattern, words

_PHONE_LABEL = re.compile(
    r"(?:phone|tel|voice|mobile|cell|\b[tmp]:|[电電]话|手机|联系方式)[^\d]{0,12}$", re.IGNORECASE
)
_NOT_WORK_PHONE = re.compile(
    r"(?:fax|\bf(?=[:.])|home|传真|家庭|住宅|宅)\W{0,3}(?:phone|tel|电话)?\W{0,3}$", re.IGNORECASE
)
_ADDRESS = re.compile(r"(?:https?://|www\.)[A-Za-z0-9][\w.~/%?=&:+#-]{3,200}", re.ASCII)
_PLACEHOLDER = pattern("<contacts.placeholders>", re.IGNORECASE)
_OTHER_PERSON = pattern("<contacts.other_people>", re.IGNORECASE)
_REFEREES = pattern(r"\n<contacts.referees>[:：]?\n", re.IGNORECASE)
_HEADER = 600


def is_personal_email(address: str) -> bool:
    mailbox = address.partition("@")[0].lower()
    is_shared = mailbox in words("contacts.shared_mailboxes")
    return bool(EMAIL.fullmatch(address)) and not is_shared and not _PLACEHOLDER().search(address)


def find_email(page: PersonPage, names: list[str]) -> Found | None:
    parts = [part for name in names for part in re.findall(r"[a-z]{2,}", name.lower())]
    best, best_score = None, 0.0
    for found, score in _emails(page):
        mailbox = found.value.partition("@")[0].lower()
        score += 3 * any(part[:5] in mailbox if len(part) > 2 else mailbox.endswith(part) for part in parts)
        if score > best_score and is_personal_email(found.value):
            best, best_score = found, score
    return best


def _before_referees(page: PersonPage) -> str:
    return _REFEREES().split("\n".join(page.lines), maxsplit=1)[0]


def _emails(page: PersonPage) -> Iterator[tuple[Found, float]]:
    """An address that scores nothing counts only if it resembles the name."""
    body = _before_referees(page)
    for match in EMAIL.finditer(body) if "@" in body else ():
        before = body[max(0, match.start() - 60) : match.start()]
        if not _OTHER_PERSON().search(before):
            is_labelled = re.search(r"(?:mail|箱|邮件|电邮)[^@]{0,12}$", before, re.IGNORECASE)
            yield Found(match[0], around(body, *match.span())), 2 if is_labelled else 1
    for pair in page.side_pairs:
        if pair.kind == "email" and (labelled := EMAIL.search(pair.value)):
            yield Found(labelled[0], pair.evidence), 1.5
    for link in page.content.mailto:
        is_shown = link.url in page.visible_text
        # Text such as "name AT host" says that the address is not meant for robots.
        if not is_shown and not re.search(r"\bat\b|\bdot\b|#", link.anchor, re.IGNORECASE):
            is_own = link.in_body and not _OTHER_PERSON().search(f"{link.context} {link.anchor}")
            yield Found(link.url, f"{link.anchor} (mailto:{link.url})".strip()), 0.5 if is_own else 0
    if "@" in page.visible_text:
        for match in EMAIL.finditer(page.visible_text):
            yield Found(match[0], around(page.visible_text, *match.span())), 0


def find_phone(page: PersonPage) -> Found | None:
    """Whole and as written, with its country code and extension."""
    body = _before_referees(page)
    for pair in page.labelled("phone")[:10]:
        labelled = f"Tel: {pair.value}"
        for start, end in list(phone_spans(narrowed(labelled)))[:1]:
            number = labelled[start:end]
            if (number in body or pair not in page.pairs) and _is_own(body, max(0, body.find(number))):
                return Found(number, pair.evidence[:60])
    plain = narrowed(body)
    for start, end in phone_spans(plain):
        is_fax = plain[end : end + 6].lower().strip().startswith(("(fax", "(传真"))
        is_given = start < _HEADER or _PHONE_LABEL.search(plain, max(0, start - 30), start)
        if is_given and not is_fax and plain[start - 1 : start] not in ("/", "=") and _is_own(body, start):
            return Found(body[start:end], around(body, start, end, margin=15))
    return None


def _is_own(body: str, start: int) -> bool:
    before = body[max(0, start - 50) : start]
    return not _OTHER_PERSON().search(before) and not _NOT_WORK_PHONE.search(before)


def find_homepage(page: PersonPage) -> Found | None:
    for pair in page.labelled("homepage"):
        if address := _ADDRESS.match(pair.value):
            return Found(address[0].rstrip(".:"), pair.evidence[: len(address[0]) + 20])
    for link in page.content.links:
        if link.in_body and re.fullmatch(
            r"个人(?:主页|网站)|personal (?:home ?page|web ?(?:site|page))", link.anchor.lower()
        ):
            return Found(link.url, link.anchor)
    return None
