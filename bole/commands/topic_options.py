"""The options that the commands on topics share, and the keywords that they add up to."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bole.terminal import progress
from shared.errors import BoleError
from shared.i18n import _
from shared.topic.topic import MAX_BUDGET, MAX_DELAY, MAX_RECRAWL_DAYS, Mode, checked_keywords

if TYPE_CHECKING:
    from shared.settings import Settings

Strings = list[str] | None
TopicName = Annotated[str, typer.Argument(metavar="NAME", help=_("The topic's name."))]
Keyword = Annotated[Strings, typer.Option(metavar="WORD[:WEIGHT]", help=_("A keyword. Repeat it for more."))]
KeywordsFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help=_("Take the keywords from a text file."))
]
Sample = Annotated[
    Strings, typer.Option(metavar="FILE|URL", help=_("A text on the topic, to compute keywords from."))
]
SeedUrl = Annotated[Strings, typer.Option(metavar="URL", help=_("An address to start from."))]
ModeName = Annotated[
    Mode | None,
    typer.Option(
        help=_(
            "vertical (the default) stays on the seeds' domains, wide goes anywhere, index walks list pages."
        )
    ),
]
Include = Annotated[
    Strings, typer.Option(metavar="PATTERN", help=_("Fetch only addresses that hold this; * is any text."))
]
Exclude = Annotated[Strings, typer.Option(metavar="PATTERN", help=_("Fetch no address that holds this."))]
Selector = Annotated[
    str | None, typer.Option(metavar="CSS", help=_("In index mode, picks the entries' links."))
]
Threshold = Annotated[
    float | None, typer.Option(min=0, max=1, help=_("The least cosine of a page on topic."))
]
Budget = Annotated[
    int | None,
    typer.Option(
        min=0, max=MAX_BUDGET, help=_("The most pages to fetch; 0 for no limit, or 5,000 in wide mode.")
    ),
]
Delay = Annotated[
    float | None, typer.Option(min=0, max=MAX_DELAY, help=_("Seconds between requests to a host."))
]
RecrawlDays = Annotated[
    float | None,
    typer.Option(min=0, max=MAX_RECRAWL_DAYS, help=_("Days between visits to a page; 0 for never.")),
]
Hold = Annotated[
    bool | None,
    typer.Option("--hold/--no-hold", help=_("Keep new records out of search until a curator keeps them.")),
]


def gathered_keywords(
    base: dict[str, float], file: Path | None, samples: Strings, typed: Strings, settings: "Settings"
) -> dict[str, float]:
    """A file replaces `base`, samples add to that, and typed keywords have the last word."""
    from shared.topic import keywords

    gathered = keywords.read_keywords(file) if file else base
    if samples:
        gathered = keywords.from_samples(_sample_texts(samples, settings)) | gathered
    for text in typed or []:
        gathered = gathered | keywords.parse_line(text)
    return checked_keywords(gathered)


def _sample_texts(sources: list[str], settings: "Settings") -> list[str]:
    from bole.commands.extract import read_source
    from shared.extract.reader import Reader

    texts = []
    with Reader(1, settings.read_limits()) as reader, progress(_("Reading"), len(sources)) as advance:
        for source in sources:
            reading = read_source(source, reader, settings)
            if isinstance(reading, BoleError):
                raise BoleError(f"{source}: {reading}")
            texts.append(f"{reading.content.title}\n{reading.content.text}")
            advance()
    return texts
