import gzip

import pytest
from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

from shared.fetch import urls
from spider.page_analysis import read_sitemap
from tests.support import documents
from tests.support.site import HTML, page

XML = {"Content-Type": "application/xml"}


def test_frames_refreshes_and_embedded_pdfs_are_followed(crawl, site):
    pdf = {"Content-Type": "application/pdf"}
    site.pages = {
        "/": '<frameset><frame src="left.htm"><frame src="go.htm"></frameset>',
        "/go.htm": '<meta http-equiv="refresh" content="0; url=/new">',
        "/left.htm": page("left")
        + '<div pdfsrc="/a.pdf"></div><script>showVsbpdfIframe("/b.pdf", "100%")</script>',
        "/new": page("new"),
        "/a.pdf": (200, pdf, documents.pdf(documents.column(["Kelp"]))),
        "/b.pdf": (200, pdf, documents.pdf(documents.column(["Sand"]))),
    }
    crawl(f"{site.url}/")
    assert [record.url.removeprefix(site.url) for record in crawl.records] == [
        "/a.pdf",
        "/b.pdf",
        "/left.htm",
        "/new",
    ]


def test_sitemaps_lead_to_pages_that_nothing_links(crawl, site):
    entries = f"<urlset><url><loc>{site.url}/lone?a=1&amp;b=2</loc></url><url><loc>https://else.example/</loc></url></urlset>"
    site.pages = {
        "/robots.txt": (200, {}, "Sitemap: /maps.xml"),
        "/maps.xml": (
            200,
            XML,
            f"<sitemapindex><sitemap><loc>{site.url}/one.xml.gz</loc></sitemap></sitemapindex>",
        ),
        "/one.xml.gz": (200, {"Content-Type": "application/gzip"}, gzip.compress(entries.encode())),
        "/": page("home"),
        "/lone?a=1&b=2": page("lone"),
    }
    assert crawl(f"{site.url}/") == ["home", "lone"] and crawl.address("https://else.example/") is None


def test_nofollow_and_noindex_are_obeyed(crawl, site):
    site.pages = {
        "/": page("home", ["/meta", "/header", "/theirs"]) + '<a rel="nofollow" href="/paid">ad</a>',
        "/meta": page("meta", ["/behind"], head='<meta name="robots" content="noindex">'),
        "/header": (200, HTML | {"X-Robots-Tag": "none"}, page("header", ["/never"])),
        "/theirs": (200, HTML | {"X-Robots-Tag": "otherbot: noindex, nofollow"}, page("theirs")),
        "/behind": page("behind"),
    }
    assert crawl(f"{site.url}/") == ["behind", "home", "theirs"] and not {"/paid", "/never"} & set(site.paths)


def test_copies_become_one_record_under_the_canonical_address(crawl, site):
    same = page("kelp", head='<link rel="canonical" href="/real">')
    site.pages = {
        "/": page("home", ["/print", "/print?utm_source=x#top", "/mirror"]),
        "/print": same,
        "/mirror": same,
        "/real": same,
    }
    assert crawl(f"{site.url}/") == ["home", "kelp"]
    assert (crawl.records[1].url, len(crawl.records[1].pages)) == (f"{site.url}/real", 3)


@examples(max_examples=200, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from([b"\x1f\x8b", b"<loc>", b"</loc>", b"http://a.example/", b"&#0;", b"\n"])
        | st.binary(max_size=6)
    )
)
def test_any_sitemap_gives_only_web_addresses(pieces):
    assert all(
        url.startswith("http://") for url in read_sitemap(b"".join(pieces), "http://site.example/").urls
    )


@pytest.mark.parametrize(
    "answer",
    [
        (200, HTML | {"Refresh": "0; url=/new"}, ""),
        '<script>window.location.href = "/new";</script>',
        "<p>正在跳转，请稍候…</p><script>location.replace('new')</script>",
    ],
    ids=["header", "script", "notice"],
)
def test_a_page_that_only_forwards_is_followed_and_not_stored(crawl, site, answer):
    site.pages = {"/": answer, "/new": page("new")}
    assert crawl(f"{site.url}/") == ["new"] and crawl.outcome(f"{site.url}/") == ("done", "forwards")


def test_a_seed_may_be_a_sitemap(crawl, site):
    site.pages = {
        "/sitemap-staff.xml": (200, XML, f"<urlset><loc>{site.url}/a</loc></urlset>"),
        "/a": page("a"),
    }
    assert crawl(f"{site.url}/sitemap-staff.xml") == ["a"]


def test_a_short_session_number_is_part_of_the_address(crawl, site):
    site.pages = {f"/talks?session_id={n}": page(f"session {n}") for n in (1, 2)}
    site.pages["/"] = page("home", list(site.pages))
    assert crawl(f"{site.url}/") == ["home", "session 1", "session 2"]


def test_a_link_that_was_nofollow_on_one_page_is_followed_from_another(crawl, site):
    site.pages = {"/": page("home", ["/a"]) + '<a rel="nofollow" href="/b">more</a>', "/a": page("a", ["/b"])}
    site.pages["/b"] = page("b")
    assert crawl(f"{site.url}/") == ["a", "b", "home"]


@pytest.mark.parametrize(
    "feed",
    [
        "<rss><channel><item><link><![CDATA[{url}/a]]></link></item></channel></rss>",
        '<feed><link rel="self" href="/self"/><entry><link href="/a" rel="alternate"/></entry></feed>',
    ],
)
def test_a_seeds_feed_is_read_as_a_sitemap(crawl, site, feed):
    site.pages = {
        "/": page("Home", head='<link rel="alternate" type="application/rss+xml" href="/feed/">'),
        "/feed/": (200, {"Content-Type": "application/rss+xml"}, feed.format(url=site.url)),
        "/a": page("Post"),
    }
    assert crawl(f"{site.url}/") == ["Home", "Post"] and "/self" not in site.paths


def test_the_referer_names_the_linking_page_within_a_site_alone(crawl, site):
    site.pages = {"/": page("Home", ["/a"]), "/a": page("A")}
    crawl(f"{site.url}/")
    assert {each.headers.get("Referer") for each in site.requests if each.path == "/a"} == {f"{site.url}/"}
    assert urls.referer("https://a.example/x", "https://b.example/") == {}
    assert urls.referer("https://a.example/x", "http://a.example/") == {}
    assert urls.referer("https://a.example/x", "https://www.a.example/") == {"Referer": "https://a.example/"}
