"""Posts in Chinese prose and CV lines: 2003年至2008年任某大学讲师、副教授，现任某研究所所长."""

import re
from dataclasses import dataclass, field

from shared.extract.people.facts import Post, Tense
from shared.extract.people.periods import dates_first, find_period
from shared.text.word_lists import pattern, words

_HEAD = "(?:<chinese.ranks>|<chinese.posts>)"
_ENDS_IN_POST = pattern(rf"{_HEAD}$")
_MODIFIED_POST = pattern(rf"(?:第[\d一二三四五六七八九十]{{1,3}}届)?<chinese.post_modifiers>{{0,4}}{_HEAD}$")
_ORGANIZATION_END = pattern(r"<chinese.organization_ends>(?![长级]|[）)](?:股份|有限))[）)]?")
_WEAK_END = pattern(r"<chinese.weak_organization_ends>(?!长)")
_DEPARTMENT = pattern(r"<chinese.department_ends>$")
_VERB = "(?:(?P<current><chinese.current_verbs>)|(?P<past><chinese.past_verbs>)|(?P<plain><chinese.verbs>))"
_LEAD = pattern(rf"{_VERB}|(?!<chinese.not_fillers>)<chinese.fillers>|[\s:：.\-—]")
_INNER_VERB = pattern(rf"(?<![主责信特专])(?:工作)?{_VERB}(?![务何])")
_TAIL = pattern(r"(?:等?(?:职务|职位|职称|资格|一职)|等职|等|至今|任职|任教|工作|从事.*|[\s.])+$")
_POSSESSIVE = pattern(rf"(?<=[院学系所司室心])的(?=<chinese.post_modifiers>{{0,3}}{_HEAD}$)")
_WORKS_AT = re.compile("工作|任职|任教|从事")
_NOT_POST = pattern("<chinese.not_posts>|<chinese.unrecorded_bodies>")
_STUDY = pattern(r"<chinese.study_verbs>|<chinese.degrees>(?![生后导]|研究生导)|专业(?!委员|技术)")
_ITEM_BREAK = pattern(
    rf"[，,、：:|｜\t]|/(?!\d)|(?<![现曾])(?=兼(?!职))|({_HEAD}|公司)(?:以及|及|和|与|(?=并))"
)
_REMARK = re.compile(r"[（(][^（()）]{0,60}[)）](?=$|[，,、])|[（(][^（()）]{0,30}\d{4}[^（()）]{0,30}[)）]")
_ADVISER = re.compile(r"(?:合作导师|(?<![生士职业])导师|指导教师)[:：][^，,]*")
_LONGEST_ITEM = 70


@dataclass(slots=True)
class _Sentence:
    """What earlier items of a sentence lend to later ones."""

    text: str
    listed: bool  # in a career section, where posts need no verb
    tense: Tense
    start: str = ""
    end: str = ""
    anchored: bool = False  # a verb or date has announced a post
    studying: bool = False
    organization: str = ""
    untitled: list[Post] = field(default_factory=list)
    posts: list[Post] = field(default_factory=list)

    def add(self, title: str, organization: str, item: str) -> Post:
        evidence = self.text if len(self.text) <= 100 and self.anchored else item
        self.posts.append(Post(title, organization, self.start, self.end, self.tense, evidence))
        return self.posts[-1]


def read_posts(line: str, name: str, listed: bool = False) -> list[Post]:
    posts: list[Post] = []
    for full_sentence in line.split("。"):
        tense: Tense = "unknown"
        for text in re.split("[；;]", full_sentence):
            sentence = _Sentence(text.strip(), listed, tense, anchored=tense != "unknown")
            for item in _items(dates_first(text) if listed else text):
                _read_item(sentence, _without_subject(item, name))
            posts += sentence.posts
            tense = "unknown" if sentence.start else sentence.tense
    return posts


def _items(sentence: str) -> list[str]:
    marked = _ITEM_BREAK().sub(
        lambda match: f"{match[1] or ''}\n", _REMARK.sub("", _ADVISER.sub("", sentence))
    )
    return [item for item in map(str.strip, marked.split("\n")) if 0 < len(item) <= _LONGEST_ITEM]


def _without_subject(item: str, name: str) -> str:
    for subject in name, name[:1]:
        for honorific in "先生", "女士", "同志", "博士", "教授":
            if subject and item.startswith(subject + honorific) and item != name + "教授":
                return item[len(subject) + 2 :]
    return item.removeprefix(name)


