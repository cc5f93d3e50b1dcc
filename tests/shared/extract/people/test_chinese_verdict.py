import pytest

BIO = (
    "陆远舟，男，教授，博士生导师。2003年毕业于南江大学，获博士学位。"
    "现任东海理工大学计算机学院副院长，主要从事机器学习研究，发表论文80余篇。"
)
PEOPLE = ["陆远舟", "沈听澜", "顾清和", "韩望舒", "唐知许", "苏见山", "程雨眠", "叶书昀"]

PROFILES = {
    "prose": ("陆远舟", f"<h1>陆远舟</h1><p>发布时间：2021-03-04 浏览次数：812</p><p>{BIO}</p>"),
    "under a general title": ("教师简介", f"<h2>教师简介</h2><p>{BIO}</p>"),
    "table": (
        "师资队伍",
        "<table><tr><td>姓 名</td><td>沈听澜</td><td>性 别</td><td>女</td></tr>"
        "<tr><td>职 称</td><td>副教授</td>"
        "<td>学 历</td><td>博士研究生</td></tr><tr><td>研究方向</td><td>数据库、信息检索</td></tr></table>",
    ),
    "card": (
        "顾清和",
        "<h2>顾清和</h2><p>讲师</p><p>邮箱：gqh@donghai.example</p><p>研究方向：计算机视觉</p>",
    ),
    "first person": (
        "韩望舒的个人主页",
        "<h1>韩望舒</h1><p>我是东海理工大学计算机学院的助理教授。我于2019年在南江大学获得博士学位。"
        "我的研究兴趣包括程序分析和软件安全。欢迎有兴趣的同学报名加入课题组。</p>",
    ),
    "with students": (
        "陆远舟 教授",
        f"<h1>陆远舟 教授</h1><p>{BIO}</p><h3>指导学生</h3>" + "".join(f"<p>{n}</p>" for n in PEOPLE[1:]),
    ),
    "rare surname": (
        "迮明远",
        "<h1>迮明远</h1><p>迮明远，男，副教授，2010年获博士学位，主要从事土壤学研究。</p>",
    ),
    "doctor": (
        "专家介绍",
        "<h2>苏见山 主任医师</h2><p>科室：心内科</p><p>擅长：冠心病、高血压的诊治</p>"
        "<p>医学博士，硕士生导师，从事临床工作二十年，现任心内科主任。</p>",
    ),
    "lawyer": (
        "程雨眠律师",
        "<h1>程雨眠</h1><p>合伙人</p><p>程雨眠律师毕业于南江大学，获法学硕士学位，2012年加入本所。</p>",
    ),
    "sections only": (
        "叶书昀",
        "<h1>叶书昀</h1><h3>教育背景</h3><p>2008-2013 南江大学 博士</p><h3>工作经历</h3>"
        "<p>2013至今 东海理工大学 讲师</p>",
    ),
}

