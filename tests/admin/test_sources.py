import io
import json
import re

import pytest

from admin.app import create_app
from shared.store import edits, tables, topics
from shared.web.versions import version_of
from spider.crawler import Crawler
from tests.support import documents, stock
from tests.support.site import HTML, chinese_profile, page


@pytest.fixture
def admin(index):
    return stock.signed_in(create_app(index).test_client(), index.database, "admin")


@pytest.fixture
def searxng(new_site):
    return new_site()


@pytest.fixture
def overrides(searxng):
    return {"searxng_url": searxng.url}


@pytest.fixture
def kelp(site):
    site.pages = {
        "/": page("home", ["/kelp", "/otter", "/sand", "/lost"]),
        "/kelp": page("Kelp", text="Kelp forests. Kelp grows fast."),
        "/otter": page("Otters", text="Otters sleep in kelp."),
        "/sand": page("Sand"),
    }
    return site


def send(admin, path, **fields):
    return stock.post(admin, path, "/sources/new", **fields)


def create(admin, **fields):
    return send(admin, "/sources/new", **{"name": "Sea", "preset": "none", "mode": "vertical"} | fields)


def stored(database):
    with database.read() as connection:
        return topics.every(connection)


def run_spider(database):
    crawler = Crawler(database)
    with crawler.running():
        while crawler.step() and not crawler.is_idle:
            pass


def words(reply):
    return " ".join(re.sub(r"<[^>]+>", " ", reply.text).split())


@pytest.fixture
def crawled(admin, database, kelp):
    path = create(admin, keywords="kelp: 2", seeds=kelp.url).location
    send(admin, f"{path}/start")
    run_spider(database)
    return path


def test_a_topic_waits_to_be_started_and_can_be_paused(admin, database, kelp):
    path = create(admin, keywords="kelp", seeds=kelp.url).location
    run_spider(database)
    assert not kelp.requests and "Sea Not started Start the crawl" in words(admin.get(path))
    send(admin, f"{path}/start")
    assert "no spider is running" in admin.get(path).text
    run_spider(database)
    assert "Up to date" in admin.get("/sources").text
    send(admin, f"{path}/pause")
    send(admin, f"{path}/revisit")
    asked = len(kelp.requests)
    run_spider(database)
    assert len(kelp.requests) == asked and "Sea Paused Resume" in words(admin.get(path))


def test_the_dashboard_plots_the_crawl_and_explains_each_address(admin, crawled, kelp):
    for period in "hour", "day", "month":
        assert re.findall(r'aria-label="([^"]+: [^"]+)"', admin.get(f"{crawled}?period={period}").text) == [
            "Pages fetched: On topic 2, Other pages 3",
            "Share on topic: On topic 40%",
            "Queue sizes: waiting 0, waiting, set aside 0, done 5, failed 1",
            "Failures by reason: Page not found 1",
        ]
    listed = words(admin.get(f"{crawled}/addresses?state=done&reason=off_topic&q=SAND"))
    assert f"{kelp.url}/sand It is off topic" in listed and "/kelp" not in listed
    assert "It is gone (status 404)" in admin.get(f"/sources/why?url={kelp.url}/lost").text
    assert "not a web address" in admin.get("/sources/why?url=%00<b>").text
    assert f"127.0.0.1:{kelp.port} 5 0 1" in words(admin.get("/sources/sites"))


def test_a_suspended_host_is_shown_and_can_be_tried_again(admin, database, kelp, monkeypatch):
    monkeypatch.setattr("spider.pipeline.RETRY_SECONDS", (0, 0, 120, 1800))
    monkeypatch.setattr("spider.pipeline.FIRST_SUSPENSION", 600)
    kelp.pages["/robots.txt"] = 503, HTML, ""
    path = create(admin, seeds=kelp.url).location
    send(admin, f"{path}/start")
    run_spider(database)
    assert f"127.0.0.1:{kelp.port} Suspended until" in words(admin.get(path))
    send(admin, f"{path}/retry", host=f"127.0.0.1:{kelp.port}")
    assert "Suspended until" not in admin.get(path).text


def test_a_form_with_errors_names_each_and_keeps_what_was_typed(admin, database):
    reply = create(admin, keywords="kelp\nsand: -1", threshold="nan", seeds="https://a.example/")
    assert (
        reply.status_code == 400 and "line 2: The weight" in reply.text and "https://a.example/" in reply.text
    )
    assert re.search(r'aria-invalid="true"[^>]*name="threshold"', reply.text)
    reply = create(admin, seeds="ftp://a.example/", selector="a[")
    assert "not a web address" in reply.text and "not a valid CSS selector" in reply.text
    assert stored(database) == [] and create(admin).status_code == 302
    assert "Another topic has this name" in create(admin).text


