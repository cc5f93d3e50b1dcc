"""The manual agrees with the code, and with itself."""

import re
from pathlib import Path

from shared.settings import Settings

ROOT = Path(__file__).parent.parent


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_it_lists_every_setting_and_no_other():
    first_cells = re.findall(r"(?m)^\| (`.*?) \|", (ROOT / "docs/settings.md").read_text())
    assert sorted(re.findall(r"`(\w+)`", "".join(first_cells))) == sorted(Settings.model_fields)


def test_its_links_lead_somewhere():
    for page in *ROOT.glob("*.md"), *ROOT.glob("docs/*.md"):
        for link in re.findall(r"\]\((?!https?:)([^)]+)", page.read_text()):
            file, _hash, anchor = link.partition("#")
            target = page.parent / file if file else page
            assert target.exists() and (not anchor or anchor in anchors(target)), f"{page.name}: {link}"
