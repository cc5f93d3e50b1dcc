import time
from dataclasses import replace

import pytest

from shared.store import tables, topics
from tests.support.site import HTML, filler, page

TEXT = filler("kelp")


@pytest.fixture
def stored(crawl, site):
    site.pages = {"/": page("home", ["/a"]), "/a": page("kelp")}
    crawl(f"{site.url}/")
    return lambda: crawl.records[1]


def test_a_page_is_revisited_when_due_with_a_conditional_request(crawl, site, database):
    validators = {"ETag": '"one"', "Last-Modified": "Mon, 01 Jan 2024 00:00:00 GMT"}
    site.pages["/"] = lambda request: (
        (304, {}, "")
        if request.headers["If-None-Match"] == '"one"'
        else (200, HTML | validators, page("kelp"))
    )
    crawl(f"{site.url}/", recrawl_days=7, budget=1)
    crawl.go_on()
    (before,) = crawl.records
    assert site.paths == ["/"] and crawl.address(f"{site.url}/").due_at == pytest.approx(
        time.time() + 7 * 86400, abs=3600
    )
    with database.write() as connection:
        connection.execute(tables.addresses.update().values(due_at=1))
    crawl.go_on()
    (after,) = crawl.records
    asked = [each for each in site.requests if each.path == "/"]
    assert asked[1].headers["If-Modified-Since"] == validators["Last-Modified"]
    assert (after.text, after.version) == (before.text, before.version) and after.pages[
        0
    ].last_seen > before.pages[0].last_seen


def test_a_changed_page_updates_its_record(crawl, site, stored):
    before = stored().id
    site.pages["/a"] = page("kelp", text="New findings.")
    crawl.again()
    assert stored().id == before and "New findings." in stored().text


@pytest.mark.parametrize(
    "answer",
    [
        (404, HTML, ""),
        (302, {"Location": "/error/404.htm"}, ""),
        "<title>系统提示</title><p>抱歉，该页面不存在！</p>",
        page("Oops", text="Sorry, that page could not be found."),
    ],
    ids=["404", "redirect", "zh", "en"],
)
def test_a_page_that_is_gone_is_flagged_until_it_returns_and_never_overwritten(crawl, site, stored, answer):
    original, site.pages["/a"] = site.pages["/a"], answer
    crawl.again()
    assert stored().is_gone and TEXT in stored().text and stored().is_searchable
    site.pages["/a"] = original
    crawl.again()
    assert not stored().is_gone


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ((500, HTML, ""), "server_error"),
        ("<p>系统维护中，请稍后访问。</p>", "maintenance"),
        ('<title>统一身份认证</title><form>用户名<input> 密码<input type="password"></form>', "sign_in"),
        ((401, HTML, ""), "sign_in"),
        ('<p>请输入验证码下载附件</p><img src="/code">', "captcha"),
        ((403, HTML, "<title>Just a moment...</title>"), "captcha"),
        ('<meta name="robots" content="noindex"><title>Verify you are human</title>', "captcha"),
        ('<title>App</title><div id="app"></div><script src="/app.js"></script>', "needs_scripts"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isidentifier() else "",
)
@pytest.mark.parametrize("overrides", [{"render": "never"}], ids=[""])
def test_an_outage_or_a_wall_is_recorded_and_changes_nothing(
    crawl, site, stored, quick_retries, answer, reason
):
    before = stored()
    site.pages["/a"] = answer
    crawl.again()
    assert crawl.address(f"{site.url}/a").reason == reason and stored() == before


def test_a_page_that_moved_keeps_its_record(crawl, site, stored):
    before = stored().id
    site.pages |= {"/a": (301, {"Location": "/b"}, ""), "/b": site.pages["/a"]}
    crawl.again()
    assert (len(crawl.records), stored().id, stored().url) == (2, before, f"{site.url}/b")


def test_a_page_that_turns_noindex_leaves_search(crawl, site, stored):
    site.pages["/a"] = page("kelp", head='<meta name="robots" content="noindex">')
    crawl.again()
    assert not stored().is_searchable and not stored().text


def test_something_off_topic_at_the_address_does_not_overwrite(crawl, site):
    site.pages["/"] = page("Kelp")
    crawl(f"{site.url}/", keywords={"kelp": 1})
    site.pages["/"] = page("This domain is for sale")
    assert crawl.again() == ["Kelp"] and crawl.records[0].is_gone


def test_a_seed_that_was_taken_away_is_not_revisited(crawl, site, new_site, database):
    other = new_site()
    site.pages["/"], other.pages["/"] = page("kept"), page("dropped")
    crawl(f"{site.url}/", f"{other.url}/", include=[f":{site.port}/"])
    with database.write() as connection:
        topics.revise(connection, crawl.topic, replace(crawl.topic, seeds=crawl.topic.seeds[:1]))
    assert crawl.again() == ["dropped", "kept"]
    assert crawl.outcome(f"{other.url}/") is None
