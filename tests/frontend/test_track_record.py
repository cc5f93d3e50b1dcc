from datetime import date

import pytest
from playwright.sync_api import expect

from admin import history
from bole.serving import listen, serving
from frontend import move_mail
from frontend.new_matches import mail_round
from frontend.track_record import track_record
from shared.index.career import Career
from shared.search import coauthors
from shared.store.institutions import Register
from tests.support import stock
from tests.support.desk import Desk
from tests.support.ports import free_port

YEAR = date.today().year
SINTERING = "Cold sintering of garnet electrolytes for solid-state batteries"
DENDRITES = "Lithium dendrites in sulfide solid-state electrolytes"


def paper(authors, title, year):
    return {"text": f"{authors}. {title}. Journal of Kelp, {year}.", "title": title, "year": year}


def person(name, organization, *papers, **more):
    profile = {"name": name, "title": "Professor", "organization": organization, "papers": list(papers)}
    return {"title": name, "text": f"{name} studies solid-state batteries.", "profile": profile | more}


@pytest.fixture
def overrides(mailbox):
    return {"port": free_port(2), "smtp_url": mailbox.url}


@pytest.fixture
def authors(index):
    own = [
        paper("Ada Quill, I. Strand", SINTERING, YEAR - 1),
        paper("Ruolan Shen, Noor Vale and Ada Quill", DENDRITES, YEAR - 7),
        {"text": "Editorial"},
    ]
    areas = {"research_areas": ["solid-state batteries", "solid electrolytes"]}
    ids = stock.add(
        index.database,
        ada=person("Ada Quill", "Marlow University", *own, honours=[{"text": "IEEE Fellow"}], **areas),
        ivo=person("Ivo Strand", "Fenwick University", paper("A. Quill, I. Strand", SINTERING.upper(), YEAR - 1), **areas),
        shen=person("沈若岚", "School of Chemistry, Marlow University"),
        namesake=person("Noor Vale", "Tern University", {"text": "Editorial"}),
        cv=person("Ada Quill", "Marlow University", own[0]),
    )  # fmt: skip
    index.catch_up()
    return ids


def test_coauthors_share_a_paper_or_an_institution_and_a_namesake_is_none(index, authors):
    desk = Desk(index.database)
    ada = desk[authors["ada"]]
    found = {each.record.title: [p["title"] for p in each.papers] for each in coauthors.listed(index, ada)}
    assert found == {"Ivo Strand": [SINTERING], "沈若岚": [DENDRITES]}
    assert coauthors.count(index, Career(ada, Register(index.database))) == 2
    desk.decide("hide", authors["ivo"])  # and the index doesn't know yet
    assert [each.record.title for each in coauthors.listed(index, ada)] == ["沈若岚"]


def test_cards_and_profiles_count_what_the_page_lists(index, client, authors):
    track = track_record(Desk(index.database)[authors["ada"]])
    assert (track.papers, track.undated, track.recent, track.latest) == (3, 1, 1, YEAR - 1)
    assert {year: count for year, count in track.by_year.items() if count} == {YEAR - 7: 1, YEAR - 1: 1}
    card = client.get("/?q=IEEE Fellow").text
    assert "Papers listed: 3" in card and "Co-authors listed: 2" in card and 'class="by-year"' in card
    assert f'href="/record/{authors["shen"]}"' in client.get(f"/record/{authors['ada']}").text


