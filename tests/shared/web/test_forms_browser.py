"""Drafts, keys and live pages in Chromium."""

import contextlib

import pytest
from playwright.sync_api import expect

from admin.app import create_app as create_admin
from bole.serving import listen, serving
from frontend.app import create_app as create_frontend
from monitor.app import create_app as create_monitor
from monitor.findings import Finding
from monitor.history import Track
from monitor.watch import Watch
from shared.curation import erasing
from shared.store import shortlists, tables, topics
from shared.topic.topic import Seed, Topic
from tests.support import stock
from tests.support.desk import Desk
from tests.support.ports import free_port

expect.set_options(timeout=60_000)


@pytest.fixture
def overrides():
    return {"port": free_port(4)}


@pytest.fixture
def desk(database):
    desk = Desk(database)
    for name in "Ada Quill", "Bo Reed", "Cy Tarn":
        desk.crawl(name.split()[0].lower(), {"name": name})
    return desk


@pytest.fixture
def admin(database):
    return stock.add_account(database, "admin")


@pytest.fixture
def at(index, settings, browser):
    """Opens a page of one of the three apps."""
    apps = {
        "frontend": create_frontend(index),
        "admin": create_admin(index),
        "monitor": create_monitor(Watch(settings)),
    }
    browser.on("dialog", lambda dialog: dialog.accept())
    with contextlib.ExitStack() as running:
        for service, app in apps.items():
            running.enter_context(serving(app, listen("127.0.0.1", settings.port_of(service))))
        yield lambda service, path: browser.goto(settings.url_of(service) + path)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def sign_in(page, account):
    page.get_by_label("E-mail").fill(account.email)
    page.get_by_label("Password").fill(stock.PASSWORD)
    press(page, "Sign in")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def kept(page):
    return page.evaluate("JSON.stringify(sessionStorage)")


def until_forgotten(page, words):
    page.wait_for_function("words => !JSON.stringify(sessionStorage).includes(words)", arg=words)


def test_an_entry_outlasts_reload_back_a_cut_and_a_sign_in_but_not_a_sign_out_or_an_erasure(
    browser, at, admin, desk
):
    name, posts = browser.get_by_label("Name", exact=True), browser.locator("#positions").get_by_label("Post")
    at("admin", "/new")
    sign_in(browser, admin)
    name.fill("沈若兰")
    posts.fill("讲师")
    browser.keyboard.press("Enter")
    browser.keyboard.type("教授")
    browser.reload()
    expect(posts.nth(1)).to_have_value("教授")
    browser.context.set_offline(True)
    press(browser, "Save")
    browser.wait_for_url("chrome-error://**")
    browser.context.set_offline(False)
    at("admin", "/new")
    expect(name).to_have_value("沈若兰")
    at("admin", "/requests")
    browser.go_back()
    expect(posts.nth(1)).to_have_value("教授")
    desk.run(lambda connection: connection.execute(tables.accounts.sessions.delete()))
    press(browser, "Save")
    sign_in(browser, admin)
    assert stock.PASSWORD not in kept(browser)
    press(browser, "Send the form")
    expect(browser.get_by_text("Saved: 沈若兰")).to_be_visible()
    until_forgotten(browser, "沈若兰")

    at("admin", f"/record/{desk['ada'].id}/edit")
    browser.get_by_label("Job title").fill("Dean")
    assert "Ada Quill" in kept(browser)
    erasing.erase(desk.database, [desk["ada"].id], "ada")
    at("admin", "/new")
    until_forgotten(browser, "Ada Quill")

    name.fill("顾言舟")
    at("frontend", "/")
    press(browser, "Sign out")
    expect(browser.get_by_role("link", name="Sign in")).to_be_visible()
    browser.go_back(), browser.go_back(wait_until="commit")
    expect(browser.get_by_label("Password")).to_be_visible()
    until_forgotten(browser, "顾言舟")


def test_notes_and_requests_are_kept_but_passwords_and_proofreading_are_not(browser, at, admin, desk):
    at("frontend", "/request")
    browser.get_by_label("Details").fill("请删除")
    browser.reload()
    expect(browser.get_by_label("Details")).to_have_value("请删除")
    press(browser, "Discard it")
    expect(browser.get_by_label("Details")).to_have_value("")
    browser.get_by_label("Who or what").fill("陆知衡")
    browser.get_by_label("Details").fill("职称错了")
    press(browser, "Send the request")
    expect(browser.get_by_text("Waiting for a curator")).to_be_visible()
    until_forgotten(browser, "陆知衡")
    browser.go_back()
    expect(browser.get_by_label("Who or what")).to_have_value("")
    at("frontend", "/proofread/allowed")
    browser.get_by_label("A word or a name").fill("留置权")
    at("frontend", "/sign-in")
    sign_in(browser, admin)
    assert "留置权" not in kept(browser) and admin.email not in kept(browser)

    calls, ada = desk.run(shortlists.create, admin, "Calls"), desk["ada"].id
    desk.run(shortlists.add, calls, ada)
    at("frontend", "/shortlists/1")
    note = browser.get_by_label("Private note")
    browser.context.set_offline(True)
    note.fill("One"), note.blur()
    expect(browser.get_by_text("the server does not answer")).to_be_visible()
    browser.context.set_offline(False)
    for text in "Two", "Three":
        note.fill(text), note.blur()
        expect(browser.get_by_text("Saved.", exact=True)).to_be_visible()
    desk.run(shortlists.add, calls, ada, "From another tab")
    note.fill("Four"), note.blur()
    expect(browser.get_by_text("From another tab")).to_be_visible()
    press(browser, "Save mine anyway")
    expect(browser.get_by_label("Private note")).to_have_value("Four")
    assert desk.run(shortlists.notes_in, calls) == {ada: "Four"}


def test_keys_act_on_ticked_rows_and_live_pages_refresh_around_the_focus(
    browser, at, admin, desk, settings, site
):
    def refresh():
        browser.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    at("admin", "/")
    sign_in(browser, admin)
    for name in "Ada Quill", "Bo Reed":
        browser.get_by_label(f"Tick {name}").check()
    browser.keyboard.press("h")
    expect(browser.get_by_text("Records hidden: 2")).to_be_visible()

    sea = desk.run(topics.add, Topic(name="sea", seeds=(Seed(site.url),)))
    at("admin", f"/sources/{sea.id}")
    address = browser.locator("main [name=url]")
    address.fill("https://half.exam")
    for count, has_focus in ("1", True), ("2", False):
        desk.crawl(f"new{count}", topic=sea)
        has_focus or address.blur()
        refresh()
        expect(browser.locator(".figures dd").first).to_have_text(count)
        expect(address).to_have_value("https://half.exam")
        assert address.evaluate("each => each === document.activeElement") == has_focus

    at("monitor", "/")
    browser.get_by_label("For how long").select_option("8h")
    browser.get_by_label("For how long").focus()
    before = browser.locator("h1").inner_text()
    with Watch(settings).file.changing() as state:
        state.tracks["search"] = Track(latest=Finding(subject="search", trouble="search"))
    refresh()
    expect(browser.locator("h1")).not_to_have_text(before)
    expect(browser.get_by_label("For how long")).to_be_focused()
    expect(browser.get_by_label("For how long")).to_have_value("8h")
