"""Made-up university sites, with the menus and footers that real ones put around a page."""

import pytest

from shared.extract.html import read_html
from shared.extract.people import read_person
from shared.extract.reading import Content

CHINESE_SITE = """<html><head><meta charset="utf-8"><title>{title}-东海理工大学计算机学院</title></head><body>
<div class="header"><ul class="nav"><li><a href="/">首页</a></li><li><a href="/a">学院概况</a></li>
<li><a href="/b">师资队伍</a></li><li><a href="/c">科学研究</a></li><li><a href="/d">人才培养</a></li>
<li><a href="/e">党建工作</a></li><li><a href="/f">联系方式</a></li></ul></div>
<div class="left-menu"><ul><li><a href="/g">教授</a></li><li><a href="/h">副教授</a></li>
<li><a href="/i">讲师</a></li></ul></div>
<div class="position">当前位置：<a href="/">首页</a> &gt; <a href="/b">正文</a></div>
<div class="content">{body}</div>
<div class="footer"><p>地址：东海市学府路1号 邮编：200000 电话：021-55550000 邮箱：jsjxy@donghai.example</p>
<p>版权所有 © 东海理工大学计算机学院 沪ICP备00000000号</p></div></body></html>"""

ENGLISH_SITE = """<html><head><meta charset="utf-8"><title>{title} | Northfield University</title></head>
<body>
<header><nav><ul><li><a href="/">Home</a></li><li><a href="/a">Admissions</a></li>
<li><a href="/b">People</a></li><li><a href="/c">Research</a></li>
<li><a href="/d">News</a></li></ul></nav></header>
<main>{body}</main>
<footer><p>Phone: (555) 010-0000.
<a href="mailto:frontdesk@northfield.example">frontdesk@northfield.example</a>
</p><p>© 2024 Northfield University. All rights reserved.</p></footer></body></html>"""


@pytest.fixture(scope="session")
def chinese_page():
    def read(title, body):
        return read_person(read_html(CHINESE_SITE.format(title=title, body=body).encode(), url=""))

    return read


@pytest.fixture(scope="session")
def english_page():
    def read(title, body):
        return read_person(read_html(ENGLISH_SITE.format(title=title, body=body).encode(), url=""))

    return read


@pytest.fixture(scope="session")
def document():
    """Text as a PDF or Word file gives it: lines, and no markup."""

    def read(text):
        return read_person(Content("pdf", text=text, visible_text=text))

    return read
