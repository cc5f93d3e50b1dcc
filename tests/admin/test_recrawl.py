"""What curators did, against a real crawl of pages that have all changed since."""

from shared.curation import erasing, purging
from shared.search.searcher import search
from shared.store import frontier, revisions, topics
from shared.topic.topic import Seed, Topic
from spider.crawler import Crawler, CrawlJob
from tests.support.desk import Desk, files_holding
from tests.support.site import chinese_profile, filler, page

PEOPLE = {
    "edited": "沈若兰",
    "hidden": "陆远舟",
    "deleted": "唐小满",
    "home": "顾言舟",
    "cv": "顾言舟",
    "quixley": "奚若谷",
}


def crawl(database, topic):
    with database.write() as connection:
        frontier.revisit(connection, topic.id, everything=True)
    crawler = Crawler(database, CrawlJob(topic.id, None))
    with crawler.running():
        while crawler.step():
            pass


def publish(site, people, **changes):
    site.pages = {
        f"/{path}": chinese_profile(name, **changes).replace(
            "</main>", f"<p>{filler(path + str(changes), 20)}</p></main>"
        )
        for path, name in people.items()
    }
    site.pages["/"] = page("师资队伍", {f"/{path}": name for path, name in people.items()})


def test_edits_hides_merges_and_erasures_all_stand(site, index, database, settings):
    desk, at = Desk(database), f"{site.url}/{{}}".format
    topic = desk.run(topics.add, Topic(name="people", preset="talent", seeds=(Seed(at("")),)))
    publish(site, PEOPLE)
    crawl(database, topic)
    assert sorted(desk.queue()) == sorted(PEOPLE) and list(desk.proposed()) == ["cv+home"]
    desk.edit(at("edited"), title="讲席教授")
    desk.decide("hide", at("hidden"))
    desk.decide("delete", at("deleted"))
    desk.merge(at("home"), at("cv"))
    erasing.erase(database, [desk[at("quixley")].id], "ada")

    publish(
        site,
        PEOPLE | {"moved": "奚若谷", "hidden-moved": "陆远舟", "newcomer": "林见深"},
        field="钙钛矿",
        post="研究员",
    )
    site.requests.clear()
    crawl(database, topic)
    assert {"/edited", "/hidden", "/home", "/cv", "/moved"} <= set(site.paths)
    assert "/quixley" not in site.paths
    index.catch_up()
    assert sorted(hit.record.title for hit in search(index, "钙钛矿").hits) == sorted(
        ["沈若兰", "顾言舟", "林见深"]
    )
    edited = desk[at("edited")]
    assert (edited.profile["title"], edited.profile["research_areas"]) == ("讲席教授", ["钙钛矿"])
    assert [each.now for each in revisions.differences(edited)] == ["研究员"]
    assert desk.queue("changed") == ["edited"]
    assert (desk.queue("hidden"), desk.queue("deleted")) == (["hidden"], ["deleted"])
    assert desk.queue("doubtful") == ["hidden-moved"]
    assert desk[at("home")].id == desk[at("cv")].id
    purging.purge(database)
    index.purge()
    assert files_holding(settings.home, "奚若谷", "quixley") == set()


def test_a_page_that_moves_for_good_and_changes_keeps_its_record_and_its_edit(site, database):
    desk, at = Desk(database), f"{site.url}/{{}}".format
    topic = desk.run(topics.add, Topic(name="people", preset="talent", seeds=(Seed(at("")),)))
    publish(site, {"old": "沈若兰"})
    crawl(database, topic)
    desk.edit(at("old"), title="讲席教授")
    publish(site, {"new": "沈若兰"}, field="钙钛矿")
    site.pages["/old"] = 301, {"Location": "/new"}, b""
    crawl(database, topic)
    assert desk.queue("all") == desk.queue("changed") == ["new"]
    assert [desk[at("old")].profile[name] for name in ("title", "research_areas")] == ["讲席教授", ["钙钛矿"]]


def test_the_command_alone_leaves_nothing_of_a_person_in_the_files(site, bole, settings):
    publish(site, PEOPLE)
    bole.run("topic", "add", "people", "--preset", "talent", "--seed", site.url)
    bole.run("crawl", "people", "--delay", 0)
    assert files_holding(settings.home, "奚若谷", "quixley")
    bole.run("erase", f"{site.url}/quixley", "--yes")
    assert files_holding(settings.home, "奚若谷", "quixley") == set()
