"""The professional facts about one person. Values are as the page wrote them; a missing key is unknown."""

from typing_extensions import TypedDict


class Position(TypedDict, total=False):
    title: str
    organization: str
    start: str
    end: str


class Education(TypedDict, total=False):
    degree: str
    major: str
    school: str
    start: str
    end: str


class Entry(TypedDict, total=False):
    """One award, honour, conference, paper or book."""

    text: str
    year: int
    title: str  # this and the next two are a paper's
    venue: str
    doi: str  # bare, as 10.1000/xyz


class Profile(TypedDict, total=False):
    name: str
    other_names: list[str]
    title: str
    organization: str
    country: str  # the organisation's, as an ISO 3166-1 alpha-2 code
    email: str
    phone: str
    homepage: str
    orcid: str  # this and the next two are addresses
    google_scholar: str
    dblp: str
    doctoral_supervisor: bool  # 博导
    research_areas: list[str]
    positions: list[Position]
    education: list[Education]
    honours: list[Entry]  # each under its one name in `shared.text.honours`
    achievements: list[Entry]
    conferences: list[Entry]
    papers: list[Entry]
    books: list[Entry]
