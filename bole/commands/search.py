"""`bole search`."""

import contextlib
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from bole.opening import embed, open_index
from bole.terminal import printable, progress, say, show, show_json, show_table
from shared.errors import BoleError
from shared.i18n import _

if TYPE_CHECKING:
    from shared.search.results import Hit, Results

FACET_VALUES_SHOWN = 8


def search(
    query: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="QUERY",
            help=_('Words, "a phrase", -word, OR, name:, org: and site:; a brief; or a whole vacancy.'),
        ),
    ] = None,
    filters: Annotated[
        list[str] | None,
        typer.Option("--filter", metavar="FACET=VALUE", help=_("Narrow by a value that --facets shows.")),
    ] = None,
    facets: Annotated[bool, typer.Option("--facets", help=_("Count the results by each facet."))] = False,
    newest: Annotated[bool, typer.Option("--newest", help=_("Order by date, not by best match."))] = False,
    exact: Annotated[bool, typer.Option("--exact", help=_("Add no translations or synonyms."))] = False,
    strict: Annotated[
        bool, typer.Option("--strict", help=_("Leave out the people whose page leaves a condition open."))
    ] = False,
    like: Annotated[
        str | None,
        typer.Option(metavar="ID", help=_("Find people who work on what this record's person does.")),
    ] = None,
    size: Annotated[int, typer.Option(min=1, max=100, help=_("How many results to show."))] = 10,
    page: Annotated[int, typer.Option(min=1, help=_("Which page of results to show."))] = 1,
    as_json: Annotated[bool, typer.Option("--json", help=_("Print JSON, as it does into a pipe."))] = False,
) -> None:
    from shared.search import searcher as searching
    from shared.store.database import DatabaseBusy

    text, chosen, offset = _query_text(query or []), _chosen(filters or []), (page - 1) * size
    if not text.strip() and not chosen and not like:
        raise BoleError(_("Say what to search for, or give a --filter."))
    with open_index() as index:
        with contextlib.suppress(DatabaseBusy), progress(_("Indexing")) as advance:
            index.catch_up(wait=index.generation() is None, advance=advance)
        embed(index, wait=False)
        results = searching.search(
            index,
            text,
            offset=offset,
            size=size,
            may_see_contacts=True,  # whoever runs this can read the database anyway
            order="newest" if newest else "best",
            filters=chosen,
            expand=not exact,
            with_facets=facets,
            with_unstated=not strict,
            like=like,
        )
    if as_json or not sys.stdout.isatty():
        show_json(results.as_json())
    else:
        _show_results(results, offset)
    if offset + size > searching.MAX_RESULTS < results.total:
        say(_("Paging ends at result {cap}. Narrow the search to see others.", cap=searching.MAX_RESULTS))


def _query_text(arguments: list[str]) -> str:
    """Unknown options arrive here, so that -word works; --word can only be a slip."""
    for argument in arguments:
        if argument.startswith("--") and " " not in argument:
            raise BoleError(_("There is no option {option}. See `bole search --help`.", option=argument))
    return " ".join(arguments)


def _chosen(filters: list[str]) -> dict[str, list[str]]:
    from shared.index.facets import FACETS

    chosen: dict[str, list[str]] = {}
    for each in filters:
        name, _sign, value = map(str.strip, each.partition("="))
        if name not in FACETS or not value:
            raise BoleError(
                _("A filter is FACET=VALUE, and the facets are: {facets}.", facets=", ".join(FACETS))
            )
        chosen.setdefault(name, []).append(value)
    return chosen


def _show_results(results: "Results", offset: int) -> None:
    from shared.search.labels import filter_label

    if read := [filter_label(name, value) for name, values in results.conditions.items() for value in values]:
        say(_("Read as conditions, unless you give --exact: {conditions}", conditions="; ".join(read)))
    if results.ignored:
        say(
            _(
                "Ignored: {words}. People are never searched by age, sex, ethnicity or nationality.",
                words=", ".join(results.ignored),
            )
        )
    was_full = True
    for number, hit in enumerate(results.hits, offset + 1):
        if was_full and not hit.has_every_word:
            show(_("These have only some of the words:") + "\n")
        was_full = hit.has_every_word
        _show_hit(number, hit)
    about = "≈" * results.facets_are_estimates
    counted = [
        (name, ", ".join(f"{value} ({about}{count:,})" for value, count in counts[:FACET_VALUES_SHOWN]))
        for name, counts in results.facets.items()
        if counts
    ]
    if counted:
        show_table([_("Facet"), _("Commonest values")], counted)
        show()
    counts = [_("1 result") if results.matches == 1 else _("{count} results", count=f"{results.matches:,}")]
    counts += [_("{count} more may fit", count=f"{results.unstated:,}")] * bool(results.unstated)
    counts += [_("{count} loosely related", count=f"{results.loose:,}")] * bool(results.loose)
    say(" · ".join(counts))
    if results.about:
        say(f"{_('Ranked by what it is about:')} {' · '.join(results.about)}")
    elif results.also_searched:
        added = "; ".join(f"{word} → {', '.join(terms)}" for word, terms in results.also_searched.items())
        say(_("Also searched, unless you give --exact: {terms}", terms=added))
    if results.did_you_mean:
        say(_("Did you mean: {query}", query=results.did_you_mean))


def _show_hit(number: int, hit: "Hit") -> None:
    from rich.console import Console
    from rich.padding import Padding
    from rich.text import Text

    from shared.index.facets import FACETS

    profile = hit.record.profile or {}
    post = " · ".join(filter(None, [profile.get("title"), profile.get("organization")]))
    pieces = ((printable(piece), "yellow" if is_marked else "") for piece, is_marked in hit.snippet.pieces())
    console = Console(highlight=False)
    heading = printable(f"{number:2}. " + (hit.title.text or _("Untitled")))
    console.print(Text.assemble((heading, "bold"), printable(f"  {post}".rstrip())))
    # Unwrapped, so that it can be clicked or copied.
    console.print(Text(printable("    " + (hit.record.url or _("Entered by hand"))), "dim"), soft_wrap=True)
    if hit.unstated:
        unstated = " · ".join(_(FACETS[name].label) for name in hit.unstated)
        console.print(Text("    " + _("The page doesn’t say: {conditions}", conditions=unstated), "italic"))
    console.print(Padding(Text.assemble(*pieces), (0, 0, 1, 4), expand=False))
