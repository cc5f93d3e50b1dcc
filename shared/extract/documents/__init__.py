"""Reads PDF, Word and plain text. Call it only in a worker process: the parsers are native code."""

from shared.extract.documents.draft import Draft, finish
from shared.extract.limits import Limits
from shared.extract.reading import Content, FileType


def read_document(
    data: bytes,
    file_type: FileType,
    *,
    url: str = "",
    content_type: str | None = None,
    limits: Limits = Limits(),  # noqa: B008 - it is frozen
) -> Content:
    """Raises `Unreadable` rather than give no text."""
    draft: Draft
    if file_type == "pdf":
        from shared.extract.documents.pdf import read_pdf

        draft = read_pdf(data, limits)
    elif file_type in ("docx", "doc"):
        from shared.extract.documents.word import read_word

        draft = read_word(data, file_type, limits)
    else:
        from shared.extract.documents.plain import read_plain

        draft = read_plain(data, url, content_type)
    return finish(draft, file_type, url)
