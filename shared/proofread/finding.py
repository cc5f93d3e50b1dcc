"""One thing that a clerk should look at, and why."""

from dataclasses import dataclass, field
from typing import Literal

from shared.i18n import N_, _
from shared.text.pinyin import readings

Kind = Literal["sound", "shape", "variant", "word", "missing", "extra", "swapped", "citation", "doubt"]

_REASONS = {
    "sound": N_("“{found}” sounds like “{meant}” ({sound}): probably a typing error."),
    "shape": N_("“{meant}” was probably misread as “{found}”, by its shape."),
    "variant": N_("“{found}” is a rare character that is easily taken for “{meant}”."),
    "word": N_("“{found}” is a word, but “{meant}” is the one that is used in such a place."),
    "missing": N_("“{meant}” seems to be missing."),
    "extra": N_("“{found}” seems to be there by mistake."),
    "swapped": N_("Two characters seem to have changed places."),
    "doubt": N_("The OCR is unsure of “{found}”. Compare it with the scan."),
}


@dataclass(frozen=True, slots=True)
class CitedArticle:
    """The stored article that a citation was held against."""

    law: str
    label: str  # 第十条
    parts: tuple[tuple[str, bool], ...]  # its words, each piece with whether the quotation differs there
    record_id: str
    url: str | None
    date: str  # of this version of the law; failing that, of the page or of the day when it was stored

    @property
    def text(self) -> str:
        return "".join(text for text, _differs in self.parts)


@dataclass(frozen=True, slots=True)
class Finding:
    start: int
    end: int  # after `start`: a missing character is reported with its word
    found: str
    suggestion: str  # of any length; `found` itself where there is nothing to suggest
    kind: Kind
    confidence: float
    word: str = ""  # to allow: `found`, with a neighbour if it is one character
    phrases: tuple[str, ...] = ()  # to look for in the corpus: the suggestion with neighbours, then without
    fault: str = ""  # of a citation, in English, with `details` for its gaps
    details: dict[str, str] = field(default_factory=dict)
    article: CitedArticle | None = None

    @property
    def needs_clerk(self) -> bool:
        """Then only a decision on this very finding may apply it."""
        return self.kind == "citation"

    @property
    def reason(self) -> str:
        if self.kind == "citation":
            return _(self.fault, **self.details)
        is_whole = self.kind in ("word", "doubt")
        found, meant = (self.found, self.suggestion) if is_whole else _difference(self.found, self.suggestion)
        sound = " ".join(map(_shared_reading, found, meant)) if self.kind == "sound" else ""
        return _(_REASONS[self.kind], found=found, meant=meant, sound=sound)


def _difference(found: str, meant: str) -> tuple[str, str]:
    """Both, less what they start and end with alike."""
    while found and meant and found[0] == meant[0]:
        found, meant = found[1:], meant[1:]
    while found and meant and found[-1] == meant[-1]:
        found, meant = found[:-1], meant[:-1]
    return found, meant


def _shared_reading(found: str, meant: str) -> str:
    said = readings(meant)
    return next((each for each in said if each in readings(found)), said[0]).replace("v", "ü")
