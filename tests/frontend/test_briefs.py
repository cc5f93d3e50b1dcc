"""Briefs on the page: chips, the side bar, institutions' pages, and people like this one."""

import pytest
from selectolax.lexbor import LexborHTMLParser

from admin.app import create_app as create_admin
from frontend.new_matches import mail_round
from tests.support import stock


@pytest.fixture
def overrides(mailbox):
    return {"smtp_url": mailbox.url}


def person(name, title, organization, year=None, **profile):
    education = [{"degree": "PhD", "school": "MIT", "end": year}] if year else []
    profile |= {"name": name, "title": title, "organization": organization, "education": education}
    return {"text": f"{name} studies robots.", "profile": profile | {"research_areas": ["robotics"]}}


@pytest.fixture
def ids(index):
    ids = stock.add(
        index.database,
        ada=person("Ada Quill", "Professor", "Peking University", "2016"),
        bo=person("Bo Reed", "Associate Professor", "北京大学工学院"),
        cy=person("Cy Marsh", "Postdoc", "<b>Marlow</b>/Tern College", "2021"),
    )
    index.catch_up()
    return ids


def page(client, address, **parameters):
    return LexborHTMLParser(client.get(address, query_string=parameters or None, follow_redirects=True).text)


def texts(tree, selector):
    return [" ".join(each.text().split()) for each in tree.css(selector)]


def test_what_was_understood_shows_as_chips_that_can_be_removed(client, ids):
    found = page(client, "/", q="机器人，40岁以下，副教授以上，2015年后博士毕业")
    assert texts(found, ".tag.chosen") == [
        "Remove Rank of post: Associate professor or equivalent, or above ×",
        "Remove Year of doctorate: 2015 or later ×",
    ]
    assert texts(found, ".hit h2") == ["Ada Quill", "Bo Reed"]
    assert texts(found, ".unstated") == ["The page doesn’t say: Year of doctorate"]
    assert texts(found, "[role=status]") == ["1 result · 1 more may fit"]
    assert "Ignored: 40岁以下" in texts(found, ".ignored")[0]
    without_rank = page(client, found.css_first(".tag.chosen").attributes["href"])
    assert sorted(texts(without_rank, ".hit h2")[:2]) == ["Ada Quill", "Cy Marsh"]
    assert len(without_rank.css(".tag.chosen")) == 1


def test_the_side_bar_and_the_api_have_the_same_filters(client, ids):
    assert texts(page(client, "/", q="robots", doctorate_from="2020", doctorate_to=""), ".hit h2") == [
        "Cy Marsh",
        "Bo Reed",
    ]
    asked = {"q": "robots", "rank": "associate..", "doctorate_school": "麻省理工"}
    reply = client.get("/api/search", query_string=asked).json
    assert [(hit["id"], hit["unstated"]) for hit in reply["hits"]] == [
        (ids["ada"], []),
        (ids["bo"], ["doctorate_school"]),
    ]
    assert (
        client.get("/api/search", query_string=asked | {"unstated": "0"}).json["total"]
        == reply["matches"]
        == 1
    )


def test_a_search_of_filters_alone_is_saved_and_mails_those_who_fit(member, index, ids, mailbox):
    stock.post(member, "/saved", "/account", organization="北大", rank="professor")
    new = stock.add(
        index.database, di=person("Di Fenn", "教授", "北京大学"), ed=person("Ed Tarn", "", "北京大学")
    )
    index.catch_up()
    mail_round(index, "http://bole.example", quiet_seconds=0)
    (letter,) = mailbox
    assert "Organisation: Peking University" in letter["Subject"]
    assert new["di"] in letter.get_content() and new["ed"] not in letter.get_content()


def test_a_profile_leads_to_people_like_it_and_to_its_institution(client, ids):
    links = {
        each.text(): each.attributes["href"] for each in page(client, f"/record/{ids['cy']}").css(".alike a")
    }
    assert {"Ada Quill", "Bo Reed"} < links.keys() and "Cy Marsh" not in links
    assert sorted(texts(page(client, links["More, with filters"]), ".hit h2")) == ["Ada Quill", "Bo Reed"]
    odd = page(client, links["The page of <b>Marlow</b>/Tern College"])
    assert texts(odd, "h1") == ["<b>Marlow</b>/Tern College"]
    found = page(client, "/institution/北大")
    assert texts(found, "h1") == ["Peking University"] and "robotics 2" in texts(found, ".tag")
    assert sorted(texts(found, ".rows a")) == ["Ada Quill", "Bo Reed"]
    assert "Studied here: 2" in texts(page(client, "/institution/MIT"), ".institution a")
    assert client.get("/institution/Nowhere College").status_code == 404


def test_a_curator_merges_institutions(index, database, client, ids):
    curator = stock.signed_in(create_admin(index).test_client(), database, "curator")
    name = "<b>Marlow</b>/Tern College"
    assert "No record names" in stock.post(curator, "/institutions", name="Nowhere College", heir="北大").text
    assert stock.post(curator, "/institutions", name=name, heir="北大").status_code == 302
    index.catch_up()
    assert len(page(client, "/institution/北京大学").css(".rows a")) == 3
    stock.post(curator, "/institutions/unmerge", "/institutions", name=name)
    index.catch_up()
    assert len(page(client, "/institution/北京大学").css(".rows a")) == 2
