"""The model knows only simplified characters. This puts a suggestion into the text's own script."""

from functools import cache

from opencc import OpenCC

from shared.text.fold import fold_aligned
from shared.text.words import HAN_RUN

_LEAST_TRADITIONAL = 0.08  # of a paragraph's characters; in traditional text about a third differ
_AROUND = 200  # characters that tell which script a place is in


def as_written(text: str, start: int, meant: str) -> str:
    """`meant`, to stand at `start`. The characters that stay keep their form."""
    forms = _traditional_forms(meant) if _is_traditional(text, start) else []
    return "".join(
        own if fold_aligned(own) == simple or own in written else (*written, simple)[0]
        for own, simple, *written in zip(text[start : start + len(meant)], meant, *forms, strict=True)
    )


def _is_traditional(text: str, place: int) -> bool:
    around = "".join(HAN_RUN.findall(text[max(0, place - _AROUND) : place + _AROUND]))
    differing = sum(own != simple for own, simple in zip(around, fold_aligned(around), strict=True))
    return differing > _LEAST_TRADITIONAL * len(around)


def _traditional_forms(simplified: str) -> list[str]:
    """Taiwan's, then OpenCC's standard one."""
    forms = (_converter(name).convert(simplified) for name in ("s2tw", "s2t"))
    return [form for form in forms if len(form) == len(simplified)]


@cache
def _converter(name: str) -> OpenCC:
    return OpenCC(name)
