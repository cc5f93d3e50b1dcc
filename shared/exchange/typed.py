"""Single values as people type them, and as spreadsheets mangle them. Each raises ValueError with a cause."""

import datetime
import re
import unicodedata
from decimal import Decimal
from functools import cache

from babel import Locale

from shared.errors import BoleError
from shared.extract.people.country import find_country
from shared.extract.profile import Profile
from shared.fetch.urls import typed_url
from shared.i18n import LANGUAGES, _
from shared.privacy.contacts import contact_spans
from shared.privacy.emails import EMAIL

_SCIENTIFIC = re.compile(r"\d\.?(\d{0,20})E\+?(\d\d?)", re.IGNORECASE)
_NUMBER_FORMAT = re.compile(r"\d{1,3}(?:,\d{3}){2,}(?:\.0+)?|\d{7,}\.0+")
_NOT_COUNTRIES = {"EU", "EZ", "QO", "UN", "XA", "XB", "ZZ"}
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)日?(?:[ T].*)?|(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})(?: .*)?")
_EXCEL_EPOCH = datetime.date(1899, 12, 30)


def line(text: str) -> str:
    return " ".join(text.split())


def quoted(text: str) -> str:
    return _("“{text}”", text=line(text)[:80])


def emails(text: str) -> list[str]:
    if found := EMAIL.findall(unicodedata.normalize("NFKC", text)):
        return found
    if contact_spans(text) and re.search("[a-zA-Z]", text):  # "name AT host"
        return [line(text)]
    raise ValueError(_("{text} is not an e-mail address.", text=quoted(text)))


def split_emails(text: str) -> tuple[list[str], str]:
    """The addresses, and the text with a line break in the place of each."""
    text = unicodedata.normalize("NFKC", text)
    return EMAIL.findall(text), EMAIL.sub("\n", text)


def email(text: str) -> str:
    """Exactly one address."""
    found = emails(text)
    if len(found) > 1:
        raise ValueError(_("Give one e-mail address here, and put any other in the text."))
    rest = unicodedata.normalize("NFKC", text).replace(found[0], "").removeprefix("mailto:")
    if "@" in found[0] and re.search(r"\w", rest):
        raise ValueError(_("{text} is not an e-mail address.", text=quoted(text)))
    return found[0]


def phone(text: str) -> str:
    text = line(text).lstrip("'")
    if rounded := _SCIENTIFIC.fullmatch(text):
        if len(rounded[1]) < int(rounded[2]):
            raise ValueError(
                _(
                    "the spreadsheet rounded the phone number to {text}. Import the .xlsx file, "
                    "or format the column as text",
                    text=text,
                )
            )
        return str(int(Decimal(text)))
    return text.partition(".")[0].replace(",", "") if _NUMBER_FORMAT.fullmatch(text) else text


def web_address(text: str) -> str:
    """With a scheme, and otherwise as it was typed."""
    text = text.strip()
    try:
        url = typed_url(text)
    except BoleError as error:
        raise ValueError(str(error)) from None
    return text if "://" in text else f"{url.partition('://')[0]}://{text}"


def orcid(text: str) -> str:
    """Its address, also from the bare number."""
    if found := re.search(r"(?<!\d)(\d{4})-?(\d{4})-?(\d{4})-?(\d{3}[\dX])\b", text.upper()):
        return "https://orcid.org/" + "-".join(found.groups())
    raise ValueError(_("{text} is not an ORCID iD, such as 0000-0002-1825-0097.", text=quoted(text)))


def doi(text: str) -> str:
    """Bare, also from its address."""
    if found := re.search(r"\b10\.\d{4,9}/\S+", text):
        return found[0]
    raise ValueError(_("{text} is not a DOI, such as 10.1000/182.", text=quoted(text)))


def countries(language: str) -> dict[str, str]:
    """Names by ISO code."""
    names = Locale(language).territories
    return {code: name for code, name in names.items() if code.isalpha() and code not in _NOT_COUNTRIES}


def _country_key(name: str) -> str:
    return line(unicodedata.normalize("NFKC", name)).lower().replace(".", "")


@cache
def _country_codes() -> dict[str, str]:
    named = {_country_key(name): code for language in LANGUAGES for code, name in countries(language).items()}
    short = {"uk": "GB", "us": "US", "usa": "US", "prc": "CN", "korea": "KR"}
    return named | {code.lower(): code for code in named.values()} | short


def country(text: str) -> str:
    if code := _country_codes().get(_country_key(text)) or _country_of(text):
        return code
    raise ValueError(_("{text} is not a country or region that Bole knows", text=quoted(text)))


def guess_country(profile: Profile | None) -> bool:
    """Give a profile that lacks one its organisation's country. True if that was possible."""
    if not profile or "country" in profile:
        return False
    if code := _country_of(profile.get("organization", ""), profile.get("email", "")):
        profile["country"] = code
    return bool(code)


def _country_of(organization: str, email: str = "") -> str:
    found = find_country(organization, email, "")
    return found.value if found else ""


def day(text: str) -> str:
    """As YYYY-MM-DD. 01/02/2024 could be two days, so it is refused."""
    try:
        if parts := _YEAR_FIRST.fullmatch(text):
            return datetime.date(*map(int, filter(None, parts.groups()))).isoformat()
        if re.fullmatch(r"\d{5}(?:\.\d+)?", text):
            return (_EXCEL_EPOCH + datetime.timedelta(int(text[:5]))).isoformat()
        if parts := _YEAR_LAST.fullmatch(text):
            month, number = sorted(map(int, parts.groups()[:2]))
            if number > 12 or number == month:
                return datetime.date(int(parts[3]), month, number).isoformat()
    except ValueError:
        pass
    for pattern in "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y":
        try:
            return datetime.datetime.strptime(line(re.sub("[-,]", " ", text)), pattern).date().isoformat()
        except ValueError:
            continue
    raise ValueError(_("{text} is not clearly one date. Write it as 2024-01-31", text=quoted(text)))
