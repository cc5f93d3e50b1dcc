"""A page's sections: what heads each, of what kind it is, and where the tree or the next heading ends it."""

import re
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import pairwise

from shared.extract.people.layout import ENTRY_KINDS, LIST_MARK, SECTION_KINDS, label_kind
from shared.extract.people.periods import YEAR
from shared.extract.people.weights import Candidate, best
from shared.extract.reading import BOLD, Block

_PLAIN = BOLD + 1  # the rank of a label that nothing sets off
_LONGEST_HEADING = 60  # bytes
_SURE = 1.0  # log-odds that a heading which no list holds is of a kind
_LABEL_END = re.compile(r"[:：\t】]|(?<=^[A-Z][a-z]{2})\. |(?<=^[A-Z][a-z]{7})\. ")
_VENUE_KIND = re.compile(r"\W*(?:conferences?|journals?|workshops?|会议|期刊|国际会议)\W*", re.IGNORECASE)
_BADGE = re.compile(
    r"(?i)\b(?:best|distinguished|outstanding) .*(?:award|paper)\W*$|^\W*(?:oral|spotlight)|最佳.*奖"
)
_HISTORIES = ("career", "education")
_TOPICS = ("research", "pastimes")


@dataclass(slots=True)
class Section:
    kind: str  # empty outside any known section
    head: Block | None = None
    blocks: list[Block] = field(default_factory=list)
    is_inline: bool = False  # its label and its first words share a line

    @property
    def lines(self) -> list[str]:
        return [block.text for block in self.blocks]


def heading_candidates(text: str) -> list[Candidate[str]]:
    """Words and pairs of characters, with the first and the last told apart."""
    text = re.sub(r"(?<=..)[(（\[].*", "", text.lower())
    han = "".join(re.findall("[一-鿿]", text))
    words = [a + b for a, b in pairwise(han)] or [word[:7].rstrip("s") for word in re.findall("[a-z]+", text)]
    features = ["bias", *words, f"first={''.join(words[:1])}", f"last={''.join(words[-1:])}"]
    return [Candidate(kind, [f"{kind}:{each}" for each in features]) for kind in sorted(SECTION_KINDS)]


@lru_cache(maxsize=4096)
def _guessed_kind(text: str) -> str:
    logit, found = best("section", heading_candidates(text))
    return found.value if found and logit > _SURE else ""


def read_sections(blocks: list[Block], name_block: Block | None = None) -> list[Section]:
    sections = [Section("")]
    bare_labels = 0
    for block in blocks:
        current = sections[-1]
        kind = "" if block is name_block else _heading_kind(block, current)
        if kind:
            bare_labels += 1
            if not _only_subdivides(block, kind, current):
                # Labels in a row are a bar of tabs, and the last doesn't head what follows.
                sections.append(Section("" if bare_labels >= 3 and not block.heading else kind, block))
            continue
        bare_labels = 0
        label, *value = _LABEL_END.split(block.text, maxsplit=1)
        kind = label_kind(label) if value and value[0].strip() else ""
        if kind in SECTION_KINDS and not _is_detail(block, current):
            first = replace(block, text=value[0].strip(), heading=0, bullet=False)
            sections.append(Section(kind, block, [first], is_inline=True))
            continue
        ends_list = kind and current.kind in _TOPICS
        if current.kind and (block is name_block or ends_list or _ends(current, block)):
            sections.append(
                _resumed(sections) if current.is_inline and block is not name_block else Section("")
            )
        sections[-1].blocks.append(block)
    return [section for section in sections if section.blocks]


def _rank(block: Block) -> int:
    return block.heading or _PLAIN


