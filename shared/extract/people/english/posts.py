"""Posts in English: in prose, or after the name in unbroken text ("She is a lecturer at …")."""

import re

from shared.extract.people.english.organizations import joined
from shared.extract.people.facts import Mention, Post, Tense, around
from shared.extract.people.periods import find_period, is_month
from shared.extract.people.weights import common_words
from shared.text.word_lists import pattern, words

POST = pattern(
    r"(?<![\w-])(?:<english.post_modifiers>[ -]){0,4}(?:<english.posts>|[a-z]{3,14}(?:olog|iatr|onom"
    r"|ic)(?:ist|ian)(?<!electrician))(?: emerit(?:us|a))?(?![\w'’-])",
    re.IGNORECASE,
)
_CUE = re.compile(
    r"(?:\b(?P<current>I am|I ?['’] ?m|is|serves as|works? as|working as|serving as|holds the"
    r"|holds [\w ]{1,20} as)"
    r"|\b(?P<past>was|were|served as|worked as|spent [\w ]{1,20} as)"
    r"|\b(?P<plain>been|became|appointed|promoted to|(?:joined|joining) [^.]{1,70} as))"
    r"(?: (?:also|currently|now|presently|previously|formerly))*(?: (?:an?|the))?"
    r"(?: (?:\w+[ -]year|tenured|tenure[ -]track|full-time|incoming|board-certified|experienced"
    r"|(?:board[ -]certified |licensed )?(?:family|trial|[a-z]{3,12}(?:al|ic|ive))"
    r"|(?:[A-Z][\w.]* ?){1,6}))? $"
)
_INTRODUCED = re.compile(r"\b(\w+) ?, an? $")  # "I am Ann Lee, a lecturer"
_SUBJECT = re.compile(
    r"\b(?:I|[Hh]e|[Ss]he|and)(?: (?:also|has|have|had|then|later|currently|previously))* $"
)
_CHAINED = re.compile(r"(?:,? and| &|,) |[^.;\n]{0,80}(?:,| and)(?: also)? (?:an?|the) ")
_FORMER = re.compile(r"(?:[Ff]ormer(?:ly)?|[Pp]revious(?:ly)?|[Pp]ast)\W{1,2}(?:an? )?$")
_ABOUT_ANOTHER = re.compile(r"\b(?:with|by|under|[Aa]dvis[oe]r|[Ss]upervisor|for|to|my|our)(?: is)?\W{1,2}$")
_HEADS_UNIT = re.compile(r"(?<=rofessor|Lecturer)(?: of|,?\s(?:Dep|School|Faculty))")
_NEXT_WORD = re.compile(r"\.? ([A-Z][\w-]*)")
_LINK = pattern(
    r"(?: (?:of|in|for)(?: (?:<english.subjects>|and|&))+)?[\s,|@–—-]*(?:\([^()]{0,30}\)[\s,]*)?"
    r"(?:(?:at|in|with|of|for|within) )?(?:the )?(?P<donor>(?-i:[A-Z][\w.]* ){0,4})",
    re.IGNORECASE,
)
_BARE_EMPLOYER = re.compile(
    r"(?: (?:of|for) [A-Z]\w+(?: [A-Z]\w+){0,2}(?= at ))?(?P<link> at| of| with|,| @|\t| [|–—-]) ?(?:the )?"
    r"(?P<name>[A-Z][\w&]+(?:(?: of| on| for)? [A-Z][\w&]+){0,4})"
)
_SENTENCE_END = re.compile(r"(?<=[a-z\d)]{2})\. (?=[A-Z])|[;\n•*]")
_OTHER_EVENT = re.compile(r"\b(?:Prior to|Before|After) ")  # whose date is not the post's
_HEADS_OF_FIRMS = ("Officer", "CEO", "CTO", "ounder")
_HEADER = 220  # characters after the name in which a post needs no verb


