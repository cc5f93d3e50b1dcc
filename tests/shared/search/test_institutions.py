"""Institutions are things: one under all its names, whoever says so."""

import pytest

from shared.curation import institutions
from shared.errors import BoleError
from shared.search.searcher import search
from shared.search.suggest import suggest


def person(name, organization=None, text="kelp", **profile):
    return {"text": text, "profile": {"name": name, "organization": organization or "", **profile}}


def facet(index, name, query="kelp", **options):
    return dict(search(index, query, with_facets=True, **options).facets[name])


def test_names_departments_and_domains_give_one_institution(index, stocked, keys):
    stocked(
        short=person("甲一", "北大"), full=person("乙二", "北京大学化学学院"), english=person("Ada Quill", "Peking University"),
        domain=person("丙三", "化学学院") | {"url": "https://chem.pku.edu.cn/domain"}, other=person("丁四", "东北大学"),
    )  # fmt: skip
    assert facet(index, "organization") == {"北京大学": 4, "东北大学": 1}
    assert facet(index, "country") == {"CN": 5}
    assert facet(index, "department", filters={"organization": ["PKU"]}) == {"化学学院": 2}
    for query in "北大 kelp", "kelp at Peking University", "org:北大":
        assert sorted(keys(query)) == ["domain", "english", "full", "short"]
    assert sorted(keys("", filters={"organization": ["北京大学化学学院"]})) == ["domain", "full"]
    assert [each.text for prefix in ("pek", "北大") for each in suggest(index, prefix)][:2] == [
        "Peking University",
        "北京大学",
    ]


def test_a_short_name_in_a_text_is_not_found_inside_another(stocked, keys):
    stocked(pku="北京大学研究催化", neu="东北大学研究催化催化", short="北大研究催化")
    assert keys("北大 催化")[2] == "neu" and sorted(keys("北京大学")) == ["pku", "short"]


def test_a_page_says_what_its_institution_is_called_for_short(index, stocked):
    said = "kelp at the Qinglan Institute of Technology (QIT)"
    stocked(short=person("Ada Quill", "QIT", said), full=person("Bo Reed", "Qinglan Institute of Technology"))
    assert facet(index, "organization") == {"Qinglan Institute of Technology": 2}
    for query in "QIT kelp", "kelp at qinglan institute of technology":
        results = search(index, query)
        assert (results.matches, results.conditions) == (
            2,
            {"organization": ["Qinglan Institute of Technology"]},
        )


def test_a_curator_merges_two_names_and_takes_that_back(index, stocked):
    studied = [{"degree": "PhD", "school": "Qinglan University"}]
    stocked(
        one=person("甲一", "青岚大学海洋学院"),
        two=person("Ada Quill", "Qinglan University", education=studied),
    )
    assert institutions.proposals(list(institutions.counts(index))) == [("青岚大学", "Qinglan University")]
    assert search(index, "青岚大学 kelp").matches == search(index, "kelp at Qinglan University").matches == 2
    institutions.merge(index, "Qinglan University", "青岚大学", "curator")
    index.catch_up()
    assert (facet(index, "organization"), facet(index, "doctorate_school")) == (
        {"青岚大学": 2},
        {"青岚大学": 1},
    )
    results = search(index, "kelp at Qinglan University")
    assert {hit.record.profile["organization"] for hit in results.hits} == {
        "青岚大学海洋学院",
        "Qinglan University",
    }
    with pytest.raises(BoleError, match="one institution already"):
        institutions.merge(index, "青岚大学", "Qinglan University", "curator")
    institutions.unmerge(index, "Qinglan University", "curator")
    index.catch_up()
    assert facet(index, "organization") == {"青岚大学": 1, "Qinglan University": 1}


def test_initials_and_another_order_are_proposed():
    names = [
        "Marlow University",
        "University of Marlow",
        "Tern Bay Institute",
        "TBI",
        "Tern Cove Inn",
        "Tall Cliff Inn",
    ]
    assert institutions.proposals(names) == [
        ("University of Marlow", "Marlow University"),
        ("TBI", "Tern Bay Institute"),
    ]


def test_an_area_is_one_value_in_both_languages(index, stocked):
    areas = {"zh": "机器学习", "en": "Machine Learning", "short": "ML", "near": "统计学习理论"}
    stocked(**{key: person(key, research_areas=[area]) for key, area in areas.items()})
    assert facet(index, "area") == {"machine learning": 2, "ML": 1, "统计学习理论": 1}
    assert search(index, "", filters={"area": ["机器学习"]}).total == 2
