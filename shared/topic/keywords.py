"""Step 1, the topic: weighted keywords, typed, read from a file, or computed from sample texts."""

import csv
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import islice
from pathlib import Path

from w3lib.encoding import html_to_unicode

from shared.errors import BoleError
from shared.i18n import _
from shared.text import general_chinese, words
from shared.text.fold import fold
from shared.topic.topic import MAX_KEYWORDS, Preset, checked_keywords

PRESETS = Path(__file__).parent / "presets"
FROM_SAMPLES = 40
MAX_LENGTH, MAX_WEIGHT = 100, 1000
MAX_FILE_BYTES, MAX_ROW = 1_000_000, 10_000
HEADER_WITHIN = 10  # lines

_WEIGHTED = re.compile(r"(.{1,200}?)\s*[:：\t,，;=]\s*([+-]?[\d.,]{1,20}(?:[eE][+-]?\d+)?|(?i:nan|inf))")
_SPACED = re.compile(r"[^\t:：,;]*[^\s:：,;] +\d+(?:\.\d+)?")
_BETWEEN = re.compile(r"[、，；;]|(?<!\d),|,(?!\d)")  # not the comma of 1,3-butadiene
# A list's numbers and bullets: 1. (2) 3、 ④ 五、 - but not 3.5G, 1,3-butadiene or 802.11.
_NUMBERING = re.compile(
    r"(?:^|(?<=[\s、，,；;]))(?<![:：=\t]\s)(?<![\t])"
    r"(?:[(（](?:\d{1,3}|[一二三四五六七八九十]{1,3})[)）]|\d{1,3}(?:[)）．]|\.(?=\s*[^\d\s]|\s+\S))|[①-⑳])\s*"
    r"|^(?:(?:\d{1,3}|[一二三四五六七八九十]{1,3})、|[•·●]|[-*] )\s*"
)
_COUNTED = re.compile(r"\s*[(（\[【]?(\d{1,4}|[a-z](?=[.)]))[\s.．、,，:：)）\]】]+(\S.*)")
_COLUMNS = (
    {"keyword", "keywords", "word", "words", "term", "terms", "关键词", "关键字", "词", "词语", "术语"},
    {"weight", "weights", "权重"},
)


def parse_keyword(text: str) -> tuple[str, float]:
    """WORD or WORD:WEIGHT."""
    text = text.replace('"', "").strip()
    match = _WEIGHTED.fullmatch(text)
    return _checked(match[1], match[2], text) if match else _checked(text, "1", text)


def _checked(word: str, written: str, text: str) -> tuple[str, float]:
    """`text` is what a message quotes."""
    word = " ".join(word.lstrip("# \t,;:=").rstrip(" \t,;:=").split())
    try:
        weight = float(written.replace(",", "."))
    except ValueError:
        weight = math.nan
    if not 0 < weight <= MAX_WEIGHT:
        raise BoleError(
            _(
                "The weight in {text} must be a number above 0, up to {most}.",
                text=text[:120],
                most=MAX_WEIGHT,
            )
        )
    if len(word) > MAX_LENGTH or not word.isprintable() or not words.units(fold(word)):
        raise BoleError(
            _(
                "{text} is no keyword: it needs letters, and {most} characters at most.",
                text=text[:120],
                most=MAX_LENGTH,
            )
        )
    return word, weight


def parse_line(line: str) -> dict[str, float]:
    """One keyword, or several between commas. With a tab, as in a saved file, it is always one."""
    line = line.replace('"', "").strip().rstrip(",;，；。")
    if _NUMBERING.match(line) and (items := _numbered_items(line)):
        return {word: weight for item in items for word, weight in _parse_item(item).items()}
    return _parse_item(line)


def _numbered_items(line: str) -> list[str]:
    line = re.sub(r"(?<=[\s，；;])(\d{1,3})、", r"(\1)", line)
    return [item for each in _NUMBERING.split(line) if (item := each.strip(" \u3000、，,；;"))]


def _parse_item(line: str) -> dict[str, float]:
    weighted = _WEIGHTED.fullmatch(line)
    is_one = weighted and ("\t" in line or not _BETWEEN.search(weighted[1]))
    pieces = [line] if is_one else [piece for piece in _BETWEEN.split(line) if piece.strip()]
    if any(re.fullmatch(r"[\d.\s]+", piece) for piece in pieces) and len(pieces) > 1:
        raise BoleError(_("{text} is unclear. Write one keyword a line, as WORD:WEIGHT.", text=line[:120]))
    return dict(map(parse_keyword, pieces or [line]))


def parse_lines(text: str) -> dict[str, float]:
    """Lines that start with # are comments. Under a header, they are a table's rows."""
    lines = {
        number: line
        for number, line in enumerate(text.splitlines(), 1)
        if line.strip(' \t,;"\u3000\x1a') and not line.lstrip(' "').startswith("#")
    }
    start, parse = _layout(lines := _without_count(lines))
    keywords: dict[str, float] = {}
    for number, line in lines.items():
        try:
            keywords |= parse(line) if number >= start else {}
        except BoleError as error:
            raise BoleError(_("line {line}: {cause}", line=number, cause=error)) from None
        checked_keywords(keywords)
    return keywords


