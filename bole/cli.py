"""Builds the `bole` command and turns faults that a user can mend into one line."""

import sys

import typer

from bole.commands.extract import extract
from shared.errors import BoleError
from shared.i18n import _


def build() -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback(help=_("Bole: a topic search engine for Chinese and English."))(lambda: None)
    app.command(help=_("Show what Bole reads from files or addresses."))(extract)
    return app


def main() -> None:
    try:
        build()(prog_name="bole")
    except BoleError as error:
        sys.exit(f"bole: {error}")
