"""Time and memory of `bole lexicon build` as the text grows, and recall of a word list.

    python benchmarks/lexicon.py DATA

DATA holds corpus.jsonl.gz, with a `title` and a `text` on each line, and terms.txt, a term a line.
"""

import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import fmean

SHARES = (0.25, 0.5, 1)
TOP = 10_000


def bole(home: Path, *arguments: str) -> tuple[str, float, float, float]:
    """What it printed, its seconds of CPU and on the clock, and its peak memory in MB."""
    began, command = time.monotonic(), [sys.executable, "-m", "bole", *arguments]
    with subprocess.Popen(
        command, env=os.environ | {"BOLE_HOME": str(home)}, stdout=subprocess.PIPE
    ) as process:
        assert process.stdout
        printed = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"bole {' '.join(arguments)} failed")
    return printed, usage.ru_utime + usage.ru_stime, time.monotonic() - began, usage.ru_maxrss / 1024


def main(data: str) -> None:
    with gzip.open(Path(data, "corpus.jsonl.gz"), "rt", encoding="utf-8") as file:
        texts = [json.loads(line) for line in file]
    with tempfile.TemporaryDirectory() as folder:
        home, added, stored = Path(folder, "home"), Path(folder, "added.jsonl"), 0
        for share in SHARES:
            count = round(share * len(texts))
            rows = (
                {"url": f"http://laws.example/{n}", "title": texts[n]["title"], "text": texts[n]["text"]}
                for n in range(stored, count)
            )
            added.write_text("\n".join(map(json.dumps, rows)))
            bole(home, "import", str(added))
            _, cpu, clock, memory = bole(home, "lexicon", "build")
            characters, stored = sum(len(each["text"]) for each in texts[:count]), count
            print(
                f"{characters:>10,} characters: {cpu:.0f} s of CPU, {clock:.0f} s in all, {memory:.0f} MB",
                flush=True,
            )
        ranked = bole(home, "lexicon", "export")[0].splitlines()
    wanted, top = Path(data, "terms.txt").read_text("utf-8").split(), set(ranked[:TOP])
    whole, odd, even = (fmean(term in top for term in part) for part in (wanted, wanted[::2], wanted[1::2]))
    print(f"recall in the top {TOP:,}: {whole:.3f} (odd lines {odd:.3f}, even lines {even:.3f})")
    print("top 200:", *ranked[:200])


if __name__ == "__main__":
    main(*sys.argv[1:])
