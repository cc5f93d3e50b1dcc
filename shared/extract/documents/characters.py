"""Undoes what typesetting does to characters: ligatures, look-alike radicals, icon fonts, spacing."""

import re
import unicodedata

from shared.extract.reading import BULLET, CELL

HAN = "\u3400-\u9fff\uf900-\ufaff"
WIDE = HAN + "\u3001-\u303f\u3040-\u30ff\uff01-\uff60"  # written without spaces between words

# Fonts share one glyph between a character and a radical, and PDFs often name the radical: ⼤ for 大.
LOOK_ALIKE = re.compile("[\u2e80-\u2fd5\ufb00-\ufb06]")
INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u2060\ufeff\ufffc\ufffe\uffff\ud800-\udfff]")
ICON = re.compile("[\ue000-\uf8ff]")
# The private characters are the bullets of Symbol and Wingdings.
LIST_MARK = re.compile(
    r"\s*(?:[•●○◦▪■□◆◇►▶➢➤✓✔‣∙·⚫\uf0b7\uf0a7\uf0d8\uf06c\uf06e\uf075\uf076\uf0fc\uf0b2]|[-–*∗]\s)\s*"
)
# Lone characters that open a cell, or stand before a colon: in 性别： 女    籍  贯：北京 the 女 is a value.
SPACED_OUT = re.compile(
    rf"(?<![^\t])[^\S\t]*+(?:[{HAN}][^\S\t]++){{1,5}}[{HAN}](?![{HAN}])(?:(?=\s*$|\t|[:：])|(?= {{2}}))"
    rf"|(?<![{HAN}])[{HAN}][^\S\t]++[{HAN}](?=[:：])"
)
LETTER_SPACED = re.compile(r"[A-Z][A-Za-z]?(?: {1,4}[A-Za-z&]{1,2}){3,}")  # kerning leaves some pairs
DOT_LEADER = re.compile(r"(?:\. ?){8,}+")  # in a table of contents
GAP = re.compile(r"\s{2,}|[^\S ]")


def tidy(line: str) -> str:
    """One line in the format of `reading`: a wide gap is a cell boundary, and any list mark is `BULLET`."""
    line = LOOK_ALIKE.sub(_proper_character, INVISIBLE.sub("", line)).replace("\u2011", "-")
    mark = LIST_MARK.match(line)
    words = ICON.sub(" ", line[mark.end() :] if mark else line).strip()
    words = GAP.sub(_gap, DOT_LEADER.sub(CELL, words)).strip()
    return BULLET + words if mark and words else words


def close_up(words: str) -> str:
    """姓    名 is one word, spaced out to line up with longer labels, and not two cells."""
    if is_letter_spaced(words.strip()):
        return " ".join(word.replace(" ", "") for word in re.split(" {2,}", words.strip()))
    return SPACED_OUT.sub(_closed_up, words)


def is_letter_spaced(words: str) -> bool:
    """E D U C A T I O N, but neither a row of choices (A B C D) nor one of short words."""
    if not LETTER_SPACED.fullmatch(words):
        return False
    parts = words.split()
    is_word = parts != sorted(parts) and bool(re.search("[AEIOUaeiou]", words))
    return is_word and sum(map(len, parts)) <= 1.3 * len(parts)


def join_wrapped(first: str, second: str) -> str:
    is_wide = re.match(f"[{WIDE}]", first[-1:]) or re.match(f"[{WIDE}]", second[:1])
    return first + second if is_wide else f"{first} {second}"


def _closed_up(match: re.Match[str]) -> str:
    gaps = re.findall(r"\s+", match[0].strip())
    if len(set(gaps)) <= 1:
        return "".join(match[0].split())
    return match[0].strip().replace(gaps[0], "", 1)  # 性  别      男: only the first gap is inside the label


def _proper_character(match: re.Match[str]) -> str:
    if match[0] >= "\u2f00":
        return unicodedata.normalize("NFKC", match[0])
    from shared.text.fold import fold  # NFKC doesn't know the supplementary radicals

    return fold(match[0])


def _gap(match: re.Match[str]) -> str:
    gap = match[0]
    if CELL in gap:
        return CELL * gap.count(CELL)
    is_wide = len(gap) + gap.count("\u3000") >= 4
    return CELL if is_wide and match.string[match.start() - 1] not in ":：." else " "
