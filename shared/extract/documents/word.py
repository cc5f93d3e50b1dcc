"""Reads .docx and .doc from the tree that office-oxide makes of either."""

import json
from collections import defaultdict, deque
from collections.abc import Iterator
from operator import itemgetter
from typing import Any, Literal

from office_oxide import Document, OfficeOxideError

from shared.extract.documents.characters import tidy
from shared.extract.documents.containers import check_doc, check_docx, mended_doc
from shared.extract.documents.doc_lists import labelled_paragraphs
from shared.extract.documents.docx_markup import spelt_out
from shared.extract.documents.docx_pictures import pasted_scans
from shared.extract.documents.draft import PAGE_NUMBER, Draft, Line
from shared.extract.documents.word_boxes import boxes_in_order
from shared.extract.documents.word_lines import Node, Walk
from shared.extract.limits import Limits
from shared.extract.ocr.scan import Scans
from shared.extract.reading import CELL
from shared.extract.unreadable import Unreadable


def read_word(data: bytes, file_type: Literal["docx", "doc"], limits: Limits, scans: Scans) -> Draft:
    sent = data
    if file_type == "docx":
        has_pictures, data = check_docx(data, limits), spelt_out(data)
    else:
        data = mended_doc(data)
        has_pictures = check_doc(data)
    try:
        with Document.from_bytes(data, file_type) as document:
            tree = json.loads(document.to_ir_json())
    except (OfficeOxideError, RecursionError) as error:
        raise Unreadable(_reason(str(error).lower())) from None
    sections, about = tree["sections"], tree["metadata"]
    if file_type == "docx":
        _order_boxes(sections, data)
    walk = Walk(labelled_paragraphs(data) if file_type == "doc" else ())
    body = [line for section in sections for line in walk.blocks(section.get("elements"))]
    said = {tidy(line.text) for line in body}
    headers = list(_margins(sections, "header", said))
    footers = list(_margins(sections, "footer", said))
    stated_date = about.get("modified") or about.get("created") or ""
    draft = Draft(headers + body + footers, about.get("title") or "", stated_date, has_pictures)
    if (
        file_type == "docx"
        and scans != {}
        and (pasted := pasted_scans(sent, "".join(each.text for each in body)))
    ):
        from shared.extract.documents.pdf import read_pictures

        if (scanned := read_pictures(len(pasted), scans)).sources:
            draft.lines = headers + body + scanned.lines + footers
            draft.sources = [*(line.text for line in headers + body), *scanned.sources]
    return draft


def _reason(complaint: str) -> str:
    if "encrypt" in complaint or "password" in complaint:
        return "encrypted"
    return "unsupported" if "unsupported" in complaint or "word 6" in complaint else "damaged"


def _order_boxes(sections: list[Node], data: bytes) -> None:
    """Boxes change places among themselves, so that none can be lost, and the running text stays put."""
    lists = [section.get("elements") or [] for section in sections]
    slots = [(nodes, n) for nodes in lists for n, node in enumerate(nodes) if node.get("type") == "text_box"]
    if len(slots) < 2:
        return
    ranks: defaultdict[str, deque[int]] = defaultdict(deque)
    for rank, text in enumerate(boxes_in_order(data)):
        ranks[text].append(rank)
    ranked, rank = [], -1
    for nodes, n in slots:
        # A box that the markup doesn't place stays behind the one before it.
        if waiting := ranks["".join("".join(_words(nodes[n])).split())]:
            rank = waiting.popleft()
        ranked.append((rank, nodes[n]))
    for (nodes, n), (_, box) in zip(slots, sorted(ranked, key=itemgetter(0)), strict=True):
        nodes[n] = box


def _words(tree: Any) -> Iterator[str]:
    if isinstance(tree, dict) and tree.get("type") == "text":
        yield tree["text"]
    elif isinstance(tree, dict | list):
        for branch in tree.values() if isinstance(tree, dict) else tree:
            yield from _words(branch)


def _margins(sections: list[Node], kind: str, said: set[str]) -> Iterator[Line]:
    """Each header or footer once: a CV often has its name and address nowhere else."""
    for section in sections:
        for key, part in section.items():
            if not key.endswith(kind) or not isinstance(part, dict):
                continue
            for line in Walk().blocks(part.get("content")):
                if (text := _without_page_number(tidy(line.text))) and text not in said:
                    said.add(text)
                    yield Line(text, line.size, in_margin=True)


def _without_page_number(line: str) -> str:
    return CELL.join(cell for cell in line.split(CELL) if cell and not PAGE_NUMBER.fullmatch(cell))
