"""Pages about made-up people, laid out as universities, labs, hospitals, law firms and site builders do.

Each comes as a row like those of the real sets, with what is true of it. Rows of one `site` share a layout.
"""

import re
from collections.abc import Iterator
from random import Random
from typing import Any

from people_words import EN, ZH

HEADINGS = [
    "<h2>{}</h2>",
    "<h3>{}</h3>",
    "<p><strong>{}</strong></p>",
    '<div class="tit">{}</div>',
    "<p>{}:</p>",
]
# Around the list, around an item, and between an item's lines.
LISTS = [
    ("<table>{}</table>", "<tr><td>{}</td></tr>", "</td><td>"),
    ("<ul>{}</ul>", "<li>{}</li>", "<br>"),
    ("{}", "<p>{}</p>", "<br>"),
    ("{}", "<p>[#] {}</p>", ", "),
    ("<p>{}</p>", "#. {}<br>", ". "),
    ("<div>{}</div>", '<div class="card"><div>{}</div></div>', "</div><div>"),
    ("<table>{}</table>", "<tr><td><img src=a.png></td><td>{}</td></tr>", "<br>"),
]
PAIRS = [
    ("{}", "<p>{}：{}</p>"),
    ("<table>{}</table>", "<tr><td>{}</td><td>{}</td></tr>"),
    ("<dl>{}</dl>", "<dt>{}</dt><dd>{}</dd>"),
    ("<ul>{}</ul>", "<li><span>{}</span><span>{}</span></li>"),
]
NAMES = [
    "<h1>{}</h1>",
    "<h1>{}</h1>",
    "<h2>{}</h2>",
    "<h3>{}</h3>",
    '<div class="name">{}</div>',
    "<p><b>{}</b></p>",
]
EMPLOYERS = {"academic": "university", "doctor": "hospital", "lawyer": "firm", "officer": "company"}
SECTIONS = (
    "degree",
    "job",
    "citation",
    "citation",
    "grant",
    "award",
    "patent",
    "course",
    "news",
    "service",
    "student",
)


