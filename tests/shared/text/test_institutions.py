import random

import pytest

from shared.text.institutions import affiliation, find_institutions, long_name, of_host, short_names


@pytest.mark.parametrize(
    ("written", "name", "department"),
    [
        ("北大", "北京大学", ""),
        ("北京大學化學學院", "北京大学", "化學學院"),
        ("College of Chemistry, Peking University", "北京大学", "College of Chemistry"),
        ("东北大学", "东北大学", ""),
        ("日本东北大学", "Tohoku University", ""),
        ("台北大学", "台北大学", ""),
        ("桂林电子科技大学", "桂林电子科技大学", ""),
        ("美国哈佛大学医学院", "Harvard University", "医学院"),
        ("Oxford University", "University of Oxford", ""),
        ("Universität Zürich", "University of Zurich", ""),
        ("Massachusetts Institute of Technology (MIT)", "Massachusetts Institute of Technology", ""),
        ("Nanjing University of the Arts", "Nanjing University of the Arts", ""),
        ("Western Michigan University", "Western Michigan University", ""),
        ("人大法学院", "中国人民大学", "法学院"),
        ("人大常委会", "人大常委会", ""),
        ("Brown & Sons", "Brown & Sons", ""),
        ("Hanshan Normal University", "韩山师范学院", ""),  # from the dictionary
        ("青岚大学 海洋学院", "青岚大学", "海洋学院"),
        ("Department of Law, The Marlow University (MU)", "Marlow University", "Department of Law"),
        ("计算机学院", None, "计算机学院"),
        ("School of Law", None, "School of Law"),
    ],
)
def test_an_affiliation_is_an_institution_and_a_department(written, name, department):
    found = affiliation(written)
    assert (found.institution and found.institution.name, found.department) == (name, department)


def test_a_domain_names_its_institution():
    hosts = ("chem.pku.edu.cn", "notpku.edu.cn", "edu.cn")
    assert [each and (each.name, each.country) for each in map(of_host, hosts)] == [
        ("北京大学", "CN"),
        None,
        None,
    ]


def test_everyday_words_are_doubtful_mentions():
    found = find_institutions("rice breeding at Stanford")
    assert [(each.institution.name, each.is_sure) for each in found] == [
        ("Rice University", False),
        ("Stanford University", True),
    ]


def test_a_page_says_what_a_short_name_stands_for():
    text = "She joined the Qinglan Institute of Technology (QIT), 青岚理工学院（简称青理）."
    assert long_name("QIT", text) == "Qinglan Institute of Technology"
    assert short_names("Qinglan Institute of Technology", text) + short_names("青岚理工学院", text) == [
        "QIT",
        "青理",
    ]


def test_any_text_is_read():
    chance = random.Random(1)
    pieces = [
        "北大",
        "大学",
        "学院",
        " ",
        ", ",
        "(",
        ")",
        "University",
        " of ",
        "the ",
        "MIT",
        "于",
        "İ",
        "ﬁ",
        "系",
        "-",
    ]
    for _ in range(2000):
        text = "".join(chance.choices(pieces, k=chance.randrange(7)))
        institution = affiliation(text).institution
        assert institution is None or institution.name
        assert all(0 <= each.start < each.end <= len(text) for each in find_institutions(text))
