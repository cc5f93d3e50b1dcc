"""Finds e-mail addresses and phone numbers, which only approved accounts may see or search by."""

import re
from collections.abc import Collection, Iterator

MASK = "•••"

_NAME = r"(?<![a-z0-9._%+-])[a-z0-9][a-z0-9._%+-]{0,63}"
_GAP = r"[^\S\n]{0,2}"
_DOT = rf"(?:\.|{_GAP}[(\[{{<（【]{_GAP}(?:dot|\.|点){_GAP}[)\]}}>）】]{_GAP}| dot |[-_]dot[-_]| \. )"
_LABELS = rf"(?:[a-z0-9-]{{1,63}}{_DOT}){{1,6}}"
_PLAIN_AT = rf"{_GAP}(?:@\n?|%40|[(\[{{<（【]{_GAP}(?:at|@|艾特){_GAP}[)\]}}>）】]|艾特){_GAP}"
_CHINESE_HOST = r"(?:[^\s.,;@]{1,30}\.){1,3}(?:中[国國]|公司|网络|cn|com|example)"
# These also occur in prose ("hosted at python.org"), so they need more evidence.
_ENDINGS = "(?:edu|com|org|net|gov|cn|uk|de|fr|jp|ca|au|hk|tw|sg|ch|nl|io|info|example)"
_NO_NAME = r"(?!(?:\w+ed|found|available|online|looks?|is|are|us|me|it|site|page|here|and|or)\b)"
_EMAIL = re.compile(
    rf"{_NAME}(?:{_DOT}[a-z0-9]{{1,30}}){{0,2}}{_PLAIN_AT}{_LABELS}[a-z]{{2,24}}"
    rf"|[{{\[(][a-z0-9._ ,;|/-]{{1,300}}[}}\])]{_GAP}@{_GAP}{_LABELS}[a-z]{{2,24}}"  # {ann, bob}@host
    rf"|[(\[][a-z0-9._-]{{1,64}}[)\]] at (?!www\.){_LABELS}{_ENDINGS}\b"
    rf"|{_NAME}@{_CHINESE_HOST}"
    rf"|{_NO_NAME}{_NAME}(?: dot [a-z0-9]{{1,30}}){{0,2}}"
    rf"(?: at |[-_]at[-_]|{_GAP}#{_GAP})(?!www\.){_LABELS}{_ENDINGS}\b",
    re.IGNORECASE | re.ASCII,
)
# Each starts with fixed characters, which are found many times faster than the patterns above.
_AT_SIGNS = [
    re.compile(rf"{sign}(?=[-_\s)\]}}>）】]{{0,5}}(?i:[a-z0-9-]{{1,63}}{_DOT}[a-z0-9]))")
    for sign in ("@", "%40", "#", "艾特", *(f"{at}(?<![A-Za-z]..)(?![A-Za-z])" for at in ("at", "At", "AT")))
] + [re.compile(rf"@(?={_CHINESE_HOST})")]

_PHONE_LABEL = (
    r"(?:电\s{0,2}话|電\s{0,2}話|手\s{0,2}[机機]|[传傳]\s{0,2}真|座[机機]|联系方式"
    r"|\b(?:tel|(?:tele)?phone|ph|mobile|cell|fax|call|voice)\b)"
)
_PHONE = re.compile(
    rf"{_PHONE_LABEL}[^\d+(\n]{{0,12}}\n?(?P<labelled>[+(]{{0,2}}\d(?:[ ().–-]{{0,3}}\d){{6,16}})"
    r"|(?<![a-z\d./=_-])(?P<bare>"
    r"\(?\+\d{1,3}(?:[ ().–-]{0,3}\d){7,13}"  # international
    r"|(?:(?:00)?86[ -]?)?1[3-9]\d[ -]?\d{4}[ -]?\d{4}"  # Chinese mobile
    r"|(?:(?:00)?86[ -]0?|\(?0)[1-9]\d{1,2}[ )–-]{1,2}\d{3,4}[ -]?\d{4}"  # Chinese and British landline
    r"|(?:1[ .-])?(?:\(\d{3}\)[ -]?|\d{3}[./-]|\d{3} (?=\d{3}-))\d{3}[ .-]\d{4}"  # North American
    r"|[2-9]\d{2,3}[ -]?\d{4}(?= ?\((?:办|宅|传真|office|home|fax|[ohf]\)))"  # labelled afterwards
    r")(?![\d_]|[.-]\d{5})",
    re.IGNORECASE | re.ASCII,
)
# In an address, bare digits may be any id, so a part of the path needs a country code or a phone's grouping.
_PHONE_IN_ADDRESS = re.compile(
    r"(?:(?<=wa\.me/)\d{8,15}"
    r"|(?<=[/=])(?:"
    r"(?:\+|%2B)\d(?:-?\d){8,14}"
    r"|(?:00)?86-?1[3-9]\d{9}|(?:86-)?1[3-9]\d-\d{4}-\d{4}|0[1-9]\d{1,2}-[2-9]\d{2,3}-?\d{4}"  # Chinese
    r"|(?:1-)?[2-9]\d\d-[2-9]\d\d-\d{4}"  # North American
    r"))(?![\w-]|\.\d)",
    re.IGNORECASE | re.ASCII,
)
# 010-62780000/62780001. After a comma, a date or a span of years is likelier.
_NEXT_PHONE = re.compile(
    r" ?(?:[/、,;]|或者?|or) ?(?!(?:19|20)\d\d[ .–-](?:(?:19|20)\d\d|\d\d?)(?!\d))"
    r"(\d(?:[ –-]?\d){6,11})(?!\d)"
)
_COMPACT_DATE = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])")
_DIGITS = re.compile(r"[0-9](?:[ ()./–-]{0,3}[0-9]){6,}")
_LABEL_REACH, _LABEL_AFTER = 40, 9  # characters
_SHORTEST_PHONE = 7  # digits
_HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | {0x3000: 32, 0xA0: 32, 0x2011: 45}
_ODD_WIDTH = re.compile("[\uff01-\uff5e\u3000\xa0\u2011]")


