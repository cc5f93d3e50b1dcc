"""Made-up pages of the kinds that Bole is for and the public sets lack: profiles, rosters, contents, notices.

Each is a random body inside a random site template, so its true text is known.
"""

from collections.abc import Iterator
from random import Random

from selectolax.lexbor import LexborHTMLParser

WORDS = {
    "zh": "研究 教学 理论 方法 系统 材料 结构 分析 设计 工程 数据 模型 应用 发展 技术 环境 法律 制度 "
    "管理 项目 国家 基金 主持 参与 学术 建设 社会 经济 信息 科学",
    "en": "research teaching theory methods systems materials structure analysis design of the and in for "
    "data models with policy law learning networks students programs public science on to a",
}
NAMES = {"zh": ("王 李 张 陈 林 周 吴 许", "明 晓岚 远舟 若溪 平 知秋 青"),
         "en": ("Ada Tom Mira Joel Ines Ravi", "Quill Marsh Okoro Lindt Vance Abara")}  # fmt: skip
POSTS = {
    "zh": "教授|副教授|讲师|研究员，博士生导师",
    "en": "Professor|Associate Professor|Lecturer|Research Fellow",
}
LABELS = {
    "zh": "职称|电子邮箱|办公电话|研究方向|学位|办公地点",
    "en": "Title|Email|Phone|Interests|Degree|Office",
}
SECTIONS = {
    "zh": "个人简介|教育背景|工作经历|研究方向|代表论文|科研项目|获奖情况|讲授课程",
    "en": "Biography|Education|Experience|Research|Selected Publications|Grants|Awards|Teaching",
}
# The site's own words: home, the trail's label, rights, previous, next and related links.
PHRASES = {
    "zh": "首页|当前位置：|版权所有 © 示例大学|上一篇：|下一篇：|相关链接",
    "en": "Home|You are here: |Copyright © Example University|Previous: |Next: |Related links",
}
COLONS = {"zh": "：", "en": ": "}
LIST_SHAPES = [
    "<ul>|<li>{}</li>|</ul>",
    "|<p>{}</p>|",
    "<div>|{}<br>|</div>",
    "<table>|<tr><td>{}</td></tr>|</table>",
]
CLASS_NAMES = {
    "top": "header top head banner",
    "menu": "nav menu navbar",
    "side": "sidebar left subnav side-menu aside",
    "trail": "breadcrumb position path",
    "body": "content main right article detail",
    "foot": "footer foot bottom",
    "card": "info profile intro card sidebar",
    "part": "section item block part",
    "row": "container wrap clearfix row",
}


