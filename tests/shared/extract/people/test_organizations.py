import pytest

from shared.extract.people.english.organizations import find_organizations


def names(text):
    return [text[mention.start : mention.end] for mention in find_organizations(text)]


@pytest.mark.parametrize(
    "name",
    [
        "Qinglan Jiao Tong University",
        "Beiling University of Posts and Telecommunications",
        "Ada Quill University of Northbridge",
        "Otto Marrow Institute for Solid State Research",
        "Vrije Universiteit Eastlake",
        "Westmere Polytechnic Institute",
        "ETH Zurich",
    ],
)
def test_a_name_is_taken_whole(name):
    assert names(f"She is a lecturer at the {name} and teaches.") == [name]


def test_a_post_before_a_name_is_no_part_of_it():
    assert names("Assistant Professor University of Northbridge") == ["University of Northbridge"]


def test_a_publisher_is_no_employer():
    assert names("Mit Kindern rechnen, MIT Press") == []
