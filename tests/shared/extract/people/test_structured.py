from shared.extract.people import read_person
from shared.extract.reading import Content

PERSON = {
    "@type": "Person",
    "name": "Maren Oakhill",
    "jobTitle": "Curator",
    "worksFor": {"@type": "Organization", "name": "Northfield Museum"},
    "email": "mailto:maren@northfield.example",
    "alumniOf": ["University of Westmoor"],
    "knowsAbout": ["Copper"],
    "birthDate": "1980-05-03",
}


def test_a_profile_page_is_read_from_its_markup():
    reading = read_person(
        Content("html", text="Hello", structured=[{"@type": "ProfilePage", "mainEntity": PERSON}])
    )
    assert reading.is_profile
    assert reading.person.profile == {
        "name": "Maren Oakhill",
        "title": "Curator",
        "organization": "Northfield Museum",
        "email": "maren@northfield.example",
        "research_areas": ["Copper"],
        "positions": [{"title": "Curator", "organization": "Northfield Museum"}],
        "education": [{"school": "University of Westmoor"}],
    }
    assert reading.person.evidence["title"] == "jobTitle: Curator"


def test_an_articles_author_is_not_its_subject():
    markup = [{"@graph": [{"@type": "Article"}, PERSON]}]
    text = "Copper turns green when it is left in the rain. This guide shows you how to clean it."
    assert (
        read_person(Content("html", title="How to clean copper", text=text, structured=markup)).person is None
    )
