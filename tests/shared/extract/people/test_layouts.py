"""Whole pages, laid out as the common kinds of staff site lay them out."""

from pathlib import Path

from shared.extract.html import read_html
from shared.extract.people import read_person

PAGES = Path(__file__).with_name("pages")


def read(name):
    reading = read_person(read_html((PAGES / f"{name}.html").read_bytes(), url="https://uni.example/a"))
    assert reading.is_profile
    return reading.content, reading.person.profile


def rows(entries, *keys):
    return [tuple(entry.get(key) for key in keys) for entry in entries]


def test_each_tab_heads_its_own_pane():
    content, profile = read("tabs-zh")
    assert content.headings[-4:] == ["个人简介", "教育经历", "工作经历", "研究方向"]
    assert content.text.count("教育经历") == 1
    assert profile["research_areas"] == ["自然语言处理", "知识图谱", "信息检索"]


def test_a_menu_of_tabs_heads_its_panes_too():
    _, profile = read("tabs-en")
    assert profile["research_areas"] == ["Childhood asthma", "Housing and health", "Causal inference"]
    assert [paper["year"] for paper in profile["papers"]] == [2022, 2019]


def test_the_name_above_a_card_is_kept():
    assert read("tabs-zh")[0].text.startswith("林若溪\n副研究员")


def test_a_degree_told_three_times_is_listed_once_with_the_dates_above_it():
    assert rows(read("tabs-zh")[1]["education"], "school", "major", "end") == [
        ("南川大学", "计算机科学与技术", "2016.6"),
        ("北岭大学", "软件工程", "2010.6"),
    ]


def test_dates_below_a_row_are_its_own():
    assert rows(read("lawyer-zh")[1]["education"], "degree", "start") == [("硕士", "2003"), ("学士", "1999")]
    assert rows(read("jobs-en")[1]["positions"], "start", "end") == [("Aug 2019", None), ("2011", "2013")]


def test_dates_with_slashes_stay_whole():
    posts = rows(read("definitions-zh-hant")[1]["positions"], "title", "start", "end")
    assert ("副教授", "2010/08", "2015/07") in posts


def test_research_areas_end_at_the_next_label():
    assert read("definitions-zh-hant")[1]["research_areas"] == ["電腦視覺", "機器學習", "醫學影像"]
    assert read("institute-zh")[1]["research_areas"] == ["高温超导材料", "拓扑量子物态"]


def test_years_as_a_student_are_no_post():
    assert [post["title"] for post in read("institute-zh")[1]["positions"]] == [
        "副所长",
        "洪堡学者",
        "研究员",
    ]


def test_letters_after_a_name_are_no_school():
    schools = [study["school"] for study in read("tabs-en")[1]["education"]]
    assert schools == ["University of Eastlake", "Westmere University", "University of Southvale"]
