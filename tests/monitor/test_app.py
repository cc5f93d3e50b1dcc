"""The status page."""

import re

import pytest
from axe_playwright_python.sync_playwright import Axe

from bole.serving import listen, serving
from monitor.app import create_app
from monitor.watch import Watch
from tests.support import stock


@pytest.fixture
def watch(settings, database, processes):
    """With one past incident, and one that lasts."""
    watch = Watch(settings)
    for spider in "stuck", "idle":
        processes.report("spider", state=spider)
        processes.report("admin", state="broken", detail="<script>alert(1)</script>")
        watch.run_round()
    return watch


@pytest.fixture
def client(watch):
    return create_app(watch).test_client()


def acknowledged(watch):
    return watch.file.read().open_incidents[0].acknowledged_by


def test_it_shows_incidents_bars_and_plots(client):
    for span in "rounds", "hours", "days", "nonsense":
        shown = client.get(f"/?span={span}").text
        assert "The admin process fails its probe" in shown and "The spider process is stuck" in shown
        assert '<rect class="down"' in shown and '<path class="line"' in shown
    assert "&lt;script&gt;alert(1)" in shown and "50% up" in shown
    assert "admin 进程未通过探测" in client.get("/?lang=zh").text


def test_it_says_when_no_mail_server_is_set(settings):
    app = create_app(Watch(settings.model_copy(update={"smtp_url": None})))
    assert "No mail server is set" in app.test_client().get("/").text


def test_a_visitor_through_a_proxy_sees_no_evidence_and_no_key(client, watch):
    shown = client.get("/", headers={"X-Forwarded-For": "203.0.113.5"}).text
    assert "fails its probe" in shown and "alert(1)" not in shown
    assert watch.file.read().open_incidents[0].key not in client.get("/").text


@pytest.mark.parametrize(("role", "status"), [(None, 401), ("curator", 403)])
def test_only_an_admin_acknowledges_and_silences(client, database, watch, role, status):
    if role:
        stock.signed_in(client, database, role)
    for path in "/acknowledge", "/silence", "/silence/end":
        assert stock.post(client, path, "/sign-in", subject="all", length="2h").status_code == status
    assert not acknowledged(watch) and not watch.file.read().silences


def test_an_admins_form_needs_its_token_and_sense(client, database, watch):
    stock.signed_in(client, database, "admin")
    assert client.post("/acknowledge", data={"subject": "all"}).status_code == 400
    stock.post(client, "/silence", "/", subject="all", length="999d")
    assert "at most 7d" in client.get("/").text and not watch.file.read().silences


def test_with_the_database_dead_the_page_works_and_the_mails_link_acknowledges(
    client, database, watch, mailbox
):
    stock.signed_in(client, database, "admin")
    link = next(
        re.search(r"/incidents/\w+", each.get_content())[0] for each in mailbox if "admin" in each["Subject"]
    )
    database.file.rename(database.file.with_name("elsewhere"))
    assert "fails its probe" in client.get("/").text
    refusal = client.get("/sign-in")
    assert refusal.status_code == 503 and "--acknowledge" in refusal.text
    assert client.post("/acknowledge", data={"subject": "all"}).status_code == 503
    assert client.post("/incidents/guess").status_code == 404
    assert client.get(link).status_code == 200 and not acknowledged(watch)
    assert "No more reminders" in client.post(link).text and acknowledged(watch)


def test_an_admin_acknowledges_and_silences_in_a_browser(browser, watch, database):
    admin, listener = stock.add_account(database, "admin"), listen("127.0.0.1", 0)
    with serving(create_app(watch), listener):
        browser.goto(f"http://127.0.0.1:{listener.getsockname()[1]}/")
        browser.get_by_role("link", name="Sign in as an admin").click()
        browser.get_by_label("E-mail").fill(admin.email)
        browser.get_by_label("Password").fill(stock.PASSWORD)
        browser.keyboard.press("Enter")
        browser.get_by_role("button", name="Acknowledge").click()
        browser.get_by_label("Alerts about").select_option("spider")
        browser.get_by_role("button", name="Silence", exact=True).click()
        browser.get_by_text("Spider: silenced until").wait_for()
        for scheme in "light", "dark":
            browser.emulate_media(color_scheme=scheme)
            assert not Axe().run(browser).response["violations"]
        browser.get_by_role("button", name="End the silence").click()
        browser.get_by_text("Spider: silenced until").wait_for(state="detached")
    assert acknowledged(watch) == admin.email and not watch.file.read().silences
