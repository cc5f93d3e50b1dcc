"""Which lines are the body, on pages shaped like real ones."""

import numpy as np
import pytest

from shared.extract.html import prune, read_html
from shared.extract.html.filter import flatten
from shared.extract.html.forest import Verdict
from shared.extract.html.layout import Layout
from shared.extract.html.parse import parse

STORY = [
    "The harbour board voted on Tuesday to rebuild the eastern sea wall, ending a dispute of nine years.",
    "Engineers had warned that the wall, finished in 1911, would not survive another winter of storms.",
    "Work begins in March and should take two years, during which the ferry will use the western pier.",
    "Fishing crews welcomed the decision, though several said that higher mooring fees would hurt them.",
]
BIOGRAPHY = (
    "林知秋，2009年获示例大学法学博士学位，现任示例大学法学院教授。长期从事证据法学与刑事诉讼法学的教学和研究，"
    "主持国家社会科学基金项目三项，出版专著两部，发表论文四十余篇。"
)


def menu(*labels):
    return (
        "<ul>" + "".join(f'<li><a href="/{n}">{label}</a></li>' for n, label in enumerate(labels)) + "</ul>"
    )


def paragraphs(texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def english_site(body, title="Sea wall to be rebuilt"):
    return f"""<title>{title} | Example Post</title>
    <div class="cookie-notice"><p>We use cookies to improve your visit, and to count visitors.</p></div>
    <header><nav>{menu("World", "Business", "Sport", "Culture", "Travel", "Weather")}</nav></header>
    <div class="wrap">{body}<aside><h3>Most read</h3>{menu("Otters return", "Rail fares rise")}</aside></div>
    <footer>{menu("Privacy", "Careers")}<p>© Example Post. All rights reserved.</p></footer>"""


def chinese_site(body, title="林知秋"):
    top = menu("首页", "学院概况", "师资队伍", "招生就业", "合作交流", "校友会")
    return f"""<title>{title}-示例大学法学院</title><div class="top"><div class="nav">{top}</div></div>
    <div class="w1200"><div class="fl"><h2>师资队伍</h2>{menu("在职教师", "荣休教师", "博士后")}</div>
    <div class="fr">
    <div class="wz">当前位置：<a href="/">首页</a> &gt; <a href="/sz">师资队伍</a> &gt; 正文</div>
    {body}</div></div>
    <div class="foot"><p>地址：示例市学府路1号 邮箱：office@law.example</p><p>版权所有 © 示例大学</p></div>"""


def text_of(markup):
    return read_html(markup.encode()).text


def test_an_article_loses_its_menus_notices_share_bar_and_comments():
    comments = "".join(
        f'<div class="comment"><p>Reader {n} thinks it is far too late.</p></div>' for n in range(4)
    )
    body = f"""<article><h1>Sea wall to be rebuilt</h1><div class="share">{menu("Tweet", "Email")}</div>
        <div class="story">{paragraphs(STORY)}</div></article><div id="comments">{comments}</div>"""
    content = read_html(english_site(body).encode())
    assert content.text.removeprefix("Sea wall to be rebuilt\n").splitlines() == STORY
    assert "Weather" in content.visible_text and "All rights reserved" in content.visible_text


def test_a_profile_in_a_form_keeps_its_table_and_lists():
    text = text_of(
        chinese_site(f"""<form name="content"><h1>林知秋</h1><div class="v_news_content">
        <table><tr><td>职称</td><td>教授</td></tr><tr><td>邮箱</td><td>lin@law.example</td></tr></table>
        <p>{BIOGRAPHY}</p><p><b>研究方向</b></p><ul><li>刑法学</li><li>证据法学</li></ul></div></form>""")
    )
    assert text.splitlines() == [
        "林知秋", "职称\t教授", "邮箱\tlin@law.example", BIOGRAPHY, "研究方向", "• 刑法学", "• 证据法学",
    ]  # fmt: skip


def test_hidden_tabs_are_kept():
    text = text_of(
        chinese_site(f"""<h1>林知秋</h1><div class="bd">
        <div class="con"><p>个人简介</p><p>{BIOGRAPHY}</p></div>
        <div class="con" style="display:none"><p>讲授课程</p><p>证据法学</p></div>
        <div class="con" style="display:none"><p>获奖情况</p><p>2018年示例省教学名师</p></div></div>""")
    )
    assert "讲授课程\n证据法学\n获奖情况\n2018年示例省教学名师" in text
    assert "版权所有" not in text and "荣休教师" not in text


def test_a_contact_card_in_a_sidebar_is_kept():
    body = f"""<div class="sidebar"><h2>Mira Quill</h2><p>Associate Professor</p><p>Room 214</p>
        <p><a href="mailto:mq@uni.example">mq@uni.example</a></p></div>
        <div class="entry"><h2>Biography</h2>{paragraphs(STORY)}</div>"""
    text = text_of(english_site(body, "Mira Quill"))
    assert text.startswith("Mira Quill\nAssociate Professor\nRoom 214\nmq@uni.example\nBiography\n")
    assert "Otters" not in text


def test_sibling_sections_are_all_kept():
    body = f"""<div class="page"><h1>Mira Quill</h1><section><h2>About</h2>{paragraphs(STORY[:2])}</section>
        <section><h2>Education</h2><ul><li>PhD, Example University, 2009</li><li>BSc, 2004</li></ul></section>
        <section><h2>Awards</h2><ul><li>Tide Medal, 2018</li></ul></section></div>"""
    content = read_html(english_site(body, "Mira Quill").encode())
    assert content.headings == ["Mira Quill", "About", "Education", "Awards"]
    assert content.text.endswith("• BSc, 2004\nAwards\n• Tide Medal, 2018")


def test_a_roster_of_links_is_text_and_its_links_are_in_the_body():
    names = [family + given for family in "王李张陈" for given in ("远舟", "若溪", "晓岚", "平")]
    markup = chinese_site(f'<h2>在职教师</h2><div class="list">{menu(*names)}</div>', "在职教师")
    content = read_html(markup.encode(), url="http://law.example/")
    assert [link.anchor for link in content.links if link.in_body] == names
    assert "• 王远舟\n• 王若溪" in content.text


def test_a_manual_page_is_whole_with_its_table_of_contents():
    body = f"""<div role="main"><h1>Tides<a href="#t">¶</a></h1>
        <nav><ul><li><a href="#a">Reading a chart</a></li><li><a href="#b">Neaps</a></li></ul></nav>
        {paragraphs(STORY)}<pre>tide --port 3\n  --days 2</pre>{menu("Spring tides", "Storm surges")}</div>"""
    assert text_of(english_site(body, "Tides")).splitlines() == [
        "Tides", "• Reading a chart", "• Neaps", *STORY, "tide --port 3", "  --days 2",
        "• Spring tides", "• Storm surges",
    ]  # fmt: skip


@pytest.mark.parametrize("line", ["王平，教授。", "Closed today.", "对不起，您访问的页面不存在。"])
def test_a_page_of_one_line_is_that_line(line):
    assert text_of(f"<p>{line}</p>") == line
    assert text_of(f'<nav><a href="/">Home</a></nav><p>{line}</p><footer>© Example</footer>') == line


def test_a_hand_written_page_is_all_body():
    markup = f"<h1>Tom Marsh</h1>Office: 12<br>Hours: 2-4<hr>{paragraphs(STORY)}{menu('My cat', 'My thesis')}"
    assert text_of(markup).splitlines() == [
        "Tom Marsh", "Office: 12", "Hours: 2-4", *STORY, "• My cat", "• My thesis",
    ]  # fmt: skip


def test_a_wrapper_that_is_only_called_a_sidebar_or_menu_is_not_dropped():
    body = f'<div class="sidebar-left menu-open"><div class="text">{paragraphs(STORY)}</div></div>'
    assert STORY[2] in text_of(english_site(body))


def test_long_replies_to_a_short_post_are_left_out_though_they_read_like_it():
    markup = f'<div class="post"><p>{STORY[0]} Ask us anything.</p></div><div class="comments">{paragraphs(STORY)}</div>'
    page = flatten(parse(markup.encode()))
    verdict = Verdict(np.array([0.9, 0.6, 0.6, 0.6, 0.6]), is_article=True)
    assert prune.prune(page, Layout(page), verdict, {}, "", b"").tolist() == [True] + [False] * 4


def test_readability_decides_an_unsure_article():
    aside = "A different matter, which the forests cannot tell from the story."
    markup = f'<div class="article">{paragraphs(STORY)}</div><div class="extra"><span>{aside}</span></div>'
    page = flatten(parse(markup.encode()))
    unsure = Verdict(np.full(len(page.lines), 0.45), is_article=True)
    assert prune.prune(page, Layout(page), unsure, {}, "", markup.encode()).tolist() == [True] * 4 + [False]


def test_an_article_that_shares_a_sticky_sidebar_with_many_links_is_kept():
    others = menu(*(f"Another headline from the harbour, number {n}" for n in range(12)))
    body = f'<div class="stickySidebar"><div class="story">{paragraphs(STORY)}</div>{others}</div>'
    assert STORY[2] in text_of(english_site(body + f'<div class="more">{others * 3}</div>'))
