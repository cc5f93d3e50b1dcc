import pytest

FACULTY = """<h1>陆远舟 (Yuanzhou Lu)</h1><p>教授 博士生导师</p><p>所在单位：计算机学院</p>
<p>电子邮箱：yzlu@cs.donghai.example</p><p>办公电话：021-55551234 传真：021-55550001</p>
<p>个人主页：https://lu.donghai.example/</p>
<ul class="tabs"><li>个人简介</li><li>研究方向</li><li>论文成果</li><li>获奖情况</li></ul>
<h3>一、个人简介</h3><p>陆远舟，男，汉族，1972年3月生，中共党员，九三学社东海市委员会委员。师从王怀瑾院士，
2003年在美国北原大学获计算机科学博士学位。现任中国图灵学会常务理事。已培养博士12名。</p>
<h3>二、研究方向</h3><p>1. 机器学习</p><p>2. 自然语言处理（问答、摘要）</p>
<h3>教育经历</h3><table><tr><th>起止时间</th><th>学校</th><th>专业</th><th>学位</th></tr>
<tr><td>1990.09-1994.07</td><td>南江大学</td><td>应用数学</td><td>学士</td></tr></table>
<h3>工作经历</h3><ul><li>2003-2005 美国北原大学 博士后，合作导师：Ann Lee教授</li>
<li>2005年9月—2011年12月，南江大学，数学系，副教授</li><li>2012.01-至今 东海理工大学 教授</li></ul>
<h3>代表性论文</h3><p>[1] 陆远舟, 沈听澜. 稀疏图上的表示学习[J]. 东海学报, 2019, 42(3): 1998-2010.</p>
<p>[2] 陆远舟. 图学习导论[M]. 东海出版社, 2018.</p>
<h3>获奖情况</h3><p>2020年 东海市科技进步一等奖</p><h3>学术报告</h3><p>2022年，全国图学习大会，特邀报告</p>
<h3>科研项目</h3><p>东海大学基金，2019-2022，负责人</p>"""


@pytest.fixture(scope="module")
def person(chinese_page):
    return chinese_page("陆远舟", FACULTY).person


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("name", "陆远舟"),
        ("other_names", ["Yuanzhou Lu"]),
        ("title", "教授"),
        ("organization", "东海理工大学计算机学院"),
        ("email", "yzlu@cs.donghai.example"),
        ("phone", "021-55551234"),
        ("homepage", "https://lu.donghai.example/"),
        ("research_areas", ["机器学习", "自然语言处理（问答、摘要）"]),
        ("books", [{"text": "陆远舟. 图学习导论[M]. 东海出版社, 2018.", "year": 2018}]),
        ("achievements", [{"text": "2020年 东海市科技进步一等奖", "year": 2020}]),
        ("conferences", [{"text": "2022年，全国图学习大会，特邀报告", "year": 2022}]),
    ],
)
def test_a_faculty_page_fills_each_field(person, field, value):
    assert person.profile[field] == value


def test_page_numbers_are_not_a_papers_year(person):
    assert [paper["year"] for paper in person.profile["papers"]] == [2019]


def test_posts_are_the_persons_own(person):
    assert [post for post in person.profile["positions"] if "organization" in post] == [
        {"title": "常务理事", "organization": "中国图灵学会"},
        {"title": "博士后", "organization": "美国北原大学", "start": "2003", "end": "2005"},
        {"title": "副教授", "organization": "南江大学", "start": "2005年9月", "end": "2011年12月"},
        {"title": "教授", "organization": "东海理工大学", "start": "2012.01"},
    ]


def test_degrees_come_from_prose_and_tables(person):
    assert person.profile["education"] == [
        {"degree": "博士学位", "major": "计算机科学", "school": "美国北原大学", "end": "2003年"},
        {"degree": "学士", "major": "应用数学", "school": "南江大学", "start": "1990.09", "end": "1994.07"},
    ]


@pytest.mark.parametrize("fact", ["汉族", "1972", "党员", "九三学社"])
def test_no_field_holds_a_sensitive_fact(person, fact):
    assert fact not in str(person.profile)


def test_evidence_shows_where_a_value_came_from(person):
    assert "办公电话" in person.evidence["phone"]
    assert "获计算机科学博士学位" in person.evidence["education.0"]


def test_the_current_post_outranks_an_earlier_one(document):
    profile = document(
        "唐知许，女，本科学历。曾任云岭机械厂厂长，现任北原科技有限公司财务总监。"
    ).person.profile
    assert (profile["title"], profile["organization"]) == ("财务总监", "北原科技有限公司")


def test_somebody_with_only_past_posts_has_no_title(document):
    profile = document("唐知许，女，本科学历。2001年至2009年任云岭机械厂厂长。").person.profile
    assert "title" not in profile
    assert "organization" not in profile


def test_posts_share_an_organisation_and_organisations_a_post(document):
    text = "唐知许先生，现任云岭集团董事兼总经理；北原科技有限公司、南江药业有限公司独立董事。"
    assert [(post["organization"], post["title"]) for post in document(text).person.profile["positions"]] == [
        ("云岭集团", "董事"),
        ("云岭集团", "总经理"),
        ("北原科技有限公司", "独立董事"),
        ("南江药业有限公司", "独立董事"),
    ]


def test_a_table_is_read_and_the_footers_contacts_are_not(chinese_page):
    table = "<table><tr><td>姓 名</td><td>沈听澜</td><td>职 称</td><td>副教授</td></tr>"
    table += "<tr><td>性别</td><td>女</td><td>研究方向</td><td>数据库、信息检索</td></tr></table>"
    profile = chinese_page("师资队伍", table).person.profile
    assert (profile["name"], profile["title"]) == ("沈听澜", "副教授")
    assert profile["organization"] == "东海理工大学计算机学院"
    assert not {"email", "phone"} & profile.keys()


def test_traditional_characters_stay_as_written(document):
    text = "陳曉嵐\n職稱：副教授\n研究領域：機器學習、資料探勘\n經歷\n2015-迄今 國立臺灣北原大學 副教授"
    person = document(text).person
    assert person.profile["name"] == "陳曉嵐"
    assert person.profile["organization"] == "國立臺灣北原大學"
    assert person.profile["research_areas"] == ["機器學習", "資料探勘"]
    assert person.profile["country"] == "TW"
    assert "職稱" in person.evidence["title"]


def test_a_cv_may_set_its_dates_at_the_end_of_a_row(document):
    reading = document(
        "叶书昀\n教育经历\n南江大学 | 物理学，理学院 | 理学学士\t2017.09—2021.06\n"
        "工作经历\n北原科技有限公司 | 后端工程师\t2021.07—至今"
    )
    assert reading.is_profile
    assert reading.person.profile["education"] == [
        {"degree": "学士", "major": "物理学", "school": "南江大学", "start": "2017.09", "end": "2021.06"}
    ]
    assert reading.person.profile["positions"] == [
        {"title": "后端工程师", "organization": "北原科技有限公司", "start": "2021.07"}
    ]
