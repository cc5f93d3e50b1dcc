import pytest

from shared.extract.html import read_html


def read(markup):
    return read_html(markup.encode(), url="http://uni.example/a/")


@pytest.mark.parametrize(
    ("window", "body", "title"),
    [
        ("王平-示例大学法学院", "", "王平"),
        ("示例大学法学院_王平", "", "王平"),
        ("示例大学教师主页 王平--中文主页--首页", "<h1>王平</h1>", "王平"),
        ("示例大学法学院", "<div class=header><h1>欢迎</h1></div><h1>王平</h1>", "王平"),
        ("示例大学法学院", "<p>欢迎<h2>师资队伍</h2>", "示例大学法学院"),
        ("示例大学法学院", "<h3>王平</h3><p>教授", "王平"),
        ("Jean-Luc Marsh | People | Example University", "", "Jean-Luc Marsh"),
        ("Example Post | Sea wall", "<h1>Sea wall</h1>", "Sea wall"),
        ("os — System calls — Example 3.1 documentation", "<h1>os — System calls</h1>", "os — System calls"),
        ("Tides - Harbourmaster", "<h1><a href=/>Harbourmaster</a></h1><h2>Tides</h2>", "Tides"),
        ("2020-2021学年校历", "", "2020-2021学年校历"),
        ("Untitled Document", "<h2>Mira Quill</h2>", "Mira Quill"),
        ("", "<p>words", ""),
    ],
)
def test_title(window, body, title):
    content = read(f"<title>{window}</title>{body}")
    assert (content.title, content.window_title) == (title, window)


@pytest.mark.parametrize(
    ("tags", "noindex", "nofollow"),
    [
        ('<meta name="ROBOTS" content="NOINDEX">', True, False),
        ('<meta name="robots" content="None">', True, True),
        ('<meta name="Bole" content="index,nofollow">', False, True),
        ('<meta name="robots" content="all"><meta name="robots" content="noindex">', True, False),
        ('<meta name="otherbot" content="noindex">', False, False),
        ('<meta name="robots" content="max-image-preview: none">', False, False),
    ],
)
def test_robots(tags, noindex, nofollow):
    content = read(tags)
    assert (content.noindex, content.nofollow) == (noindex, nofollow)


@pytest.mark.parametrize(
    ("markup", "date"),
    [
        ('<meta property="article:published_time" content="2021-03-04T10:00:00Z">', "2021-03-04"),
        ('<script type="application/ld+json">{"datePublished": "4 March 2021"}</script>', "2021-03-04"),
        ("<p>来源：本站 发布时间：2021年3月4日", "2021-03-04"),
        ("<h1>Sea wall</h1><p>By Tom Marsh, Mar. 4, 2021", "2021-03-04"),
        ("<h1>王平</h1><p>1972年3月4日生", None),
        ('<meta name="date" content="2021-02-31">', None),
    ],
)
def test_date(markup, date):
    assert read(markup).date == date


@pytest.mark.parametrize(
    ("markup", "language"),
    [
        ('<html lang="en"><p>王平是示例大学的教授。', "zh"),
        ('<html lang="zh-CN"><p>She is a professor of law at the university.', "en"),
        ('<html lang="fr-CA"><p>Elle est professeure.', "fr"),
        ("<p>これは大学のページです。", "ja"),
        ("<p>12345", None),
    ],
)
def test_language(markup, language):
    assert read(markup).language == language


def test_canonical_and_meta():
    content = read('<link rel="Canonical" href="../b#x"><meta property="OG:Type" content="profile">')
    assert (content.canonical, content.meta) == ("http://uni.example/b", {"og:type": "profile"})


def test_signs_of_a_wall():
    wall = read('<script></script><input type="PASSWORD"><div class="g-recaptcha"></div>')
    article = read("<p>A password and a captcha are two kinds of wall.")
    assert wall.has_scripts and wall.has_password_field and wall.has_captcha
    assert not (article.has_scripts or article.has_password_field or article.has_captcha)


def test_json_ld_is_unwrapped_and_broken_blocks_are_skipped():
    blocks = [
        '{"@graph": [{"@type": "Person"}, 3]}',
        "{broken",
        "[" * 5000,
        '//<![CDATA[\n[{"name": "A"}]\n//]]>',
    ]
    markup = "".join(f'<script type="application/ld+json">{block}</script>' for block in blocks)
    assert read(markup).structured == [{"@type": "Person"}, {"name": "A"}]


def test_microdata_reads_as_json_ld():
    markup = """<div itemscope itemtype="https://schema.org/Person"><h1 itemprop="name">Mira Quill</h1>
        <span itemprop="knowsAbout">Tides</span><meta itemprop="knowsAbout" content="Dunes">
        <span itemprop="email"><span data-cfemail="a1c0">[email&#160;protected]</span></span>
        <p itemprop="worksFor" itemscope><span itemprop="name">Example University</span></div>"""
    assert read(markup).structured == [
        {
            "@type": "Person",
            "name": "Mira Quill",
            "knowsAbout": ["Tides", "Dunes"],
            "worksFor": {"name": "Example University"},
        }
    ]
