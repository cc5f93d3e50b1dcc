"""Score and time `read_person`, and check that its time grows in step with the page.

    python benchmarks/people.py DATA

DATA holds the gzipped JSON Lines files described in docs/people.md.
"""

import gzip
import json
import re
import sys
import time
import unicodedata
from collections.abc import Callable
from pathlib import Path
from statistics import fmean, median
from typing import Any

from shared.extract.html import read_html
from shared.extract.people import read_person
from shared.extract.reading import Content, Reading

Row = dict[str, Any]
SETS = ("articles", "chinese", "nonarticle", "directories", "web")
LABELLED = {
    "profiles-resume-zh": ("name", "title", "organization", "degree", "major"),
    "profiles-faculty-en": ("name",),
    "profiles-homepage-en": ("title", "organization", "email", "school", "major"),
}
CHINESE = "陆远舟，男，教授，博士生导师，2003年毕业于南江大学，获博士学位。现任副院长。"
ENGLISH = "Maren Oakhill\nI am a professor. I received my Ph.D. in 2006. My research interests are broad. "
# An opening that gets the page read in full, and a piece to repeat after it.
GROWING = {
    "Chinese prose": (CHINESE, "2003年至2008年任南江大学讲师、副教授；"),
    "Chinese without punctuation": (CHINESE, "大学副总经理公司专业"),
    "Chinese papers": (CHINESE + "\n论文\n", "[1] 陆远舟. 稀疏图[J]. 东海学报, 2019.\n"),
    "Chinese labels": (CHINESE + "\n", "电话：021-55551234 职称：教授\n"),
    "English prose": (ENGLISH, "She was a Lecturer at Southgate University and got a B.S. in physics. "),
    "English career": (ENGLISH + "\nExperience\n", "Quillon Systems\t2014-2019\nData Analyst\n"),
    "capitals": (ENGLISH, "University Professor Department of "),
    "addresses": (ENGLISH, "a.b@c.d@ 1-2 phone: "),
    "one word": (ENGLISH, "a"),
    "digits": (CHINESE, "1"),
    "spaces": (CHINESE + "现任", " "),
    "brackets": (CHINESE + "\n研究方向\n", "（("),
}


def seconds(content: Content) -> float:
    start = time.process_time()
    read_person(content)
    return time.process_time() - start


def measure(data: Path, name: str) -> list[tuple[Row, Reading]]:
    with gzip.open(data / f"{name}.jsonl.gz", "rt", encoding="utf-8") as file:
        rows = [json.loads(line) for line in file]
    contents = [read_html(row["html"].encode("utf-8-sig", "replace"), url="") for row in rows]
    readings = [read_person(content) for content in contents]  # and warms the caches
    times = [1000 * seconds(content) for content in contents]
    accepted = fmean(reading.is_profile for reading in readings)
    cost = f"ms mean {fmean(times):.2f}, median {median(times):.2f}"
    print(f"{name}: {len(rows)} pages, accepted {accepted:.3f}, {cost}")
    return list(zip(rows, readings, strict=True))


def plain(value: str) -> str:
    return re.sub(r"^the\b|[\W_]", "", unicodedata.normalize("NFKC", value).lower())


def alike(first: str, second: str) -> bool:
    short, long = sorted((plain(first), plain(second)), key=len)
    return short in long and 2 * len(short) >= len(long)


def values(reading: Reading, field: str, chinese: bool) -> set[str]:
    profile: Row = dict(reading.person.profile) if reading.person else {}
    parts = [profile, *profile.get("positions", []), *profile.get("education", [])]
    # The Chinese labels count a school as an organisation.
    keys = (field, "school") if chinese and field == "organization" else (field,)
    return {plain(part[key]) for part in parts for key in keys if key in part}


def field_f1(pages: list[tuple[Row, Reading]], field: str, chinese: bool) -> float:
    pairs = [(set(row["gold"].get(field, [])), values(reading, field, chinese)) for row, reading in pages]
    precision = fmean(any(alike(value, gold) for gold in golds) for golds, got in pairs for value in got)
    recall = fmean(any(alike(value, gold) for value in got) for golds, got in pairs for gold in golds)
    return 2 * precision * recall / (precision + recall)


def accuracy(pages: list[tuple[Row, Reading]], field: str, same: Callable[[str, str], bool]) -> float:
    return fmean(
        any(same(str(reading.person.profile.get(field, "")), gold) for gold in golds) if reading.person else 0
        for row, reading in pages
        if (golds := row["gold"].get(field))
    )


def growth() -> None:
    for name, (opening, piece) in GROWING.items():
        texts = [opening + piece * (size // len(piece)) + "." for size in (20_000, 200_000)]
        contents = [Content("txt", text=text, visible_text=text) for text in texts]
        small, large = (seconds(content) for content in contents)
        print(f"{name}: {1000 * small:.0f} ms, and {1000 * large:.0f} ms at ten times the size")


def main(data: Path) -> None:
    for name in SETS:
        measure(data, name)
    for name, fields in LABELLED.items():
        pages = measure(data, name)
        for field in fields:
            if field == "name":
                print(f"  name: accuracy {accuracy(pages, field, lambda a, b: plain(a) == plain(b)):.3f}")
            else:
                print(f"  {field}: F1 {field_f1(pages, field, name.endswith('zh')):.3f}")
        if name == "profiles-faculty-en":
            print(f"  organization: accuracy {accuracy(pages, 'organization', alike):.3f}")
    growth()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
