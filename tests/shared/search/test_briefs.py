"""Conditions in plain words, pasted text, and people like this one."""

import random
from datetime import UTC, datetime

import pytest

from shared.search import brief
from shared.search.searcher import matching_ids, search
from shared.store.institutions import Register

YEAR = datetime.now(UTC).year
BRIEFS = {
    "三维重建，副教授以上，2015年后博士毕业": "三维重建 | rank=associate.. doctorate_year=2015..",
    "清华或北大博士，做推荐系统": "推荐系统 | doctorate_school=清华大学,北京大学",
    "博士毕业于中科大的量子计算学者": "量子计算 | doctorate_school=中国科学技术大学",
    "曾在微软亚洲研究院工作的计算机视觉专家": "计算机视觉 | past_organization=Microsoft",
    "有海外经历的材料学博导": "材料学 | supervisor=yes past_country=ABROAD",
    "海归 有机化学 教授": "有机化学 | rank=professor past_country=ABROAD",
    "美国博士，在国内任教，经济学": "经济学 | doctorate_country=US country=CN",
    "985高校 机器学习 副高及以上": "机器学习 | rank=associate.. organization=985",
    "复旦 长江学者 历史": "历史 | honour=长江学者 organization=复旦大学",
    "2010到2015年间获得博士学位的统计学家": "统计学 | doctorate_year=2010..2015",
    "非北大的 哲学，不要博士后": "哲学 | rank=!postdoc organization=!北京大学",
    "哈工大本科 NLP": "NLP | school=哈尔滨工业大学",
    "我想找一位目前在国内高校任职的、2015年以后在美国获得博士学位的、长期做三维重建或者神经渲染方向研究的副教授以上的老师": (
        "三维重建或者神经渲染 | rank=associate.. doctorate_year=2015.. country=CN doctorate_country=US"
    ),
    "ex-Google researchers working on speech": "speech | past_organization=Google",
    "associate or full professors in robotics, Europe": "robotics | rank=associate,professor country=150",
    "postdocs in Germany working on galaxies": "galaxies | rank=postdoc country=DE",
    "optics, PhD from Stanford after 2018": "optics | doctorate_year=2019.. doctorate_school=Stanford University",
    "recent PhD graduates (2022 or later) in NLP": "NLP | doctorate_year=2022..",
    "ACM Fellows, databases, US-based": "databases | honour=ACM Fellow country=US",
    "Oxford-trained historians": "historians | school=University of Oxford",
    "帮我找几个搞钙钛矿的，副高起步": "钙钛矿 | rank=associate..",
    "脑机接口，院士或者杰青都行": "脑机接口 | honour=国家杰出青年科学基金,中国科学院院士,中国工程院院士",
    "长江或优青，非院士，力学": "力学 | honour=国家优秀青年科学基金,长江学者 rank=!academician",
    "不考虑博士后和学生，做声学": "声学 | rank=!postdoc,!student",
    "排除清华北大，做密码学": "密码学 | organization=!清华大学,!北京大学",
    "浙大以外的学校，遥感": "遥感 | organization=!浙江大学",
    "不在北大工作的数学教授": "数学 | rank=professor organization=!北京大学",
    "做无线通信的，不要国外的，职称不限": "无线通信 | country=!ABROAD",
    "博士毕业院校为985，计算化学": "计算化学 | doctorate_school=985",
    "步态识别教授": "步态识别 | rank=professor",
    "不是博导也可以，做声学": "声学 | ",
    "有博士后经历，做电催化": "博士后 电催化 | ",
    "NLP 教授，不做机器翻译": "NLP -机器翻译 | rank=professor",
    "本科北大，博士是在美国读的，研究工作记忆": "工作记忆 | school=北京大学 doctorate_country=US",
    "15年以后博士毕业 光刻胶": "光刻胶 | doctorate_year=2015..",
    "博士毕业十年以上 催化": f"催化 | doctorate_year=..{YEAR - 10}",
    "博士毕业不超过5年 催化": f"催化 | doctorate_year={YEAR - 5}..",
    "at least 10 years post-PhD, immunology": f"immunology | doctorate_year=..{YEAR - 10}",
    "PhD no earlier than 2016, causal inference": "causal inference | doctorate_year=2016..",
    "assoc. prof or higher, women's health": "women's health | rank=associate..",
    "no postdocs or students, end-to-end speech": "end-to-end speech | rank=!postdoc,!student",
    "anyone but Harvard, epidemiology": "epidemiology | organization=!Harvard University",
    "can supervise PhD students, optics": "optics | supervisor=yes",
    "ACM or IEEE fellow, compilers": "compilers | honour=IEEE Fellow,ACM Fellow",
    "NSF CAREER awardees in security": "security | honour=NSF CAREER Award",
    "Stanford PhDs now working in China on databases": "databases | doctorate_school=Stanford University country=CN",
    'robotics professors -drones "soft grippers"': 'robotics -drones "soft grippers" | rank=assistant..',
}
SUBJECTS = [
    "女性健康研究", "美国外交政策", "women in science", "economic growth in China", "rice breeding", "meta learning",
    "expert systems", '"副教授"', "2015年股灾", "邻居的狗咬了人，谁来承担责任？", "哈佛大学有多少学生", "曾伟教授",
]  # fmt: skip
PERSONAL = {
    "men or women, any age, optics": ["men or women", "any age"],
    "40岁以下女教授，做肿瘤免疫": ["40岁以下", "女"], "汉族 男 催化": ["汉族", "男"], "中国籍 80后 密码学": ["中国籍", "80后"],
    "female professors under 40 in optics": ["female", "under 40"], "Chinese nationals working on AI": ["Chinese nationals"],
}  # fmt: skip


