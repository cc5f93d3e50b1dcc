"""`bole proofread`: find typing and scanning errors in a file."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bole.commands.input_file import read_input
from bole.opening import open_database, open_index
from bole.terminal import printable, progress, say, show, show_json
from shared.errors import BoleError
from shared.i18n import _

if TYPE_CHECKING:
    from shared.proofread.documents import Change, Document
    from shared.proofread.proofreader import Remark

MAX_CHARACTERS = 5_000_000
_NOT_WRITTEN = (
    ".pdf",
    ".doc",
    ".rtf",
    ".wps",
    ".mht",
    ".htm",
    ".html",
    ".png",
    ".jpg",
    ".jpeg",
    ".tif",
    ".tiff",
)


def register(app: typer.Typer) -> None:
    app.command(help=_("Find typing and scanning errors in Chinese text."))(proofread)


def proofread(
    file: Annotated[
        Path | None,
        typer.Argument(metavar="FILE", help=_("Text, Word, PDF or a scan; - for standard input.")),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help=_("Print the findings as JSON."))] = False,
    output: Annotated[
        Path | None, typer.Option(help=_("Write a copy with every suggestion applied to this new file."))
    ] = None,
    allow: Annotated[
        list[str] | None,
        typer.Option(metavar="WORD", help=_("Leave this word alone from now on, for everyone.")),
    ] = None,
    disallow: Annotated[
        list[str] | None, typer.Option(metavar="WORD", help=_("Take a word off the allowed words."))
    ] = None,
    list_allowed: Annotated[bool, typer.Option("--allowed", help=_("Print the allowed words."))] = False,
) -> None:
    if allow or disallow or list_allowed:
        _keep_words(allow or [], disallow or [], list_allowed)
    elif file is None:
        raise BoleError(_("Name a file to proofread."))
    if file is not None:
        _check(file, as_json, output)


def _check(file: Path, as_json: bool, output: Path | None) -> None:
    from shared.proofread import documents, proofreader

    if output and output.exists():
        raise BoleError(_("{path} exists already. Name a new file.", path=output))
    with open_index() as index:
        limits = index.database.settings.read_limits()
        data = read_input(file, limits.max_bytes)
        try:
            document = documents.read(data, limits, MAX_CHARACTERS, progress)
        except BoleError as error:
            raise BoleError(f"{file}: {error}") from None
        if output and document.form == "extracted" and output.suffix.lower() in _NOT_WRITTEN:
            raise BoleError(_("This file is corrected as Word or plain text. Name a .docx or .txt file."))
        with progress(_("Proofreading"), len(document.text)) as advance:
            report = proofreader.proofread(index, document.text, advance=advance)
    report = proofreader.with_doubts(report, document)
    remarks = report.remarks
    if output:
        changes = [remark.change for remark in remarks if not remark.finding.needs_clerk]
        _write(output, _corrected(document, changes, output.suffix.lower()))
    if as_json:
        show_json(proofreader.as_json(document, report))
    else:
        _show(file, document.text, remarks)
        if report.unchecked:
            say(_("Citations not checked: {count}", count=len(report.unchecked)))
            say(_("Bole lacks these laws, or holds only part of them.") + " " + "、".join(report.unchecked))
        say(_summary(document.text, remarks))


def _corrected(document: "Document", changes: list["Change"], suffix: str) -> bytes:
    if suffix == ".docx":
        return document.corrected_word_file(changes)
    if document.is_converted and suffix == ".txt":
        return document.corrected_text(changes).encode()
    return document.corrected(changes)


def _write(output: Path, corrected: bytes) -> None:
    try:
        output.write_bytes(corrected)
    except OSError as error:
        raise BoleError(_("Can't write {path}: {cause}", path=output, cause=error.strerror)) from None


def _show(file: Path, text: str, remarks: list["Remark"]) -> None:
    from rich.console import Console
    from rich.text import Text

    from shared.proofread.lines import context

    console = Console(soft_wrap=True)

    def line(*pieces: tuple[str, str]) -> None:
        console.print(Text.assemble(*((printable(piece), style) for piece, style in pieces)))

    for remark in remarks:
        finding, example = remark.finding, remark.example
        before, after = context(text, finding.start, finding.end)
        line(
            (f"{file}:{remark.line}:{remark.column}: ", "dim"),
            (finding.found, "bold red"),
            *([(" → ", ""), (finding.suggestion, "bold green")] * (finding.suggestion != finding.found)),
        )
        line((f"    {before}", ""), (f"[{finding.found}]", "red"), (after, ""))
        line((f"    {finding.reason}", ""))
        if article := remark.article:
            marked = ((f"[{text}]", "green") if differs else (text, "dim") for text, differs in article.parts)
            line(("    ", ""), *((text.replace("\n", "\n    "), style) for text, style in marked))
            source = filter(None, (f"《{article.law}》{article.label}", article.url, article.date))
            line(("    " + " · ".join(source), "dim"))
        elif example:
            quoted = _("As in: {sentence} ({title})", sentence=example.text, title=example.title)
            line((f"    {quoted}", "dim"))
        show()


def _summary(text: str, remarks: list["Remark"]) -> str:
    from shared.text.words import HAN_RUN

    if remarks:
        return _("Likely errors: {count}", count=len(remarks))
    return (
        _("No likely errors were found.") if HAN_RUN.search(text) else _("The text has no Chinese to check.")
    )


def _keep_words(allow: list[str], disallow: list[str], list_allowed: bool) -> None:
    from shared.proofread import allowed

    with open_database() as database, database.write() as connection:
        for word in allow:
            allowed.add(connection, None, word)
        for word in disallow:
            if not allowed.remove(connection, None, word):
                raise BoleError(_("“{word}” is not among the allowed words.", word=word))
        words = allowed.of_owner(connection, None)
    if list_allowed:
        for word in words:
            show(word)
    else:
        say(_("Words allowed for everyone: {count}", count=len(words)))