class Site:
    def __init__(self, number: int) -> None:
        self.number, self.random = number, Random(number)
        pick = self.random.choice
        self.is_chinese = number % 5 < 3
        self.words = ZH if self.is_chinese else EN
        self.facts: dict[str, str] = {}
        self.trade = pick(["academic"] * 5 + ["doctor", "lawyer", "officer"])
        self.employer = self.say(EMPLOYERS[self.trade])
        self.host = pick(["employer", "employer", "lab", "self"]) if self.trade == "academic" else "employer"
        self.heading, self.list, self.pair, self.name = pick(HEADINGS), pick(LISTS), pick(PAIRS), pick(NAMES)
        self.lab = self.say("lab")

    def say(self, what: str) -> str:
        if what in self.facts:
            return self.facts[what]
        if what in ("year", "n"):
            return str(self.random.randint(2001, 2015) if what == "year" else self.random.randint(12, 80))
        if what == "person":
            surname, given = self.say("surname"), self.say("given")
            return surname + given if self.is_chinese else f"{given} {surname}"
        if what == "authors":
            return self.authors()
        return re.sub(
            r"\{(\w+)\}", lambda slot: self.say(slot[1]), self.random.choice(self.words[what].split("|"))
        )

    def authors(self) -> str:
        names = [self.say("person") for _ in range(self.random.randint(0, 3))] + [self.facts["name"]]
        self.random.shuffle(names)
        if not self.is_chinese:
            form = self.random.choice(["{0} {1}", "{0[0]}. {1}", "{1}, {0[0]}.", "{1} {0[0]}"])
            names = [form.format(*name.rsplit(" ", 1)) if " " in name else name for name in names]
        return ", ".join(names)

    def meet(self) -> list[str]:
        """Makes up a person, and gives their areas."""
        self.facts = {}
        name = self.say("person")
        if self.is_chinese and self.chance(0.15):
            name = self.say("rare") + self.random.choice(["", "", "·"]) + self.say("rare")
        elif not self.is_chinese and self.chance(0.12):
            name = self.random.choice([name.lower(), name.lower(), self.say("surname")])
        areas = self.random.sample(self.words[f"{self.trade} areas"].split("|"), self.random.randint(2, 4))
        comma, last = ("、", self.random.choice("、和")) if self.is_chinese else (", ", " and ")
        others = [each for each in (self.say("university") for _ in range(9)) if each != self.employer]
        self.facts = {
            "name": name,
            "title": self.say(self.trade),
            "employer": self.employer,
            "school": others[0],
            "former": others[1],
            "areas": comma.join(areas[:-1]) + last + areas[-1],
        }
        return areas

    def own_bio(self) -> str:
        """One that opens with the name."""
        bio = self.say("bio")
        return bio if bio.startswith(self.facts["name"]) else self.own_bio()

    def chance(self, share: float) -> bool:
        return self.random.random() < share

    def listed(self, items: list[str]) -> str:
        around, each, between = self.list
        return around.format(
            "".join(
                each.replace("#", str(n)).format(item.replace("#", between))
                for n, item in enumerate(items, 1)
            )
        )

    def card(self, areas: list[str], heading: str) -> str:
        name, title = self.facts["name"], self.facts["title"]
        unit = self.say("ward" if self.trade == "doctor" else "unit")
        if self.chance(0.5 if self.is_chinese else 0.2):
            values = [
                name,
                title,
                unit if self.host == "employer" else self.employer,
                "a@b.example",
                ", ".join(areas),
            ]
            pairs = list(zip(self.words["labels"].split("|"), values, strict=True))[
                self.chance(0.6) : 4 + bool(areas)
            ]
            table = self.pair[0].format("".join(self.pair[1].format(*pair) for pair in pairs))
            return (heading.format(name) if pairs[0][1] != name else "") + table
        latin = f"{self.random.choice(['Yang', 'Ming'])} Li"
        forms = [name, name, f"{name} {title}", f"{latin}({name})", f"{name}（{latin}）"]
        forms = forms if self.is_chinese else [name, name, f"Dr. {name}", f"{name}, PhD", f"{name} (李杨)"]
        lines = [title, unit, self.employer * (self.host != "employer"), "a@b.example"]
        above = f"<h2>{unit}</h2>" * (self.trade == "doctor" and self.chance(0.5))
        return (
            above
            + heading.format(self.random.choice(forms))
            + "".join(f"<p>{line}</p>" for line in lines if line == title or self.chance(0.7))
        )

    def profile(self) -> dict[str, Any]:
        areas, papers = self.meet(), list[str]()
        where = self.random.choice(["card", "section", "prose", "prose"])
        where = "themes" if where == "section" and self.number % 3 == 0 else where
        body = f"<h2>{self.say('general title')}</h2>" * (self.number % 4 == 0 and self.host != "self")
        body += self.card(areas * (where == "card"), self.name)
        is_brief = self.chance(0.3)  # many a page is a card and little else
        if has_bio := self.chance(0.3 if is_brief else 0.85):
            body += self.heading.format(self.say("bio heading")) * self.chance(0.5)
            body += f"<p>{self.say('bio')} {self.say('interests') * (where == 'prose')}</p>"
        body += f"<p>{self.say('remark')}</p>" * self.chance(0.3)
        if where == "section":
            body += self.heading.format(self.say("areas heading")) + self.listed(
                [area.capitalize() for area in areas]
            )
        if where == "themes":
            theme = ["<h4>{}</h4><p>{}</p>", "<p><b>{}</b>: {}</p>"][self.number % 2]
            body += self.heading.format(self.words["themes heading"])
            body += "".join(theme.format(area.capitalize(), self.words["theme"]) for area in areas)
        elif self.trade == "academic" and self.number % 3 == 1:  # the same heading, over other things
            body += self.heading.format(self.words["themes heading"])
            body += self.listed([self.say("no theme") for _ in range(3)])
        kinds = self.random.sample(SECTIONS, self.random.randint(0, 6) if self.trade == "academic" else 1)
        for kind in dict.fromkeys([] if is_brief else kinds):
            items = [self.say("job"), self.say("past job")] if kind == "job" else []
            for _ in range(0 if items else self.random.randint(1, 6 if kind == "citation" else 4)):
                self.facts.pop("paper", "")
                self.facts["paper"] = self.say("paper")
                items.append(self.say(kind))
                papers += [self.facts["paper"]] * (kind == "citation")
            note = f"<p>{self.say('note')}</p>" * (kind == "citation" and self.chance(0.4))
            heading = self.heading.format(self.say(f"{kind} heading"))
            if kind == "citation" and self.chance(0.25):  # under a heading that is a picture, or unheard of
                heading = self.random.choice(["", self.heading.format("Latest")])
                if self.chance(0.4):
                    items = [
                        f'<a href="/publication/{n}-paper/">{title}</a>'
                        for n, title in enumerate(papers[-len(items) :])
                    ]
            body += heading + note + self.listed(items)
        if has_bio and self.chance(0.08):  # as a document or an annual report has it
            body, areas, papers = f"<p>{self.own_bio()}</p>", [], []
        title = self.facts["name"] if self.chance(0.6) else self.say("general title")
        row = self.row(title, body)
        return row | {
            "is_profile": True,
            "name": self.facts["name"],
            "organization": [self.employer] * (self.employer in row["html"]),
            "research_areas": areas,
            "paper_titles": papers,
        }

    def roster(self) -> dict[str, Any]:
        cards, with_bios = [], self.chance(0.5)
        heading = self.random.choice([*NAMES[2:], '<h3><a href="/p">{}</a></h3>', '<a href="/p">{}</a>'])
        is_bare = self.chance(0.25)
        is_prose = with_bios and self.chance(0.4)
        for _ in range(self.random.choice([2, 3, 4, 6, 10] if with_bios and not is_bare else [3, 5, 12])):
            areas = self.meet()
            card = (
                heading.format(self.facts["name"])
                if is_bare
                else self.card(areas, heading) + f"<p>{self.say('bio')}</p>" * with_bios
            )
            if self.number % 6 == 0:
                labels, values = self.words["labels"].split("|"), (self.facts["name"], self.facts["title"])
                pairs = [*zip(labels, values, strict=False), (labels[-1], self.facts["areas"])]
                card = self.pair[0].format("".join(self.pair[1].format(*pair) for pair in pairs))
            elif is_prose:
                card = f"<p>{self.own_bio()}</p>"
            cards.append(f'<div class="member">{card}</div>')
        title = self.say("roster title")
        return self.row(title, f"<h1>{title}</h1>" * self.chance(0.7) + "".join(cards))

    def other(self) -> dict[str, Any]:
        self.meet()
        title, *lines = self.say("other").split("#")
        body = "".join(
            self.heading.format(line) if len(line.encode()) < 19 else f"<p>{line}</p>" for line in lines
        )
        if self.chance(0.05):  # a blank form
            labels = self.words["labels"].split("|")
            body = self.pair[0].format("".join(self.pair[1].format(label, "") for label in labels))
        return self.row(title if self.chance(0.8) else "", self.name.format(title) + body)

    def side_page(self) -> dict[str, Any]:
        """A person's openings or courses. They introduce themselves there too."""
        self.meet()
        title, *lines = self.say("side page").split("#")
        return self.row(title, f"<h1>{title}</h1>" + "".join(f"<p>{line}</p>" for line in lines))

    def row(self, title: str, body: str) -> dict[str, Any]:
        site = {"employer": self.employer, "lab": self.lab, "self": self.facts["name"]}[self.host]
        if (
            self.number % 10 == 1 and self.employer in body
        ):  # the page of a guest, an alumnus or a board's member
            site = self.facts["school"] if self.chance(0.3) else self.say("university")
        self.facts["site"] = site
        window = ("-" if self.is_chinese else " | ").join(
            dict.fromkeys(filter(None, [title, site * self.chance(0.75)]))
        )
        menu = "".join(
            f'<li><a href="/{n}">{item}</a></li>' for n, item in enumerate(self.words["menu"].split("|"))
        )
        side = "".join(f'<li><a href="/q">{self.say("person")}</a></li>' for _ in range(6)) * (
            self.number % 7 == 0
        )
        html = (
            f"<html><head><title>{window}</title></head><body>"
            f'<header><a href="/">{site * self.chance(0.5)}</a><ul'
            f' class="nav">{menu}</ul></header><ul>{side}</ul>'
            f'<div class="main">{body}</div><div'
            f' class="footer"><p>{self.say("footer")}</p></div></body></html>'
        )
        return {
            "site": f"made-up {self.number}",
            "lang": "zh" if self.is_chinese else "en",
            "is_profile": False,
            "about": self.facts["name"],
            "html": html,
        }


def made_up_rows(sites: int) -> Iterator[dict[str, Any]]:
    for site in map(Site, range(sites)):
        yield from (site.profile(), site.profile(), site.profile(), site.roster(), site.other(), site.other())
        if site.number % 2:
            yield site.side_page()
