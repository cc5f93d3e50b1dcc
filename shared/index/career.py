"""A person's rank, degree and institutions, in the forms that filters compare."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from urllib.parse import urlsplit

from shared.extract.people.country import find_country
from shared.extract.profile import Education
from shared.store.institutions import Register
from shared.store.job_changes import Job
from shared.store.record import Record
from shared.text import honours, institutions
from shared.text.fold import fold
from shared.text.institutions import Affiliation, Institution

LADDER = ("student", "postdoc", "assistant", "associate", "professor", "academician")
MAX_ENTRIES = 30  # posts, or courses of study
_READ = 20_000  # characters, for what the page says of a name

# The first that fits counts, so 副教授 is tried before 教授.
_RANKS = (
    ("academician", r"院士|academician"),
    ("postdoc", r"博士后(?!.{0,2}导师)|post-? ?doc"),
    ("associate", r"副教授|副研究员|副主任医师|\bassoc(?:iate|\.) (?:\w+ )?prof|senior lecturer|\breader\b"),
    ("assistant", r"助理教授|助理研究员|\bass(?:istant|t\.?) (?:\w+ )?prof"),
    ("professor", r"教授|研究员|主任医师|\bprof(?:essor)?\b"),
    ("assistant", r"讲师|助教|lecturer|instructor"),
    ("student", r"(?:博士|硕士|研究|本科|学)生(?!导师)|student|candidate|undergraduate"),
    ("executive", r"董事|总裁|经理|总监|[院校所行]长|president|director|\b(?:dean|chief|founder|c[eotf]o)\b"),
    ("professional", r"师|科学家|engineer|scientist|researcher|research fellow|developer|lawyer|analyst"),
)
_DEGREES = (
    ("doctor", r"博士(?!后)|doctor|\b(?:ph\.? ?d|d\.? ?phil|sc\.?d|d\.?sc|ed\.?d|m\.?d|j\.?d|dr)\b"),
    ("master", r"硕士|研究生|master|\b(?:m\.? ?(?:sc?|a|eng|phil|e|tech)|e?m\.?b\.?a|ll\.?m|s\.?m)\b"),
    ("bachelor", r"学士|本科|bachelor|\b(?:b\.? ?(?:sc?|a|eng|e|tech)|a\.?b|s\.?b|ll\.?b)\b"),
)
_SUPERVISOR = re.compile("博导|博士(?:研究)?生导师")


def rank_of(title: str) -> str | None:
    return _first_code(_RANKS, title)


def degree_of(degrees: Iterable[str]) -> str | None:
    """The highest of them."""
    return _first_code(_DEGREES, "\n".join(degrees))


def _first_code(patterns: Iterable[tuple[str, str]], text: str) -> str | None:
    folded = fold(text)
    return next((code for code, pattern in patterns if re.search(pattern, folded)), None) if text else None


def _host(address: str) -> str:
    try:
        return urlsplit(address).hostname or ""
    except ValueError:
        return ""


@dataclass(frozen=True, slots=True)
class Move:
    """A change of employer or rank."""

    kinds: list[str]  # employer, rank or both
    before: Job
    after: Job
    first_seen: float  # this and the next are when the page gave `before`
    last_seen: float
    noticed_at: float

    @property
    def former(self) -> str:
        return " · ".join(filter(None, (self.before["title"], self.before["organization"])))

    @property
    def present(self) -> str:
        return " · ".join(filter(None, (self.after["title"], self.after["organization"])))


@dataclass
class Career:
    record: Record
    register: Register

    def __post_init__(self) -> None:
        self.profile = self.record.profile or {}
        self.posts = self.profile.get("positions", [])[:MAX_ENTRIES]
        self.studies = self.profile.get("education", [])[:MAX_ENTRIES]

    @cached_property
    def ranks(self) -> list[str]:
        """An academician is a professor too."""
        rank = rank_of(self.profile.get("title", ""))
        if rank == "academician" or any("院士" in each for each in self.honours):
            return ["academician", "professor"]
        return [rank] if rank else []

    @cached_property
    def honours(self) -> list[str]:
        """With the programmes that they are a branch of: 青年长江学者 is a 长江学者."""
        written = (each.get("text", "") for each in self.profile.get("honours", [])[:MAX_ENTRIES])
        own = [honours.full_name(each) or each for each in written]
        return own + [name for each in own if not each.isascii() for name in honours.forms() if name in each]

    @property
    def is_supervisor(self) -> bool:
        title = fold(self.profile.get("title", ""))
        return bool(self.profile.get("doctoral_supervisor") or _SUPERVISOR.search(title))

    @property
    def degree(self) -> str | None:
        """A student's page lists the doctorate that she is still reading for."""
        held = (each for each in self.studies if self.ranks != ["student"] or each not in self.doctorates)
        return degree_of(each.get("degree", "") for each in held)

    @cached_property
    def doctorates(self) -> list[Education]:
        return [each for each in self.studies if degree_of([each.get("degree", "")]) == "doctor"]

    @property
    def doctorate_years(self) -> list[str]:
        return [
            year
            for each in self.doctorates
            for year in re.findall(r"(?:19|20)\d\d", each.get("end", ""))[-1:]
        ]

    @cached_property
    def employer(self) -> Affiliation:
        """Where the page names only a department or a laboratory, its domain tells the institution."""
        written = self.profile.get("organization", "")
        named = self._affiliation(written)
        is_part = re.search(r"(?i)(?:实验室|中心|课题组|\blab|laboratory|group|center|centre)$", written)
        if not self.profile or (named.institution and (named.institution.country or not is_part)):
            return named
        hosts = [_host(self.record.url or ""), self.profile.get("email", "").partition("@")[2]]
        known = (self.register.of_host(host) for host in hosts if host)
        # Many keep a page at sites.google.com who don't work there.
        host = next((each for each in known if each and each.country), None)
        return Affiliation(host, written) if host else named

    @property
    def country(self) -> str:
        stated, employer = self.profile.get("country", "").upper(), self.employer.institution
        return (
            stated if "profile.country" in self.record.edited or not employer else employer.country or stated
        )

    @cached_property
    def past_employers(self) -> list[Institution]:
        present = self.employer.institution
        posts = [*self.posts, *(move.before for move in self.moves)]
        named = self._institutions(post.get("organization", "") for post in posts)
        return [each for each in named if not present or each.name != present.name]

    @cached_property
    def schools(self) -> list[Institution]:
        return self._institutions(each.get("school", "") for each in self.studies)

    @cached_property
    def doctorate_schools(self) -> list[Institution]:
        return self._institutions(each.get("school", "") for each in self.doctorates)

    @cached_property
    def moves(self) -> list[Move]:
        """Oldest first. A new name for an institution is none, nor a change to what a curator overruled."""
        changes = [each for page in self.record.pages for each in page.job_changes or ()]
        found: list[Move] = []
        told: list[list[str | None]] = []
        for change in sorted(changes, key=lambda each: each["noticed_at"]):
            was, now = self._compared(change["before"]), self._compared(change["after"])
            kinds = [
                kind
                for kind, field in (("employer", "organization"), ("rank", "title"))
                if was[kind] and now[kind] and was[kind] != now[kind]
                if not self._was_corrected(field, before=change["noticed_at"])
            ]
            # A home page and a CV tell of one move, each in its own time.
            if kinds and told[-1:] != [[now[kind] for kind in kinds]]:
                found.append(Move(kinds, **change))
                told.append([now[kind] for kind in kinds])
        return found

    def _compared(self, job: Job) -> dict[str, str | None]:
        employer = self._affiliation(job["organization"]).institution
        return {"employer": employer.name if employer else None, "rank": rank_of(job["title"])}

    def _was_corrected(self, field: str, *, before: float) -> bool:
        edits = (part.corrections.get(f"profile.{field}") for part in self.record.parts if part.pages)
        return any(edit and edit.made_at < before for edit in edits)

    def aliases(self) -> dict[str, str]:
        """Its institutions by the keys of the names that the list lacks, such as the page gives for short."""
        written = [
            self.profile.get("organization", ""),
            *(post.get("organization", "") for post in self.posts),
        ]
        found: dict[str, str] = {}
        for each in filter(
            None, dict.fromkeys([*written, *(each.get("school", "") for each in self.studies)])
        ):
            own, named = institutions.affiliation(each).institution, self._affiliation(each).institution
            if own and named:
                short = institutions.short_names(own.name, f"{each}\n{self.record.text[:_READ]}")
                names = (own.name, *own.other_names, named.name, *short)
                found |= {
                    institutions.key_of(name): named.name for name in names if not institutions.listed(name)
                }
                if not institutions.listed(named.name) and (key := institutions.romanised_key(own.name)):
                    found[key] = named.name
        return found

    def _affiliation(self, written: str) -> Affiliation:
        if not written:
            return Affiliation(None)
        if written.isupper() and written.isalpha() and not institutions.listed(written):
            written = institutions.long_name(written, self.record.text[:_READ]) or written
        return self.register.affiliation(written)

    def _institutions(self, written: Iterable[str]) -> list[Institution]:
        found = []
        for each in dict.fromkeys(written):
            if named := self._affiliation(each).institution:
                placed = None if named.country else find_country(each, "", "")
                found.append(replace(named, country=placed.value) if placed else named)
        return found
