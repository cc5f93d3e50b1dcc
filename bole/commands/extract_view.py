"""How `bole extract` shows a reading to a person."""

from collections.abc import Iterator

from rich.console import Console
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from bole.terminal import printable
from shared.extract.reading import CELL, Person, Reading
from shared.extract.wording import PROFILE_LABELS, as_line
from shared.i18n import _


def show_reading(source: str, reading: Reading) -> None:
    console = Console(highlight=False)
    content = reading.content
    console.print(Rule(_plain(source, "bold"), align="left"))
    if content.title:
        console.print(_plain(content.title, "bold"))
    facts = (
        content.file_type.upper(),
        "OCR" if content.ocr else "",
        content.language,
        content.date,
        _verdict(reading),
    )
    console.print(_plain(" · ".join(filter(None, facts)), "dim"))
    if reading.person:
        console.print(_profile_table(reading.person))
    console.print()
    headings = set(content.headings)
    for line in (content.text or _("This page has no text of its own.")).split("\n"):
        console.print(_plain(line.replace(CELL, "  │  "), "bold" if line in headings else ""), soft_wrap=True)
    console.print()


def _plain(words: str, style: str = "") -> Text:
    """Crawled words are shown as they are, never as markup or as commands to the terminal."""
    return Text(printable(words), style=style)


def _verdict(reading: Reading) -> str:
    if reading.is_profile:
        return _("one person's profile (score {score})", score=f"{reading.confidence:.2f}")
    return _("not a profile (score {score})", score=f"{reading.confidence:.2f}")


def _profile_table(person: Person) -> Table:
    table = Table(border_style="dim")
    table.add_column(_("Field"), style="cyan", no_wrap=True)
    table.add_column(_("Value"), overflow="fold")
    table.add_column(_("Read from"), style="dim", overflow="fold")
    for field, name in PROFILE_LABELS.items():
        for place, (value, evidence) in enumerate(_values(person, field)):
            table.add_row("" if place else _(name), _plain(value), _plain(evidence.replace(CELL, " ")))
    return table


def _values(person: Person, field: str) -> Iterator[tuple[str, str]]:
    value = dict(person.profile).get(field)
    if isinstance(value, list):
        for place, entry in enumerate(value):
            of_the_list = "" if place else person.evidence.get(field, "")
            yield as_line(entry), person.evidence.get(f"{field}.{place}", of_the_list)
    elif value:
        yield str(value), person.evidence.get(field, "")
