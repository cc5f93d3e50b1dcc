"""`bole proofread`: find typing and scanning errors in a file."""

import typer


def register(app: typer.Typer) -> None:
    pass
