"""Scores cutting and masking on pages about made-up people.

    python benchmarks/privacy.py SET.jsonl[.gz] [--wrong] [--text]

privacy.jsonl.gz, beside this file, is model-written and model-labelled. Nothing was tuned on it; keep it so.
Each line of a set is an object:

    kind      profile, roster or team (people's pages); or news, judgment, general or any other word
    html      the whole page
    private   strings of the page that must not be stored, each a private fact or its telling part
    contacts  e-mail addresses, phone numbers and messenger ids, as written, that a visitor must not see
    keep      strings that a visitor must still see: professional facts, and what a story or a case is about

Strings are compared without white space or letter case, against the title, the text and the person's fields.
A private string must not also occur in something that should stay. `--wrong` lists each failure by its line,
and `--text` prints the lines that were cut beside what is left, for judging whether that still reads.
"""

import gzip
import json
import sys
import time
from collections import defaultdict
from pathlib import Path
from typing import Any

from shared.extract.limits import Limits
from shared.extract.people import read_person
from shared.extract.pipeline import read_content
from shared.extract.reading import ALL_OF_LINKS
from shared.extract.scrub import scrub_reading
from shared.privacy.contacts import mask_contacts

PEOPLES_PAGES = ("profile", "roster", "team")


def strings(value: Any) -> list[str]:
    if isinstance(value, dict | list):
        return [
            text for each in (value.values() if isinstance(value, dict) else value) for text in strings(each)
        ]
    return [value] if isinstance(value, str) else []


def squeezed(text: str) -> str:
    return "".join(text.split()).casefold()


def main(path: Path) -> None:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    pages = [json.loads(line) for line in data.splitlines() if line.strip()]
    cases: dict[str, list[tuple[int, str, bool]]] = defaultdict(list)
    seconds = 0.0
    for number, page in enumerate(pages, 1):
        html = page["html"].encode()
        content = read_content(
            html, "https://site.example/", "text/html; charset=utf-8", ALL_OF_LINKS, Limits()
        )
        reading = read_person(content)
        before, started = reading.content.text.split("\n"), time.process_time()
        scrub_reading(reading)
        seconds += time.process_time() - started
        profile: dict[str, Any] = dict(reading.person.profile) if reading.person else {}
        known = [profile.pop(name) for name in ("email", "phone") if name in profile]
        texts = strings([reading.content.title, reading.content.text, profile])
        stored = "\n".join(map(squeezed, [*texts, *known]))
        shown = "\n".join(squeezed(mask_contacts(text, known)) for text in texts)
        where = "people's pages" if page["kind"] in PEOPLES_PAGES else "other pages"
        cases[f"private facts stored, {where}"] += [
            (number, s, squeezed(s) in stored) for s in page["private"]
        ]
        cases["contacts shown"] += [(number, s, squeezed(s) in shown) for s in page["contacts"]]
        cases["facts lost"] += [(number, s, squeezed(s) not in shown) for s in page["keep"]]
        if "--text" in sys.argv:
            after = reading.content.text.split("\n")
            print(*(f"{number} - {line}" for line in before if line not in after), sep="\n")
            print(*(f"{number} + {line}" for line in after if line not in before), sep="\n")
    for name, found in sorted(cases.items()):
        wrong = [f"{number}: {words}" for number, words, is_wrong in found if is_wrong]
        print(f"{name:38} {len(wrong):4} of {len(found):4}  {len(wrong) / max(1, len(found)):.1%}")
        if "--wrong" in sys.argv:
            print(*(f"    {each}" for each in wrong), sep="\n")
    print(f"{len(pages)} pages, cut in {1000 * seconds / len(pages):.1f} ms of CPU each, loading included")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
