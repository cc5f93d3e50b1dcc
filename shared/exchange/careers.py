"""Posts and studies, one a line. What can't be told apart stays together, so that no word is lost."""

import re
from collections.abc import Mapping

from shared.exchange.typed import line
from shared.extract.people.layout import unmarked
from shared.extract.people.periods import find_period

PARTS = {
    "positions": ("start", "end", "organization", "title"),
    "education": ("start", "end", "school", "major", "degree"),
}
_TRIMMED = " ,，:：、;；。-–—"
_CHINESE_PLACE = re.compile(
    r".+(?:大学|学院|学校|中学|研究[院所]|科学院|实验室|中心|公司|集团|医院|银行|法院|事务所)"
)
_ENGLISH_PLACE = re.compile(
    r"\b(?:Universi\w+|Institut\w*|College|School|Academy|Lab\w*|Cent(?:er|re)|Hospital|Inc|Ltd|Corp\w*)\b"
)
_DEGREE = re.compile(
    r"(?:[理工文法医农哲]学|[管教经历][理育济史]学)?(?:博士|硕士|学士)(?:研究生|学位)?|本科|研究生|大专"
    r"|\b(?:Ph\.? ?D|D\.?Phil|M\.?Phil|MBA|LL\.?[BM]|[BM]\.?(?:Sc|Eng|S|A)|[MJ]\.?D"
    r"|(?:Bachelor|Master)(?:'s| of [A-Z]\w+)?)\b\.?"
)


def step_line(kind: str, step: Mapping[str, str]) -> str:
    """What `steps` reads back exactly: `2015 | 2020 | Organisation | Title`."""
    return " | ".join(line(step.get(part, "")).replace("|", "｜") for part in PARTS[kind]).strip()


def steps(kind: str, text: str) -> list[dict[str, str]]:
    lines = text.splitlines() if "\n" in text or "|" in text else re.split("[;；]", text)
    found = ({name: value for name, value in _step(kind, each).items() if value} for each in lines)
    return [step for step in found if step]


def with_study(studies: list[dict[str, str]], study: dict[str, str]) -> list[dict[str, str]]:
    """The columns of the highest degree fill in the one course that agrees with them, or else add one."""
    for place, known in reversed(list(enumerate(studies))):
        shared = [(known[part], value) for part, value in study.items() if part in known]
        if shared and all(one in two or two in one for one, two in shared):
            fuller = {part: max(known.get(part, ""), value, key=len) for part, value in study.items()}
            return [*studies[:place], known | fuller, *studies[place + 1 :]]
    return [*studies, study]


def _step(kind: str, text: str) -> dict[str, str]:
    if len(parts := text.split("|")) == len(PARTS[kind]):
        return dict(zip(PARTS[kind], map(line, parts), strict=True))
    text, start, end = unmarked(text), "", ""
    if period := find_period(text):
        start, end = (period.start, period.end) if kind == "positions" else period.of_study()
        text = re.sub(r"[(（]\s*[)）]", "", f"{text[: period.span[0]]} {text[period.span[1] :]}")
    if kind == "positions":
        place, rest = _place_and_rest(text)
        return {"title": rest, "organization": place, "start": start, "end": end}
    if degree := _DEGREE.search(text):
        text = text[: degree.start()] + re.sub("^ in ", " ", text[degree.end() :])
    place, rest = _place_and_rest(text)
    return {"degree": degree[0] if degree else "", "major": rest, "school": place, "start": start, "end": end}


def _place_and_rest(text: str) -> tuple[str, str]:
    text = line(text).strip(_TRIMMED)
    if place := _CHINESE_PLACE.match(text):
        return place[0], text[place.end() :].strip(_TRIMMED)
    parts = [part.strip(_TRIMMED) for part in re.split(r"[,，]| at ", text) if part.strip(_TRIMMED)]
    named = [bool(_ENGLISH_PLACE.search(part)) for part in parts]
    if len(parts) > 1 and not any(named):
        named[-1] = True  # "Engineer, Northwind"
    return (
        ", ".join(part for part, is_place in zip(parts, named, strict=True) if is_place),
        ", ".join(part for part, is_place in zip(parts, named, strict=True) if not is_place),
    )
