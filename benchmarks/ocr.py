"""How well and how cheaply scans are read.

    python benchmarks/ocr.py [--font FILE]     reads a made-up judgment, spoilt in eight ways
    python benchmarks/ocr.py --demo FILE.pdf   writes the demo's scan

The default font is in Debian's fonts-noto-cjk. The exit status is 1 if a page costs 4 CPU-seconds or more.
"""

import argparse
import io
import math
import re
import resource
import sys
import time
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

from shared.extract.documents import read_document
from shared.extract.ocr.recognition import read_page
from shared.proofread.doubts import is_doubted

FONT = "/usr/share/fonts/opentype/noto/NotoSerifCJK-Regular.ttc"
SIMPLIFIED = 2  # that collection's face for simplified Chinese
MOST_SECONDS = 4
WIDTH, HEIGHT, MARGIN, SIZE, PER_LINE = 1240, 1754, 144, 28, 34  # A4 at 150 dpi
HEADING = ["青岚市云溪区人民法院", "民事判决书"]
JUDGMENT = """\
原告：常依琳，住青岚市云溪区。
被告：青岚市远帆设备有限公司，住所地青岚市临江区。
原告常依琳与被告青岚市远帆设备有限公司买卖合同纠纷一案，本院于2024年3月12日立案后，依法适用简易程序，公开开庭进行了审理。本案现已审理终结。
原告向本院提出诉讼请求：判令解除双方签订的买卖合同，被告返还货款86400元并支付违约金。事实和理由：被告收到货款后未按照约定的期限交付设备，经多次催告仍未履行。
被告辩称，迟延交付是由于供应商停产，请求驳回原告的诉讼请求。
本院认为，依法成立的合同，对当事人具有法律约束力。当事人应当按照约定全面履行自己的义务。被告未按照约定交付设备，已经构成违约，应当承担违约责任。原告请求解除合同并返还货款，有事实和法律依据，本院予以支持。被告的抗辩缺乏证据，本院不予采纳。判决如下：
一、解除原告与被告签订的买卖合同；
二、被告于本判决生效之日起十日内返还原告货款86400元，并支付违约金4320元。
如不服本判决，可以在判决书送达之日起十五日内，向本院递交上诉状，并按照对方当事人的人数提出副本，上诉于青岚市中级人民法院。"""
DEMO_SLIPS = {
    "判决如下": "关于押金，《云溪市住房租赁管理办法》第三条规定："
    "“租赁合同终止后，出租人可以在七日内退还押金。”"
    "依照《中华人民共和国民法典》第五百七十七条，判决如下",
    "违约责任": "违约则任",
    "中级人民法院": "中级人民民法院",
}
DEMO_BLOT = (340, 312, 368, 350)  # on the plaintiff's name
CONDITIONS = {
    "clean": {},
    "skewed by 6°": {"turn": 6},
    "on its side": {"turn": 271},
    "upside down": {"turn": 178},
    "under a red seal": {"seal": (200, 30, 35)},
    "under a grey seal": {"seal": (110, 110, 110)},
    "blurred and noisy": {"blur": 1.6, "noise": 22},
    "75 dpi": {"scale": 0.5, "blur": 1.0, "noise": 12},
}


def printed(text: str, font: str) -> Image.Image:
    page = Image.new("RGB", (WIDTH, HEIGHT), "white")
    draw, body = ImageDraw.Draw(page), _font(font, SIZE)
    for number, line in enumerate(HEADING):
        draw.text((WIDTH / 2, 160 + 70 * number), line, "black", _font(font, 44), "mm")
    top = 310
    for paragraph in text.splitlines():
        rest = "\u3000\u3000" + paragraph
        while rest:
            end = max(n for n in range(1, len(rest) + 1) if body.getlength(rest[:n]) <= PER_LINE * SIZE)
            end -= rest[end : end + 1] in tuple("，。；：、")
            draw.text((MARGIN, top), rest[:end], "black", body)
            rest, top = rest[end:], top + 54
    return page


