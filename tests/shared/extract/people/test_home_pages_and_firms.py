"""Wording and layouts of home pages, firms and clinics that the training sets have little of."""

import pytest

from shared.extract.people.citations import title_and_venue

CARD = "<h1>Maren Oakhill</h1><p>Associate Professor</p><p>I am an Associate Professor at Northfield University.</p>"
ZH = "<h1>陆远舟</h1><p>陆远舟，教授，博士生导师。</p>"
TITLE = "Sparse attention for long documents"


@pytest.fixture
def profile(chinese_page, english_page):
    def read(body, card=CARD):
        reading = (
            english_page("Maren Oakhill", card + body)
            if card.isascii()
            else chinese_page("陆远舟", card + body)
        )
        assert reading.is_profile
        return reading.person.profile

    return read


@pytest.mark.parametrize(
    ("title", "body"),
    [
        ("Openings", "<p>I am looking for PhD students to join my group. My interests include optics.</p>"),
        ("Join us", "<p>Maren Oakhill is an Assistant Professor. She received her PhD from MIT in 2019.</p>"),
        (
            "Student Spotlight: Ida Moe",
            "<p>Program: PhD</p><p>Ida Moe is a PhD student. She studies ants.</p>",
        ),
        ("CS 540: Learning", "<p>Instructor: Mei Tan, Assistant Professor</p><p>Email: mt@a.example</p>"),
    ],
)
def test_openings_spotlights_and_courses_are_no_profiles(english_page, title, body):
    assert not english_page(title, f"<h1>{title}</h1>{body}").is_profile


def test_a_name_set_surname_first_heads_a_profile(english_page):
    reading = english_page(
        "Faculty Profile",
        "<h1>Faculty Profile</h1><h2>O'Brien, Siobhán</h2><p>Senior Lecturer in Marketing</p>"
        "<h3>Qualifications</h3><p>BA (Hons), MSc (Economics), PhD (Warwick)</p>",
    )
    assert reading.is_profile and reading.person.profile["name"] == "O'Brien, Siobhán"
    assert [each["school"] for each in reading.person.profile["education"] if "school" in each] == ["Warwick"]


@pytest.mark.parametrize(
    ("card", "body", "areas"),
    [
        (
            CARD,
            "<p>She teaches and writes in the areas of tort law, election law, and civil procedure.</p>",
            ["tort law", "election law", "civil procedure"],
        ),
        (
            CARD,
            "<p>Maren focuses on private equity, project finance and corporate governance.</p>",
            ["private equity", "project finance", "corporate governance"],
        ),
        (
            CARD,
            "<p>I came here in 2019 after some years in industry, and I have greatly enjoyed it. Now I focus on:"
            "</p><ul><li>Query optimization</li><li>Vector search</li></ul>",
            ["Query optimization", "Vector search"],
        ),
        (
            CARD,
            "<h2>Research</h2><h3>Galaxy formation</h3><p>I simulate how galaxies grow.</p>"
            "<h3>Dark matter</h3><p>I look at stellar streams.</p>",
            ["Galaxy formation", "Dark matter"],
        ),
        (
            ZH,
            "<p>研究兴趣包括但不限于：对抗机器学习、知识图谱，在ACL、AAAI等会议发表论文。</p>",
            ["对抗机器学习", "知识图谱"],
        ),
    ],
)
def test_areas(profile, card, body, areas):
    assert profile(body, card)["research_areas"] == areas


def test_a_language_model_is_no_law_degree(profile):
    told = profile("<p>I did my undergrad at Tsinghua University. I have been working on LLM agents.</p>")
    assert [each["degree"] for each in told["education"]] == ["undergrad"]
    told = profile("<h2>Education</h2><p>LLM, Northfield Law School, 2004</p>")
    assert told["education"][0]["degree"] == "LLM"


def test_a_post_to_come_is_not_the_present_one(profile):
    card = "<h1>Maren Oakhill</h1><p>Incoming Assistant Professor, Rice University</p>"
    assert profile("<p>I am currently a postdoc at Northfield University.</p>", card)["title"] == "postdoc"


def test_the_other_name_may_stand_in_prose(profile):
    card = "<h1>Haoyu Qin</h1><p>PhD candidate</p>"
    told = profile(
        "<h2>About</h2><p>I'm Haoyu Qin (秦浩宇), a PhD candidate at Northfield University.</p>", card
    )
    assert told["other_names"] == ["秦浩宇"]


def test_a_verb_is_no_part_of_the_employer(profile):
    told = profile("<p>2015年毕业于南江大学，获博士学位。2017年入职青岚大学。</p>", ZH)
    assert {"organization": "青岚大学", "start": "2017年"} in told["positions"]


def test_summaries_and_admissions_are_no_papers(profile):
    paper = "<div><p>{}</p><p>Maren Oakhill, Mei Tan, Bo Xu</p><ul><li>A method that is ten times faster.</li></ul></div>"
    courts = (
        f"<li>U.S. District Court, {side} District of Texas, 2004</li>"
        for side in ("Southern", "Eastern", "Western")
    )
    told = profile(
        f"<h2>Publications</h2>{paper.format(TITLE)}{paper.format('Learning to rank with noisy clicks')}"
        f"<h2>Bar Admissions</h2><ul>{''.join(courts)}</ul>"
    )
    assert [each["title"] for each in told["papers"]] == [TITLE, "Learning to rank with noisy clicks"]


@pytest.mark.parametrize(
    ("citation", "venue"),
    [
        (f"{TITLE}\nMaren Oakhill*, Bo Xu*, Ana Ruiz\nICLR 2020 (Spotlight)", "ICLR"),
        (f"{TITLE}\nwith Lund\nSODA 2021", "SODA"),
        (f"Oakhill, M. (2020) '{TITLE}', Speculum, 90(2), pp. 1-30.", "Speculum"),
        (
            f"O'Brien, S. & Lund, P. (2020). {TITLE}. Journal of Marketing, 80(1), 1-20.",
            "Journal of Marketing",
        ),
    ],
)
def test_title_and_venue(citation, venue):
    assert title_and_venue(citation, "Maren Oakhill") == {"title": TITLE, "venue": venue}