def person(name, text="", **profile):
    return {"title": name, "text": text or name, "profile": {"name": name, **profile}}


def doctorate(year, school="青岚大学"):
    return [{"degree": "博士", "school": school, "end": f"{year}.06"}]


@pytest.fixture
def read(index, stocked):
    stocked(zeng=person("曾伟"))
    return lambda text: brief.read(index, Register(index.database), text)


def test_conditions_are_read_and_subjects_are_left_alone(read):
    def summary(found):
        return f"{found.text} | " + " ".join(
            f"{name}={','.join(values)}" for name, values in found.conditions.items()
        )

    assert {text: summary(read(text)) for text in BRIEFS} == BRIEFS
    assert [text for text in SUBJECTS if read(text) != brief.Brief.plain(text)] == []
    assert {text: read(text).ignored for text in PERSONAL} == PERSONAL
    assert {name for text in PERSONAL for name in read(text).conditions} == {"rank"}


def test_any_mixture_of_briefs_is_searched(index, read):
    chance = random.Random(1)
    texts = [*BRIEFS, *SUBJECTS, *PERSONAL, "İﬁ\0\n", " OR - ()"]
    for _ in range(80):
        parts = (
            each[chance.randrange(len(each)) :][: chance.randrange(30)]
            for each in chance.choices(texts, k=chance.randint(1, 9))
        )
        results = search(index, "".join(parts), with_facets=True)
        assert results.matches <= results.total <= 1


def test_who_fits_comes_first_then_whose_page_does_not_say(index, stocked, keys):
    area = {"research_areas": ["3D reconstruction"]}
    ids = stocked(
        fits=person("甲一", "也做过三维重建", title="教授", education=doctorate(2016)),
        half=person("乙二", title="副教授", **area),
        silent=person("丙三", **area),
        junior=person("丁四", title="讲师", education=doctorate(2020), **area),
        early=person("戊五", title="教授", education=doctorate(2009), **area),
        elsewhere=person("己六", "海带", title="教授", education=doctorate(2016)),
        news="三维重建讲座",
    )
    text = "三维重建，副教授以上，2015年后博士毕业"
    results = search(index, text, with_facets=True)
    assert keys(text) == keys("三维重建", filters=results.filters) == ["fits", "half", "silent"]
    assert [hit.unstated for hit in results.hits] == [(), ("doctorate_year",), ("rank", "doctorate_year")]
    assert (results.matches, results.unstated, results.unconditioned) == (1, 2, "三维重建")
    assert dict(results.facets["doctorate_year"]) == {"2015..2019": 1, "2015..": 1, "2005..2009": 1}
    assert {hit.unstated for hit in search(index, "院士").hits} == {("rank",)} and "junior" not in keys(
        "院士"
    )
    assert keys(text, with_unstated=False) == ["fits"] and matching_ids(index, text) == [ids["fits"]]
    assert [key for at in range(3) for key in keys(text, offset=at, size=1)] == ["fits", "half", "silent"]


def test_conditions_are_on_people_and_other_pages_keep_their_words(index, stocked, keys):
    stocked(
        ada=person("Ada Quill", "刑事责任", organization="北京大学"), law="不满十四周岁的人不负刑事责任",
        other="刑事责任", notice="北京大学刑事责任讲座",
    )  # fmt: skip
    assert keys("北大 刑事责任") == ["ada", "notice"]
    stocked(age="年满六十周岁的，从轻处罚")
    assert keys("六十周岁") == ["age"]


