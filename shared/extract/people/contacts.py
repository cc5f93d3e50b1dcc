"""The person's own e-mail address, phone number and home page. Nothing disguised is decoded."""

import re
from collections.abc import Iterator

from shared.extract.people.facts import Found, around
from shared.extract.people.page import PersonPage
from shared.text.word_lists import pattern, words

EMAIL = re.compile(
    r"(?<![A-Za-z0-9._%+-])[A-Za-z0-9][A-Za-z0-9._%+-]{0,63}@(?:[A-Za-z0-9-]{1,63}\.){1,6}[A-Za-z]{2,24}"
)
_NUMBER = r"\(?(?:\+ ?)?[(（]?\d[\d ()（）.\-–－]{5,22}\d"
_PHONE = re.compile(rf"\W{{0,2}}?({_NUMBER})(?![\d@])")
_CUED_PHONE = re.compile(
    rf"\b(?:phone|tel|telephone|voice|ph)\b(?: no| number)?[^\w(+]{{0,4}}({_NUMBER})", re.I
)
_BARE_PHONE = re.compile(
    r"(?<![\w-])(?:\+\d{1,3}[ -]\(?\d[\d ()-]{6,14}\d|\(\d{3}\) ?\d{3}-\d{4}|1[3-9]\d{9})(?![\w@])"
)
_NOT_WORK_PHONE = re.compile(
    r"(?:fax|home|传真|家庭|住宅|宅)\W{0,3}(?:phone|tel|电话)?\W{0,3}$", re.IGNORECASE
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
    body = _before_referees(page)
    for pair in page.labelled("phone")[:10]:
        number = _PHONE.match(pair.value)
        if not number or (number[1] not in body and pair in page.pairs):
            continue
        if _is_own(body, max(0, body.find(number[1])), number[1]):
            return Found(number[1], pair.evidence[:60])
    for match in (*_CUED_PHONE.finditer(body), *_BARE_PHONE.finditer(body, 0, _HEADER)):
        group = match.lastindex or 0
        is_fax = body[match.end() : match.end() + 6].lower().strip().startswith("(fax")
        if not is_fax and _is_own(body, match.start(group), match[group]):
            return Found(match[group], around(body, *match.span(), margin=15))
    return None


def _is_own(body: str, start: int, number: str) -> bool:
    before = body[max(0, start - 50) : start]
    is_number = 7 <= sum(map(str.isdigit, number)) <= 15
    return is_number and not _OTHER_PERSON().search(before) and not _NOT_WORK_PHONE.search(before)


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