class Site:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.language = self.random.choice(["zh", "en"])
        self.naming = self.random.choice([0.0, 0.5, 0.9])  # how often a class name says what it is for
        self.in_tables = self.random.random() < 0.15
        self.classes = {
            job: self.pick(names, " ")
            if self.random.random() < self.naming
            else self.pick("a b c w x", " ") + job[1:3]
            for job, names in CLASS_NAMES.items()
        }

    def pick(self, options: str, separator: str = "|") -> str:
        return self.random.choice(options.split(separator))

    def times(self, least: int, most: int) -> range:
        return range(self.random.randint(least, most))

    def words(self, least: int, most: int) -> str:
        chosen = [self.pick(WORDS[self.language], " ") for _ in self.times(least, most)]
        return "".join(chosen) if self.language == "zh" else " ".join(chosen).capitalize()

    def sentences(self, most: int) -> str:
        comma, stop = ("，", "。") if self.language == "zh" else (", ", ". ")
        return "".join(
            self.words(4, 9) + comma + self.words(4, 12).lower() + stop for _ in self.times(1, most)
        )

    def name(self) -> str:
        parts = [self.pick(part, " ") for part in NAMES[self.language]]
        return "".join(parts) if self.language == "zh" else " ".join(parts)

    def part(self, job: str, inner: str) -> str:
        if self.in_tables:
            return f"<table><tr><td>{inner}</td></tr></table>"
        return f'<div class="{self.classes[job]}">{inner}</div>'

    def entries(self, texts: list[str]) -> str:
        shape = self.random.choice(LIST_SHAPES)
        opening, entry, closing = shape.split("|")
        return opening + "".join(map(entry.format, texts)) + closing

    def menu(self, least: int, most: int, depth: int = 0) -> str:
        items = [link(self.words(1, 2)) + (self.menu(2, 6) if depth else "") for _ in self.times(least, most)]
        return "<ul>" + "".join(f"<li>{item}</li>" for item in items) + "</ul>"

    def card(self, name: str) -> str:
        address = f"{self.pick('ab cd ef gh', ' ')}{self.random.randrange(99)}@uni.example"
        values = [
            self.pick(POSTS[self.language]),
            self.random.choice([address, link(address)]),
            f"555-{self.random.randrange(9999):04}",
            self.words(2, 6),
            self.words(1, 2),
            self.words(2, 3),
        ]
        pairs = list(zip(LABELS[self.language].split("|"), values, strict=True))[: self.random.randint(2, 6)]
        shape = self.random.randrange(4)
        if shape == 0:
            facts = "<table>" + "".join(f"<tr><td>{a}</td><td>{b}</td></tr>" for a, b in pairs) + "</table>"
        elif shape == 1:
            facts = self.entries([value for _, value in pairs])
        else:
            facts = self.entries([label + COLONS[self.language] + value for label, value in pairs])
        tag = self.pick("h1|h2|h3|div")
        return self.part("card", f'<img src="p.jpg"><{tag}>{name}</{tag}>{facts}')

    def section(self, heading: str) -> str:
        def entry(kind: int) -> str:
            year = self.random.randint(1990, 2024)
            return [
                self.sentences(5),
                f"{year}-{year + 3} {self.words(3, 7)}",
                f"{self.name()}, {self.name()}. {self.words(6, 12)}. {self.words(2, 4)}, {year}.",
                f"{link(self.words(6, 12))}, {self.name()}, {year}",
                self.words(2, 4),
            ][kind]

        kind, tag = self.random.randrange(5), self.pick("h2|h3|h4|div|p")
        texts = [entry(kind) for _ in self.times(1, 12 if kind in (2, 3) else 4)]
        inner = f"<{tag}>{heading}</{tag}>" + self.entries(texts)
        return self.part("part", inner) if self.naming != 0.5 else inner

    def profile(self) -> tuple[str, str]:
        name = self.name()
        headings = self.random.sample(SECTIONS[self.language].split("|"), self.random.randint(0, 6))
        return name, self.card(name) + self.part("row", "".join(map(self.section, headings)))

    def roster(self) -> tuple[str, str]:
        def person(shape: int) -> str:
            name, post = link(self.name()), self.pick(POSTS[self.language])
            card = f"<h4>{name}</h4><div>{post}</div><div>{self.words(2, 6)}</div>"
            reach = f"<div>555-{self.random.randrange(9999):04}</div><div>{link('ab@uni.example')}</div>"
            return [name, name, f"{name} {post}", card, card + reach][shape]

        title, shape = self.words(1, 2), self.random.randrange(5)
        groups = [
            f"<h3>{self.pick(POSTS[self.language])}</h3>"
            + self.entries([person(shape) for _ in self.times(8, 30)])
            for _ in self.times(1, 3)
        ]
        return title, f"<h2>{title}</h2>" + "".join(groups)

    def contents(self) -> tuple[str, str]:
        title, is_dated = self.words(2, 4), self.random.random() < 0.5
        texts = [
            f"{link(self.words(5, 12))} 2021-03-{n % 28 + 1:02}"
            if is_dated
            else link(f"{n + 1}. {self.words(2, 6)}")
            for n in self.times(8, 30)
        ]
        lead = f"<p>{self.sentences(3)}</p>" if not is_dated and self.random.random() < 0.6 else ""
        return title, f"<h1>{title}</h1>{lead}{self.entries(texts)}"

    def notice(self) -> tuple[str, str]:
        title = self.words(2, 5)
        return title, f"<h2>{title}</h2>" + "".join(f"<p>{self.sentences(2)}</p>" for _ in self.times(1, 3))

    def page(self) -> tuple[str, str]:
        """The markup of a page, and its true text."""
        home, here, rights, previous, following, related = PHRASES[self.language].split("|")
        kinds = [self.profile] * 4 + [self.roster] * 2 + [self.contents, self.notice]
        title, body = self.random.choice(kinds)()

        def maybe(markup: str) -> str:
            return markup if self.random.random() < 0.6 else ""

        site = self.words(1, 2) + ("学院" if self.language == "zh" else " Institute")
        top = self.part("top", maybe(link(site)) + maybe(self.menu(2, 4)))
        top += self.part("menu", self.menu(4, 9, self.random.randrange(2)))
        trail = self.part("trail", f"{maybe(here)}{link(home)} &gt; {link(self.words(1, 2))} &gt; {title}")
        side = maybe(
            self.part("side", f"<h3>{self.random.choice([related, self.words(1, 2)])}</h3>{self.menu(2, 8)}")
        )
        paging = self.entries([previous + link(self.name()), following + link(self.name())])
        middle = self.part("row", maybe(trail) + self.part("body", body) + maybe(maybe(paging)))
        middle = self.random.choice([side + middle, side + middle, middle + side])
        address = f"{self.words(4, 8)} 555-0100 office@uni.example"
        foot = self.part("foot", maybe(self.menu(3, 8)) + self.entries([maybe(address), rights]))
        window = self.random.choice([f"{title} - {site}", f"{title} | {site}", site])
        markup = f"<title>{window}</title><body>{top}{self.part('row', middle)}{foot}"
        return markup, LexborHTMLParser(body).text(separator=" ")


def link(text: str) -> str:
    return f'<a href="page.html">{text}</a>'


def made_up_pages(count: int) -> Iterator[tuple[str, str]]:
    return (Site(seed).page() for seed in range(count))
