"""The commands of an operator: status, backup and restore."""

import typer


def register(app: typer.Typer) -> None:
    pass
