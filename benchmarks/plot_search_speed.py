"""Draws docs/search-speed.svg from the table of search times in docs/performance.md.

python benchmarks/plot_search_speed.py
"""

from pathlib import Path

import matplotlib.pyplot as plt

DOCS = Path(__file__).parent.parent / "docs"
COLOURS = "#a8352a", "#e0a39c", "#6b7280"


def main() -> None:
    text = (DOCS / "performance.md").read_text(encoding="utf-8")
    table = text[text.index("| Queries |") :].partition("\n\n")[0].splitlines()
    header, _rule, *rows = ([cell.strip() for cell in line.strip("|").split("|")] for line in table)
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "bole"})
    figure, axes = plt.subplots(figsize=(8, 3), layout="constrained")
    for number, (name, colour) in enumerate(zip(header[2:], COLOURS, strict=True)):
        slowest = [float(row[2 + number].partition("/")[2]) for row in rows]
        places = [place + 0.27 * (number - 1) for place in range(len(rows))]
        axes.bar(places, slowest, 0.25, label=name, color=colour)
    axes.set_xticks(range(len(rows)), [row[0] for row in rows])
    axes.set_ylabel("95th percentile, ms")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(DOCS / "search-speed.svg", metadata={"Date": None, "Creator": None})


if __name__ == "__main__":
    main()