OTHERS = {
    "roster of names": ("教授", "<h2>教授</h2>" + "".join(f'<p><a href="/{n}">{n}</a></p>' for n in PEOPLE)),
    "roster table": (
        "教师名录",
        "<table><tr><th>姓名</th><th>职称</th><th>研究方向</th><th>邮箱</th></tr>"
        + "".join(f"<tr><td>{n}</td><td>教授</td><td>机器学习</td><td>a@b.example</td></tr>" for n in PEOPLE)
        + "</table>",
    ),
    "roster of cards": (
        "师资队伍",
        "".join(f"<div><h3>{n}</h3><p>职称：教授</p><p>研究方向：数据库</p></div>" for n in PEOPLE),
    ),
    "three labelled cards": (
        "师资队伍",
        "".join(f"<p>姓名：{n}</p><p>职称：教授</p><p>研究方向：数据库</p>" for n in PEOPLE[:3]),
    ),
    "three headed cards": (
        "杰出人才",
        "".join(
            f"<h3>{n}</h3><p>教授，博士生导师，现任研究所所长</p><p>研究方向：数据库</p>" for n in PEOPLE[:3]
        ),
    ),
    "two biographies": ("学院领导", "".join(f"<p>{BIO.replace('陆远舟', n)}</p>" for n in PEOPLE[:2])),
    "award news": (
        "我院陆远舟教授荣获省科技进步一等奖",
        "<h1>我院陆远舟教授荣获省科技进步一等奖</h1><p>近日，省科学技术奖励大会召开，我院陆远舟教授获一等奖。</p>"
        f"<p>{BIO}</p>",
    ),
    "feature story": (
        "陆远舟：把论文写在大地上",
        "<h1>陆远舟：把论文写在大地上</h1><p>陆远舟，我校教授，博士生导师，每天六点到实验室。"
        "“做研究要坐得住冷板凳。”他告诉记者。2003年博士毕业后，他放弃了高薪。</p>",
    ),
    "lecture": (
        "图神经网络的新进展",
        "<h1>图神经网络的新进展</h1><p>报告人：陆远舟 教授</p><p>时间：5月6日下午</p><p>地点：信息楼201</p>"
        f"<p>报告人简介：</p><p>{BIO}</p>",
    ),
    "lecture titled by its speaker": (
        "陆远舟教授：图神经网络",
        f"<h1>陆远舟教授</h1><p>报告题目：图神经网络</p><p>报告时间：5月6日</p><p>报告地点：201</p><p>{BIO}</p>",
    ),
    "appointment notice": (
        "干部任前公示",
        f"<h1>干部任前公示</h1><p>{BIO}拟任院长。</p><p>公示期为5个工作日，特此公示。</p>",
    ),
    "obituary": ("讣告", f"<h1>讣告</h1><p>陆远舟同志因病逝世，享年88岁。</p><p>{BIO}</p>"),
    "course": (
        "数据结构",
        "<h1>数据结构</h1><p>课程代码：CS201 学分：4 学时：64</p><h3>课程简介</h3><p>本课程讲授树和图。</p>"
        f"<h3>主讲教师</h3><p>{BIO}</p>",
    ),
    "laboratory": (
        "智能计算实验室",
        "<h1>智能计算实验室</h1><p>实验室成立于2005年，现有教授3人、博士研究生20人。</p><h3>研究方向</h3>"
        f"<p>机器学习、数据挖掘</p><h3>负责人</h3><p>{BIO}</p>",
    ),
    "a subject that looks like a name": (
        "高分子",
        "<h1>高分子</h1><p>本专业培养本科、硕士和博士研究生，现有教授12人。</p><p>研究方向：功能材料</p>",
    ),
    "blank form": (
        "应聘登记表",
        "<table><tr><td>姓名</td><td></td><td>性别</td><td></td></tr><tr><td>学历</td><td></td><td>职称</td>"
        "<td></td></tr><tr><td>毕业院校</td><td></td><td>联系电话</td><td></td></tr></table>",
    ),
    "judgment": (
        "民事判决书",
        "<h1>民事判决书</h1><p>原告：</p>"
        "<p>唐知许，男，1980年1月1日出生，某公司经理。</p><p>本院认为，被告应当还款。</p>",
    ),
}


@pytest.mark.parametrize("kind", PROFILES)
def test_a_profile_is_accepted(chinese_page, kind):
    reading = chinese_page(*PROFILES[kind])
    assert reading.is_profile
    assert reading.person.profile["name"] in [*PEOPLE, "迮明远"]


@pytest.mark.parametrize("kind", OTHERS)
def test_another_page_is_refused(chinese_page, kind):
    reading = chinese_page(*OTHERS[kind])
    assert not reading.is_profile
    assert reading.confidence < 0.5


def test_a_page_that_is_clearly_no_profile_has_no_person(chinese_page):
    assert chinese_page(*OTHERS["roster table"]).person is None
