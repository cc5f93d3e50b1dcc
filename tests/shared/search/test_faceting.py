"""Facets and filters."""

import pytest

from shared.index import sampling
from shared.index.career import degree_of, rank_of
from shared.search.searcher import search
from shared.store import edits


@pytest.fixture
def staff(stocked):
    def person(name, text, title, organization, country, degree, area, **page):
        profile = {"name": name, "title": title, "organization": organization, "country": country}
        profile |= {"education": [{"degree": degree}], "research_areas": [area]}
        return {"text": text, "profile": profile, "topics": {"sea": 1}, "file_type": "html", **page}

    return stocked(
        ada=person("Ada Quill", "kelp forest", "Professor", "Marlow", "GB", "PhD", "Algae", language="en"),
        bo=person("Bo Reed", "kelp", "Postdoc", "Marlow", "GB", "PhD", "algae", language="en"),
        wei=person(
            "曾伟", "海带", "副教授", "青岚大学", "CN", "硕士", "养殖", language="zh", file_type="pdf"
        ),
    )


def test_every_facet_is_counted_and_each_count_is_what_its_filter_gives(index, staff):
    facets = search(index, "kelp", with_facets=True).facets
    assert {name: counts for name, counts in facets.items() if counts} == {
        "topic": [("sea", 3)],
        "organization": [("Marlow", 2), ("青岚大学", 1)],
        "country": [("GB", 2), ("CN", 1)],
        "rank": [("associate", 1), ("postdoc", 1), ("professor", 1)],
        "degree": [("doctor", 2), ("master", 1)],
        "area": [("algae", 2), ("养殖", 1)],
        "language": [("en", 2), ("zh", 1)],
        "file_type": [("html", 2), ("pdf", 1)],
    }
    for name, counts in facets.items():
        for value, count in counts:
            assert search(index, "kelp", filters={name: [value]}).matches == count


def test_values_of_one_facet_add_up_and_facets_narrow_each_other(index, staff, keys):
    filters = {"rank": ["postdoc", "associate"], "country": ["GB"]}
    assert keys("kelp", filters=filters) == keys("", filters=filters) == ["bo"]
    facets = search(index, "kelp", filters=filters, with_facets=True).facets
    assert facets["country"] == [("CN", 1), ("GB", 1)]
    assert facets["rank"] == [("postdoc", 1), ("professor", 1), ("associate", 0)]


def test_a_broad_search_counts_a_sample_and_says_so(index, stocked, monkeypatch):
    rows = {
        f"r{n}": {"text": "kelp", "language": "en", "file_type": "pdf" if n % 2 else "html"}
        for n in range(120)
    }
    sampled = [key for key, record_id in stocked(**rows).items() if sampling.lot_of(record_id) != "0"]
    assert not search(index, "kelp", with_facets=True).facets_are_estimates
    monkeypatch.setattr(sampling, "COUNTED_IN_FULL", 100)
    results = search(index, "kelp", with_facets=True)
    assert (results.total, results.facets_are_estimates, results.facets["language"]) == (
        120,
        True,
        [("en", 120)],
    )
    pdfs = sum(rows[key]["file_type"] == "pdf" for key in sampled)
    assert 10 < len(sampled) < 60
    assert dict(results.facets["file_type"])["pdf"] == pytest.approx(120 * pdfs / len(sampled), abs=0.51)


def test_a_record_just_hidden_lends_no_value(index, staff):
    with index.database.write() as connection:
        edits.set_status(connection, [staff["wei"]], "hidden", "curator")
    assert search(index, "kelp", with_facets=True).facets["organization"] == [("Marlow", 2)]


def test_posts_and_degrees_are_grouped():
    posts = {
        "教授、博士后合作导师": "professor", "副研究员": "associate", "Assistant Research Professor": "assistant",
        "博士研究生": "student", "中国科学院院士、教授": "academician", "CTO": "executive", "Gardener": None,
    }  # fmt: skip
    assert {post: rank_of(post) for post in posts} == posts
    assert (degree_of(["B.Sc.", "Ph.D."]), degree_of(["博士后", "学士"])) == ("doctor", "bachelor")
