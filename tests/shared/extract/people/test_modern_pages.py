"""Pages of today: cards, tabs, spans, firms and clinics, and the mistakes that they invite."""

import pytest

from shared.extract.html import read_html
from shared.extract.people import read_person
from shared.extract.reading import Known, line_key, name_mark

ZH = "<h1>陆远舟</h1><p>陆远舟，教授，现任东海理工大学教授。</p>"
EN = "<h1>Maren Oakhill</h1><p>Associate Professor</p><p>I am an Associate Professor at Northfield University.</p>"


def rows(entries, *keys):
    return [tuple(entry.get(key) for key in keys) for entry in entries]


@pytest.fixture
def profile(chinese_page, english_page):
    def read(body, title=""):
        is_english = "<h1>陆" not in body and "，" not in body and "职" not in body
        reading = (
            english_page(title or "Profile", body) if is_english else chinese_page(title or "师资队伍", body)
        )
        assert reading.is_profile
        return reading.person.profile

    return read


def test_adjacent_spans_are_a_label_and_its_value(chinese_page):
    pairs = (
        ("姓 名", "沈听澜"),
        ("职 称", "副教授"),
        ("研究方向", "数据库、信息检索"),
        ("电子邮箱", "shen@donghai.example"),
    )
    reading = chinese_page(
        "师资队伍", "".join(f"<div><span>{a}</span><span>{b}</span></div>" for a, b in pairs)
    )
    assert "职 称\t副教授" in reading.content.text
    assert (reading.content.title, reading.person.profile["title"]) == ("沈听澜", "副教授")
    assert reading.person.profile["research_areas"] == ["数据库", "信息检索"]
    assert reading.person.profile["email"] == "shen@donghai.example"


@pytest.mark.parametrize(
    ("heading", "name", "others"),
    [
        ("<h1>Yang Li(李杨)</h1>", "李杨", ["Yang Li"]),
        ("<h1>扎西次仁</h1>", "扎西次仁", []),
        ("<h1>乌云其其格</h1>", "乌云其其格", []),
        ("<h2>阿依古丽·买买提</h2>", "阿依古丽·买买提", []),
        ("<h2>皮肤科</h2><h3>苏见山</h3>", "苏见山", []),
        ("<h3>王 青</h3><p>导师：陆远舟 教授</p>", "王青", []),
    ],
)
def test_the_name_is_the_persons(profile, heading, name, others):
    found = profile(
        f"{heading}<p>副教授，硕士生导师</p><p>2012年获青岚大学博士学位。研究方向：古典文献学。</p>"
    )
    assert (found["name"], found.get("other_names", [])) == (name, others)


def test_a_doctors_page(profile):
    found = profile(
        '<div class="doctor"><h2>韩望舒</h2><span class="a">副主任医师</span> <span class="b">心血管内科</span>'
        "<dl><dt>擅长：</dt><dd>冠心病、高血压及心力衰竭的诊治</dd><dt>简介：</dt><dd>医学博士，2009年毕业于南江医科大学，"
        "现任临海市第一人民医院心血管内科副主任。</dd><dt>出诊时间：</dt><dd>周一上午、周三下午</dd></dl></div>"
    )
    assert (found["name"], found["title"]) == ("韩望舒", "副主任医师")
    assert found["organization"].startswith("临海市第一人民医院")
    assert found["research_areas"] == ["冠心病", "高血压", "心力衰竭"]


def test_a_lawyers_page():
    page = """<title>Odile M. Farrant | Harlow &amp; Vane LLP</title><nav><a href=/>Home</a><a href=/a>Attorneys</a></nav>
    <main><h1>Odile M. Farrant</h1><div class=role>Shareholder</div><a href="tel:1">(555) 010-2233</a>
    <p>Odile represents employers in state and federal court. She began her career at Redcliff Law Group.</p>
    <aside><h3>Practices</h3><ul><li><a href=/1>Labor &amp; Employment</a><li><a href=/2>Class Actions</a>
    <li><a href=/3>Appellate</a></ul><h3>Education</h3><p>Westmoor University School of Law<br>J.D., cum laude, 2004</p>
    <p>Halden College<br>B.A., 2000</p><h3>Admissions</h3><ul><li>Ohio</ul></aside></main>"""
    found = read_person(read_html(page.encode())).person.profile
    assert (found["title"], found["organization"]) == ("Shareholder", "Harlow & Vane LLP")
    assert found["research_areas"] == ["Labor & Employment", "Class Actions", "Appellate"]
    assert rows(found["education"], "degree", "school", "end") == [
        ("J.D.", "Westmoor University", "2004"),
        ("B.A.", "Halden College", "2000"),
    ]


