"""The site in Chromium."""

import contextlib
import re

import openpyxl
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from admin.app import create_app as create_admin
from bole.serving import listen, serving
from frontend.new_matches import mail_round
from shared.store import secret_links, tables
from tests.support import stock
from tests.support.command import eventually
from tests.support.ports import free_port

expect.set_options(timeout=60_000)


@pytest.fixture
def overrides(mailbox):
    return {"port": free_port(2), "smtp_url": mailbox.url}


@pytest.fixture
def home(app, index, settings, people):
    """The address of the search site, which runs beside the admin app."""
    with contextlib.ExitStack() as running:
        for service, each in ("frontend", app), ("admin", create_admin(index)):
            running.enter_context(serving(each, listen("127.0.0.1", settings.port_of(service))))
        yield settings.url_of("frontend")


def another_page(browser, **options):
    page = browser.context.browser.new_page(locale="en", **options)
    page.set_default_timeout(60_000)
    return page


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()


def sign_in(page, address, account):
    page.goto(f"{address}/sign-in")
    page.get_by_label("E-mail").fill(account.email)
    page.get_by_label("Password").fill(stock.PASSWORD)
    press(page, "Sign in")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


@pytest.mark.parametrize("has_scripts", [True, False])
def test_a_recruiters_day(browser, home, index, settings, mailbox, tmp_path, has_scripts):
    page = browser if has_scripts else another_page(browser, java_script_enabled=False)
    page.goto(home)
    follow(page, "Register")
    page.get_by_label("E-mail").fill("rita@firm.example")
    page.get_by_label("Password").fill(stock.PASSWORD)
    press(page, "Register")
    expect(page.get_by_text("waiting for an admin")).to_be_visible()

    office = another_page(browser)
    sign_in(office, settings.url_of("admin"), stock.add_account(index.database, "admin"))
    office.goto(f"{settings.url_of('admin')}/accounts")
    press(office, "Approve")
    assert eventually(lambda: mailbox)[0]["To"] == "rita@firm.example"

    page.goto(home)
    page.locator("[name=q]").fill("固态电池")
    press(page, "Search")
    expect(page.locator(".also")).to_contain_text("batter")
    expect(page.locator(".hit h2").first).to_contain_text("沈若岚")
    follow(page.get_by_role("navigation", name="Filters"), "Marlow University")
    expect(page.locator(".hit h2")).to_have_text(["Ada Quill"])
    press(page, "Shortlist Ada Quill")
    expect(page.get_by_role("button", name="Shortlisted")).to_be_visible()

    follow(page, "Ada Quill")
    expect(page.get_by_role("link", name="adaq@marlow.example")).to_be_visible()
    follow(page, "Back to the results")
    press(page, "Save this search")
    expect(page.get_by_text("New matches will be mailed")).to_be_visible()

    follow(page, "Shortlists")
    follow(page, "My shortlist")
    page.get_by_label("Private note").fill("周五面谈")
    press(page, "Save the note")
    expect(page.get_by_text("Saved.")).to_be_visible()
    with page.expect_download() as download:
        press(page, "Export for Excel")
    download.value.save_as(tmp_path / "list.xlsx")
    _heading, row = openpyxl.load_workbook(tmp_path / "list.xlsx").active.values
    assert {"Ada Quill", "adaq@marlow.example", "周五面谈"} <= set(row)

    newcomer = {"name": "Noor Vale", "organization": "Marlow University"}
    stock.add(index.database, noor={"text": "Noor tests solid-state batteries.", "profile": newcomer})
    index.catch_up()
    mail_round(index, home)
    assert "Noor Vale" in mailbox[1].get_content() and "Ada" not in mailbox[1].get_content()


def test_suggestions_are_chosen_by_keyboard_and_a_profile_prints_alone(browser, home):
    browser.goto(f"{home}/?q=tours")
    browser.keyboard.press("/")
    browser.keyboard.type("ada q")
    expect(browser.get_by_role("option").first).to_contain_text("Ada Quill")
    browser.keyboard.press("ArrowDown")
    assert not faults(browser)
    browser.keyboard.press("Enter")
    expect(browser).to_have_url(re.compile(r"q=Ada\+Quill"))
    follow(browser, "Ada Quill")
    browser.emulate_media(media="print")
    expect(browser.get_by_text("A Primer of Sintering")).to_be_visible()
    for furniture in "banner", "search", "contentinfo", "button":
        expect(browser.get_by_role(furniture)).to_have_count(0)


def faults(page):
    violations = Axe().run(page).response["violations"]
    return [(each["id"], each["nodes"][0]["html"]) for each in violations if each["impact"] != "minor"]


@pytest.mark.parametrize(("scheme", "language", "width"), [("light", "en", 1200), ("dark", "zh", 340)])
def test_every_page_is_accessible_fits_and_loads_nothing_from_outside(
    browser, home, member, people, database, scheme, language, width
):
    ada, loaded = people["ada"], set()
    stock.post(member, f"/shortlists/entries/{ada}", "/account")
    stock.post(member, f"/shortlists/1/notes/{ada}", "/account", note="Call on Friday")
    stock.post(member, "/shortlists", name="Another")
    stock.post(member, "/saved", "/account", q="battery", country="GB")
    stock.post(member, "/account", name="CRM")
    receipt = stock.post(member, "/request", kind="remove", subject="Ada").location
    with database.write() as connection:
        reset = secret_links.new_reset_token(connection, 1, 1)
        stop = connection.execute(tables.saved_searches.select()).one().stop_token
    browser.emulate_media(color_scheme=scheme)
    browser.set_viewport_size({"width": width, "height": 800})
    browser.on("request", lambda request: loaded.add(request.url))
    browser.goto(f"{home}/?lang={language}")

    def check(*paths):
        for path in paths:
            assert browser.goto(home + path).ok or path == "/nowhere", path
            assert not faults(browser), path
            assert browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), path

    check(
        "/", "/?q=zzz", "/help", f"/record/{people['notice']}", f"/record/{ada}/request", receipt, "/nowhere"
    )
    check("/sign-in", "/register", "/reset", f"/reset/{reset}", f"/saved/stop/{stop}")
    cookie = member.get_cookie(member.application.config["SESSION_COOKIE_NAME"])
    browser.context.add_cookies([{"name": cookie.key, "value": cookie.value, "url": home}])
    check(
        "/?q=固态电池&country=GB&country=CN",
        f"/record/{ada}",
        "/shortlists",
        "/shortlists/1",
        "/shortlists/1/compare",
        f"/shortlists/1/notes/{ada}",
    )
    check("/saved", "/account", "/account/password", "/account/delete")
    assert all(url.startswith(home) for url in loaded)
