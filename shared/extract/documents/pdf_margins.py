"""Drops page numbers, and the headers, footers and watermarks that a PDF repeats from page to page."""

import re
from collections import Counter, defaultdict

from shared.extract.documents.draft import PAGE_NUMBER
from shared.extract.documents.pdf_pieces import PdfPage, Piece

MARGIN = 0.14  # of the page's height
DRIFT = 4  # points that a running line may move between pages


def drop_running_text(pages: list[PdfPage]) -> None:
    places: defaultdict[str, list[tuple[int, Piece]]] = defaultdict(list)
    doomed: set[int] = set()
    for number, page in enumerate(pages):
        for row in _outer_rows(page):
            if PAGE_NUMBER.fullmatch(" ".join(piece.text for piece in row)):
                doomed.update(map(id, row))
                continue
            for piece in row:
                for likeness in _likenesses(piece.text, number):
                    places[likeness].append((number, piece))
    for found in places.values():
        last = found[-1][1]
        alike = [(number, piece) for number, piece in found if _in_same_place(piece, last)]
        numbers = sorted({number for number, _ in alike})
        is_running = len(numbers) >= 3 or (len(numbers) == 2 and len(pages) <= 3)
        if is_running or (len(numbers) == 2 and numbers[1] - numbers[0] == 1):
            # A CV may give its owner's name or address nowhere but in the margin of every page.
            first = alike[0][1]
            names_owner = "@" in first.text or (numbers[0] == 0 and _is_largest(first, pages[0]))
            doomed.update(id(piece) for _, piece in alike[1 if names_owner or not is_running else 0 :])
    stamps = Counter(page.sideways for page in pages)
    for page in pages:
        page.pieces = [piece for piece in page.pieces if id(piece) not in doomed]
        if stamps[page.sideways] > 1:
            page.sideways = ""


def _outer_rows(page: PdfPage) -> list[list[Piece]]:
    """Up to two rows at the top and at the bottom, if white space sets them off from the body."""
    rows: list[list[Piece]] = []
    for piece in sorted(page.pieces, key=lambda piece: piece.baseline):
        if rows and piece.is_level_with(rows[-1][0]):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    outer = []
    for inwards, edge in (rows, 0.0), (rows[::-1], page.height):
        for count in 2, 1:
            if len(inwards) < count or abs(inwards[count - 1][0].baseline - edge) > MARGIN * page.height:
                continue
            innermost = inwards[count - 1][0]
            body = inwards[count][0] if len(inwards) > count else None
            if body is None or abs(body.baseline - innermost.baseline) > 1.6 * innermost.size:
                outer += inwards[:count]
                break
    return [sorted(row, key=lambda piece: piece.left) for row in outer]


def _likenesses(text: str, page_number: int) -> set[str]:
    """The text, and the text with each number in turn as its distance from the page's own number.

    So "Page 3 of 9" on one page is like "Page 4 of 9" on the next, but two rows of figures aren't alike.
    """
    numbers = list(re.finditer(r"(?<!\d)\d{1,4}(?!\d)", text))[:6]
    return {text} | {f"{text[: n.start()]}<{int(n[0]) - page_number}>{text[n.end() :]}" for n in numbers}


def _in_same_place(piece: Piece, other: Piece) -> bool:
    return abs(piece.baseline - other.baseline) <= DRIFT and abs(piece.size - other.size) < 0.5


def _is_largest(piece: Piece, page: PdfPage) -> bool:
    sizes = [other.size for other in page.pieces]
    return piece.size >= max(sizes) > min(sizes)