class TestMoves:
    @pytest.fixture
    def desk(self, index):
        return Desk(index.database)

    @pytest.fixture
    def says(self, desk, index):
        def says(title, organization, page="ada"):
            profile = {"name": "Ada Quill", "title": title, "organization": organization}
            desk.crawl(page, profile, text=f"Ada Quill is {title} at {organization}.")
            index.catch_up()
            return Career(desk[page], Register(index.database)).moves

        return says

    def test_the_old_post_stays_in_timeline_history_filter_and_api(self, says, desk, client):
        says("Lecturer", "Marlow University")
        (move,) = says("Professor", "Fenwick University")
        assert says("Professor", "Fenwick University") == [move] and move.kinds == ["employer", "rank"]
        page = client.get(f"/record/{desk['ada'].id}").text
        assert "Marlow University" in page and "On the page from" in page
        assert ("del", "Lecturer · Marlow University") in history.steps(desk["ada"], [move])[0].fields[0][1]
        for asked, total in {"moved=employer": 1, f"moved_in={YEAR}": 1, f"moved_in={YEAR - 1}": 0}.items():
            assert client.get(f"/api/search?q=Quill&{asked}").json["total"] == total
        assert client.get(f"/api/record/{desk['ada'].id}").json["moves"][0]["before"]["title"] == "Lecturer"

    def test_another_name_for_the_same_post_is_none(self, says):
        says("教授", "北大")
        assert not says("教授、博士生导师", "北京大学化学学院")

    def test_nor_is_a_page_catching_up_with_a_curator(self, says, desk):
        says("Lecturer", "Marlow University")
        desk.edit("ada", organization="Fenwick University")
        assert not says("Lecturer", "Fenwick University")

    def test_it_follows_a_page_to_its_new_address(self, says, desk):
        says("Lecturer", "Marlow University")
        says("Lecturer", "Fenwick University")
        desk.move("ada", "quill")
        moves = says("Professor", "Fenwick University", page="quill")
        assert [each.kinds for each in moves] == [["employer"], ["rank"]]

    def test_a_shortlist_mails_each_later_move_once_if_asked(
        self, says, desk, index, member, mailbox, monkeypatch
    ):
        monkeypatch.setattr(move_mail, "COMMIT_SECONDS", 0)

        def mailed_after(*post):
            says(*post)
            mail_round(index, "http://bole.example")
            return len(mailbox)

        says("Lecturer", "Marlow University")
        stock.post(member, f"/shortlists/entries/{desk['ada'].id}", "/account")
        assert mailed_after("Lecturer", "Tern University") == 0
        stock.post(member, "/shortlists/1/mail", "/account", on="1")
        assert (
            mailed_after("Lecturer", "Fenwick University")
            == mailed_after("Lecturer", "Fenwick University")
            == 1
        )
        body = mailbox[0].get_content()
        assert "Tern University → Lecturer · Fenwick" in body and "Marlow" not in body
        stock.post(member, "/shortlists/1/mail", "/account")
        assert mailed_after("Professor", "Fenwick University") == 1


def test_only_its_owner_compares_a_list(app, member, database, authors):
    stock.post(member, f"/shortlists/entries/{authors['ada']}", "/account")
    assert "IEEE Fellow" in member.get("/shortlists/1/compare").text
    assert (
        stock.signed_in(app.test_client(), database, "admin").get("/shortlists/1/compare").status_code == 404
    )


def test_from_a_pasted_vacancy_to_a_compared_shortlist(browser, app, member, settings, authors):
    vacancy = (
        "Kelp Energy is hiring. We offer a competitive salary, flexible hours and a friendly team. The successful "
        "candidate will lead our research on solid-state batteries and solid electrolytes, and supervise "
        "students. Please send a CV and two references by the closing date. We are an equal opportunity employer."
    )
    cookie, home = member.get_cookie(app.config["SESSION_COOKIE_NAME"]), settings.url_of("frontend")
    browser.context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": home}])
    with serving(app, listen("127.0.0.1", settings.port_of("frontend"))):
        browser.goto(home)
        browser.locator("[name=q]").first.fill(vacancy)
        browser.get_by_role("button", name="Search").first.click()
        for name in "ada", "ivo", "shen":
            card = browser.locator(f"#hit-{authors[name]}")
            card.get_by_role("button", name="Shortlist").click()
            expect(card.get_by_role("button", name="Shortlisted")).to_be_visible()
        browser.goto(f"{home}/shortlists/1")
        for name in "Ada Quill", "Ivo Strand":
            browser.get_by_label(f"Compare {name}").check()
        browser.get_by_role("button", name="Compare side by side").click()
        expect(browser.get_by_role("columnheader")).to_have_text(["Ivo Strand", "Ada Quill"])
        expect(browser.get_by_role("row", name="Honours").get_by_role("cell")).to_have_text(
            ["not stated", "IEEE Fellow"]
        )
        expect(browser.get_by_role("row", name="Co-authors").get_by_role("cell")).to_have_text(
            ["Ada Quill", "Ivo Strand · 沈若岚"]
        )
