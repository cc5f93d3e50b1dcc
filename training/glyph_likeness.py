"""Measures the shapes of characters, and writes glyphs.npy, twins.txt and cangjie.txt.

    python training/glyph_likeness.py [--unihan /usr/share/unicode]

Each character is drawn in two fonts and blurred, and its picture is reduced to a few principal components.
Needs `pip install '.[measure]'`, and from Debian unicode-data and the fonts that printing.py names.
"""

import argparse
import bz2
import textwrap
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter
from printing import font

from shared.lexicon.characters import everyday_characters
from shared.proofread.alphabet import FIRST_HAN, SYMBOL_COUNT, character
from shared.proofread.shapes import CANGJIE, GLYPHS, TWINS
from shared.text.fold import fold

SIZE, REDUCED, COMPONENTS = 36, 18, 48
TWIN_LIKENESS = 0.8
CREDIT = "From the Unihan database, © Unicode, Inc. (Unicode License v3)"


def picture(drawn: str) -> np.ndarray:
    views = []
    for number in 0, 1:
        image = Image.new("L", (SIZE, SIZE))
        ImageDraw.Draw(image).text((SIZE / 2, SIZE / 2), drawn, 255, font(number, SIZE - 2), anchor="mm")
        view = np.asarray(image.filter(ImageFilter.GaussianBlur(1.2)).resize((REDUCED, REDUCED)), np.float32)
        views.append(view.ravel() / max(1, np.linalg.norm(view)))
    return np.concatenate(views)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def unihan(path: Path, *fields: str) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for line in bz2.decompress(path.read_bytes()).decode().splitlines():
        if line.startswith("U+") and (row := line.split("\t"))[1] in fields:
            found.setdefault(named(row[0]), []).extend(row[2].split())
    return found


def named(code: str) -> str:
    return chr(int(code.partition("<")[0].removeprefix("U+"), 16))


def write(path: Path, about: str, cells: list[str]) -> None:
    header = f"# {about}\n# {CREDIT}. Written by training/glyph_likeness.py.\n"
    path.write_text(header + textwrap.fill(" ".join(cells), 100) + "\n", "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--unihan", type=Path, default=Path("/usr/share/unicode"))
    folder, usual = parser.parse_args().unihan, everyday_characters()
    pictures = np.stack(list(map(picture, usual)))
    mean = pictures.mean(axis=0)
    spreads, axes = np.linalg.eigh(np.cov(pictures.T))
    # Half whitened, or the commonest radicals would outweigh all else.
    projection = axes[:, -COMPONENTS:] / spreads[-COMPONENTS:] ** 0.25
    vectors = unit((pictures - mean) @ projection)
    np.save(GLYPHS, np.rint(vectors * 127).astype(np.int8))

    codes = unihan(folder / "Unihan_DictionaryLikeData.txt.bz2", "kCangjie")
    write(CANGJIE, "The Cangjie code of each character of GB 2312, in order.", [codes[c][0] for c in usual])

    variants = unihan(folder / "Unihan_Variants.txt.bz2", "kZVariant", "kSemanticVariant")
    places = {each: place for place, each in enumerate(usual)}
    others = map(character, range(FIRST_HAN, SYMBOL_COUNT))
    rare = [each for each in others if each not in places and fold(each) == each]
    likeness = unit(np.stack(list(map(picture, rare))) - mean) @ unit(pictures - mean).T
    twins = []
    for each, row in zip(rare, likeness, strict=True):
        listed = [places[same] for code in variants.get(each, []) if (same := fold(named(code))) in places]
        row[listed] += 1
        if row.max() >= TWIN_LIKENESS:
            twins.append(each + usual[row.argmax()])
    write(
        TWINS,
        "A rare character, and the everyday one that it is a variant of or is drawn almost like.",
        twins,
    )


if __name__ == "__main__":
    main()
