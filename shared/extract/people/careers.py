"""A person's posts and degrees: from labels, the card under the name, listed items, and prose."""

import re
from collections.abc import Iterator

from shared.extract.people.chinese import posts as chinese_posts
from shared.extract.people.chinese import studies as chinese_studies
from shared.extract.people.chinese.names import is_han, without_relatives
from shared.extract.people.english import posts as english_posts
from shared.extract.people.english import studies as english_studies
from shared.extract.people.english.organizations import find_organizations
from shared.extract.people.facts import Found, Post, Study
from shared.extract.people.layout import ASIDE_KINDS, ENTRY_KINDS, label_kind, short_line_kinds, unmarked
from shared.extract.people.page import PersonPage, is_chinese
from shared.extract.people.rows import is_prose, read_row, rows_of
from shared.text.word_lists import pattern, words

_RANK = pattern(r"<chinese.ranks>$")
_SIDELINE = re.compile(
    "学会|协会|委员会|研究会|学报|期刊|杂志|兼职|客座|名誉|访问|独立董事|院士|导师|[博硕]导|[会委]员$"
    "|审稿|编委|Fellow$|学者$"
    r"|(?i:member|editor|(?<!research )(?<!doctoral )fellow)$"
)
_FIELD_LABELS = {"personal", "ignored", "degree", "school", "major", "organization", "name", "title"}
_LEVELS = {
    "doctor": re.compile(r"博士|硕博|直博|doctor|ph\.? ?d|d\.? ?phil|^dr\b", re.IGNORECASE),
    "master": re.compile(r"硕士|master|^m\.? ?(?:sc?|a|eng?|phil|tech)\b", re.IGNORECASE),
    "bachelor": re.compile(r"学士|本科|bachelor|undergraduate|^b\.? ?(?:sc?|a|eng?|tech)\b", re.IGNORECASE),
}


def read_career(page: PersonPage) -> tuple[list[Post], list[Study]]:
    posts = [*_labelled_posts(page), *_card_posts(page)]
    studies: list[Study] = []
    name_words = frozenset(page.name.lower().split())
    card = {id(block) for block in page.card}
    for block in page.card:
        if block is not page.name_block and not short_line_kinds(block.text) and not is_prose(block.text):
            studies += [
                study for study in read_row([block.text], page.name, "")[1] if study.school and study.degree
            ]
    is_top = True
    for section in page.sections:
        if section.kind in (*ENTRY_KINDS, *ASIDE_KINDS):
            misplaced = (line for line in section.lines[:5] if section.is_inline and "学位" in line)
            studies += [
                study
                for line in misplaced
                for study in chinese_studies.read_studies(line)
                if study.degree and study.school
            ]
            continue
        prose = [block.text for block in section.blocks if id(block) not in card or is_prose(block.text)]
        if section.kind in ("career", "education"):
            prose = []
            for row in rows_of(section.blocks):
                prose += filter(is_prose, row)
                held, earned = read_row([line for line in row if not is_prose(line)], page.name, section.kind)
                posts += held
                studies += earned
        for line in map(unmarked, filter(is_chinese, prose)):
            if not (len(line) < 80 and short_line_kinds(line).keys() & _FIELD_LABELS):
                line = without_relatives(line)
                posts += chinese_posts.read_posts(line, page.name, listed=section.kind == "service")
                studies += chinese_studies.read_studies(line) if section.kind != "service" else []
        if text := "\n".join(line for line in prose if not is_chinese(line)):
            mentions = find_organizations(text, name_words)
            told = english_posts.read_posts(text, mentions, page.name)
            # Only at the top does a post without a verb belong to the page's owner.
            posts += [post for post in told if is_top or section.kind or post.tense != "unknown"]
            studies += english_studies.read_studies(text, mentions)
        is_top = False
    studies = _once_each(studies + _labelled_studies(page))
    # 1985年至1989年，某大学，获学士学位 reads like a post until its last clause.
    student_years = {(study.start, study.end) for study in studies if study.degree and study.start}
    posts = [post for post in posts if post.title or (post.start, post.end) not in student_years]
    return [
        post for post in posts if post.organization or post.title.lower() not in words("english.empty_posts")
    ], studies


def is_sideline(post: Post) -> bool:
    return bool(_SIDELINE.search(post.organization + post.title))


def present_posts(posts: list[Post]) -> list[Post]:
    """Likeliest main post first: said to be current, then undated, then the latest that has no end."""
    current = [post for post in posts if post.tense == "current"]
    undated = [post for post in posts if post.tense == "unknown" and not post.start]
    begun = [post for post in posts if post.tense == "unknown" and post.start]
    posts = [*current, *undated, *sorted(begun, key=lambda post: post.start)[::-1]]
    return sorted(posts, key=lambda post: (is_sideline(post), _is_awaited(post)))


