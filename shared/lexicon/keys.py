"""What makes two spellings one term, and how a term sounds."""

import re
import unicodedata

from shared.errors import BoleError
from shared.i18n import _
from shared.text import pinyin
from shared.text.fold import fold, fold_aligned
from shared.text.words import HAN, HAN_RUN

MAX_LENGTH = 80

_NEEDLESS_SPACE = re.compile(f" (?=[{HAN}])|(?<=[{HAN}]) ")
_INVISIBLE = re.compile("[\0\u00ad\u200b-\u200f\u2060\ufeff]")  # these come along with pasted text
_PLURAL = re.compile(r"(?<=[a-z]{2})ies\b|(?<=[a-z]{2}(?:ss|ch|sh))es\b|(?<=[a-z]{2}[a-hj-rtv-z])s\b")
_BLURRED = re.compile("(?<=[zcs])h|(?<=n)g")  # what many speakers, and so their typing, don't tell apart


def spaced(text: str) -> str:
    """With one space between words, and none beside a Chinese character."""
    return _NEEDLESS_SPACE.sub("", " ".join(text.split()))


def singular(folded: str) -> str:
    """A stemmer would go too far: it makes one word of "organ" and "organization"."""
    return _PLURAL.sub(lambda ending: "y" if ending[0] == "ies" else "", folded)


def key_of(text: str) -> str:
    """The same in either script, any case or width, singular or plural, with a hyphen or a space."""
    printable = "".join(filter(str.isprintable, " ".join(fold(text).split())))
    return singular(spaced(printable.replace("-", " ")))


def simplified(text: str) -> str:
    return HAN_RUN.sub(lambda run: fold(run[0]), spaced(text))


def places(key: str, text: str) -> list[tuple[int, int]]:
    """Where `text` has the term, in any spelling that `key_of` would take for it."""
    pattern = re.escape(key).replace(r"\ ", "[ -]")
    pattern = re.sub(
        r"(?<=[a-z]{2})(y?)(?![a-z])", lambda end: "(?:y|ies)" if end[1] else "(?:e?s)?", pattern
    )
    before = "(?<![a-z0-9])" if key[:1].isascii() else ""
    after = "(?![a-z0-9])" if key[-1:].isascii() else ""
    return [match.span() for match in re.finditer(before + pattern + after, fold_aligned(text))]


def sound_of(key: str) -> str:
    """Toneless pinyin without spaces; empty for a term that has no Chinese in it."""
    if key.isascii():
        return ""
    sound = "".join((pinyin.readings(character) or (character,))[0] for character in key)
    return blurred(sound) if sound != key else ""


def blurred(sound: str) -> str:
    return _BLURRED.sub("", sound.replace(" ", ""))


def checked(text: str) -> str:
    """A term as a curator typed or imported it."""
    text = spaced(unicodedata.normalize("NFC", _INVISIBLE.sub("", text)))
    if len(text) > MAX_LENGTH or not text.isprintable() or not any(map(str.isalpha, key_of(text))):
        raise BoleError(
            _(
                "“{text}” is no term: it needs letters, and {most} characters at most.",
                text="".join(filter(str.isprintable, text[:MAX_LENGTH])),
                most=MAX_LENGTH,
            )
        )
    return text