def test_a_term_is_a_term(index, stocked, keys):
    stocked(
        english=person("Ada Quill", "She trains LLMs."), pieces=person("甲一", "南开大学，语言与经济模型"),
        character=person("乙二", "南开大学"), lab=person("Bo Reed", "Head of the Embodied Artificial Intelligence Lab"),
        cells="single-cell sequencing", farm="种植水稻，西班牙",
    )  # fmt: skip
    results = search(index, "大语言模型", with_facets=True)
    assert keys("大语言模型") == ["english", "pieces"] and (results.matches, results.loose) == (1, 1)
    assert keys("具身智能") == ["lab"] and keys("电池 -锂") == []
    assert search(index, "牙 水稻").matches == 0
    assert search(index, "大数定律").total == search(index, "种植牙").matches == 0


def test_a_lone_character_beside_english_matches_inside_no_other_word(index, stocked, keys):
    stocked(both="水污染", english="water pollution", chance="污染水平", scan="做B超")
    results = search(index, "水 pollution")
    assert results.matches == 2 and keys("水 pollution")[2:] == ["chance"]
    assert search(index, "水，污染").matches == 2 and keys("水，污染")[2:] == ["chance"]
    assert "scan" in keys("B超")


def test_a_vacancy_is_not_about_who_advertises_it(read):
    found = read(
        "Northmoor Labs (Cambridge, UK) is hiring a scientist to lead our work on speech recognition. "
        "You will report to Professor Quill at Stanford University, and mentor students. We offer a pension."
    )
    assert (found.text, found.conditions) == ("speech recognition", {})


def test_areas_and_papers_weigh_more_than_a_mention_in_either_language(index, stocked, keys):
    stocked(
        mention=person("甲一", "曾旁听海带课程。海带"),
        area=person("Ada Quill", "She dives. " * 20, research_areas=["kelp"]),
        paper=person(
            "Bo Reed",
            "He dives. " * 20,
            papers=[{"text": "B. Reed. Kelp in winter.", "title": "Kelp in winter"}],
        ),
        narrower=person("Cy Marsh", research_areas=["dwarf galaxies"]),
    )
    assert keys("海带") == ["area", "paper", "mention"]
    (hit,) = search(index, "天文学").hits
    assert [list(area.pieces())[1] for area in hit.areas] == [("galaxies", True)]


def test_a_pasted_vacancy_ranks_by_what_it_is_about(index, stocked, keys):
    paper = {"text": "A sulfide solid electrolyte that resists dendrites"}
    ids = stocked(
        expert=person(
            "Ada Quill",
            title="Professor",
            research_areas=["solid-state batteries", "sailing"],
            papers=[paper],
        ),
        junior=person("Bo Reed", title="Postdoc", research_areas=["solid-state batteries"]),
        decoy=person(
            "甲一",
            "诚聘博士，具有团队管理经验，沟通能力强，待遇优厚，五险一金，北京大学研究院欢迎申请。",
            title="教授",
        ),
    )
    vacancy = (
        "北京大学某研究院诚聘讲师一名，负责固态电池与固态电解质的研发。要求副教授以上，年龄不超过45周岁，"
        "具有团队管理经验，沟通能力强，杰青优先。待遇优厚，五险一金，欢迎申请。"
    )
    results = search(index, vacancy)
    assert keys(vacancy)[0] == "expert" and "junior" not in keys(vacancy) and results.matches == 1
    assert (results.conditions, results.ignored) == ({"rank": ["associate.."]}, ["年龄不超过45周岁"])
    assert [each.text for each in (*results.hits[0].areas, *results.hits[0].papers)] == [
        "solid-state batteries",
        paper["text"],
    ]
    assert matching_ids(index, vacancy) == [ids["expert"]]
    assert keys("", like=ids["expert"]) == ["junior"] and keys("", like="unknown") == []


def test_other_spellings(stocked, keys):
    stocked(
        british="convex optimisation", other="convex sets, convex hulls", law="第一千零七十九条 可以调解", digits="依照第57条",
        shen=person("沈知微"), hsu=person("Chih-Hao Hsu"), tsai=person("蔡佳蓉"), wong=person("黄文"), chang=person("常伟"), zhang=person("张伟"),
    )  # fmt: skip
    firsts = {
        "convex optimization": "british", "第1079条": "law", '"第1079条"': "law", "第五十七条": "digits", "szw": "shen",
        "許志豪": "hsu", "Chia-Jung Tsai": "tsai", "Wen Wong": "wong", "name:wong": "wong",
    }  # fmt: skip
    assert {query: "".join(keys(query)[:1]) for query in firsts} == firsts
    assert keys("Chang Wei") == ["chang", "zhang"]
