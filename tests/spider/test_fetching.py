import threading
import time
from itertools import pairwise

import pytest

from shared.store import crawl_report
from shared.topic.reasons import explain_host
from spider import pipeline
from tests.support import documents
from tests.support.site import HTML, page

TEXT = {"Content-Type": "text/plain"}


def gaps(site):
    return [later.at - earlier.at for earlier, later in pairwise(site.requests)]


def troubled(crawl):
    with crawl.database.read() as connection:
        return crawl_report.troubled_hosts(connection, crawl.topic.id)


def test_robots_txt_holds_at_every_hop_and_the_spider_names_itself(crawl, site):
    site.pages = {
        "/robots.txt": (
            200,
            TEXT,
            "\ufeffUser-agent: *\nDisallow: /\n\nUser-agent: bole\nDisallow: /closed\nDisallow: /*.php$",
        ),
        "/": page("home", ["/closed/a", "/a.php", "/hop", "/open"]),
        "/hop": (302, {"Location": "/closed/b"}, ""),
        "/open": page("open"),
    }
    assert crawl(f"{site.url}/") == ["home", "open"] and sorted(site.paths) == ["/", "/hop", "/open"]
    assert crawl.outcome(f"{site.url}/closed/b") == ("done", "robots")
    assert all("Bole/" in each.headers["User-Agent"] for each in site.requests)


def test_nothing_is_fetched_while_robots_txt_fails(crawl, site, quick_retries):
    site.pages = {"/robots.txt": (503, TEXT, ""), "/": page("home")}
    assert crawl(f"{site.url}/") == [] and site.paths == []


@pytest.mark.parametrize(("rules", "fields"), [("User-agent: *\nCrawl-delay: 0.3", {}), ("", {"delay": 0.3})])
def test_a_host_is_never_asked_too_soon(crawl, site, rules, fields):
    site.pages = {
        "/robots.txt": (200, TEXT, rules),
        "/": page("home", ["/a", "/b"]),
        "/a": (301, {"Location": "/c"}, ""),
    }
    crawl(f"{site.url}/", **fields)
    assert len(site.paths) == 4 and min(gaps(site)) >= 0.3


def test_retry_after_pauses_the_whole_host(crawl, site):
    answers = iter([(429, {"Retry-After": "2"}, ""), page("busy")])
    site.pages = {
        "/": page("home", ["/busy", "/other"]),
        "/busy": lambda _: next(answers),
        "/other": page("other"),
    }
    assert crawl(f"{site.url}/") == ["busy", "home", "other"]
    refused = next(place for place, each in enumerate(site.requests) if each.path == "/busy")
    assert gaps(site)[refused] >= 2


def test_a_passing_error_is_retried_and_a_lasting_one_waits_longer(crawl, site, quick_retries):
    answers = iter([(500, HTML, ""), None, page("third time")])
    site.pages = {
        "/": page("home", ["/shaky", "/broken"]),
        "/shaky": lambda _: next(answers),
        "/broken": (500, HTML, ""),
    }
    assert crawl(f"{site.url}/") == ["home", "third time"]
    broken = crawl.address(f"{site.url}/broken")
    assert (broken.state, broken.reason, broken.attempts) == (
        "waiting",
        "server_error",
        3,
    ) and broken.due_at > time.time()


def test_a_host_that_keeps_refusing_is_suspended_for_a_growing_time(crawl, site, quick_retries):
    site.close()
    crawl(f"{site.url}/")
    (first,) = troubled(crawl)
    crawl.go_on()
    (second,) = troubled(crawl)
    assert second.suspended_until - first.suspended_until >= 3 * pipeline.FIRST_SUSPENSION
    assert "is suspended until" in explain_host(second) and "refused" in explain_host(second)


def test_a_slow_host_holds_up_no_other(crawl, new_site):
    slow, quick, quick_is_done = new_site(), new_site(), threading.Event()
    slow.pages["/"] = lambda _: page("waited" if quick_is_done.wait(25) else "gave up")
    quick.pages = {f"/{n}": page(f"quick {n}", [f"/{n + 1}"]) for n in range(5)}
    quick.pages["/5"] = lambda _: quick_is_done.set() or page("last")
    assert "waited" in crawl(f"{slow.url}/", f"{quick.url}/0")


def test_a_second_loopback_server_is_never_reached(crawl, site, new_site):
    other = new_site()
    site.pages = {
        "/": page("home", [f"{other.url}/a", "/hop"]),
        "/hop": (302, {"Location": f"{other.url}/b"}, ""),
    }
    assert crawl(f"{site.url}/") == ["home"] and not other.requests
    assert crawl.outcome(f"{other.url}/b") == ("failed", "private_address")