@pytest.mark.parametrize(
    "body",
    [
        "<p>I work on copper. I was named to the MIT TR35 in 2020 and received the Stanford Young Scholar Award.</p>",
        "<p>Before that, I was a lecturer at Southgate University. I got my PhD from Westmoor University.</p>",
        "<h2>Publications</h2><p>M. Oakhill, I. Tarnell. Copper. Oxford University Press, 2019.</p>",
    ],
)
def test_the_employer_is_the_one_on_the_card_and_not_the_footers(profile, body):
    card = (
        "<h1>Maren Oakhill</h1><p>Assistant Professor</p><p>Department of Chemistry, Eastbrook University</p>"
    )
    assert profile(card + body, "Maren Oakhill")["organization"] == "Eastbrook University"


@pytest.mark.parametrize(
    ("body", "areas"),
    [
        (ZH + "<div><b>兴趣爱好</b><ul><li>计算机视觉<li>智慧水利</ul></div>", ["计算机视觉", "智慧水利"]),
        (ZH + "<div><b>兴趣爱好</b><ul><li>羽毛球<li>园艺</ul></div>", []),
        (
            ZH + "<p>研究方向为自然语言处理和知识图谱，主持国家自然科学基金2项。</p>",
            ["自然语言处理", "知识图谱"],
        ),
        (ZH + "<p>研究方向：图像和信号处理、非饱和土力学等</p>", ["图像和信号处理", "非饱和土力学"]),
        (
            EN
            + "<p>My research interests include databases, causal inference, etc., supported by NSF and DARPA.</p>",
            ["databases", "causal inference"],
        ),
        (
            EN
            + '<h2>Interests</h2><div><span class="tag">Catalysis</span><span class="tag">Surface science</span></div>',
            ["Catalysis", "Surface science"],
        ),
    ],
)
def test_areas(profile, body, areas):
    assert profile(body).get("research_areas", []) == areas


@pytest.mark.parametrize(
    ("body", "degrees"),
    [
        (
            EN + "<h3>Education</h3><ul><li><p>PhD in Chemistry, 2016</p><p>Westmoor University</p>"
            "<li><p>BSc in Physics, 2010</p><p>Halden College</p></ul>",
            [("PhD", "Westmoor University", "2016"), ("BSc", "Halden College", "2010")],
        ),
        (
            EN + "<h3>Education</h3><p>Postdoc, Eastbrook University, 2017-2019</p>"
            "<p>Visiting student, Southgate University, 2014</p><p>Ph.D., Westmoor University, 2016</p>",
            [("Ph.D.", "Westmoor University", "2016")],
        ),
        (
            EN
            + "<p>I got my Ph.D. from Westmoor University and my B.S. from Halden College, in 2016 and 2010 respectively.</p>",
            [("Ph.D.", "Westmoor University", "2016"), ("B.S.", "Halden College", "2010")],
        ),
        (
            ZH
            + "<p>分别于2009年和2015年在南江大学和北原大学获学士、博士学位。2016年赴西川大学访问学习。</p>",
            [("学士", "南江大学", "2009年"), ("博士学位", "北原大学", "2015年")],
        ),
        (
            ZH
            + "<h3>教育经历</h3><p>2016-2018 西川大学 博士后</p><p>2013-2014 云岭大学 联合培养博士</p><p>2010-2015 南江大学 博士</p>",
            [("博士", "南江大学", "2015")],
        ),
    ],
)
def test_degrees(profile, body, degrees):
    assert rows(profile(body)["education"], "degree", "school", "end") == degrees


PAPERS = [
    ("Copper at the edge of a thin film", "Journal of Examples", 2021),
    ("Slow surfaces and how to measure them", "Proceedings of the Halden Conference", 2019),
    ("Why catalysts age in wet air", "Example Letters", 2018),
]


@pytest.mark.parametrize(
    ("around", "item"),
    [
        ("{}", "<p>[{n}] M. Oakhill, I. Tarnell. {0}. {1}, 12(3), 1-9, {2}.</p>"),
        ("<ol>{}</ol>", "<li>Oakhill, M., &amp; Tarnell, I. ({2}). {0}. <i>{1}</i>, 12, 1-9.</li>"),
        ("<ul>{}</ul>", "<li>Oakhill M, Tarnell I. “{0},” in {1}, {2}.</li>"),
        (
            "{}",
            "<div class=card><h4>{0}</h4><div>Maren Oakhill, Ivo Tarnell</div><div>{1}, {2}</div><a href=/p>PDF</a></div>",
        ),
        (
            "<table>{}</table>",
            "<tr><td><img src=a.png><td><a href=/p>{0}</a><br>Maren Oakhill, Ivo Tarnell<br>{1}, {2}</tr>",
        ),
        ("<table>{}</table>", "<tr><td>{2}<td>{0}<td>{1}</tr>"),
        ("<p>{}</p>", "<b>{0}</b><br>Maren Oakhill and Ivo Tarnell<br>{1} {2}<br><br>"),
    ],
)
def test_papers_in_any_layout(profile, around, item):
    listed = around.format("".join(item.format(*paper, n=n) for n, paper in enumerate(PAPERS, 1)))
    courses = "<h2>This term</h2><ul><li>CHEM 201: The Chemistry of Thin Films, Fall 2021</ul>"
    assert (
        rows(profile(f"{EN}<h2>Papers</h2>{listed}{courses}")["papers"], "title", "venue", "year") == PAPERS
    )


