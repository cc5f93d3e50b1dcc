"""Finds contact details, which only approved accounts may see or search by."""

import re
from collections.abc import Collection, Iterator

from shared.privacy.emails import email_spans
from shared.privacy.phones import DIGITS, SHORTEST, phone_spans
from shared.privacy.tokens import Span

MASK = "•••"

_PLAIN = {chr(code): chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)}
_PLAIN |= dict.fromkeys("\u3000\xa0\u2009\u202f", " ") | dict.fromkeys("\u2010\u2011\u2012–—―−﹣─", "-")
_ODD = re.compile(f"[{''.join(_PLAIN)}]")

_SPELLED_OUT = re.compile("[一幺][三四五六七八九](?:[ -]?[零〇一幺二三四五六七八九]){9}")  # a mobile number
_MESSENGERS = (
    *(
        "微信",
        "QQ",
        "qq",
        "Qq",
        "扣扣",
        "加v",
        "加V",
        "加微",
        "加赖",
        "加賴",
        "Line",
        "Zalo",
        "Instagram",
        "IG",
        "企鹅号",
        "钉钉",
        "飞书",
        "VX",
        "vx",
        "WX",
        "wx",
        "V信",
        "WeChat",
        "Wechat",
        "wechat",
    ),
    *(
        "WECHAT",
        "Weixin",
        "Skype",
        "skype",
        "Telegram",
        "telegram",
        "WhatsApp",
        "Whatsapp",
        "LINE",
        "Line ID",
    ),
    *("KakaoTalk", "Kakao", "Signal", "Discord", "Viber", "MSN", "ICQ"),
)
_ID = re.compile(
    r"(?:/[A-Za-z]{2,8})?"
    r"(?: ?(?:[号號][码碼]?|群号?|[账帐帳][号號]|(?i:id|name|handle|username|number|no\.)))?"
    r"(?P<gap>\)?(?: ?[:\t\n(] ?| ?[是为為] ?| is | as | at | me at | ?))"
    r"(?P<id>@?(?:live:)?[A-Za-z0-9][A-Za-z0-9_.#-]{3,38}[A-Za-z0-9])(?![A-Za-z0-9@]|://)"
)


def narrowed(text: str) -> str:
    """Half-width, with plain dashes and spaces. Offsets hold."""
    for odd in () if text.isascii() else set(_ODD.findall(text)):
        text = text.replace(odd, _PLAIN[odd])
    return text


def contact_spans(text: str, known: Collection[str] = ()) -> list[Span]:
    """Where the contact details are, in order and without overlap. `known` ones count however they look."""
    plain = narrowed(text)
    spans = [match.span() for each in known if len(each) > 4 for match in re.finditer(re.escape(each), text)]
    spans += [*email_spans(plain), *phone_spans(plain), *_known_phones(plain, known), *_messenger_ids(plain)]
    spans += [match.span() for match in _SPELLED_OUT.finditer(plain)] if not plain.isascii() else []
    merged: list[Span] = []
    for first, last in sorted(spans):
        if merged and first < merged[-1][1]:
            first, earlier_last = merged.pop()
            last = max(last, earlier_last)
        merged.append((first, last))
    return merged


def _known_phones(text: str, known: Collection[str]) -> Iterator[Span]:
    """Spaced in any way, and with or without their codes."""
    phones = (number for each in known if "@" not in each for number in DIGITS.findall(narrowed(each)))
    endings = [re.sub(r"\D", "", number)[-SHORTEST:] for number in phones]
    for digits in DIGITS.finditer(text) if endings else ():
        if any(ending in re.sub(r"\D", "", digits[0]) for ending in endings):
            yield digits.span()


def _messenger_ids(text: str) -> Iterator[Span]:
    for messenger in filter(text.__contains__, _MESSENGERS):
        for name in re.finditer(f"{messenger}(?<![A-Za-z]{messenger})", text):
            if not (found := _ID.match(text, name.end())):
                continue
            # "Skype calls" and "Signal: Processing and Noise" name nobody.
            is_odd = re.search(r"[\d_@#]|\.[a-z]", found["id"]) and not re.fullmatch(
                r"[\d.]{1,4}|\d+\.[\d.]+", found["id"]
            )
            is_alone = not re.match(r" [A-Za-z]+\b(?!:)", text[found.end() : found.end() + 20])
            is_labelled = (
                found["gap"].strip(" )") in (":", "\t", "是", "为", "為")
                or "ID" in found[0]
                or not messenger.isascii()
            )
            if (is_odd and (found.start("id") > name.end() or found["id"].isdigit() or is_labelled)) or (
                is_labelled and is_alone
            ):
                yield found.span("id")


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
