"""Scans in a crawl."""

import threading
from pathlib import Path

import pytest

from frontend.app import create_app
from shared.exchange.rows import exported
from spider import downloader
from spider.crawler import Crawler, CrawlJob
from tests.support import scans
from tests.support.site import page

PDF, PNG = {"Content-Type": "application/pdf"}, {"Content-Type": "image/png"}
OLD_WORD = Path(__file__).parents[1] / "shared/extract/documents/fixtures/lists.doc"


def scan(words, kind="PDF"):
    picture = scans.english(f"Kelp farming in {words}")
    return (
        200,
        PDF if kind == "PDF" else PNG,
        scans.pdf(picture) if kind == "PDF" else scans.saved(picture, kind),
    )


@pytest.fixture
def may_read(monkeypatch):
    """The OCR waits until this is set."""
    event, read_scan = threading.Event(), downloader.read_scan
    monkeypatch.setattr(downloader, "read_scan", lambda *given: event.wait(120) and read_scan(*given))
    yield event
    event.set()


def test_only_a_scan_whose_link_promises_the_topic_is_read(crawl, site):
    links = {
        "/1.pdf": "Kelp report",
        "/2.pdf": "Canteen menu",
        "/3.png": "Kelp permit",
        "/4.png": "Our staff",
    }
    site.pages = {
        "/": page("Files", links),
        "/1.pdf": scan("Cork"),
        "/2.pdf": scan("Oslo"),
        "/3.png": scan("Dalian", "PNG"),
    }
    crawl(f"{site.url}/", keywords={"kelp": 1})
    assert {"Kelp farming in Cork", "Kelp farming in Dalian"} == set(crawl.titles) - {"Files"}
    assert crawl.outcome(f"{site.url}/2.pdf") == ("done", "unpromising_scan") and "/4.png" not in site.paths


def test_the_sites_other_pages_do_not_wait_and_no_scan_is_lost_past_the_backlog(
    crawl, site, may_read, monkeypatch
):
    def last(_request):
        may_read.set()
        return page("last")

    monkeypatch.setattr("spider.scans.MOST_HELD", 1)
    towns = {"/1.pdf": "Cork", "/2.pdf": "Oslo", "/3.pdf": "Dalian"}
    site.pages = {path: scan(town) for path, town in towns.items()}
    site.pages |= {"/": page("home", [*towns, "/next"]), "/next": page("next", ["/last"]), "/last": last}
    assert len(crawl(f"{site.url}/")) == 6
    assert sorted(site.paths.count(path) for path in towns) == [1, 2, 2]


def test_scans_count_towards_the_budget(crawl, site):
    site.pages = {f"/{n}.pdf": scan(f"bay {n}") for n in range(4)}
    site.pages["/"] = page("home", list(site.pages))
    assert len(crawl(f"{site.url}/", max_pages=2)) == 2 and sum(".pdf" in path for path in site.paths) == 1


def test_a_scan_that_a_stopped_spider_left_is_read_by_the_next(crawl, site, database, may_read):
    site.pages = {"/": page("home", ["/1.pdf"]), "/1.pdf": scan("Cork")}
    crawl(f"{site.url}/", max_pages=1)
    crawler = Crawler(database, CrawlJob(crawl.topic.id, None))
    with crawler.running():
        while crawl.outcome(f"{site.url}/1.pdf") != ("waiting", "awaits_ocr"):
            assert crawler.step()
    may_read.set()
    assert "Kelp farming in Cork" in crawl.go_on()


def test_rtf_and_wps_are_fetched_when_served_as_such(crawl, site):
    site.pages = {
        "/": page("home", ["/a.rtf", "/b.wps", "/c"]),
        "/a.rtf": (200, {"Content-Type": "application/rtf"}, rb"{\rtf1 First notice}"),
        "/b.wps": (200, {"Content-Type": "application/vnd.ms-works"}, OLD_WORD.read_bytes()),
        "/c": (200, {"Content-Type": "application/octet-stream"}, rb"{\rtf1 Second memo}"),
    }
    crawl(f"{site.url}/")
    assert sorted(record.main_page.file_type for record in crawl.records) == ["doc", "html", "rtf", "rtf"]


def test_a_record_says_that_its_text_came_from_ocr(crawl, site, index):
    site.pages = {"/": page("home", ["/1.pdf"]), "/1.pdf": scan("Cork")}
    crawl(f"{site.url}/")
    index.catch_up()
    client = create_app(index).test_client()
    for record in crawl.records:
        is_scan = record.url.endswith(".pdf")
        assert exported(record, whole=False)["ocr"] == is_scan
        assert ("read by OCR" in client.get(f"/record/{record.id}").text) == is_scan
        assert client.get(f"/api/record/{record.id}").json["sources"][0]["ocr"] == is_scan
    assert "read by OCR" in client.get("/?q=kelp").text
