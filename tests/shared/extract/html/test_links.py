import pytest
from ada_url import join_url
from hypothesis import given, settings
from hypothesis import strategies as st

from shared.errors import BoleError
from shared.extract.html import read_html
from shared.extract.html.links import Resolver
from shared.extract.html.page import FlatPage
from shared.extract.reading import LinkNeeds

URL = "http://uni.example/a/page.htm"


def links(markup, url=URL, **options):
    return read_html(markup.encode(), url=url, **options).links


@pytest.mark.parametrize(
    ("markup", "path", "kind"),
    [
        ('<a href=" b.htm#top ">x</a>', "/a/b.htm", "anchor"),
        ('<a href="/a%252Fb?n=%D5%C5">x</a>', "/a%252Fb?n=%D5%C5", "anchor"),
        ('<base href="/sz/"><a href="1.htm">x</a>', "/sz/1.htm", "anchor"),
        ("""<a href="javascript:window.open('w.htm', 'w')">x</a>""", "/a/w.htm", "anchor"),
        ('<map><area href="m.htm"></map>', "/a/m.htm", "anchor"),
        ('<span hidden><a href="h.htm">x</a></span>', "/a/h.htm", "anchor"),
        ('<frameset><frame src="cv.htm"></frameset>', "/a/cv.htm", "frame"),
        ('<iframe src="cv.htm"></iframe>', "/a/cv.htm", "frame"),
        ("<META HTTP-EQUIV=REFRESH CONTENT=\"0; URL='/new/'\">", "/new/", "refresh"),
        ('<embed src="cv.pdf">', "/a/cv.pdf", "embed"),
        ('<object type="application/pdf" data="get?id=1"></object>', "/a/get?id=1", "embed"),
        ('<div pdfsrc="/_upload/cv.pdf"></div>', "/_upload/cv.pdf", "embed"),
        ('<script>showVsbpdfIframe("/__local/cv.pdf","100%")</script>', "/__local/cv.pdf", "embed"),
    ],
)
def test_kinds_of_link(markup, path, kind):
    assert [(link.url, link.kind) for link in links(markup)] == [(f"http://uni.example{path}", kind)]


def test_what_leads_nowhere_is_skipped():
    hrefs = ["http://[主页", "javascript:go()", "#top", "", " ", "tel:1", "ftp://uni.example/"]
    markup = "".join(f'<a href="{href}">x</a>' for href in hrefs)
    assert links(markup + '<embed src="a.swf"><meta http-equiv=refresh content="30">') == []


def test_without_an_address_only_absolute_links_are_given():
    found = links('<a href="b">x</a><a href="/c">x</a><a href="https://uni.example">x</a>', url="")
    assert [link.url for link in found] == ["https://uni.example/"]


def test_anchor_falls_back_to_title_then_image():
    markup = (
        '<a href=1 title=t> Tom\n<b>Marsh</b></a><a href=2 title="Mira"></a><a href=3><img alt="王平"></a>'
    )
    assert [link.anchor for link in links(markup)] == ["Tom Marsh", "Mira", "王平"]


def test_context_is_the_words_around():
    (in_row,) = links("<table><tr><td><a href=1>王平</a><td>教授</table><p>其他")
    (in_prose,) = links(f"<p>{'far ' * 90}see my <a href=1>CV</a> for more{' away' * 90}")
    assert in_row.context == "王平 教授"
    assert "see my CV for more" in in_prose.context and len(in_prose.context) < 150


def test_relations():
    found = links('<link rel=next href=2><a href=3 rel="NoFollow noopener">x</a><a href=4 rel=next>y</a>')
    flags = {link.url[-1]: (link.nofollow, link.rel_next) for link in found}
    assert flags == {"2": (False, True), "3": (True, False), "4": (False, True)}


def test_a_long_menu_gives_its_links_outside_the_body():
    items = "".join(f'<li><a href="/{n}"><svg><title>icon</title></svg>Item {n}</a>' for n in range(8))
    found = links(f"<nav><ul>{items}</ul></nav><p>Some words, and then <a href=cv>a CV</a>.")
    assert [(link.anchor, link.in_body) for link in found[-2:]] == [("Item 7", False), ("a CV", True)]


@pytest.mark.parametrize("selector", ["ul.news", ".news a"])
def test_a_selector_marks_links_in_or_at_its_matches(selector):
    found = links("<a href=1>a</a><ul class=news><li><a href=2>b</a></ul>", link_needs=LinkNeeds(selector))
    assert [link.selected for link in found] == [False, True]


def test_a_bad_selector_is_named():
    with pytest.raises(BoleError, match=r"ul\[\["):
        links("<p>", link_needs=LinkNeeds("ul[["))


def test_mailto_gives_bare_addresses():
    markup = b'<a href="MAILTO:mq%40uni.example,tm@uni.example?subject=x">Write</a>'
    markup += b'<a href="mailto:mq AT uni">x</a>'
    assert [link.url for link in read_html(markup).mailto] == ["mq@uni.example", "tm@uni.example"]


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(
    st.sampled_from(["/", "//", "http://uni.example", "https://a..example/", "http://xn--a.example/"]),
    st.text("aZ0./?&=:~-_+,%\\ ", max_size=10),
)
def test_the_shortcut_for_plain_addresses_agrees_with_the_url_standard(start, rest):
    try:
        expected = join_url(URL, start + rest)
    except ValueError:
        expected = None
    assert Resolver(FlatPage(), URL).resolve(start + rest) == expected


def test_a_query_is_sent_in_the_pages_own_encoding():
    page = '<meta charset="gbk"><a href="/人?n=张三&k=%D5">x</a>'.encode("gbk")
    assert read_html(page, url=URL).links[0].url == "http://uni.example/%E4%BA%BA?n=%D5%C5%C8%FD&k=%D5"