@pytest.mark.parametrize(
    "citation",
    [
        "陆远舟, 沈听澜. 稀疏图上的表示学习[J]. 东海学报, 2019, 42(3): 1-9.",
        "《稀疏图上的表示学习》，《东海学报》2019年第3期",
        "陆远舟、沈听澜：“稀疏图上的表示学习”，载《东海学报》，2019",
        "稀疏图上的表示学习，东海学报，2019，第一作者",
    ],
)
def test_a_chinese_citations_parts(profile, citation):
    found = profile(f"{ZH}<h3>发表论文</h3><p>{citation}</p>")["papers"]
    assert rows(found, "title", "venue", "year") == [("稀疏图上的表示学习", "东海学报", 2019)]


def test_a_doi_comes_from_the_text_or_a_link(profile):
    items = "<li>M. Oakhill. Copper at the edge. Journal of Examples, 2020. doi:10.1000/ab.1(2)3."
    items += '<li>M. Oakhill. Slow surfaces in air. Example Letters, 2017. <a href="https://doi.org/10.1000%2Fcd">DOI</a>'
    assert rows(profile(f"{EN}<h2>Papers</h2><ul>{items}</ul>")["papers"], "doi") == [
        ("10.1000/ab.1(2)3",),
        ("10.1000/cd",),
    ]


def test_a_long_list_is_kept_whole(english_page):
    items = "".join(
        f'<li><a href="/{n}">M. Oakhill. Copper in film {n}x. Journal of Examples, 2020.</a>'
        for n in range(1200)
    )
    reading = english_page("Maren Oakhill", f"{EN}<h2>Publications</h2><ul>{items}</ul>")
    assert len(reading.person.profile["papers"]) == reading.content.text.count("Copper in film") == 1200


@pytest.mark.parametrize(
    ("body", "honours"),
    [
        (
            ZH + "<p>国家杰青，IEEE Fellow，2015年入选教育部青年长江学者。</p>",
            ["国家杰出青年科学基金", "IEEE Fellow", "青年长江学者"],
        ),
        (ZH + "<p>担任国家杰出青年科学基金、长江学者评审专家。</p>", []),
        (ZH + "<p>师从中国科学院院士王怀瑾。培养国家优青2人。</p>", []),
        (
            ZH + "<p>博士生导师，指导研究生多名，2018年获国家优秀青年科学基金资助。</p>",
            ["国家优秀青年科学基金"],
        ),
        (ZH + "<h3>科研项目</h3><p>国家杰出青年科学基金，2019-2023，参与</p>", []),
        (ZH + "<h3>科研项目</h3><p>国家杰出青年科学基金，2019-2023，主持</p>", ["国家杰出青年科学基金"]),
        (
            EN + "<p>She is a Fellow of the ACM, and received an NSF CAREER Award.</p>",
            ["ACM Fellow", "NSF CAREER Award"],
        ),
        (EN + "<p>She served on the ACM Fellow selection committee and an NSF CAREER panel.</p>", []),
        (EN + "<p>I was advised by Ivo Tarnell (IEEE Fellow).</p>", []),
    ],
)
def test_honours_are_held_under_one_name(profile, body, honours):
    assert [honour["text"] for honour in profile(body).get("honours", [])] == honours


@pytest.mark.parametrize(
    ("words", "supervises"),
    [
        ("教授，博导。", True),
        ("导师类型：博士生导师", True),
        ("是否博导：否", False),
        ("硕士生导师。", False),
        ("师从博士生导师王怀瑾教授。", False),
        ("其博士导师为王怀瑾教授。", False),
    ],
)
def test_doctoral_supervisor(profile, words, supervises):
    assert profile(f"{ZH}<p>{words}</p>").get("doctoral_supervisor", False) == supervises


def test_identifiers_are_the_persons_own_and_have_evidence(english_page):
    links = """<p>I work with <a href="https://scholar.google.com/citations?user=AAAAAAAAAAAA">Ivo Tarnell</a>.</p>
    <a href="https://scholar.google.co.uk/citations?hl=en&user=BBBBBBBBBBBB"><i class=icon></i></a>
    <a href="https://orcid.org/0000-0002-1825-0097">ORCID</a> <a href="https://dblp.org/pid/00/0000.html">DBLP</a>"""
    person = english_page("Maren Oakhill", EN + links).person
    assert [person.profile[field] for field in ("orcid", "google_scholar", "dblp")] == [
        "https://orcid.org/0000-0002-1825-0097",
        "https://scholar.google.com/citations?user=BBBBBBBBBBBB",
        "https://dblp.org/pid/00/0000",
    ]
    assert "ORCID" in person.evidence["orcid"]