def test_keywords_from_samples_and_a_file_are_shown_before_they_are_saved(admin, database, kelp):
    reply = create(
        admin,
        gather="1",
        keywords="otter: 5",
        sample_urls=f"{kelp.url}/kelp",
        sample_files=(io.BytesIO(documents.pdf(documents.column(["Urchins graze. Urchins"]))), "a.pdf"),
        keywords_file=(io.BytesIO("海带,3\r\n".encode("gbk")), "words.csv"),
    )
    shown = re.search(r'name="keywords"[^>]*>([^<]*)', reply.text)[1]
    assert shown.split()[:4] == ["otter:", "5", "海带:", "3"] and "kelp:" in shown and "urchins:" in shown
    assert stored(database) == []
    path = create(admin, keywords=shown).location.removesuffix("/seeds")
    assert admin.get(f"{path}/keywords.txt").text.startswith("otter\t5\n海带\t3\n")
    assert "a.exe: " in create(admin, name="b", sample_files=(io.BytesIO(b"MZ\x00\x01" * 99), "a.exe")).text


def test_resuming_a_spent_budget_does_not_say_that_it_is_crawled(admin, database, crawled):
    with database.write() as connection:
        connection.execute(tables.topics.update().values(budget=1, active=False))
    send(admin, f"{crawled}/start")
    shown = admin.get(crawled).text
    assert "has spent its budget, so" in shown and "is being crawled" not in shown


def test_a_change_says_what_becomes_of_the_records_and_a_stale_form_overwrites_nothing(
    admin, database, crawled
):
    fields = {"name": "Sea", "mode": "vertical", "keywords": "sand", "shown": version_of(1)}
    send(admin, f"{crawled}/edit", **fields)
    assert "Its 2 records stay" in admin.get(crawled).text
    reply = send(admin, f"{crawled}/edit", **fields | {"keywords": "shells"})
    assert "changed while you edited" in reply.text and "shells" in reply.text
    run_spider(database)
    assert sorted(record.title for record in stock.every_record(database)) == ["Kelp", "Otters", "Sand"]


@pytest.mark.parametrize(("choice", "left"), [("keep", ["Kelp", "Otters"]), ("delete", ["Kelp"])])
def test_deleting_a_topic_spares_what_a_curator_kept(admin, database, crawled, choice, left):
    with database.write() as connection:
        edits.set_status(connection, [stock.every_record(database)[0].id], "kept", "ada@bole.example")
    assert "Delete 1 of them for good The other 1 stay" in words(admin.get(f"{crawled}/delete"))
    send(admin, f"{crawled}/delete", records=choice)
    assert [record.title for record in stock.every_record(database)] == left
    assert admin.get(crawled).status_code == 404


def test_only_sites_that_metasearch_found_are_accepted_and_they_open_nothing(admin, database, searxng, site):
    results = [
        {"url": f"{site.url}/", "title": "<i>Kelp</i>\x00", "content": "kelp"},
        {"url": "https://b.example/"},
    ]
    searxng.otherwise = 200, {"Content-Type": "application/json"}, json.dumps({"results": results})
    seeds = create(admin, keywords="kelp").location
    send(admin, f"{seeds}/find")
    assert "&lt;i&gt;Kelp" in admin.get(seeds).text
    send(admin, f"{seeds}/accept", url=[f"{site.url}/", "https://unfound.example/"])
    assert [(seed.url, seed.source) for seed in stored(database)[0].seeds] == [(f"{site.url}/", "metasearch")]
    assert "private address" in send(admin, f"{seeds}/preview", url=site.url).text and not site.requests
    send(admin, f"{seeds}/remove", url=f"{site.url}/")
    assert stored(database)[0].seeds == ()
    searxng.otherwise = 403, {}, ""
    send(admin, f"{seeds}/find")
    assert "search.formats" in admin.get(seeds).text


