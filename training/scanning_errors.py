"""Records which characters an OCR engine misreads, and as what, and writes misread.txt.

    python training/scanning_errors.py --minutes 11
    python training/scanning_errors.py --minutes 2 --add LAWS.jsonl.gz

Lines of dictionary words are printed small, blurred and noisy in several fonts, and Tesseract reads them
back. Each round prints more of the characters that went wrong before. With --add, clauses of each row's
`text` are printed instead, and the counts join those in the table: what is misread depends on what stands
beside it. Needs `pip install '.[measure]'`, and from Debian tesseract-ocr-chi-sim and the fonts in
printing.py.
"""

import argparse
import gzip
import json
import os
import resource
import subprocess
import tempfile
from collections import Counter, defaultdict
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter
from printing import FONTS, font

from shared.lexicon.characters import everyday_characters
from shared.proofread.shapes import MISREAD
from shared.text import general_chinese
from shared.text.words import HAN_RUN

LINES_A_ROUND, WORDS_A_LINE = 400, 11
HEADER = """\
# A character, how often it was printed, and what Tesseract 5 (chi_sim, Apache-2.0) read instead, how often.
# Written by training/scanning_errors.py.
"""


class Printer:
    """Makes up lines from jieba's dictionary, so that each character stands among its usual neighbours."""

    def __init__(self, random: np.random.Generator) -> None:
        self.random = random
        everyday = set(everyday_characters())
        self.words: defaultdict[str, list[tuple[str, int]]] = defaultdict(list)
        for word, count in general_chinese.counts().items():
            if 1 < len(word) < 5 and everyday.issuperset(word):
                for character in word:
                    self.words[character].append((word, count))
        self.characters = list(self.words)
        self.frequency = np.array([sum(count for _, count in self.words[each]) for each in self.characters])

    def lines(self, error_rates: np.ndarray) -> list[str]:
        weights = self.frequency**0.4 * (error_rates + 0.04)
        chosen = self.random.choice(self.characters, (LINES_A_ROUND, WORDS_A_LINE), p=weights / weights.sum())
        return ["".join(map(self._word_with, row)) for row in chosen]

    def _word_with(self, character: str) -> str:
        words, counts = zip(*self.words[character], strict=True)
        return words[self.random.choice(len(words), p=np.array(counts) / sum(counts))]

    def picture(self, line: str) -> Image.Image:
        random = self.random
        shares = np.array([share for _, _, share in FONTS])
        size = int(random.integers(14, 27))
        picture = Image.new("L", (size * (len(line) + 2), size * 2), 255)
        face = font(random.choice(len(FONTS), p=shares / shares.sum()), size)
        ImageDraw.Draw(picture).text((size, size), line, 0, face, anchor="lm")
        picture = picture.filter(ImageFilter.GaussianBlur(random.uniform(0, 0.04) * size))
        grain = random.normal(0, random.uniform(0, 14), picture.size[::-1])
        return Image.fromarray(np.clip(np.asarray(picture) + grain, 0, 255).astype(np.uint8))


class Clauses:
    """Draws real clauses, those with less common characters more often."""

    def __init__(self, path: Path, random: np.random.Generator) -> None:
        texts = (json.loads(row)["text"] for row in gzip.decompress(path.read_bytes()).splitlines())
        self.clauses = sorted({run for text in texts for run in HAN_RUN.findall(text) if 6 <= len(run) <= 24})
        counts = Counter("".join(self.clauses))
        weights = np.array([sum(counts[each] ** -0.5 for each in run) / len(run) for run in self.clauses])
        self.shares, self.random = weights / weights.sum(), random

    def lines(self) -> list[str]:
        return [self.clauses[n] for n in self.random.choice(len(self.clauses), LINES_A_ROUND, p=self.shares)]


def recorded() -> dict[str, Counter[str]]:
    readings = {}
    for row in MISREAD.read_text("utf-8").removeprefix(HEADER).splitlines():
        printed, total, *cells = row.split()
        readings[printed] = Counter({cell[0]: int(cell[1:]) for cell in cells})
        readings[printed][printed] = int(total) - readings[printed].total()
    return readings


def read_back(pictures: list[Image.Image]) -> list[str]:
    with tempfile.NamedTemporaryFile(suffix=".tif") as file:
        pictures[0].save(file.name, save_all=True, append_images=pictures[1:])
        command = ["tesseract", file.name, "-", "-l", "chi_sim", "--psm", "7", "-c", "tessedit_do_invert=0"]
        done = subprocess.run(
            command, env=os.environ | {"OMP_THREAD_LIMIT": "1"}, capture_output=True, check=True
        )
    return ["".join(page.split()) for page in done.stdout.decode().split("\f")][: len(pictures)]


def compare(printed: str, read: str) -> list[tuple[str, str]]:
    """The characters that can be paired. A line that mostly went wrong says nothing about any of them."""
    matcher = SequenceMatcher(None, printed, read, autojunk=False)
    if matcher.ratio() < 0.6:
        return []
    return [
        pair
        for _, start, end, read_start, read_end in matcher.get_opcodes()
        if end - start == read_end - read_start
        for pair in zip(printed[start:end], read[read_start:read_end], strict=True)
        if HAN_RUN.match(pair[1])
    ]


def write(readings: dict[str, Counter[str]]) -> None:
    rows = [
        " ".join(
            [printed, str(seen.total()), *(f"{read}{n}" for read, n in seen.most_common() if read != printed)]
        )
        for printed, seen in sorted(readings.items())
        if seen
    ]
    MISREAD.write_text(HEADER + "\n".join(rows) + "\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--minutes", type=float, default=11, help="of Tesseract's CPU time")
    parser.add_argument("--add", type=Path)
    arguments = parser.parse_args()
    printer = Printer(np.random.default_rng(0))
    readings: dict[str, Counter[str]] = {character: Counter() for character in printer.characters}
    clauses = Clauses(arguments.add, printer.random) if arguments.add else None
    readings |= recorded() if clauses else {}
    while (spent := resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime / 60) < arguments.minutes:
        rates = [1 - (seen[each] + 1) / (seen.total() + 1.5) for each, seen in readings.items()]
        lines = clauses.lines() if clauses else printer.lines(np.array(rates))
        for line, read in zip(lines, read_back(list(map(printer.picture, lines))), strict=True):
            for printed, seen in compare(line, read):
                if printed in readings:
                    readings[printed][seen] += 1
        write(readings)
        total = sum(seen.total() for seen in readings.values())
        right = sum(seen[each] for each, seen in readings.items())
        print(f"{spent:.1f} min: {total - right:,} of {total:,} characters misread", flush=True)


if __name__ == "__main__":
    main()
