import gzip

from hypothesis import given
from hypothesis import settings as examples
from hypothesis import strategies as st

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
    assert all(url.startswith("http://") for url in read_sitemap(b"".join(pieces)).urls)
