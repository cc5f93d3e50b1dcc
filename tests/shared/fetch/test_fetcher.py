import gzip
import random
import socket
import time
import zlib
from base64 import b64encode

import pytest

from shared.fetch.compression import unpacked
from shared.fetch.failure import FetchFailure
from shared.fetch.fetcher import Fetcher, Reply
from shared.fetch.robots import header_directives
from tests.support.site import HTML, filler


@pytest.fixture
def get(settings):
    def get(url, granted=True, **changes):
        with Fetcher(settings.model_copy(update=changes)) as fetcher:
            fetcher.guard.grant([url] if granted else [])
            return fetcher.follow(url)

    return get


def failure(get, *arguments, **options):
    with pytest.raises(FetchFailure) as raised:
        get(*arguments, **options)
    return raised.value


@pytest.mark.parametrize(
    "start",
    [b"HTTP/1.1 200 OK\r\nX-Slow: ", b"HTTP/1.1 200 OK\r\nConnection: close\r\n\r\n"],
    ids=["head", "body"],
)
def test_a_dripping_reply_meets_the_deadline(get, site, start):
    def drip(request):
        request.wfile.write(start)
        for _ in range(600):
            request.wfile.write(b"x")
            time.sleep(0.05)

    site.pages["/"] = drip
    assert failure(get, f"{site.url}/", fetch_seconds=0.5).reason == "timeout"


def test_the_limit_is_on_the_unpacked_size(get, site):
    site.pages["/"] = 200, HTML | {"Content-Encoding": "gzip"}, gzip.compress(b" " * 3_000_000)
    assert len(get(f"{site.url}/", max_file_mb=3).body) == 3_000_000
    assert failure(get, f"{site.url}/", max_file_mb=2).reason == "oversized"


