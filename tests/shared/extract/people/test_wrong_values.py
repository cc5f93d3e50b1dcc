"""No value is better than a wrong one: other people's facts, and pages that only resemble a profile."""

import pytest

CV = """Mara Quill
Education
Ph.D. in Chemistry, Westmere University, 2009
Experience
Analyst, Brightwave, 2009 - 2015
"""


def test_a_referees_address_and_number_are_not_the_persons(document):
    profile = document(f"{CV}Referees\nProf. Tom Reed\ntr@uni.example\nPhone: 555-010-2233").person.profile
    assert not profile.keys() & {"email", "phone"}


def test_a_school_is_not_the_employer(document):
    assert "organization" not in document(CV).person.profile


def test_a_numeric_mailbox_is_no_phone_number(document):
    assert "phone" not in document("王明，男，教授，博士。\n联系电话：8888888@mail.example").person.profile


@pytest.mark.parametrize("relative", ["妻子\t李芳\t1974.2\t云溪中学教师", "其父为云溪大学校长。"])
def test_a_relatives_post_is_not_the_persons(document, relative):
    profile = document(f"王明，男，博士，现任青岚大学教授。\n{relative}").person.profile
    assert profile["positions"] == [{"title": "教授", "organization": "青岚大学"}]


def test_a_kind_of_work_is_no_employer(document):
    profile = document(
        "姓名：王明\n学历：硕士\n工作经历\n星河有限公司 | 后端开发实习生\t2020.10—2021.03"
    ).person.profile
    assert [(post["title"], post["organization"]) for post in profile["positions"]] == [
        ("后端开发实习生", "星河有限公司")
    ]


def test_the_year_of_a_later_move_does_not_date_an_earlier_post(english_page):
    body = """<h1>Dana Okafor</h1><p>Dana Okafor is Chief Technology Officer of Brightwave. Prior to joining
    Brightwave in 2019, Dana was Vice President of Engineering at Lumen Systems. She holds an MBA.</p>"""
    assert english_page("Dana Okafor", body).person.profile["positions"] == [
        {"title": "Chief Technology Officer", "organization": "Brightwave"},
        {"title": "Vice President", "organization": "Lumen Systems"},
    ]


@pytest.mark.parametrize(
    ("title", "text"),
    [
        ("Varga Lab", "We study program synthesis. The lab is led by Ines Varga, Assistant Professor."),
        ("Five questions with Omar Haddad", "Omar Haddad is a professor. He received his Ph.D. in 1999."),
    ],
)
def test_a_laboratory_or_an_interview_is_no_profile(english_page, title, text):
    assert not english_page(title, f"<h1>{title}</h1><p>{text}</p>").is_profile


def test_a_label_broken_in_a_narrow_cell_keeps_its_value(chinese_page):
    form = "<table><tr><td>姓名<td>王明<tr><td>职称<td>教授<tr><td>办公<br>电话<td>021-55551234</table>"
    assert chinese_page("王明", form).person.evidence["phone"] == "办公 电话 021-55551234"
