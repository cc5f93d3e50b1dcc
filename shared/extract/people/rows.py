"""The listed jobs and degrees of a CV. The post, the place and the dates come in any order, on any lines."""

import re

from shared.extract.people.chinese import posts as chinese_posts
from shared.extract.people.chinese import studies as chinese_studies
from shared.extract.people.chinese.names import without_relatives
from shared.extract.people.english import studies as english_studies
from shared.extract.people.english.organizations import find_organizations, joined
from shared.extract.people.english.posts import POST
from shared.extract.people.facts import Post, Study
from shared.extract.people.items import Item, Line, facets_of, read_items
from shared.extract.people.layout import LIST_MARK, unmarked
from shared.extract.people.page import is_chinese
from shared.extract.people.periods import Period, find_period, is_month
from shared.extract.reading import Block
from shared.text.word_lists import pattern, words

_CHINESE_ROLE = pattern("<chinese.degrees>(?![点导])|<chinese.ranks>|<chinese.posts>")
_CHINESE_PLACE = pattern("<chinese.organization_ends>")
_CHINESE_PROSE = re.compile(
    "毕业于|就读于|现任|曾任|历任|现为|担任|任职于|。.{8}|^(?:\\d{4}.{0,14})?[于在].{4,}获"
)
_ENGLISH_PROSE = re.compile(
    r"\b(?:I|[Hh]e|[Ss]he|is|am|was|has|have|received|earned|obtained|holds|joined|graduated)\b(?!\.)"
)
_ANOTHERS = re.compile(
    r"(?i:\b(?:advis[eo]\w*|supervis\w+|mentor\w*|host\w*|thesis|dissertation|committee|GPA)\b(?:[:：]"
    r"| by| with| title))"
    r"|(?<![生士])(?:合作)?导师(?:/指导教师)?[:：为是 ]|指导教[师授]|师从|论文题目|研究内容"
    r"|\b(?:with|under) (?:Prof|Dr)"
)
_STAY = re.compile(
    r"访问|访学|博士后|进修|联合培养|交流|交换|(?i:visit|post-? ?doc|exchange|residen[ct]|fellow"
    r"|intern\b|internship|summer school|prize|award)"
)
_DESCRIBES_WORK = re.compile(
    r"\b(?!and |present |to |now |as |at |of |in )[a-z]+ (?:[A-Z]\w* )?$"
)  # "worked with the Director"
_CELL = re.compile(r"\s*(?:[\t\n|,;()@·•]|\s[-–—]\s|:\s|\b(?:at|from)\b(?: the)?)\s*")
_PROPER = re.compile(r"[A-ZÀ-Þ][\w.&'’-]*(?: (?:[A-ZÀ-Þ][\w.&'’-]*|of|de|du|di|for|and|&)){0,6}")
_LONGEST_ROW = 400


def is_prose(line: str) -> bool:
    if is_chinese(line):
        return len(line) > _LONGEST_ROW // 3 or bool(_CHINESE_PROSE.search(line) and len(line) > 24)
    return len(line) > _LONGEST_ROW or bool(_ENGLISH_PROSE.search(line))


def rows_of(blocks: list[Block]) -> list[list[str]]:
    lines = [Line(block, _facets(block)) for block in blocks[:400]]
    return [[unmarked(line.block.text) for line in item] for item in read_items(lines, _is_one, _goes_on)]


def _facets(block: Block) -> frozenset[str]:
    text = _own_part(unmarked(block.text))
    if is_prose(text):
        return frozenset(["role", "place", "dates"])
    found = {"dates"} if find_period(text) else set()
    if is_chinese(text):
        has_role, has_place = bool(_CHINESE_ROLE().search(text)), bool(_CHINESE_PLACE().search(text))
    else:
        has_role = bool(english_studies.find_degrees(text) or _english_posts(text))
        has_place = bool(find_organizations(text)) or (
            not block.bullet and not has_role and "," not in text and bool(_bare_name([text]))
        )
    return frozenset(found | ({"role"} if has_role else set()) | ({"place"} if has_place else set()))


def _is_one(lines: Item, tag: str) -> bool:
    facets = facets_of(lines)
    return (
        facets["dates"] <= 1 + (tag == "li")
        and facets["role"] <= 1
        and (facets["role"] == 1 or facets["place"] <= 1)
    )


def _goes_on(item: Item, unit: Item) -> bool:
    had, new = facets_of(item), facets_of(unit)
    if not had or (new and LIST_MARK.match(unit[0].block.text) and LIST_MARK.match(item[0].block.text)):
        return False
    is_department = new.keys() == {"place"} and item[-1].facets == {"place"}
    return is_department or had.keys().isdisjoint(new)


def _own_part(line: str) -> str:
    """Without the adviser or the thesis at its end."""
    return _ANOTHERS.split(line, maxsplit=1)[0].rstrip(" (（,，") if _ANOTHERS.search(line) else line


