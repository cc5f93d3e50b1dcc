"""Score and time the profile reader, and check that its time grows in step with the page.

    python training/people_models.py DATA FOLDS
    python benchmarks/people.py DATA FOLDS [SET...]

DATA holds the sets that docs/people.md describes. Each page is read by the models that never met its site.
"""

import re
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from statistics import fmean, median
from typing import Any

from shared.extract.html import read_html
from shared.extract.people import read_person
from shared.extract.people.weights import weights
from shared.extract.reading import Content

sys.path.append(str(Path(__file__).parents[1] / "training"))
from people_fitting import FOLDS, fold_of
from people_models import SETS, is_near, plain, rows_of

Row = dict[str, Any]
Read = list[tuple[Row, Row | None]]  # a page, and its profile if it was accepted
OLDER_FIELDS = {
    "profiles-resume-zh": ("title", "organization", "degree", "major"),
    "profiles-homepage-en": ("title", "organization", "email", "school", "major"),
}
Same = Callable[[str, str], bool]
DOCTORATE = re.compile(r"博士(?![后後])|doctor|\b(?:ph\.? ?d|d\.? ?phil|dr)\b", re.IGNORECASE)
JUNIOR = re.compile("副|助理|associate|assistant", re.IGNORECASE)
MIDDLE = re.compile(r"\(.*?\)|\b[A-Z]\b")
SAME: dict[str, Same] = {
    "name": lambda value, gold: plain(MIDDLE.sub("", value)) == plain(MIDDLE.sub("", gold)),
    "title": lambda value, gold: (
        is_near(value, gold, 9) and JUNIOR.findall(value.lower()) == JUNIOR.findall(gold.lower())
    ),
    "organization": lambda value, gold: is_near(value, gold) or plain(value).startswith(plain(gold)),
    "research_areas": lambda value, gold: any(
        is_near(value, part) for part in (gold, *re.split("[和与及&]| and ", gold))
    ),
    "schools": lambda value, gold: is_near(value, gold, 3),
    "phd_year": str.__eq__,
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


def read_set(data: Path, folds: Path, name: str) -> Read:
    rows, read, times = list(rows_of(data, name)), [], []
    for fold in range(FOLDS):
        for file in (folds / str(fold)).glob("*.tsv"):
            if file.stem == "section":
                continue  # it learns from lists of labels, so its folds are not of sites
            lines = (line.split("\t") for line in file.read_text("utf-8").splitlines()[1:])
            weights(file.stem).clear()
            weights(file.stem).update((feature, float(weight)) for feature, weight in lines)
        for row in (row for row in rows if fold_of(row["site"]) == fold):
            start = time.process_time()
            reading = read_person(read_html(row["html"].encode("utf-8-sig", "replace")))
            times.append(time.process_time() - start)
            profile = dict(reading.person.profile) if reading.person else {}
            read.append((row, profile if reading.is_profile else None))
    counts = Counter((row["is_profile"], profile is not None) for row, profile in read)
    right, missed, wrong = counts[True, True], counts[True, False], counts[False, True]
    print(
        f"{name}: accepts {right} of {right + missed} profiles and {wrong} of"
        f" {len(read) - right - missed} others"
    )
    print(f"  from bytes to a profile: median {1000 * median(times):.1f} ms")
    return read


def f1(pairs: list[tuple[list[str], list[str]]], same: Same, any_one: bool = False) -> float:
    """Of labels and values, page by page. With `any_one`, a page's labels are alternatives."""
    precision = fmean(any(same(value, gold) for gold in golds) for golds, got in pairs for value in got)
    hits = [[any(same(value, gold) for value in got) for gold in golds] for golds, got in pairs if golds]
    recall = fmean(map(any, hits) if any_one else (hit for page in hits for hit in page))
    return 2 * precision * recall / (precision + recall)


def as_list(value: object) -> list[str]:
    return value if isinstance(value, list) else [str(value)] if value else []


def modern_values(profile: Row, field: str) -> list[str]:
    studies = profile.get("education", [])
    if field == "schools":
        return list({study["school"] for study in studies if "school" in study})
    if field == "phd_year":
        doctorates = (study for study in studies if DOCTORATE.search(study.get("degree", "")))
        return re.findall(r"\d{4}", " ".join(study.get("end", "") for study in doctorates))[:1]
    return as_list(profile.get(field))


def score_modern(read: Read) -> None:
    for language in "zh", "en":
        people = [
            (row, profile or {}) for row, profile in read if row["is_profile"] and row["lang"] == language
        ]
        scores = {
            field: f1(
                [(as_list(row[field]), modern_values(profile, field)) for row, profile in people],
                same,
                any_one=field not in ("research_areas", "schools"),
            )
            for field, same in SAME.items()
        }
        counts = [(row["papers"], len(profile.get("papers", []))) for row, profile in people]
        scores["papers"] = fmean(2 * min(pair) / sum(pair) for pair in counts if any(pair))
        scores["mean"] = fmean(scores.values())
        accepted = f"accepts {sum(bool(profile) for _, profile in people)} of {len(people)}"
        print(
            f"  {language}: {accepted};", ", ".join(f"{field} {each:.3f}" for field, each in scores.items())
        )


def score_older(name: str, read: Read) -> None:
    for field, same in ("name", lambda a, b: plain(a) == plain(b)), ("organization", is_near):
        labelled = [(row[field], (profile or {}).get(field, "")) for row, profile in read if row[field]]
        if labelled:
            print(
                f"  {field} right:"
                f" {fmean(any(same(got, gold) for gold in golds) for golds, got in labelled):.3f}"
            )
    for field in OLDER_FIELDS.get(name, ()):
        # The Chinese labels count a school as an organisation.
        keys = (field, "school") if name.endswith("zh") and field == "organization" else (field,)
        pairs = []
        for row, profile in read:
            parts = [profile, *profile.get("positions", []), *profile.get("education", [])] if profile else []
            pairs.append(
                (
                    row["gold"].get(field, []),
                    list({part[key] for part in parts for key in keys if key in part}),
                )
            )
        print(f"  {field}: F1 {f1(pairs, is_near):.3f}")


def seconds(text: str) -> float:
    start = time.process_time()
    read_person(Content("txt", text=text, visible_text=text))
    return time.process_time() - start


def growth() -> None:
    for name, (opening, piece) in GROWING.items():
        small, large = (seconds(opening + piece * (size // len(piece)) + ".") for size in (20_000, 200_000))
        print(f"{name}: {1000 * small:.0f} ms, and {1000 * large:.0f} ms at ten times the size")


def main(data: Path, folds: Path, names: list[str]) -> None:
    for name in names or [*SETS, "growth"]:
        if name == "growth":
            growth()
            continue
        read = read_set(data, folds, name)
        if name == "modern":
            score_modern(read)
        elif name.startswith("profiles"):
            score_older(name, read)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
