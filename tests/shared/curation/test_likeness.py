import pytest

from shared.curation.likeness import Traits, evidence
from shared.store.record import Page, Record

SHEN = {"name": "沈若兰", "organization": "青岚大学", "email": "srl@qinglan.example"}
ENGLISH = {"name": "Ruolan Shen", "organization": "Qinglan University", "research_areas": ["Batteries"]}
PAPER = {"papers": [{"text": "Interfaces in solid cells. Tarn Letters, 2021"}]}
HOME = "https://qinglan.example/shen"


def traits(profile, url=HOME, language="zh", **fields):
    page = Page(url=url, title="t", profile=profile, language=language, **fields)
    return Traits(Record(url, "new", False, "crawl", 0.5, 1, 0, 0, [page]))


@pytest.mark.parametrize(
    ("profile", "page", "expected"),
    [
        ({"name": "沈若兰"}, {}, []),
        ({"name": "沈若兰", "organization": "云川大学"}, {}, []),
        ({"name": "沈若蘭", "organization": "青岚大学材料学院"}, {"url": f"{HOME}2"}, ["organization"]),
        (SHEN | {"email": "other@qinglan.example"}, {}, []),
        (SHEN | {"name": "沈若岚"}, {}, []),
        ({"name": "Tom Reed", "email": SHEN["email"]}, {}, []),
        ({"name": "Grace Shen", "email": "SRL@qinglan.example"}, {}, ["email"]),
        (ENGLISH, {"language": "en"}, []),
        (ENGLISH, {"language": "en", "url": "https://en.qinglan.example/s"}, ["language"]),
        (ENGLISH | {"homepage": "http://www.qinglan.example/shen/"}, {}, ["link"]),
        ({"name": "Shen Ruolan", "email": "s@else.example"} | PAPER, {}, ["paper"]),
        ({"name": "沈若兰"}, {"url": f"{HOME}.pdf", "file_type": "pdf"}, ["document"]),
        ({"name": "沈若兰", "organization": "云川医院"}, {"url": f"{HOME}.pdf", "file_type": "pdf"}, []),
    ],
)
def test_a_merge_needs_more_than_a_name(profile, page, expected):
    one, two = traits(SHEN | PAPER), traits(profile, **{"url": "https://else.example/x"} | page)
    assert (
        [each.kind for each in evidence(one, two)] == [each.kind for each in evidence(two, one)] == expected
    )
    assert one.lookup_keys() & two.lookup_keys() or not expected