def read_row(lines: list[str], name: str, section: str) -> tuple[list[Post], list[Study]]:
    period = next(filter(None, map(find_period, map(_own_part, lines))), None) or find_period(
        " ".join(lines[:2])
    )
    lines = [own for line in lines if (own := _own_part(line))]
    if not lines:
        return [], []
    evidence = " ".join(lines)[:_LONGEST_ROW]
    is_han = is_chinese(re.sub(r"[\d\W]", "", evidence))
    posts, studies = _chinese_row(lines, name, section) if is_han else _english_row(lines, section)
    if _STAY.search(evidence):
        studies = [
            study
            for study in studies
            if study.degree
            and not re.search(
                "联合培养|访问|交换|(?i:visiting|exchange)", evidence if len(studies) == 1 else study.evidence
            )
        ]
    if section != "education":
        is_held = section != "career" or any(post.title for post in posts)
        studies = [
            study for study in studies if study.degree or (not is_held and study.major.endswith("专业"))
        ]
    elif is_han and any(post.title and "生" not in post.title for post in posts):
        studies = [study for study in studies if study.degree]
    elif not _STAY.search(evidence):
        posts = [post for post in posts if post.title and not studies]
    if len(studies) == 1:
        studies[0].evidence = evidence
        if period and not (studies[0].start or studies[0].end):
            studies[0].start, studies[0].end = period.of_study()
        if re.search("(?i)expected|anticipated|预计", evidence):
            studies[0].end = ""
    if studies:
        posts = [post for post in posts if post.title]
    return posts, studies


def _chinese_row(lines: list[str], name: str, section: str) -> tuple[list[Post], list[Study]]:
    facts = [line for line in lines if len(lines) == 1 or len(line) < 20 or _facets(Block(line))]
    row = without_relatives("\t".join(facts))
    if (period := find_period(row)) and not find_period(row[period.span[1] :]):
        start, end = period.span
        row = f"{row[start:end]}\t{row[:start].rstrip('(（ ')}\t{row[end:].lstrip(')） ')}"
    row = re.sub(r"(?<![A-Za-z]) ?[（(]([^()（）]{2,20}(?:大学|学院|研究所|公司))[)）]", r"，\1", row)
    return chinese_posts.read_posts(row, name, listed=True), chinese_studies.read_studies(row, listed=True)


def _english_posts(text: str) -> list[re.Match[str]]:
    found = POST().finditer(text)
    return [
        post
        for post in found
        if not _DESCRIBES_WORK.search(text[: post.start()].rpartition("\n")[2]) or post[0][0].isupper()
    ]


def _english_row(lines: list[str], section: str) -> tuple[list[Post], list[Study]]:
    text = "\n".join(lines)
    mentions = find_organizations(text)
    degrees = english_studies.find_degrees(text)
    if len(degrees) > 1:
        return [], english_studies.read_studies(
            ", ".join(lines), find_organizations(", ".join(lines)), listed=True
        )
    period = next(filter(None, map(find_period, lines)), None)
    titles = [
        each
        for each in _english_posts(text)
        if not any(start <= each.start() < end for start, end, _ in mentions)
    ]
    if degrees or (
        section == "education"
        and (not titles or "student" in titles[0][0].lower() or "candidate" in titles[0][0].lower())
    ):
        schools = [mention for mention in mentions if mention.kind == "institution"]
        schools.sort(key=lambda mention: "Univ" not in text[mention.start : mention.end])
        after = text[degrees[0].end() :] if degrees else ""
        school = (
            text[schools[0].start : schools[0].end] if schools else _bare_name(lines, after) * (section != "")
        )
        if not school and mentions:
            school = text[mentions[0].start : mentions[0].end]
        major = english_studies.major_in(after.replace("\n", ", "), school)
        if degrees or (schools and not re.search("Hospital|Clinic|Medical Cent", school)):
            return [], [Study(degrees[0][0] if degrees else "", major, school * (school != major))]
    posts = []
    for place, title in enumerate(titles[:3]):
        stop = titles[place + 1].start() if place + 1 < len(titles) else len(text)
        own = [mention for mention in mentions if title.end() <= mention.start < stop] or mentions
        employer = (
            text[slice(*joined(text, own))]
            if own
            else _bare_name(lines) * (section != "card" or " at " in text)
        )
        posts.append(_dated(Post(title[0], employer, evidence=" ".join(lines)[:_LONGEST_ROW]), period))
    if not posts and mentions and (period or section == "card"):
        posts.append(_dated(Post("", text[slice(*joined(text, mentions))], evidence=" ".join(lines)), period))
    return posts, []


def _dated(post: Post, period: Period | None) -> Post:
    if re.search(r"\b(?:[Ff]ormer|[Pp]revious)", post.evidence):
        post.tense = "past"
    if period:
        post.start, post.end = period.start, period.end
        is_ongoing = period.ongoing or re.search(r"\b(?:[Ss]ince|[Ff]rom) ", post.evidence)
        post.tense = "past" if period.end else "current" if is_ongoing else post.tense
    return post


def _bare_name(lines: list[str], after_degree: str = "") -> str:
    """An employer or a school with no telling word in its name: the capitalised cell that is nothing else."""
    other = words("english.subjects", "english.not_names", "english.letters_after_names", "english.row_words")
    major = re.match(r"\W{0,2}(?:degree )?(?:in|of) ([^,\n]+)", after_degree)
    for line in lines[:4]:
        if period := find_period(line):
            line = f"{line[: period.span[0]]}\t{line[period.span[1] :]}"
        for cell in (cell.strip(" .:") for cell in _CELL.split(line)):
            if (
                _PROPER.fullmatch(cell)
                and len(cell) > 1
                and not is_month(cell)
                and not (major and major[1].endswith(cell))
            ):
                is_subject = all(word.lower() in other or word.islower() for word in cell.split())
                if not (is_subject or POST().search(cell) or english_studies.find_degrees(cell)):
                    return cell
    return ""
