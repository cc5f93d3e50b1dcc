"""`bole lexicon`: mine, curate, export and import the vocabulary of a field."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from bole.commands.input_file import read_input
from bole.opening import open_database
from bole.terminal import progress, say, show, show_table
from shared.errors import BoleError
from shared.i18n import _

if TYPE_CHECKING:
    import sqlalchemy as sql

    from shared.lexicon.builds import Build
    from shared.lexicon.terms import Status, Term

AUTHOR = "bole lexicon"

Texts = Annotated[list[str], typer.Argument(metavar="TERM...", show_default=False)]
Text = Annotated[str, typer.Argument(metavar="TERM", show_default=False)]
OfTopic = Annotated[str | None, typer.Option("--topic", metavar="NAME", help=_("Only this topic's lexicon."))]
OnlyApproved = Annotated[bool, typer.Option("--approved", help=_("Only the terms that a curator approved."))]


def register(app: typer.Typer) -> None:
    group = typer.Typer(help=_("The vocabulary of a field, mined from the records."), no_args_is_help=True)
    group.command(help=_("Mine the terms, and teach the proofreader."))(build)
    group.command("list", help=_("List the best terms, or those that hold some text."))(list_terms)
    group.command("show", help=_("Show a term with its definitions, examples and related terms."))(show_term)
    group.command(help=_("Approve terms. One that the lexicon lacks is added."))(approve)
    group.command(help=_("Reject terms, so that they show nowhere."))(reject)
    group.command(help=_("Add a term, or write its definition or note."))(add)
    group.command(help=_("Forget what curators said of terms."))(reset)
    group.command(help=_("Print the terms, best first."))(export)
    group.command("import", help=_("Add the terms in a text, CSV, Excel, jieba or HTML file."))(import_file)
    group.command(help=_("Add the best terms to a topic's keywords."))(keywords)
    app.add_typer(group, name="lexicon")


def build(
    topic: Annotated[str | None, typer.Option(metavar="NAME", help=_("Only this topic's records."))] = None,
) -> None:
    from shared.mining import building

    with open_database() as database, progress(_("Building the lexicon"), 100) as advance:
        done = 0

        def report(step: str, percent: int) -> None:
            nonlocal done
            advance(percent - done, _(step))
            done = percent

        built = building.build(database, topic, report)
    say(built.summary)


def list_terms(
    text: Annotated[str, typer.Argument(metavar="[TEXT]", show_default=False)] = "",
    topic: OfTopic = None,
    status: Annotated[
        Literal["undecided", "approved", "rejected"] | None,
        typer.Option(help=_("Only terms with this decision.")),
    ] = None,
    limit: Annotated[int, typer.Option(min=1, max=10**6, help=_("How many terms."))] = 50,
) -> None:
    from shared.lexicon import terms

    with open_database() as database, database.read() as connection:
        chosen = _lexicon(connection, topic)
        found = terms.listing(connection, chosen, [status] if status else terms.IN_USE, text, limit=limit)
    show_table(
        [_("Term"), _("Uses"), _("Records"), _("Decision")],
        ((term.text, term.uses, term.record_count, _(terms.STATUS_NAMES[term.status])) for term in found),
    )


def show_term(text: Text) -> None:
    from shared.lexicon import sources, terms

    with open_database() as database, database.read() as connection:
        _lexicon(connection, None)
        term = _term(connection, text)
        quotes = sources.quotes(connection, term)
        collocations, related = terms.company(connection, term)
    show(f"{term.text} · {_(terms.STATUS_NAMES[term.status])} · {term.counts}")
    for heading, lines in {
        _("Definition"): [term.definition, *(f"{q.definition} — {q.title}" for q in quotes if q.definition)],
        _("Note"): [term.note],
        _("Examples"): [f"{q.example} — {q.title}" for q in quotes if q.example not in ("", q.definition)],
        _("Collocations"): [", ".join(f"{phrase} ({uses})" for phrase, uses in collocations)],
        _("Related terms"): [", ".join(each.text for each in related)],
    }.items():
        if any(lines):
            show("\n  ".join([f"\n{heading}", *filter(None, lines)]))


def approve(texts: Texts) -> None:
    _decide(texts, "approved")


def reject(texts: Texts) -> None:
    _decide(texts, "rejected")


def add(
    text: Text,
    definition: Annotated[str | None, typer.Option(help=_("Shown on the term's page."))] = None,
    note: Annotated[str | None, typer.Option(help=_("Only curators see it."))] = None,
) -> None:
    _decide([text], "approved", definition, note)


def reset(texts: Texts) -> None:
    from shared.lexicon import decisions
    from shared.store import audit

    said = decisions.SAID["undecided"]
    with open_database() as database, database.write() as connection:
        withdrawn = {_term(connection, text).key for text in texts}
        for key in withdrawn:
            decisions.withdraw(connection, key)
        audit.log(connection, "terms", AUTHOR, said, count=len(withdrawn))
    say(_(said, count=len(withdrawn)))


def export(
    name: Annotated[
        Literal["txt", "csv", "jieba", "html"], typer.Option("--format", help=_("The format to print."))
    ] = "txt",
    topic: OfTopic = None,
    only_approved: OnlyApproved = False,
) -> None:
    from shared.lexicon import exporting

    with open_database() as database, database.read() as connection:
        chosen = _lexicon(connection, topic)
        exporting.export(connection, sys.stdout.buffer, name, chosen, only_approved=only_approved)


def import_file(
    file: Annotated[Path, typer.Argument(metavar="FILE", help=_("The terms; - for standard input."))],
) -> None:
    from shared.lexicon import importing

    found = importing.read(read_input(file, importing.MAX_BYTES))
    with open_database() as database, progress(_("Importing"), len(found.decisions)) as advance:
        count = importing.store(database, found.decisions, AUTHOR, advance)
    say("\n".join([_("Terms imported: {count}.", count=count), *found.remarks]))


def keywords(
    name: Annotated[str, typer.Argument(metavar="TOPIC", show_default=False)],
    limit: Annotated[int, typer.Option(min=1, max=2000, help=_("How many terms."))] = 50,
    only_approved: OnlyApproved = False,
) -> None:
    from shared.lexicon import builds, terms
    from shared.lexicon.keywords import add_to_topic
    from shared.store import topics

    with open_database() as database, database.write() as connection:
        topic = topics.named(connection, name)
        live = {each.topic: each for each in builds.current(connection)}
        # Another topic's terms would lead this one astray.
        chosen = live.get(topic.name) or live.get(None) or _lexicon(connection, topic.name if live else None)
        statuses: tuple[Status, ...] = ("approved",) if only_approved else terms.IN_USE
        found = terms.listing(connection, chosen, statuses, limit=limit)
        said = add_to_topic(connection, topic, [term.text for term in found], AUTHOR)
    say(said)


def _lexicon(connection: "sql.Connection", topic: str | None) -> "Build | None":
    """None for all of them together, with the terms that curators added."""
    from shared.lexicon import builds, terms

    chosen = builds.chosen(connection, topic)
    if not builds.current(connection) and not any(terms.count(connection, None).values()):
        raise BoleError(_("There is no lexicon yet. `bole lexicon build` mines one from the records."))
    return chosen


def _term(connection: "sql.Connection", text: str) -> "Term":
    from shared.lexicon import terms

    if term := terms.named(connection, text):
        return term
    raise BoleError(_("“{text}” is not in the lexicon.", text=text))


def _decide(
    texts: list[str], status: "Status", definition: str | None = None, note: str | None = None
) -> None:
    from shared.lexicon.decisions import SAID, Decision, decide
    from shared.store import audit

    with open_database() as database, database.write() as connection:
        count = decide(connection, [Decision(text, status, definition, note) for text in texts], AUTHOR)
        audit.log(connection, "terms", AUTHOR, SAID[status], count=count)
    say(_(SAID[status], count=count))