def test_a_list_is_previewed_and_then_crawled_as_it_was_shown(admin, database, site):
    site.pages["/list"] = page("Staff", {"/p/1": "Ada Quill", "/p/2": "Bo Marlow", "/list?page=2": "Next"})
    preview, fields = (
        create(admin).location + "/preview",
        {"url": f"{site.url}/list", "selector": "li:first-child"},
    )
    shown = words(send(admin, preview, **fields))
    assert "Entries 1" in shown and "Ada Quill" in shown and "Marlow" not in shown and "list?page=2" in shown
    assert site.paths == ["/list"] and stored(database)[0].seeds == ()
    send(admin, preview, use="1", **fields)
    (topic,) = stored(database)
    assert (topic.mode, topic.selector, topic.seeds[0].url) == ("index", "li:first-child", fields["url"])


def test_a_crawl_that_lacks_a_browser_says_so_and_a_seedless_topic_can_be_paused(admin, database, site):
    site.pages["/"] = '<div id="app"></div><script src="/app.js"></script>'
    send(admin, "/sources/sites/rule?site=127.0.0.1", render="never")
    assert "Never rendered" in words(admin.get("/sources/sites"))
    topic = create(admin, seeds=site.url).location
    send(admin, f"{topic}/start")
    run_spider(database)
    shown = words(admin.get(topic))
    assert "Nothing found" in shown and "need a browser to be read in full: 1" in shown
    assert f"{site.url}/" in words(admin.get(f"{topic}/addresses?state=done&reason=needs_scripts"))
    send(admin, f"{topic}/seeds/remove", url=f"{site.url}/")
    assert "Pause" in words(admin.get(topic))


def test_a_site_is_blocked_slowed_and_fetched_afresh(admin, database, crawled, kelp):
    rule = f"?site={kelp.url}/kelp"
    send(admin, f"/sources/sites/rule{rule}", blocked="y", delay="2.5")
    assert "Blocked Every 2.5 s" in words(admin.get("/sources/sites"))
    assert "has blocked its site" in admin.get(f"/sources/why?url={kelp.url}/new").text
    assert send(admin, f"/sources/sites/rule{rule}", delay="-1").status_code == 400
    send(admin, f"/sources/sites/lift{rule}")
    kelp.pages["/otter"] = page("Otters", text="Otters wrap their pups in kelp.")
    send(admin, f"/sources/sites/afresh{rule}")
    run_spider(database)
    assert "pups" in stock.every_record(database)[1].text
    assert admin.get("/sources/sites/rule?site=not a site").status_code == 302


def test_a_topic_from_its_form_to_its_plots_in_a_browser(bole, database, browser, kelp):
    stock.add_account(database, "admin")
    browser.goto(f"{bole.serve('admin').url}/sources")
    browser.get_by_label("E-mail").fill("admin@bole.example")
    browser.get_by_label("Password").fill(stock.PASSWORD)
    browser.keyboard.press("Enter")
    browser.get_by_role("link", name="New topic").click()
    browser.get_by_label("Pages that match the keywords").check()
    browser.get_by_label("Keywords", exact=True).fill("kelp")
    browser.get_by_label("Seeds", exact=True).fill(kelp.url)
    browser.get_by_label("Topic name").fill("Sea")
    browser.keyboard.press("Enter")
    browser.get_by_role("button", name="Start the crawl").click()
    browser.get_by_role("button", name="Pause").wait_for()
    run_spider(database)
    browser.get_by_role("img", name="Pages fetched: On topic 2").wait_for()  # with no reload


@pytest.mark.postgresql
class TestOnPostgreSQL:
    """The tests that reach each query of these pages."""

    @pytest.fixture
    def overrides(self, postgresql, searxng):
        return postgresql | {"searxng_url": searxng.url}

    test_dashboard = staticmethod(test_the_dashboard_plots_the_crawl_and_explains_each_address)
    test_site_rules = staticmethod(test_a_site_is_blocked_slowed_and_fetched_afresh)
    test_metasearch = staticmethod(test_only_sites_that_metasearch_found_are_accepted_and_they_open_nothing)
    test_deleting = staticmethod(test_deleting_a_topic_spares_what_a_curator_kept)


def test_a_topic_of_people_can_be_read_afresh(admin, database, site):
    site.pages["/"] = 200, HTML | {"ETag": '"1"'}, chinese_profile("陆远舟")
    path = create(admin, preset="talent", seeds=site.url).location
    send(admin, f"{path}/start")
    run_spider(database)
    assert "Read its people afresh" in admin.get(path).text
    send(admin, f"{path}/read-afresh")
    assert "1 addresses wait" in words(admin.get(path))
    run_spider(database)
    assert site.paths == ["/", "/"] and "If-None-Match" not in site.requests[-1].headers