def _heading_kind(block: Block, current: Section) -> str:
    text, head = block.text, current.head
    if current.kind in ENTRY_KINDS and current.blocks and not 0 < block.heading < BOLD:
        box = block.boxes[-1:]
        in_an_item = box and box[0][1] == "li" and box == current.blocks[-1].boxes[-1:]
        if block.linked > 0.5 or (in_an_item and head and box[0] not in head.boxes) or _BADGE.search(text):
            return ""  # a paper's "Code" button, or its prize
        if re.match(r"\W?\d\d", text) and LIST_MARK.match(text):
            return ""
    kind = label_kind(text)
    is_announced = text.endswith((":", "："))
    if kind == "degree" and (block.heading or is_announced):
        return "education"
    if kind:
        # "Education" may be one of the interests, and "Teaching" one of the posts.
        is_item = block.bullet and not block.heading and not is_announced
        is_item = is_item and (current.kind in _TOPICS or block.linked > 0.5)
        return kind if kind in SECTION_KINDS and not is_item else ""
    if not (block.heading or is_announced or re.match("[一二三四五六七八九十]、|【.*】$", text)):
        is_introduction = (
            len(text) < 45 and text.endswith(("论文", "论著", "如下")) and not LIST_MARK.match(text)
        )
        return (
            "papers"
            if is_introduction
            and re.search("发表|代表|部分|近.年|主要|学术论", text)
            and not text[0].isdigit()
            else ""
        )
    is_below = head and not current.is_inline and _rank(block) > _rank(head)
    if len(text.encode()) > _LONGEST_HEADING + 30 * is_announced or (
        is_below and current.kind in (*_TOPICS, *_HISTORIES)
    ):
        return ""
    return _guessed_kind(text)


def _only_subdivides(block: Block, kind: str, current: Section) -> bool:
    """ "Conferences" stands below "Publications" and below "Reviewing"; a translation, below any heading."""
    head = current.head
    if head and not current.blocks and head.text.isascii() != block.text.isascii() and not block.heading:
        return True
    if current.kind in ("papers", "aside", "service") and _VENUE_KIND.fullmatch(block.text):
        return current.kind != "papers" or not head or _rank(block) > _rank(head) or not current.blocks
    return bool(head and current.kind == "papers" and kind == "overview" and _rank(block) > _rank(head))


def _is_detail(block: Block, current: Section) -> bool:
    """A job or a degree may have a line such as 研究方向：… of its own."""
    if current.kind in ENTRY_KINDS and current.blocks and re.match(r"\W?\d", block.text):
        return True  # a numbered paper called "Teaching …"
    is_listed = current.kind in _HISTORIES and not current.is_inline and bool(current.blocks)
    return is_listed and bool(block.boxes) and block.boxes[-1][1] == "li" and not block.bullet


def _resumed(sections: list[Section]) -> Section:
    """After a labelled line, the section that it stood in goes on."""
    outer = next(section for section in reversed(sections) if not section.is_inline)
    return Section(outer.kind, outer.head) if outer.kind not in _TOPICS else Section("")


def _ends(section: Section, block: Block) -> bool:
    head, text = section.head, block.text
    if head is None:
        return False
    if section.is_inline:
        is_entry = bool(LIST_MARK.match(text)) or (block.bullet and not head.bullet)
        if section.kind in _TOPICS:
            return not is_entry
        return not (is_entry or text[:4].isdigit() or (section.kind in ENTRY_KINDS and YEAR.search(text)))
    if not section.blocks:
        return bool(
            block.heading
            and block.heading <= head.heading < BOLD
            and not YEAR.search(text)
            and len(text) < 30
        )
    if section.kind in (*_TOPICS, *_HISTORIES) and _has_left_its_box(section, block):
        return True
    if section.kind in _TOPICS and label_kind(text):
        return not block.bullet
    if len(text.encode()) > _LONGEST_HEADING or YEAR.search(text):
        return False
    if text.endswith((":", "：")) and not LIST_MARK.match(text) and _rank(head) >= BOLD:
        return section.kind in _TOPICS
    if block.heading == BOLD == head.heading:
        return block.style == head.style and section.kind not in (*_HISTORIES, "papers")
    is_first_below = _rank(head) >= BOLD and block.heading == section.blocks[0].heading
    is_first_below |= _rank(head) >= BOLD and section.kind == "papers" and block.heading > 3
    return 0 < block.heading < BOLD and block.heading <= _rank(head) and not is_first_below


def _has_left_its_box(section: Section, block: Block) -> bool:
    """The smallest element around the heading and its first line, unless that is a mere paragraph."""
    assert section.head
    first = section.blocks[0].boxes
    shared = [box for box, other in zip(section.head.boxes, first, strict=False) if box == other]
    if not shared or shared[-1][1] == "p" or shared[-1] in block.boxes:
        return False
    return section.kind in _TOPICS or len(section.blocks) > 1