def contact_spans(text: str, known: Collection[str] = ()) -> list[tuple[int, int]]:
    """Where the contact details are, in order and without overlap. `known` ones count however they look."""
    plain = text
    for odd in () if text.isascii() else set(_ODD_WIDTH.findall(text)):
        plain = plain.replace(odd, odd.translate(_HALF_WIDTH))
    spans = [match.span() for each in known if len(each) > 4 for match in re.finditer(re.escape(each), text)]
    spans += [*_emails(plain), *_phones(plain, known)]
    merged: list[tuple[int, int]] = []
    for first, last in sorted(spans):
        if merged and first < merged[-1][1]:
            first, earlier_last = merged.pop()
            last = max(last, earlier_last)
        merged.append((first, last))
    return merged


def _emails(text: str) -> Iterator[tuple[int, int]]:
    end = 0
    for sign in sorted(match.start() for pattern in _AT_SIGNS for match in pattern.finditer(text)):
        if sign >= end - 2:  # each line is read once, but with the next if it ends in the sign
            start, end = text.rfind("\n", 0, sign) + 1, text.find("\n", sign + 2) + 1 or len(text)
            yield from (match.span() for match in _EMAIL.finditer(text, start, end))


def _phones(text: str, known: Collection[str]) -> Iterator[tuple[int, int]]:
    numbers = [
        re.sub(r"\D", "", number) for each in known if "@" not in each for number in _DIGITS.findall(each)
    ]
    listed_to = 0
    for digits in _DIGITS.finditer(text):
        # Spaced in any way, and with or without its codes.
        if any(number[-_SHORTEST_PHONE:] in re.sub(r"\D", "", digits[0]) for number in numbers):
            yield digits.span()
        for first, last in _written_as_phones(text, *digits.span()):
            yield first, last
            # The further numbers of a list share the label and the area code of its first.
            listed_to = max(listed_to, last)
            while following := _NEXT_PHONE.match(text, listed_to):
                # 20190101 is a date, unless it follows the like of 021-20190100.
                if _COMPACT_DATE.fullmatch(following[1]) and following[1][:4] not in text[first:last]:
                    break
                yield following.span(1)
                listed_to = following.end()


def _written_as_phones(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Those among the digits from `start` to `end`."""
    for pattern in _PHONE, _PHONE_IN_ADDRESS:
        for match in pattern.finditer(text, max(0, start - _LABEL_REACH), end + _LABEL_AFTER):
            first, last = match.span(match.lastgroup or 0)
            if last > start and first < end:
                yield first, last


def split_contacts(text: str, known: Collection[str] = ()) -> tuple[str, list[str]]:
    """The text with its contact details masked, and those details."""
    kept, contacts, at = [], [], 0
    for start, end in contact_spans(text, known):
        kept.append(text[at:start])
        contacts.append(text[start:end])
        at = end
    return MASK.join([*kept, text[at:]]), contacts


def mask_contacts(text: str, known: Collection[str] = ()) -> str:
    return split_contacts(text, known)[0]
