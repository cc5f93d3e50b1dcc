"""`bole lexicon`: mine, export and import the vocabulary of a field."""

import typer


def register(app: typer.Typer) -> None:
    pass