def test_a_cookie_gate_opens_and_a_redirect_loop_ends(crawl, site):
    site.pages = {
        "/": page("home", ["/guarded", "/ping"]),
        "/guarded": lambda request: (
            page("inside") if request.headers.get("Cookie") else (302, {"Location": "/gate"}, "")
        ),
        "/gate": (302, {"Location": "/guarded", "Set-Cookie": "ok=1"}, ""),
        "/ping": (302, {"Location": "/pong"}, ""),
        "/pong": (302, {"Location": "/ping"}, ""),
    }
    assert crawl(f"{site.url}/") == ["home", "inside"]
    assert ("failed", "redirect_loop") in [crawl.outcome(f"{site.url}/{path}") for path in ("ping", "pong")]


def test_documents_are_read_and_other_downloads_dropped(crawl, site):
    stream = {"Content-Type": "application/octet-stream"}
    site.pages = {
        "/": page("home", ["/get?1", "/get?2", "/photo.JPG", "/film", "/bad.pdf"]),
        "/get?1": (200, stream, documents.pdf(documents.column(["Kelp in a PDF file."]))),
        "/get?2": (200, stream, b"MZ\x90\x00"),
        "/film": (200, {"Content-Type": "video/mp4"}, b"\x00"),
        "/bad.pdf": (200, {"Content-Type": "application/pdf"}, b"%PDF-1.4 cut short"),
    }
    crawl(f"{site.url}/")
    assert [record.main_page.file_type for record in crawl.records] == [
        "html",
        "pdf",
    ] and "/photo.JPG" not in site.paths
    reasons = [crawl.address(f"{site.url}/{path}").reason for path in ("get?2", "film", "bad.pdf")]
    assert reasons == ["not_a_document", "not_a_document", "damaged"]


def test_a_run_of_broken_pages_does_not_close_the_site(crawl, site, monkeypatch):
    monkeypatch.setattr("spider.pipeline.RETRY_SECONDS", (120,) * 4)
    site.pages = {f"/broken/{n}": (502, HTML, "") for n in range(5)} | {
        f"/{n}": page(f"{n}") for n in range(4)
    }
    site.pages["/"] = page("home", list(site.pages))
    assert crawl(f"{site.url}/") == ["0", "1", "2", "3", "home"] and len(site.paths) == 10


def test_a_host_that_refuses_every_page_is_left_in_peace(crawl, site, monkeypatch):
    monkeypatch.setattr("spider.pipeline.FIRST_SUSPENSION", 600)
    site.pages, site.otherwise = {"/": page("home", [f"/{n}" for n in range(30)])}, (403, HTML, "Forbidden")
    crawl(f"{site.url}/")
    assert len(site.paths) < 15 and "403" in explain_host(troubled(crawl)[0])


@pytest.mark.parametrize("overrides", [{"fetch_seconds": 3}])
def test_a_page_that_hangs_is_waited_for_once(crawl, site):
    is_over = threading.Event()
    site.pages = {
        "/": page("home", ["/hangs", "/a"]),
        "/hangs": lambda _: is_over.wait(60) and None,
        "/a": page("a"),
    }
    titles = crawl(f"{site.url}/")
    is_over.set()
    assert titles == ["a", "home"] and site.paths.count("/hangs") == 1
    assert crawl.outcome(f"{site.url}/hangs") == ("waiting", "timeout")


def test_a_server_that_keeps_naming_a_time_is_asked_at_that_time(crawl, site):
    answers = iter([(503, {"Retry-After": "0.2"}, "")] * 4 + [page("at last")])
    site.pages["/"] = lambda _: next(answers)
    assert crawl(f"{site.url}/") == ["at last"]


def test_a_page_that_insists_on_a_session_id_is_stored_without_it(crawl, site):
    site.pages = {"/a": (302, {"Location": "/a;jsessionid=AB12"}, ""), "/a;jsessionid=AB12": page("inside")}
    assert crawl(f"{site.url}/a", delay=0.2) == ["inside"] and min(gaps(site)) >= 0.2
    assert crawl.records[0].url == f"{site.url}/a"


def test_a_short_article_about_errors_or_with_a_sign_in_box_is_no_notice(crawl, site):
    advice = "先检查网址是否拼写正确，再看看网站有没有改版，最后可以联系管理员。" * 5
    site.pages = {
        "/how": page("如何处理页面不存在的错误", text=advice),
        "/box": page("使用指南", text=advice) + '<form>请登录<input type="password"></form>',
        "/notice": page("页面不存在", text=advice),
    }
    assert crawl(*(site.url + path for path in site.pages)) == ["使用指南", "如何处理页面不存在的错误"]
