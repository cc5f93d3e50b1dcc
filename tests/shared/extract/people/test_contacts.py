import pytest

from shared.extract.people.contacts import find_email, find_phone
from shared.extract.people.country import find_country
from shared.extract.people.page import PersonPage
from shared.extract.reading import Content, Link


def email(text, **more):
    found = find_email(PersonPage(Content("html", text=text, **more)), ["Maren Oakhill"])
    return found and found.value


@pytest.mark.parametrize(
    "text",
    [
        "Email: maren AT northfield DOT example",
        "邮箱：maren#northfield.example（#换成@）",
        "Email: [email protected]",
        "Email: firstname.lastname@northfield.example",
        "Email: maren@NOSPAM.northfield.example",
        "Comments to webmaster@northfield.example",
        "Secretary: Ivo Tarnell, it@northfield.example",
    ],
)
def test_a_hidden_or_foreign_address_is_no_value(text):
    assert email(text) is None


def test_the_address_like_the_name_wins():
    assert (
        email("Lab: copper@northfield.example. Me: oakhill@northfield.example")
        == "oakhill@northfield.example"
    )


def test_an_address_outside_the_body_must_resemble_the_name():
    assert email("Lecturer", visible_text="Lecturer\nchem@northfield.example") is None
    assert email("Lecturer", visible_text="Lecturer\nmaren@northfield.example") == "maren@northfield.example"


def test_a_mail_link_counts_unless_its_words_hide_it():
    address = "mo17@northfield.example"
    assert email("Write", mailto=[Link(address, "Write", in_body=True)]) == address
    assert email("Write", mailto=[Link(address, "mo17 at northfield", in_body=True)]) is None


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("Fax: (555) 010-1111 Phone: (555) 010-2222", "(555) 010-2222"),
        ("Home phone: (555) 010-1111", None),
        ("电话：010—62785002转12", "010—62785002转12"),
        ("M: 07700 900123", "07700 900123"),
        ("传真：021-55550001", None),
        ("联系电话\t139 0000 0000", "139 0000 0000"),
    ],
)
def test_only_a_work_phone_is_taken(text, number):
    found = find_phone(PersonPage(Content("html", text=text)))
    assert (found and found.value) == number


@pytest.mark.parametrize(
    ("organization", "address", "country"),
    [
        ("北京远舟科技有限公司", "", "CN"),
        ("香港北原大学", "", "HK"),
        ("Northfield College of New South Wales", "", "AU"),
        ("Northfield University", "a@example.ac.uk", "GB"),
        ("Northfield University", "a@example.de", None),
        ("Northfield University", "", None),
    ],
)
def test_country_comes_from_the_organisations_name_or_domain(organization, address, country):
    found = find_country(organization, address, "")
    assert (found and found.value) == country