def spoilt(
    page: Image.Image,
    font: str,
    *,
    turn: float = 0.7,
    seal: tuple[int, int, int] | None = None,
    blur: float = 0.6,
    noise: float = 4,
    scale: float = 1,
) -> Image.Image:
    if seal:
        page = ImageChops.multiply(page, _seal(seal, font))
    page = page.rotate(turn, Image.Resampling.BICUBIC, expand=turn > 45, fillcolor="white")
    page = page.filter(ImageFilter.GaussianBlur(blur)).resize([round(side * scale) for side in page.size])
    grain = np.random.default_rng(0).normal(0, noise, (page.height, page.width, 1))
    return Image.fromarray((np.asarray(page) * 0.96 + grain).clip(0, 255).astype(np.uint8))


def _seal(colour: tuple[int, int, int], font: str) -> Image.Image:
    sheet, (x, y), radius = Image.new("RGB", (WIDTH, HEIGHT), "white"), (860, 1330), 124
    draw = ImageDraw.Draw(sheet)
    draw.circle((x, y), radius, outline=colour, width=7)
    points = [(n * math.pi / 5, 16 if n % 2 else 40) for n in range(10)]
    draw.polygon([(x + far * math.sin(angle), y - far * math.cos(angle)) for angle, far in points], colour)
    for number, character in enumerate(HEADING[0]):
        mask = Image.new("L", (2 * radius,) * 2)
        ImageDraw.Draw(mask).text((radius, 34), character, 255, _font(font, 36), "mm", stroke_width=1)
        sheet.paste(
            colour, (x - radius, y - radius), mask.rotate(117 - 26 * number, Image.Resampling.BICUBIC)
        )
    return sheet


def _font(font: str, size: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(font, size, SIMPLIFIED if font == FONT else 0)


def _as_pdf(page: Image.Image) -> bytes:
    file = io.BytesIO()
    page.save(file, "PDF", resolution=150 * page.width / WIDTH, quality=50, creationDate=None, modDate=None)
    return file.getvalue()


def measure(font: str) -> float:
    page, right, costs = printed(JUDGMENT, font), re.sub(r"\W", "", "".join(HEADING) + JUDGMENT), []
    print(f"{len(right)} characters in {len(HEADING) + len(JUDGMENT.splitlines())} paragraphs")
    print(f"{'':20}CPU s  errors  doubted  paragraphs")
    for name, spoiling in CONDITIONS.items():
        data, started = _as_pdf(spoilt(page, font, **spoiling)), time.process_time()
        scan = read_page(data, 0, True)
        text = read_document(data, "pdf", scans={0: scan}).text
        costs.append(time.process_time() - started)
        changes = SequenceMatcher(None, right, re.sub(r"\W", "", text), autojunk=False).get_opcodes()
        errors = sum(max(j - i, n - m) for tag, i, j, m, n in changes if tag != "equal")
        doubted = sum(is_doubted(glyph) for line in scan.lines for glyph in line.glyphs)
        print(f"{name:20}{costs[-1]:5.1f}{errors:8}{doubted:9}{len(text.splitlines()):12}")
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{np.mean(costs):.1f} CPU-seconds a page, loading the networks included; at most {megabytes} MB")
    return float(np.mean(costs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--font", default=FONT)
    parser.add_argument("--demo", type=Path)
    options = parser.parse_args()
    if options.demo:
        text = re.sub("|".join(DEMO_SLIPS), lambda right: DEMO_SLIPS[right[0]], JUDGMENT)
        page = printed(text, options.font)
        page.paste(page.crop(DEMO_BLOT).filter(ImageFilter.GaussianBlur(2.4)), DEMO_BLOT)
        page = spoilt(page, options.font, seal=(200, 30, 35), noise=2)
        options.demo.write_bytes(_as_pdf(page))
    else:
        sys.exit(measure(options.font) >= MOST_SECONDS)


if __name__ == "__main__":
    main()
