import pytest

from shared.curation.why import why
from shared.fetch.browser.results import Drawn
from shared.fetch.site_rules import Rule
from shared.store import sites
from spider.render_policy import HOST_PROBES, RenderPolicy
from tests.support.site import filler, page

LATER = "<ul id=list></ul><script>$.get('/rows', rows => $('#list').html(rows))</script>"


def rendered(policy, urls, signs, gained):
    chosen = []
    for url in urls:
        if policy.wants(url, signs):
            chosen.append(url)
            policy.learn(url, signs, gained(url))
    return chosen


def test_a_few_probes_tell_the_folders_where_rendering_pays():
    policy, signs = RenderPolicy(), ["?empty div list"]
    urls = [f"http://a.example/{folder}/{n}.htm" for n in range(40) for folder in ("news", "staff")]
    chosen = rendered(policy, urls, signs, lambda url: {filler(url)} if "staff" in url else set())
    assert [sum(folder in url for url in chosen) for folder in ("news", "staff")] == [3, 40]


def test_pages_that_were_passed_over_are_named_once_rendering_proves_to_pay():
    policy, signs = RenderPolicy(), ["?empty div papers"]
    urls = [f"http://a.example/staff/{n}.htm" for n in range(12)]
    chosen = rendered(policy, urls, signs, lambda url: set() if url in urls[:2] else {filler(url)})
    assert sorted([*chosen, *policy.missed(urls[-1], signs)]) == sorted(urls)


def test_what_every_page_gains_alike_is_not_worth_rendering_each():
    urls = [f"http://a.example/{n}.htm" for n in range(90)]
    assert len(rendered(RenderPolicy(), urls, ["?empty ul nav"], lambda _: {"http://a.example/menu"})) == 7


def test_a_templates_empty_box_is_probed_only_so_often_on_a_host():
    urls = [f"http://a.example/{'x' * (1 + n % 12)}/{n}.htm" for n in range(90)]
    assert len(rendered(RenderPolicy(), urls, ["?empty div box"], lambda _: set())) == HOST_PROBES


@pytest.fixture
def drawn(monkeypatch):
    """The addresses that a browser was asked to draw."""
    asked = []

    def draw(_self, order):
        asked.append(order.document.url)
        return Drawn(order.document.body + f"<p>{filler('later')}</p>".encode(), is_whole=True)

    monkeypatch.setattr("shared.fetch.browser.renderer.Renderer.draw", draw)
    monkeypatch.setattr("shared.fetch.browser.renderer.find_chromium", lambda _settings: "chromium")
    return asked


def test_ordinary_pages_start_no_browser_unless_a_rule_says_so(crawl, site, drawn, database):
    site.otherwise = lambda request: page(request.path, ["/a"], head='<script src="/jquery.js"></script>')
    assert crawl(f"{site.url}/") == ["/", "/a"] and not drawn
    with database.write() as connection:
        sites.keep(connection, Rule("127.0.0.1", render=True))
    crawl.go_on()
    assert len(drawn) == 2


@pytest.mark.parametrize("overrides", [{"render": "never"}])
def test_a_page_that_lacked_a_browser_says_so_and_is_fetched_again_once_there_is_one(
    crawl, site, drawn, database
):
    site.pages["/"] = page("People") + LATER
    assert crawl(f"{site.url}/") == ["People"] and not drawn
    assert "need a browser" in (said := why(database, site.url)[0].by_topic["test"]) and "Set render" in said
    database.settings = database.settings.model_copy(update={"render": "auto"})
    crawl.go_on()
    assert "rendered in a browser" in why(database, site.url)[0].by_topic["test"]


@pytest.mark.parametrize(
    ("box", "code", "is_drawn"),
    [
        ('<ul id="list"></ul>', "$('.menu').hover(show); $.get('/hits', n => $('#hits').html(n))", False),
        ('<ul id="list"></ul>', "$('#list').hide()", False),
        ('<ul id="list"></ul>', "import('./chunk.js')", True),
        ('<ul id="list"></ul><script>start("list")</script>', "function start(id) {}", True),
        ('<div id="jsxx"></div>', "$.get('/q', rows => $('#jsxx').html(rows))", True),
        ('<div id="szdw"><img src="/loading.gif"></div>', "$('#szdw').load('/q')", True),
        ('<table id="tb"><tr><th>姓名</table>', "$.get('/q', rows => $('#tb').append(rows))", True),
        ("", "document.write('<li><a href=/1>x</a>')", True),
    ],
)
def test_a_sites_own_script_is_read_once_and_says_if_a_browser_is_worth_starting(
    crawl, site, drawn, box, code, is_drawn
):
    body = f"{box}{f'<p>{filler(1)}</p>' * 6}<script src='/js/site.js'></script></body>"
    site.otherwise = lambda request: page(request.path, ["/a", "/b"]).replace("</body>", body)
    site.pages["/js/site.js"] = 200, {"Content-Type": "text/javascript"}, code
    crawl(f"{site.url}/")
    assert bool(drawn) == is_drawn and site.paths.count("/js/site.js") == 1