def _without_count(lines: dict[int, str]) -> dict[int, str]:
    """Lines that count 1, 2, 3 or a, b, c are a list, whatever parts the number from the word."""
    found = {number: match for number, line in lines.items() if (match := _COUNTED.fullmatch(line))}
    places = [int(each[1]) if each[1].isdigit() else ord(each[1]) - 96 for each in found.values()]
    is_list = len(lines) > 1 and places == list(range(1, len(lines) + 1))
    if not is_list or all(each[2][0].isdigit() for each in found.values()):  # 1,3-butadiene; 2,4-D
        return lines
    # A line with further numbered items is left to `parse_line`.
    return {number: each[0] if _NUMBERING.search(each[2], 1) else each[2] for number, each in found.items()}


def _layout(lines: Mapping[int, str]) -> tuple[int, Callable[[str], dict[str, float]]]:
    """The line at which the keywords start, and how to read each."""
    for number, line in islice(lines.items(), HEADER_WITHIN):
        for separator in "\t,;|":
            names = [cell.strip(' "').lower() for cell in line.split(separator)]
            columns = [next((at for at, name in enumerate(names) if name in kind), None) for kind in _COLUMNS]
            if columns[0] is not None and columns[1] is not None:
                return number + 1, partial(_parse_row, separator, columns[0], columns[1])
    # A space parts word from weight only if it does so on every line, or "Web 2.0" would lose its number.
    if len(lines) > 1 and all(_SPACED.fullmatch(line.strip()) for line in lines.values()):
        return 0, lambda line: parse_line("\t".join(line.rsplit(maxsplit=1)))
    return 0, parse_line


def _parse_row(separator: str, word_at: int, weight_at: int, line: str) -> dict[str, float]:
    cells = dict(enumerate(next(csv.reader([line[:MAX_ROW]], delimiter=separator, skipinitialspace=True))))
    return dict([_checked(cells.get(word_at, ""), cells.get(weight_at, "").strip() or "1", line)])


def parse_file(data: bytes, name: object) -> dict[str, float]:
    try:
        keywords = parse_lines(html_to_unicode(None, data)[1]) if len(data) <= MAX_FILE_BYTES else {}
    except BoleError as error:
        raise BoleError(f"{name}, {error}") from None
    if not keywords:
        raise BoleError(_("{file} must hold 1 to {most} keywords, one a line.", file=name, most=MAX_KEYWORDS))
    return keywords


def read_keywords(path: Path) -> dict[str, float]:
    try:
        with path.open("rb") as file:
            return parse_file(file.read(MAX_FILE_BYTES + 1), path)
    except OSError as error:
        raise BoleError(_("Can't read {file}: {cause}", file=path, cause=error.strerror)) from error


def format_keywords(keywords: Mapping[str, float]) -> str:
    return "".join(f"{word}\t{weight:g}\n" for word, weight in heaviest(keywords))


def format_for_typing(keywords: Mapping[str, float]) -> str:
    """With colons, since a tab can't be typed into a form, except where a keyword holds a comma."""
    return "".join(
        format_keywords({word: weight}) if _BETWEEN.search(word) else f"{word}: {weight:g}\n"
        for word, weight in heaviest(keywords)
    )


def heaviest(keywords: Mapping[str, float]) -> list[tuple[str, float]]:
    return sorted(keywords.items(), key=lambda pair: -pair[1])


def preset_keywords(preset: Preset) -> dict[str, float]:
    """What a new topic of this preset starts with. `talent` has none: it keeps profiles of any field."""
    path = PRESETS / f"{preset}-keywords.txt"
    return read_keywords(path) if path.exists() else {}


def from_samples(texts: Iterable[str]) -> dict[str, float]:
    """Words that are frequent in the samples, in many of them, and rare in general language."""
    rarity, unknown = general_chinese.rarities()
    shares: Counter[str] = Counter()
    samples_with: Counter[str] = Counter()
    spellings: dict[str, Counter[str]] = {}
    for text in texts:
        found = words.content_words(fold(text))
        for word, count in Counter(found).items():
            spellings.setdefault(words.stem(word), Counter())[word] += count
        for stem, count in Counter(map(words.stem, found)).items():
            shares[stem] += count / len(found)  # type: ignore[assignment]
            samples_with[stem] += 1
    scores = {}
    for stem, share in shares.items():
        word = spellings[stem].most_common(1)[0][0]
        # jieba knows no English. There, short words are the common ones.
        weight = rarity.get(word, unknown * min(1, len(word) / 9) if word.isascii() else unknown)
        scores[word] = share * samples_with[stem] * weight
    best = heaviest(scores)[:FROM_SAMPLES]
    if not best:
        raise BoleError(_("The samples hold no words to make keywords from."))
    return {word: max(0.01, round(math.sqrt(score / best[0][1]), 2)) for word, score in best}