def _read_item(sentence: _Sentence, item: str) -> None:
    written = item
    if period := find_period(item):
        before, after = item[: period.span[0]], item[period.span[1] :]
        if after.startswith(("生", "出生")) or before.endswith(("生于", "出生")):
            return
        sentence.start, sentence.end, sentence.anchored = period.start, period.end, True
        sentence.tense = "current" if period.ongoing else "past" if period.end else "unknown"
        sentence.untitled, sentence.studying = [], False
        item = after if len(after) >= len(before) or len(after) > 5 else before
    has_verb = False
    while lead := _LEAD().match(item):
        if lead.lastgroup:
            _note_verb(sentence, lead)
            has_verb = True
        item = item[lead.end() :]
    if (verb := _INNER_VERB().search(item)) and verb.end() < len(item):  # 在某公司任经理
        _note_verb(sentence, verb)
        if place := _organization(item[: verb.start()], stated=True):
            sentence.organization = place
            sentence.untitled = [sentence.add("", place, written)]
        item, has_verb = item[verb.end() :], True
    works_at = has_verb or bool(_WORKS_AT.search(item))
    item = _POSSESSIVE().sub("", _TAIL().sub("", item))
    if _ENDS_IN_POST().search(item):
        if not _NOT_POST().search(item):
            _add_post(sentence, item, written)
    elif _STUDY().search(item):
        sentence.studying = True
    elif (works_at or not sentence.studying) and (place := _organization(item, stated=works_at)):
        _add_organization(sentence, place, written, works_at)


def _note_verb(sentence: _Sentence, verb: re.Match[str]) -> None:
    sentence.anchored, sentence.studying = True, False
    if verb.lastgroup == "current":
        if sentence.tense != "current":
            sentence.start = sentence.end = ""
        sentence.tense = "current"
    elif verb.lastgroup == "past":
        if sentence.tense == "current" and not sentence.untitled and sentence.posts:
            sentence.start = ""
        sentence.tense = "past"


def _add_post(sentence: _Sentence, item: str, written: str) -> None:
    organization, title = split_post(item)
    is_plain = _MODIFIED_POST().fullmatch(title) is not None
    is_named = bool(_ORGANIZATION_END().search(organization))
    if not (sentence.anchored or sentence.listed or is_named or (is_plain and not organization)):
        return  # 王明教授 is a person, not a post
    if sentence.listed and sentence.untitled and organization and not is_named:
        organization, title = "", item  # 某公司 | 后端开发实习生
    for post in sentence.untitled:  # 甲公司、乙公司董事
        post.title = title
    if organization or not sentence.untitled:
        lent = sentence.organization if sentence.anchored or sentence.listed else ""
        sentence.add(title, organization or lent, written)
    sentence.organization = organization or sentence.organization
    sentence.untitled = []


def _add_organization(sentence: _Sentence, place: str, written: str, works_at: bool) -> None:
    last = sentence.posts[-1] if sentence.posts else None
    if sentence.listed and last and not last.organization:  # 教授，某大学
        last.organization = place
    elif sentence.listed and sentence.untitled and not works_at and not place.endswith("公司"):
        return  # 某大学，某学院，教授
    elif works_at or sentence.anchored or sentence.listed:
        sentence.untitled.append(sentence.add("", place, written))
    sentence.organization = place


def split_post(item: str) -> tuple[str, str]:
    """某公司财务部经理 is the organisation 某公司 and the title 财务部经理."""
    head, post = _ENDS_IN_POST().search(item), _MODIFIED_POST().search(item)
    if not head or not post:
        return item, ""
    cut = _end_of(_ORGANIZATION_END(), item, head.start())
    if not cut:
        rest = item[: post.start()].strip()
        if item.startswith("本行"):
            cut = 2
        elif _DEPARTMENT().search(rest):
            cut = _end_of(_WEAK_END(), item, len(rest) - 2)
        elif len(rest) >= 4 and not rest.endswith(("学", "级", "届")):
            cut = len(rest)
    organization, title = item[:cut].strip(), item[cut:].strip()
    department = item[cut : post.start()]
    if department.endswith((" ", "\t")) or (department.endswith("系") and not title.endswith("系主任")):
        return item[: post.start()].strip(), post[0]
    return organization, title


def _end_of(suffix: re.Pattern[str], item: str, limit: int) -> int:
    """Where the last such suffix before the limit ends."""
    ends = [match.end() for match in suffix.finditer(item) if match.end() <= limit]
    return ends[-1] if ends and ends[-1] > 1 else 0


def _organization(item: str, stated: bool) -> str:
    item = _TAIL().sub("", item).strip()
    if _NOT_POST().search(item):
        return ""
    cut = _end_of(_ORGANIZATION_END(), item, len(item))
    if cut and (stated or cut == len(item) or _DEPARTMENT().search(item)):
        return item[:cut]
    is_likely = stated and len(item) >= 4 and _end_of(_WEAK_END(), item, len(item)) == len(item)
    return item if is_likely else ""


def is_named(organization: str) -> bool:
    return bool(organization) and organization not in words("chinese.unnamed_organizations")