def test_a_reply_that_is_cut_short_is_no_page(get, site):
    site.pages["/"] = lambda request: (
        request.wfile.write(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n<p>half") and None
    )
    assert failure(get, f"{site.url}/").reason == "broken_reply"


def test_escapes_and_a_redirects_own_bytes_reach_the_server(get, site):
    site.pages = {
        "/a%252Fb?n=%7E%D5": (302, {"Location": "/张".encode("gbk").decode("latin-1")}, ""),
        "/%D5%C5": "there",
    }
    assert get(f"{site.url}/a%252Fb?n=%7E%D5").body == b"there"


def test_escapes_are_not_respelt(get, site):
    site.pages["/%e4%b8%ad%20?a[]=1|2&b=100%"] = "as written"
    assert get(f"{site.url}/%e4%b8%ad%20?a[]=1|2&b=100%").body == b"as written"


def test_early_hints_are_not_the_reply(get, site):
    site.pages["/"] = lambda request: (
        request.wfile.write(b"HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\n") and "real"
    )
    assert get(f"{site.url}/").body == b"real"


@pytest.mark.parametrize("label", ["gzip", "deflate", "GZIP", "utf-8"])
def test_a_body_is_unpacked_by_what_it_is(label):
    chance = random.Random(label)
    for size in 1, 3, 40, 900, 30_000:
        plain = f"<p>{filler(size, size)}".encode()
        half, bare = len(plain) // 2, zlib.compress(plain, wbits=-15)
        packed = [gzip.compress(plain) + b"\n", gzip.compress(plain[:half]) + gzip.compress(plain[half:])]
        for sent in [plain, *packed, zlib.compress(plain), bare] if label != "utf-8" else [plain]:
            step = chance.choice([1, 7, 5000, 10**6]) if size < 1000 else 70_000
            chunks = (sent[at : at + step] for at in range(0, len(sent), step))
            assert b"".join(unpacked(chunks, label)) == plain


def test_a_plain_page_that_is_called_gzip_is_read_and_a_damaged_one_is_not(get, site):
    site.pages["/"] = 200, HTML | {"Content-Encoding": "gzip"}, "<p>Kelp</p>"
    site.pages["/bad"] = 200, HTML | {"Content-Encoding": "gzip"}, gzip.compress(b"Kelp")[:10] + b"\xff" * 30
    assert get(f"{site.url}/").body == b"<p>Kelp</p>"
    assert failure(get, f"{site.url}/bad").reason == "broken_reply"


def test_each_robots_header_stands_alone(get, site):
    site.pages["/"] = 200, {"X-Robots-Tag": "googlebot: noarchive, nofollow", "x-robots-tag": "noindex"}, "a"
    assert header_directives(get(f"{site.url}/").headers) == {"noindex"}
    assert not header_directives({"X-Robots-Tag": "max-image-preview: none"})


def test_a_name_that_resolves_to_loopback_is_refused_and_the_setting_named(get, site):
    refusal = failure(get, f"http://localhost:{site.port}/", granted=False)
    assert "allow_private" in str(refusal) and not site.requests


def test_the_address_that_was_checked_is_the_one_connected_to(get, site, monkeypatch):
    looked_up, real = [], socket.getaddrinfo
    monkeypatch.setattr(
        socket,
        "getaddrinfo",
        lambda host, *rest, **options: looked_up.append(host) or real("127.0.0.1", *rest, **options),
    )
    site.pages["/"] = "here"
    assert get(f"http://once.example:{site.port}/").body == b"here" and looked_up.count("once.example") == 1


def test_a_proxy_is_used_and_the_guard_checks_the_target(get, site, new_site):
    target = new_site()
    site.pages[f"{target.url}/"] = "by proxy"
    assert get(f"{target.url}/", proxy=site.url).body == b"by proxy"
    assert failure(get, f"{target.url}/", granted=False, proxy=site.url).reason == "private_address"
    assert len(site.requests) == 1 and not target.requests


def test_a_proxy_gets_its_password(get, site, new_site):
    target = new_site()
    site.otherwise = "by proxy"
    get(f"{target.url}/", proxy=f"http://ada:p%40ss@127.0.0.1:{site.port}")
    assert site.requests[0].headers["Proxy-Authorization"] == "Basic " + b64encode(b"ada:p@ss").decode()


def test_a_connection_is_used_again_but_not_after_a_dropped_download(settings, site):
    ports = []
    site.otherwise = lambda request: (
        ports.append(request.client_address[1])
        or (
            (200, {"Content-Type": "video/mp4"}, b"x" * 999) if request.path == "/film" else (404, {}, "none")
        )
    )
    with Fetcher(settings) as fetcher:
        fetcher.guard.grant([site.url])
        fetcher.get(f"{site.url}/a")
        with pytest.raises(FetchFailure):
            fetcher.get(f"{site.url}/film")
        assert fetcher.get(f"{site.url}/b").body == b"none"
    assert ports[0] == ports[1] != ports[2]


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": "7"}, 7),
        ({"Retry-After": "Mon, 01 Jan 2001 00:01:00 GMT", "Date": "Mon, 01 Jan 2001 00:00:00 GMT"}, 60),
        ({"Retry-After": "Mon, 01 Jan 2001 00:01:00 GMT"}, 0),
        ({"Retry-After": "soon"}, None),
    ],
)
def test_retry_after_is_counted_on_the_servers_clock(headers, seconds):
    assert Reply("https://site.example/", 503, headers).retry_after == seconds


def test_a_reply_may_have_hundreds_of_headers(get, site):
    site.pages["/"] = 200, HTML | {f"X-Asset-{n}": "a" for n in range(300)}, "<p>Kelp</p>"
    assert get(site.url + "/").body == b"<p>Kelp</p>"


def test_xml_is_read_only_if_it_is_a_page_or_a_feed(get, site):
    for path, root in ("/page", "html"), ("/feed", "rss"), ("/data", "rows"):
        site.pages[path] = 200, {"Content-Type": "text/xml"}, f'<?xml version="1.0"?><{root}></{root}>'
    assert get(site.url + "/page").status == get(site.url + "/feed").status == 200
    assert failure(get, site.url + "/data").reason == "not_a_document"