def test_hidden_tabs_are_the_persons_and_the_sites_news_is_not(chinese_page):
    tabs = '<ul><li><a href="#a">个人简介</a><li><a href="#b">获奖情况</a><li><a href="#c">研究方向</a></ul><div>'
    tabs += '<div id=a><p>2003年获南江大学博士学位。</p></div><div id=b></div><div id=c style="display:none"><p>土壤学、植物营养学、环境生态学</p></div></div>'
    news = "".join(f'<li><a href="/n{n}">学院召开第{n}次工作会议</a>' for n in range(5))
    reading = chinese_page("陆远舟", f"{ZH}{tabs}<div><h3>学院新闻</h3><ul>{news}</ul></div>")
    assert reading.person.profile["research_areas"] == ["土壤学", "植物营养学", "环境生态学"]
    assert "会议" not in reading.content.text


def test_a_persons_page_gets_no_second_opinion(english_page, monkeypatch):
    monkeypatch.setattr("shared.extract.html.read.prune", None)
    assert english_page("Maren Oakhill", EN + "<p>More about copper, at some length.</p>" * 30).is_profile


def read_known(body, known):
    return read_person(read_html(f"<title>教师简介</title>{body}".encode(), known=known))


def test_the_rosters_link_says_which_name_it_is():
    body = (
        "<p>沈听澜</p><p>顾清和</p><p>职称：讲师</p><p>研究方向：数据库</p><p>2015年获南江大学博士学位。</p>"
    )
    for name in "沈听澜", "顾清和":
        assert read_known(body, Known(name_mark(f"{name} 讲师"))).content.subject.name == name


def test_a_sites_template_is_not_the_persons_and_its_owner_employs_them():
    site = ["厚德博学", "咨询电话：021-55550000"]
    body = "<h1>顾清和</h1><p>讲师</p><p>研究方向：数据库</p>" + "".join(f"<p>{line}</p>" for line in site)
    template = frozenset(map(line_key, site))
    reading = read_known(body, Known(template=template, owner="东海理工大学"))
    assert reading.person.profile["organization"] == "东海理工大学"
    assert "厚德博学" not in reading.content.text
    other_site = Known(template=frozenset([1, 2, 3]), owner="东海理工大学")
    assert "organization" not in read_known(body, other_site).person.profile


@pytest.mark.parametrize(
    ("url", "own", "others"),
    [
        ("/~oak/", ["/~oak/pubs.html", "/~oak/zh/"], ["/pubs.html", "/~oakes/pubs.html"]),
        (
            "/oak/zh_CN/index.htm",
            ["/oak/zh_CN/lwcg/1/list.htm", "/oak/en/index.htm"],
            ["/ivo/zh_CN/index.htm"],
        ),
        ("/people/oak.html", ["/en/people/oak.html", "/people/oak/pubs"], ["/people/pubs.html", "/en/"]),
        ("/t.jsp?id=7", ["/t.jsp?id=7&tab=2"], ["/t.jsp?id=8", "/pubs.jsp"]),
    ],
)
def test_sub_pages_lie_within_the_persons_own_addresses(url, own, others):
    links = "".join(f'<a href="{path}">Publications</a> ' for path in own + others)
    reading = read_person(read_html(f"{EN}<p>{links}</p>".encode(), url=f"http://uni.example{url}"))
    assert reading.sub_pages == [f"http://uni.example{path}" for path in own]


def test_a_chinese_lawyers_firm_is_the_sites_and_not_a_school():
    page = "<title>程雨眠 - 专业人员 - 正衡律师事务所</title><h1>程雨眠</h1><p>高级合伙人 | 上海</p>"
    page += "<h3>业务领域</h3><a href=/a>公司并购</a><a href=/b>争议解决</a><h3>教育背景</h3><p>南江政法大学 法学学士</p>"
    found = read_person(read_html(page.encode())).person.profile
    assert (found["organization"], found["research_areas"]) == ("正衡律师事务所", ["公司并购", "争议解决"])


@pytest.mark.parametrize(
    "authors", ["Oakhill M J, Li X.", "Maren J. Oakhill, Pin Ann Lin, and Ivo Tarnell.", "Oakhill et al."]
)
def test_authors_are_no_part_of_a_title(profile, authors):
    [paper] = profile(
        f"{EN}<h2>Papers</h2><p>{authors} Slow surfaces in wet air. Example Letters, 2017.</p>"
    )["papers"]
    assert paper["title"] == "Slow surfaces in wet air"
