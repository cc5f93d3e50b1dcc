"""Research and practice areas. Labels, sections and sentences give candidates, and a model sifts them."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise, takewhile

from shared.extract.people.chinese.names import is_han
from shared.extract.people.citations import find_authors
from shared.extract.people.english.studies import find_degrees
from shared.extract.people.facts import Found
from shared.extract.people.layout import ENTRY_KINDS, LIST_MARK, label_kind, short_line_kinds, unmarked
from shared.extract.people.names import has_post
from shared.extract.people.page import PersonPage
from shared.extract.people.sections import Section
from shared.extract.people.weights import Candidate, at_least, flags, score
from shared.extract.reading import Block
from shared.text.word_lists import pattern, words

_AREAS_OF = (
    r"(?:(?:the |a |several |various )?(?:\w+ )?(?:areas?|fields?|topics|intersections?|interface|aspects"
    r"|range|themes|problems|questions) (?:of|in|between|related to|including|such as) )*"
)
_SENTENCE = re.compile(
    r"(?:研究|科研|专业|业务|执业|专长|学术)(?:方向|领域|兴趣|专长)(?:主要|目前|重点)?(?:集中[在于]"
    r"|聚焦于?|包括|涵盖|涉及|但不限于|[为是有:：])+[:： ]*(?P<stated>[^。\n]{2,250})"
    r"|(?:(?:主要|长期|目前|一直|重点|现|起|来)(?:从事|致力于|研究(?![方领兴成内工生员项])|关注|围绕)"
    r"|专注于?|聚焦于?|擅长于?|专长于|主攻|从事(?=[^。，]{2,60}研究))[:： ]*(?P<work>[^。；\n]{2,160})"
    r"|(?:(?:[Rr]esearch|[Cc]linical|[Ss]cholarly|[Aa]cademic|[Mm]y|[Hh]is|[Hh]er|[Mm]ain|[Cc]urrent) "
    r"(?:interests?|areas?|fields?|focus|expertise)"
    r"|[Aa]reas? of (?:research|interests?|expertise|practice|specialization))"
    r" ?(?:\w+ly )?(?:includes?|involves?|(?:are|is|lies?)(?: \w+ly)?(?: (?:focused|centered))?"
    r"(?: (?:in|at|on|within))?|focus(?:es)? on|spans?(?: across)?|covers?|encompass(?:es)?"
    r"|cent(?:er|re)s? (?:on|around)|revolves? around|ranges? from|:)"
    rf":? {_AREAS_OF}(?P<interests>.{{3,400}})"
    r"|(?:(?:[Rr]esearch|[Ww]ork|[Ss]cholarship|[Pp]ractice|[Ll]ab|[Gg]roup) (?:\w+ly )?"
    r"(?:(?:is|has been) (?:\w+ly )?(?:focused|centered|concentrated) (?:on|in)|(?:focus(?:es)?"
    r"|cent(?:er|re)s|concentrates) (?:\w+ly )?(?:on|in|around)|(?:lies|is|sits) (?:\w+ly )?(?:in|at)"
    r"|spans(?: across)?|includes|covers|concerns|addresses|examines|explores|investigates|studies)"
    r"|(?:handl(?:es|ing)|represents clients in|experience in|advises (?:\w+ )?on)(?=[^.]*, )"
    r"|(?<!you are )(?<!who are )(?<!students )interested in|speciali[sz](?:es|ing|e) in"
    r"|(?:focuses|concentrates) (?:his|her) (?:\w+ )?(?:practice|research|work) (?:on|in)|practices "
    r"(?:\w+ly )?in"
    r"|(?:I|[Hh]e|[Ss]he) (?:\w+ly )?(?:works? (?:on|in)|stud(?:y|ies)|do(?:es)? research (?:in|on))"
    r"|(?:I(?: am|['’]m| have been|['’]ve been)|(?:[Hh]e|[Ss]he) (?:is|has been)) (?:\w+ly )?"
    r"(?:working|focusing|focused) on|(?:\bI|^[A-Z][a-z]+|\b[Ss]?he) (?:\w+ly )?focus(?:es)? on"
    r"|(?:teaches|writes|researches) and (?:teaches|writes|researches) (?:\w+ly )?(?:in|on|about)"
    r"|(?:an expert|expertise|interests) in|ranging from)"
    rf":? {_AREAS_OF}(?P<focus>.{{3,400}})"
)
_FULL_STOP = re.compile(r"(?<!e\.g)(?<!i\.e)(?<! vs)(?<!\b[A-Z])[.!?](?: |$)|。")
# What narrows or widens a list, and goes on with it.
_WIDENING = (
    r",? (?:(?:and |but )?(?:in particular|particularly|especially|specifically|mainly|primarily"
    r"|more recently|broadly|currently)(?: focus\w* on| in| on)?"
    r"|(?:with )?(?:an? |the )?(?:particular |special |specific |current |primary |strong )?"
    r"(?:efforts )?(?:focus(?:ing)?|emphasis|interests?|applications?) (?:on|in|to)"
    r"|including|such as|as well as|and (?:its|their) (?:applications? (?:in|to)|intersections? with)"
    r"|at the intersection of)[:,]? "
)
_SEPARATOR = re.compile(
    rf"(?:[、，,；;\t•|·]|\s[*/]\s|(?<=[一-鿿]) +(?=[一-鿿]{{2}})|(?<=[一-鿿]{{4}})/(?=[一-鿿]{{4}})"
    rf"|(?<![\w.])[(（]?\d[.)）、](?!\d)|[①-⑩]|以及|包括[:：]?|特别是|尤其是|{_WIDENING})"
    r"(?![^()（）]{0,80}[)）])"  # not inside brackets
)
_EDGES = re.compile(
    r"^(?:and |or |the |in (?!vi[tv]|situ|silico)|on |about |also |developing "
    r"|understanding |studying |exploring |designing "
    r"|building (?!energy|physics|materials|science|information|performance)|novel "
    r"|new (?!media)|[及与了]|和(?![声平谐])|主要|包括|涵盖|涉及|各[类种]|多种"
    r"|对(?![抗话比外偶称齐流联冲虾]))+"
    r"|(?:(?:等.{0,14}|(?:相关)?(?:方面|领域|方向).{0,10}|的?(?:相关|理论|应用|基础)?(?:教学[与和及])?"
    r"(?:研究|科研)(?:[与和及](?:教学|开发|应用|教育))?工作|的[^的]{0,8}研究.{0,8}"
    r"|(?<=....)研究[与和及工].{0,8}|的?(?:诊治|诊疗|诊断[与和及]治疗|法律服务))|[。.：:…\s]|\betc"
    r"|\band (?:so on|more|others|beyond)|\bamong others)+$"
)
_UNLIMITED = re.compile(r",? ?\(?but (?:are |is )?not limited to\)?[:,]? ")
_JOINED = re.compile(r"(?<=.{3})(?<![饱调共涉普以中柔亲])[和及](?=.{3})(?![其谐平])")
_ADJECTIVE = re.compile(
    r"(?:al|ic|ive|ed|ary|ar|ous|ern|(?<!m)ent|-)$"
)  # applied and computational mathematics
_CLAUSE = re.compile(
    r"\b(?:I|we|my|our|he|she|his|her|is|are|was|which|that|where|how|who|to(?! [A-Z]))\b"
    r"|经验|发表|主持|承担|欢迎|招收|曾|现任|获|本人|负责|取得|提出|先后|近年|目前|担任|并|^[在已其]"
    r"|^旨在|^(?:its|by|for|with|but|dealing) |^(?:发现|发展了|实现|推动)"
    r"|^针对|^教学[与和及]?$|^美国|担任|会员|现为|致力|\d{4}|[:：@]|http"
)
_FUNDER = re.compile(
    r"\b(?:NSF|NIH|DARPA|ERC|Foundation|University|Department|[Ff]unded|[Ss]upported)\b|基金|项目|课题"
    r"|大学|学院"
)
_NOT_THEIRS = re.compile(
    r"欢迎|招收|招聘|[Ww]elcome|[Ll]ooking for|[Ii]f you|[Ss]tudents? (?:who|with)|please|recruit"
)
_ANNOUNCES = re.compile(
    r"(?i)\b(?:interest(?:s|ed)|focus\w*|research (?:areas|topics|directions|themes)|work(?:ing)? on)\b"
    r"|研究(?:方向|领域|兴趣)"
)
_PASTIME = pattern("<chinese.pastimes>")
_MOST = 20
_LEAST_LIKELY = -0.5  # log-odds


def find_research_areas(page: PersonPage) -> list[Found]:
    return [found for found, features in area_candidates(page) if score("area", features) > _LEAST_LIKELY][
        :_MOST
    ]


def area_candidates(page: PersonPage) -> list[Candidate[Found]]:
    found: dict[str, Candidate[Found]] = {}
    lists: Counter[str] = Counter()
    for source, listing, evidence in (
        *_from_sections(page),
        *_from_announcements(page),
        *_from_card(page),
        *_from_prose(page),
    ):
        items = list(_split(listing, is_prose=source.startswith("prose")))
        for place, (area, is_after_clause) in enumerate(items):
            if area.lower() in found:
                found[area.lower()].features.append("told twice")
                continue
            size = len(area) // 3 if is_han(area) else len(area.split())
            features = [
                "bias",
                source,
                f"{source.split()[0]}, others listed={lists['listed'] > 0}",
                *at_least("words", size, 2, 4, 6, 9),
                *at_least("sentences before", lists["prose"] * source.startswith("prose"), 1, 2),
                *at_least(f"{source.split()[0]}, areas before", len(found), 12, 20),
                *at_least("items", len(items), 2, 3),
                *flags(
                    clause=_CLAUSE.search(area),
                    after_clause=is_after_clause,
                    funder=_FUNDER.search(area),
                    post=has_post(area),
                    opens=place == 0,
                    gerund=re.match(r"[a-z]+ing (?:the|a|an|of|\w+ \w+ \w+)\b", area),
                    article=re.search(r"\b(?:the|a|an|these|their|its|this)\b|的.{4}", area),
                    fragment=area.isascii() and area.islower() and size == 1,
                    subject=not words("english.subjects").isdisjoint(area.lower().split()),
                    other_script=is_han(area) != page.is_chinese,
                ),
            ]
            found[area.lower()] = Candidate(Found(area, evidence[:300]), features)
        lists[source.split()[0]] += bool(items)
    return [Candidate(value, list(dict.fromkeys(features))) for value, features in found.values()]


def _from_sections(page: PersonPage) -> Iterator[tuple[str, str, str]]:
    sections = [section for section in page.sections if section.kind in ("research", "pastimes", "overview")]
    for section in sections:
        if section.kind == "pastimes" and (
            page.content.file_type != "html" or _PASTIME().search(" ".join(section.lines))
        ):
            continue
        yield from _from_section(section)
    if not sections:
        for pair in page.labelled("research")[:2]:
            yield "listed after a label", _FULL_STOP.split(pair.value[:300])[0], pair.evidence


def _from_section(section: Section) -> Iterator[tuple[str, str, str]]:
    blocks = section.blocks[: 3 * _MOST]
    has_heads = sum(bool(block.heading) for block in blocks) > 1
    has_marks = sum(bool(block.bullet or LIST_MARK.match(block.text)) for block in blocks) > 1
    label = re.split("[:：\t]", section.head.text)[0] if section.head else ""
    is_sure = section.kind != "overview" and (
        label_kind(label) or re.search("方向|领域|(?i:interest|area|expertise)", label)
    )
    kind = "listed" if is_sure else "overview"
    for block, below in pairwise([*blocks, *blocks[-1:]]):
        line = unmarked(block.text)
        is_marked = block.bullet or line != block.text
        if _SENTENCE.search(re.split("[:：]", line)[0] if is_marked else line) and not block.heading:
            continue
        is_long = len(line) > 60 and (line.isascii() or kind == "overview")
        if find_authors(line).number > 1 and (is_long or (kind == "overview" and line.isascii())):
            continue
        head, *detail = re.split(r"[:：](?!//)| [-–—] |——", line, maxsplit=1)
        head = _FULL_STOP.split(head)[0]
        if has_heads and not block.heading:
            shape = "below a heading"
        elif kind == "overview" and len(head.encode()) < 60 and _is_explained(block, below, detail):
            shape = "as a theme"
        elif block.heading or is_marked:
            shape = "as an item"
        else:
            shape = "beside items" if has_marks else "after a label" if section.is_inline else "as a line"
        if block.linked > 0.5 and (len(line) > 45 or line.startswith("[")) and kind == "overview":
            continue  # a paper, or its buttons
        is_item = shape in ("as an item", "as a theme")
        if kind == "listed" or is_item or (len(line) < 100 and line[-1:] not in ".。:："):
            is_numbering = re.fullmatch(r"(?:研究)?方向.{1,2}|\d+.{0,2}", head)
            yield f"{kind} {shape}", detail[0] if detail and is_numbering else head, block.text
            if detail and not is_numbering and shape != "as a theme":
                yield f"{kind} in detail", _FULL_STOP.split(detail[0])[0], block.text


def _is_explained(block: Block, below: Block, detail: list[str]) -> bool:
    """A theme of research has a sentence about it, after its colon or below its heading."""
    told = detail[0] if detail else below.text if block.heading and not below.heading else ""
    return len(told.encode()) > 15 and told.endswith((".", "。", "；")) and not find_authors(told).number


def _from_announcements(page: PersonPage) -> Iterator[tuple[str, str, str]]:
    """A paragraph may end in "I focus on:", and a list go on with it."""
    for section in page.sections:
        for at, block in enumerate(section.blocks[:30] if section.kind in ("", "biography") else ()):
            last = _FULL_STOP.split(block.text[-300:])[-1] if block.text.endswith((":", "：")) else ""
            if _ANNOUNCES.search(last) and not _NOT_THEIRS.search(last):
                items = takewhile(
                    lambda each: each.bullet or LIST_MARK.match(each.text), section.blocks[at + 1 :]
                )
                yield from _from_section(Section("research", Block("interests"), list(items)))


def _from_card(page: PersonPage) -> Iterator[tuple[str, str, str]]:
    """A list of topics may stand under the name with no label."""
    for block in page.card[1:]:
        text = re.sub(r"https?://\S+", "", block.text)
        if (
            re.search("[、,\t]", text)
            and not _SENTENCE.search(text)
            and not re.search(r"[\d@:：|]|Univ|Dep|School|Institute|大学|学院|杰青|人才", text)
        ):
            is_other = (
                has_post(text)
                or find_degrees(text)
                or re.search(r", [A-Z]{2,3}$", text)
                or _CLAUSE.search(text)
            )
            if (
                not (is_other or short_line_kinds(text))
                and block.linked < 0.9
                and block is not page.name_block
                and block.zone == "own"
            ):
                yield "card", text, block.text


def _from_prose(page: PersonPage) -> Iterator[tuple[str, str, str]]:
    for section in page.sections:
        if section.kind in (*ENTRY_KINDS, "news", "projects", "aside", "service", "education"):
            continue
        for line in section.lines[:30]:
            for sentence in _FULL_STOP.split(line[:6000]):
                match = _SENTENCE.search(sentence)
                while match and not _NOT_THEIRS.search(
                    sentence, 0, match.start(cue := match.lastgroup or "")
                ):
                    following = _SENTENCE.search(sentence, match.start(cue) + 4)
                    end = min(match.end(), following.start() if following else len(sentence))
                    yield (
                        f"prose {cue}",
                        sentence[match.start(cue) : end],
                        sentence[max(0, match.start() - 20) : end],
                    )
                    match = following


def _split(listing: str, is_prose: bool) -> Iterator[tuple[str, bool]]:
    """The items of a list, and whether it had turned into a sentence before each."""
    listing = _UNLIMITED.sub(" ", listing[:600])
    listing = re.split(
        r",? (?:and (?:is|has been) )?(?:generously )?(?:supported|funded|sponsored) by", listing
    )[0]
    if is_prose and (
        end := re.search(
            r"等(?![离级温)）])[^，,；]*|(?:研究|方面|领域|工作)(?=[，,](?![^，]{2,12}(?:[，、等]|$)))"
            r"|(?=[，,](?:在(?![线轨])|已|先后|近年来|累计|主持|发表|曾))",
            listing,
        )
    ):
        listing = listing[: end.end()]
    items = [item.strip() for item in _SEPARATOR.split(listing) if item.strip()]
    is_after_clause = False
    for place, item in enumerate(items):
        is_last = place == len(items) - 1 or (is_prose and not items[place + 1].startswith("and "))
        parts = [item]
        if is_han(item):
            parts = _JOINED.split(_EDGES.sub("", item)) if "（" not in item and "(" not in item else [item]
            if is_prose and len(parts) == 1:
                parts = re.split("(?<=^.{4})与(?=.{4,6}$)", parts[0].removesuffix("研究"))
        elif is_prose and is_last and not item.startswith("and ") and len(halves := item.split(" and ")) == 2:
            ends_a_list = place == len(items) - 1 and (len(items) > 1 or " " not in halves[0])
            if (ends_a_list or all(" " in half for half in halves)) and not _ADJECTIVE.search(halves[0]):
                parts = halves
        for part in parts:
            area = _EDGES.sub("", part.strip()).strip(" \"“”'")
            if is_prose and len(area) > 5:
                area = area.removesuffix("研究").removeprefix("从事")
            if is_prose and not is_han(area):
                area = re.split(r" (?:that|which|where|to(?= [a-z]+ )|by|using|from|across|through) ", area)[
                    0
                ]
            is_whole = area.count("(") + area.count("（") == area.count(")") + area.count("）")
            if (
                1 < len(area) <= (100 if not is_han(area) else 40)
                and is_whole
                and re.search(r"[^\W\d]", area)
            ) and label_kind(area) not in (*ENTRY_KINDS, "research", "overview", "biography", "contact"):
                yield area, is_after_clause
            is_after_clause |= bool(_CLAUSE.search(part))