def read_posts(text: str, mentions: list[Mention], name: str) -> list[Post]:
    posts: list[Post] = []
    name_words = set(name.lower().split())
    named = [match.end() for match in re.finditer(re.escape(name), text[:1500])][:3] if name else []
    headers = [range(end - len(name) - 25, end + _HEADER) for end in named] + [range(_HEADER // 2)]
    last_end = -100
    following = 0
    for match in POST().finditer(text):
        while following < len(mentions) and mentions[following].start < match.end():
            following += 1
        before = text[max(0, match.start() - 100) : match.start()]
        if _ABOUT_ANOTHER.search(before[-16:]) and not before.endswith("promoted to "):
            continue
        if before.endswith("Google ") or _heads_another_name(text, match, name_words):
            continue
        tense = _stated_tense(before, name_words)
        if tense is None and posts and _CHAINED.fullmatch(text, last_end, match.start()):
            tense = posts[-1].tense
        is_cased = match[0][0].isupper() or text[:200].islower()
        in_header = is_cased and any(match.start() in header for header in headers)
        # The first rank that heads a subject or department is the owner's, even below a long menu.
        in_header |= (
            not posts and is_cased and match.start() < 900 and bool(_HEADS_UNIT.match(text, match.end()))
        )
        if tense is None and not in_header:
            continue
        post = Post(match[0], tense="past" if _FORMER.search(before[-20:]) else tense or "unknown")
        post.organization, last_end = _employer(text, match.end(), mentions[following : following + 3])
        _add_dates(post, text, match.start(), last_end, prose=tense is not None)
        post.evidence = around(text, match.start(), last_end)
        posts.append(post)
    return posts


def _heads_another_name(text: str, match: re.Match[str], name_words: set[str]) -> bool:
    if match[0].lower() != "professor" or not (word := _NEXT_WORD.match(text, match.end())):
        return False
    is_name = word[1].lower() not in common_words() and word[1].lower() not in name_words
    preceding = text[max(0, match.start() - 30) : match.start()].lower().replace(",", " ").split()
    return is_name and not name_words.intersection(preceding[-1:])


def _stated_tense(before: str, name_words: set[str]) -> Tense | None:
    """The tense of a verb whose subject is this person."""
    introduced = _INTRODUCED.search(before)
    if introduced and introduced[1].lower() in name_words:
        return "current"
    if not before.endswith(" ") or not (cue := _CUE.search(before)):
        return None
    subject = before[: cue.start()]
    is_named = any(word.strip(",()") in name_words for word in subject.lower().split()[-3:])
    if not (cue[0].startswith("I") or is_named or _SUBJECT.search(subject[-40:])):
        return None
    if cue["current"] or (cue["plain"] == "been" and not subject.endswith("had ")):
        return "current"
    return "past" if cue["past"] else "unknown"


def _employer(text: str, start: int, mentions: list[Mention]) -> tuple[str, int]:
    """The organisation right after a post, with the institution that it is part of."""
    if mentions and mentions[0].start - start < 90 and _LINK().fullmatch(text, start, mentions[0].start):
        begin, end = joined(text, mentions)
        return text[begin:end], end
    bare = _BARE_EMPLOYER.match(text, start)
    if bare and bare["link"][-1].isalpha() and not POST().search(bare["name"]):
        is_subject = bare["name"].split()[0].lower() in words("english.subjects")
        is_subject |= bare["link"] == " of" and text.endswith(("rofessor", "ecturer"), 0, start)
        is_one_word = bare["name"].istitle() and " " not in bare["name"]
        is_subject |= bare["link"] == " of" and is_one_word and not text.endswith(_HEADS_OF_FIRMS, 0, start)
        if not is_subject and not is_month(bare["name"]):
            return bare["name"], bare.end()
    return "", start


def _add_dates(post: Post, text: str, start: int, end: int, prose: bool) -> None:
    before = _SENTENCE_END.split(text[max(0, start - 80) : start])[-1]
    stop = _SENTENCE_END.search(text, end, end + 60)
    after = text[end : stop.start() if stop else end + 60]
    after = POST().split(after)[0]
    is_taken = POST().search(before) or _OTHER_EVENT.search(before)
    period = find_period(after) or (None if is_taken else find_period(before))
    if not period or not (prose or period.end or period.ongoing):
        return
    if re.search(r"\b(?:[Uu]ntil|till) " + re.escape(period.start), f"{before} {after}"):
        post.end, post.tense = period.start, "past"
        return
    post.start, post.end = period.start, period.end
    if period.end or period.ongoing:
        post.tense = "past" if period.end else "current"
