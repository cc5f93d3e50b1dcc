"""What a crawl knows of people that one page doesn't, and reading them afresh."""

import pytest

from shared.store import edits, frontier, revisions, tables
from tests.support.site import chinese_profile

NAMES = ["陆远舟", "沈听澜", "顾清和", "韩望舒"]
HOME = """<title>Yang Li</title><nav><a href="pubs.html">Publications</a> <a href="zh/">中文</a>
<a href="/research.html">Research</a> <a href="cv.html">CV</a></nav>
<h1>Yang Li</h1><p>Associate Professor</p><p>I am an Associate Professor at Northfield University.</p>"""
PAPERS = """<title>Publications</title><h1>Publications</h1><ul>
<li>Y. Li, I. Tarnell. Copper at the edge of a film. Journal of Examples, 2020.
<li>Y. Li. Slow surfaces in wet air. Example Letters, 2017.</ul>"""


def roster(paths):
    return "<h1>People</h1><ul>" + "".join(f'<li><a href="{path}">{name}</a>' for path, name in paths.items())


@pytest.mark.parametrize("mode", ["vertical", "index"])
def test_a_persons_sub_pages_join_their_record(crawl, site, mode):
    site.pages = {
        "/": roster({"/~li/": "Yang Li"}),
        "/~li/": HOME,
        "/~li/pubs.html": PAPERS,
        "/~li/zh/": chinese_profile("李杨"),
        "/~li/cv.html": "<title>Not found</title><h1>Timetable</h1><p>Rooms for the autumn term are listed here.</p>",
        "/research.html": PAPERS.replace("Copper", "Zinc"),
    }
    crawl(f"{site.url}/", preset="talent", mode=mode, selector="a" * (mode == "index"))
    [record] = crawl.records
    assert {page.url for page in record.pages} == {
        site.url + path for path in ("/~li/", "/~li/pubs.html", "/~li/zh/")
    }
    assert (record.title, record.profile["other_names"]) == ("Yang Li", ["李杨"])
    assert [paper["year"] for paper in record.profile["papers"]] == [2020, 2017]
    assert crawl.again() == ["Yang Li"] and len(crawl.records[0].pages) == 3


def test_a_paper_cited_on_two_of_their_pages_counts_once(crawl, site):
    cv = PAPERS.replace("Y. Li. Slow surfaces in wet air.", 'Yang Li, "Slow Surfaces in Wet Air," in')
    site.pages = {"/~li/": HOME, "/~li/pubs.html": PAPERS, "/~li/cv.html": cv}
    crawl(f"{site.url}/~li/", preset="talent")
    [record] = crawl.records
    assert (len(record.pages), len(record.profile["papers"])) == (3, 2)


def test_the_roster_names_the_person_and_colleagues_name_the_employer(crawl, site):
    def staff(name, more):
        card = f"<p>{name}</p><p>职称：讲师</p><p>研究方向：数据库</p>"
        return f"<title>教师简介</title><div>厚德博学</div><div>{more}{card}</div><div>值班室每天开放</div>"

    for n, name in enumerate(NAMES[:3]):
        site.pages[f"/t/{n}"] = staff(name, "").replace(
            "</p></div>", f"</p><p>{name}，现任青岚大学讲师。</p></div>"
        )
    site.pages["/t/3"] = staff(NAMES[3], "<p>唐知许</p>")
    site.pages["/"] = roster({f"/t/{n}": name for n, name in enumerate(NAMES)})
    crawl(f"{site.url}/", preset="talent", mode="index", selector="a")
    [last] = [record for record in crawl.records if record.url.endswith("/3")]
    assert (last.profile["name"], last.profile["organization"]) == (NAMES[3], "青岚大学")
    assert (last.profile["title"], last.profile["research_areas"]) == ("讲师", ["数据库"])
    assert "值班室" not in last.text


@pytest.mark.parametrize(
    "shared",
    [
        "<p>Department of Physics</p>",
        "<h2>Research Interests</h2><ul><li>Optics</li><li>Lasers</li></ul>",
        "<h2>Education</h2><p>Ph.D., Southgate University</p>",
        "<h2>Publications</h2><p>I. Tarnell, Y. Li. Copper at the edge of a film. Example Letters, 2020.</p>",
    ],
)
def test_what_colleagues_have_in_common_stays_on_each_record(crawl, site, shared):
    names = ["Maren Oakhill", "Tobias Quill", "Nadia Ferrante", "Ilan Brandvold", "Dagny Holm"]
    for n, name in enumerate(names):
        site.pages[f"/t/{n}"] = f"<title>{name}</title><div><h1>{name}</h1><p>Lecturer</p>{shared}</div>"
    site.pages["/"] = roster({f"/t/{n}": name for n, name in enumerate(names)})
    crawl(f"{site.url}/", preset="talent", mode="index", selector="a")
    assert crawl.titles == sorted(names)
    assert len({record.text.removeprefix(record.title) for record in crawl.records}) == 1


def changed(crawl):
    with crawl.database.read() as connection:
        unseen = revisions.unseen(connection, crawl.records)
    return sorted(each.title for each in crawl.records if unseen.get(each.id) or revisions.differences(each))


def test_reading_afresh_keeps_edits_and_queues_only_what_the_site_changed(crawl, site):
    site.pages = {f"/{n}": chinese_profile(name) for n, name in enumerate(NAMES[:3])}
    site.pages["/"] = roster({f"/{n}": name for n, name in enumerate(NAMES[:3])})
    crawl(f"{site.url}/", preset="talent")
    with crawl.database.write() as connection:  # as a poorer reader left them
        for record in crawl.records:
            poorer = {"name": record.title, "title": "教授", "organization": "云川大学"}
            connection.execute(
                tables.pages.update().where(tables.pages.c.url == record.url).values(profile=poorer)
            )
    with crawl.database.write() as connection:
        edits.set_status(connection, [record.id for record in crawl.records], "kept", "ada")
        for record in crawl.records:
            edits.append(connection, record.id, {"profile.organization": "青岚大学（东校区）"}, "ada")
        assert frontier.read_people_afresh(connection, crawl.topic.id) == 4
    site.pages["/2"] = chinese_profile(NAMES[2], post="研究员")
    crawl.go_on()
    for record in crawl.records:
        assert record.profile["organization"] == "青岚大学（东校区）"
        assert record.profile["research_areas"] == ["固态电池"]
    assert changed(crawl) == [NAMES[2]]

    site.pages["/0"] = chinese_profile(NAMES[0], field="钠离子电池")
    crawl.again()
    assert changed(crawl) == sorted([NAMES[0], NAMES[2]])