def _is_awaited(post: Post) -> bool:
    return bool(post.title) and f"incoming {post.title.lower()}" in post.evidence.lower()


def find_title(present: list[Post]) -> Found | None:
    titled = [post for post in present if post.title]
    if not titled:
        return None
    best = next((post for post in titled if "合伙人" in post.title and titled[0].title == "律师"), titled[0])
    # A rank goes before an office, but a company's officer is known by the post, not as 高级工程师.
    if is_han(best.title) and not re.search("公司|事务所", best.organization) and "合伙人" not in best.title:
        best = next((post for post in titled if _RANK().search(post.title) and not is_sideline(post)), best)
    return Found(best.title, best.evidence)


def _labelled_posts(page: PersonPage) -> Iterator[Post]:
    for pair in page.labelled("title")[:4]:
        value = re.sub(r"\s+", "，", pair.value) if is_chinese(pair.value) else pair.value
        for post in read_row([value[:200]], page.name, "career")[0]:
            yield Post(post.title, post.organization, tense="current", evidence=pair.evidence)


def _card_posts(page: PersonPage) -> list[Post]:
    lines = [block.text for block in page.card if not is_prose(block.text)]
    if page.name and page.name in page.title and len(page.title) < 60 and page.title not in page.text:
        lines.append(page.title)
    posts: list[Post] = []
    for above, line in zip(["", *lines], lines, strict=False):
        if (
            short_line_kinds(line)
            or label_kind(above) == "ignored"
            or re.match(r"[^:：]{2,20}[:：]\s?\S", line.replace(page.name, ""))
        ):
            continue
        bare = line.replace(page.name, " ").strip(" ,，：:|") if page.name else line
        if is_chinese(bare):
            bare = re.sub(r"(?<=[师授员士导任长人生]) +", "，", bare)
        for post in read_row([bare], page.name, "card")[0] if bare else ():
            if post.title and post.tense == "unknown":
                post.tense = "current"
            post.evidence = line
            if not post.title and posts and not posts[-1].organization and not is_han(line):
                posts[-1].organization = post.organization
                posts[-1].evidence += f" {line}"
            elif post.title:
                posts.append(post)
    return posts


def _labelled_studies(page: PersonPage) -> list[Study]:
    study, evidence, told = Study(), [], []
    for kind in "degree", "school", "major":
        for pair in page.labelled(kind)[:1]:
            if kind == "degree" and (
                len(pair.value) > 12
                or not is_han(pair.value)
                or re.search("大学(?!本|专|学)|学院", pair.value)
            ):
                told += [each for each in read_row([pair.value], page.name, "education")[1] if each.degree]
            elif kind == "school" and re.search("毕业|学位|[博硕学]士|[、，]", pair.value):
                told += read_row([pair.value], page.name, "education")[1]
            # In a jumbled form, a label may stand before another label's number or address.
            elif len(pair.value) <= 30 + 30 * pair.value.isascii() and not re.search(r"\d{3}|@", pair.value):
                setattr(study, kind, pair.value)
                evidence.append(pair.evidence)
    study.evidence = " ".join(evidence)
    return [*told, study] if study.degree or study.school else told


def _level(study: Study) -> str:
    return next((level for level, degree in _LEVELS.items() if degree.search(study.degree)), study.degree)


def _once_each(studies: list[Study]) -> list[Study]:
    """A page may tell of a degree in its card, its prose and its table. The fullest telling stays."""
    kept: list[Study] = []
    for study in sorted(
        studies[:200], key=lambda each: (not each.start, not each.end, not each.school, not each.degree)
    ):
        twin = next((other for other in kept if _is_same(study, other)), None)
        if twin is None:
            kept.append(study)
        elif (study.school and not twin.school) or (study.major and not twin.major and not twin.start):
            twin.school, twin.major = twin.school or study.school, twin.major or study.major
            twin.evidence += f" … {study.evidence}"
    order = {id(study): place for place, study in enumerate(studies)}
    return sorted(kept, key=lambda study: order[id(study)])


def _is_same(study: Study, fuller: Study) -> bool:
    schools = sorted((study.school.lower(), fuller.school.lower()), key=len)
    years = [re.findall(r"\d{4}", each.end)[:1] for each in (study, fuller)]
    if schools[0] not in schools[1] or (all(years) and years[0] != years[1]):
        return False
    if not study.degree:
        return bool(schools[0]) and study.major in ("", fuller.major) and not study.start
    if _level(study) != _level(fuller):
        return False
    is_second_degree = study.major and fuller.major and study.major != fuller.major and not any(years)
    return not is_second_degree
