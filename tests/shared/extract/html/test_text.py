"""How markup becomes lines."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shared.extract.html import read_html


def visible(markup):
    return read_html(markup.encode()).visible_text


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("<p>one\n  <b>tw</b>o<br>three</p>four", "one two\nthree\nfour"),
        ("<ol><li>a<ul><li>b</ul><li><p>c</p><p>d</p></ol>", "• a\n• b\n• c\nd"),
        ("<pre>if a:\n\t<b>b</b>()<br>c</pre>", "if a:\n        b()\nc"),
        ("<table><tr><td>姓&nbsp;名<td>&nbsp;<td><p>王平</p></table>", "姓 名\t王平"),
        ("<table><tr><th>a<th>b<th>c<tr><td>1<br>2<td><td>3</table>", "a\tb\tc\n1 2\t\t3"),
        ("<table><tr><td>left<td><p>one</p><p>two</p></table>", "left\none\ntwo"),
        ("<table><tr><td>left<td><table><tr><td>a<td>b</table></table>", "left\na\tb"),
        ("<a href=a>Home</a><a href=b>News</a>", "Home News"),
        ('<h2>Usage<a href="#usage">¶</a></h2>', "Usage"),
        ("<p>co\u00adop\u200b\ue001</p><p>\u200b</p>", "coop"),
        (
            "a<script>b</script><style>c</style><select><option>d</select><svg><text>e</text></svg><!--f-->",
            "a",
        ),
        ('<p>shown</p><div style="DISPLAY: none">not</div><p hidden>nor</p>', "shown"),
        ('<p>shown</p><p class="hidden md:block">wide</p>', "shown\nwide"),
        ("<ruby>漢<rt>kan</rt></ruby>字", "漢字"),
    ],
)
def test_lines(markup, text):
    assert visible(markup) == text


@pytest.mark.parametrize(
    "mask",
    [
        '<a href="/cdn-cgi/l/email-protection#a1"><span data-cfemail="a1">[email&#160;protected]</span></a>',
        '<a href="/cdn-cgi/l/email-protection#a1c0e1">[email&#160;protected]</a>',
        f'<span style="display:none">{"9f3a" * 16}</span>',
        f'<div style="display:none">{"9f3a" * 16}</div>',
        f'<span _tsites_encrypt_field="_tsites_encrypt_field">{"9f3a" * 16}</span>',
    ],
)
def test_an_address_hidden_from_robots_leaves_no_trace(mask):
    content = read_html(f"<p>Email: {mask}</p>".encode(), url="http://uni.example/")
    assert (content.text, content.visible_text, content.mailto, content.links) == ("Email:", "Email:", [], [])


def test_an_address_split_by_a_decoy_is_not_put_together():
    assert "mq@uni.example" not in visible('mq<span style="display:none">nospam</span>@uni.example')


def test_a_checksum_in_the_open_is_text():
    assert visible(f"<p>{'9f3a' * 16}</p>") == "9f3a" * 16


@pytest.mark.parametrize(
    ("head", "encoding", "content_type"),
    [
        ("<meta charset=gb2312>", "gbk", "text/html"),
        ("<meta charset=utf-8>", "gbk", "text/html; charset=GBK"),
        ("<meta charset=gbk>", "utf-8-sig", None),
        ("", "gbk", None),
        ("", "utf-8", None),
    ],
)
def test_encodings(head, encoding, content_type):
    line = "王喆，示例大学法学院教授，主要研究方向为刑事诉讼法学。"
    assert read_html(f"{head}<p>{line}".encode(encoding), content_type=content_type).text == line


@pytest.mark.parametrize("opening", ["<div>", "<span>", "<ul class=nav><li>a", "<table><tr><td>a"])
def test_depth_is_no_trouble(opening):
    assert "bottom" in visible(opening * 1500 + "bottom")


FRAGMENTS = st.sampled_from(
    [
        *(
            f"<{slash}{tag}>"
            for slash in ("", "/")
            for tag in ("p", "div", "li", "ul", "h1", "pre", "a", "nav")
        ),
        *("9f3a" * 8, "<td hidden>", "<table hidden>", "<tr hidden>"),
        *("<table>", "</table>", "<tr>", "<td>", "<th>", "<br>", "<title>", "</title>", "<svg>", "<math>"),
        *("<a href=x>", "<a href>", "<a href='//['>", "<base href=y/>", "<object>", "<frameset>", "<iframe>"),
        *("<div hidden>", "<span hidden>", "<div class=tab>", "<div class=' '>", "<p itemscope itemprop=a>"),
        *("<meta name content>", "<footer>" + "<a href=z>z</a>" * 7, "<div class=main>", "<p pdfsrc>"),
        *(
            "word ",
            "A sentence, with some length to it. ",
            "教授。",
            "a@b.example",
            "¶",
            "\t",
            "\n",
            "\0",
            "😀",
        ),
    ]
)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(FRAGMENTS, max_size=60))
def test_any_markup_gives_well_formed_content(fragments):
    content = read_html("".join(fragments).encode(), url="http://uni.example/")
    lines = content.text.split("\n") if content.text else []
    assert all(line.strip() for line in lines)
    assert set(content.headings) <= set(lines)
    assert set(content.text.split()) <= set(content.visible_text.split())
    assert all(link.url.startswith("http://") and "#" not in link.url for link in content.links)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.binary(max_size=200))
def test_any_bytes_can_be_read(data):
    read_html(data).text.encode()
