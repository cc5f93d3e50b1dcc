"""Builds the `bole` command and turns faults that a user can mend into one line."""

import sys

import typer

from bole.commands import (
    crawl,
    erase,
    exchange,
    extract,
    lexicon,
    operations,
    proofread,
    search,
    seeds,
    services,
    topic,
    up,
    user,
)
from bole.terminal import printable, say
from shared.errors import BoleError
from shared.i18n import _


def _group(description: str) -> typer.Typer:
    return typer.Typer(
        help=description, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
    )


def build() -> typer.Typer:
    app = _group(_("Bole: a topic search engine for Chinese and English."))
    app.command(help=_("Run all four processes."))(up.up)
    app.command(help=_("Crawl a topic in the foreground."))(crawl.crawl)
    app.command(help=_("Search the records."), context_settings={"ignore_unknown_options": True})(
        search.search
    )
    app.command(help=_("Say why a page is, or isn't, in the index."))(crawl.why)
    app.command(help=_("Show what Bole reads from files or addresses."))(extract.extract)
    app.command("import", help=_("Add the records in a JSON Lines, CSV or Excel file."))(exchange.import_file)
    app.command(help=_("Write the records as JSON Lines, CSV or Excel."))(exchange.export)
    app.command(help=_("Fill a new search index, and switch to it."))(search.reindex)
    app.command(help=_("Check that the index and the store agree."))(search.check)
    app.command(help=_("Erase a person for good."))(erase.erase)
    app.command(help=_("Run only the search site."))(services.frontend)
    app.command(help=_("Run only the admin app."))(services.admin)
    app.command(help=_("Run only the spider."))(services.spider)
    app.command(help=_("Run only the monitor."))(services.monitor)

    topics = _group(_("What to crawl, and where."))
    topics.command(help=_("Add a topic."))(topic.add)
    topics.command("list", help=_("List the topics."))(topic.list_topics)
    topics.command("show", help=_("Show a topic, its queues and its hosts in trouble."))(topic.show_topic)
    topics.command(help=_("Change a topic."))(topic.edit)
    topics.command(help=_("Print a topic's keywords, as --keywords-file reads them."))(topic.keywords)
    topics.command(help=_("Keep the spider off a topic."))(topic.pause)
    topics.command(help=_("Let the spider work on a topic again."))(topic.resume)
    topics.command(help=_("Delete a topic."))(topic.remove)
    topics.command(help=_("Show what index mode would fetch from a list page."))(seeds.preview)
    app.add_typer(topics, name="topic")

    finding = _group(_("Find seeds by metasearch."))
    finding.command(help=_("Ask SearXNG for sites on a topic, and rank them."))(seeds.find)
    finding.command(help=_("Add addresses that metasearch found to a topic's seeds."))(seeds.accept)
    app.add_typer(finding, name="seeds")

    users = _group(_("Accounts for the admin app and the search site."))
    users.command(help=_("Add an account."))(user.add)
    users.command(help=_("Set an account's password."))(user.password)
    users.command("list", help=_("List the accounts."))(user.list_users)
    app.add_typer(users, name="user")

    for module in lexicon, proofread, operations:
        module.register(app)
    return app


def say_how_to_call() -> None:
    """For `make run`, which installs into a folder that is on nobody's PATH."""
    say(
        _(
            "To call bole yourself: {folder}/bole, or `. {folder}/activate` and then `bole`.",
            folder=".venv/bin",
        )
    )


def main() -> None:
    try:
        for argument in sys.argv[1:] if sys.argv[1:2] != ["extract"] else ():
            if any("\ud800" <= character <= "\udfff" for character in argument):
                raise BoleError(
                    _("An argument is not in this terminal's encoding. Set the terminal to UTF-8.")
                )
        build()(prog_name="bole")
    except BoleError as error:
        sys.exit(f"bole: {printable(error)}")
