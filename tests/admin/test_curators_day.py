"""A curator's day in Chromium, on the four real processes."""

import re

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support import stock
from tests.support.command import eventually
from tests.support.ports import free_port
from tests.support.site import chinese_profile, filler, page

PEOPLE = {"/shen": "沈若兰", "/lu": "陆远舟", "/tang": "唐小满", "/gu": "顾言舟", "/gu-cv": "顾言舟"}


class Day:
    def __init__(self, browser, port):
        self.browser = browser
        self.search_site, self.admin = (f"http://127.0.0.1:{port + n}" for n in range(2))

    def click(self, role, name):
        self.browser.get_by_role(role, name=name).first.click()

    def key(self, letter):
        """A key that leads to another page."""
        self.browser.wait_for_selector("body.has-keys")
        with self.browser.expect_navigation():
            self.browser.keyboard.press(letter)

    def shows(self, url, text):
        self.browser.goto(url)
        return text in " ".join(self.browser.locator("main").inner_text().split())

    def finds(self, query):
        self.browser.goto(f"{self.search_site}/?q={query}")
        results = self.browser.locator("main").inner_text()
        return {name for name in (*PEOPLE.values(), "林见深") if name in results}

    def open_record(self, name):
        self.browser.goto(f"{self.admin}/?q={name}")
        self.key("s")
        expect(self.browser.locator("h1")).to_have_text(name)

    def is_accessible(self):
        return not Axe().run(self.browser).response["violations"]


def test_from_a_new_topic_to_a_person_entered_by_hand(browser, bole, site):
    site.pages = {
        path: chinese_profile(name).replace("</main>", f"<p>{filler(path, 20)}</p></main>")
        for path, name in PEOPLE.items()
    } | {"/": page("师资队伍", PEOPLE)}
    bole.set(crawl_delay=0)
    port = free_port(5)
    up, day = bole.start("up", "--port", port), Day(browser, port)
    eventually(lambda: up.poll() is not None or "Ctrl-C" in up.log())
    expect.set_options(timeout=60_000)

    browser.goto(re.search(r"http://\S+/setup/\S+", up.log())[0])
    browser.get_by_label("E-mail").fill("ada@bole.example")
    browser.get_by_label("Password").fill(stock.PASSWORD)
    day.click("button", "Make the account")

    day.click("link", "Sources")
    day.click("link", "New topic")
    browser.get_by_label("Topic name").fill("materials")
    browser.get_by_label("People: profiles and CVs").check()
    browser.get_by_label("Seeds", exact=True).fill(site.url)
    day.click("button", "Create the topic")
    day.click("button", "Start the crawl")
    eventually(lambda: day.shows(day.admin, "New 5"))
    assert day.is_accessible()

    day.click("link", "Merges 1")
    expect(browser.locator("main")).to_contain_text("The same e-mail address")
    browser.wait_for_selector("body.has-keys")
    browser.keyboard.press("ArrowDown")
    day.key("m")
    expect(browser.locator("main")).to_contain_text("No merges to propose")

    day.open_record("陆远舟")
    day.key("d")
    day.key("u")
    day.key("h")
    expect(browser.get_by_role("status")).to_have_text("Hidden from search: 陆远舟")

    day.open_record("沈若兰")
    browser.locator(".fields").get_by_role("link", name="固态电池").hover()
    expect(browser.locator("mark.lit")).to_have_text("固态电池")
    assert day.is_accessible()
    day.key("e")
    browser.get_by_label("Job title").fill("讲席教授")
    day.click("button", "Save")
    expect(browser.locator(".history")).to_contain_text("讲席教授")
    day.key("k")

    day.open_record("唐小满")
    day.click("link", "See it on the search site")
    browser.locator("main a[href$='/request']").click()
    browser.locator("main [name=kind][value=remove]").check()
    browser.locator("main textarea").fill("请删除我的信息。")
    browser.locator("main form:has(textarea) button").click()
    browser.wait_for_url(re.compile("/receipt"))
    browser.goto(f"{day.admin}/requests")
    day.click("link", "唐小满")
    day.click("link", "Erase this person")
    browser.get_by_label("I understand").check()
    day.click("button", "Erase for good")

    day.click("link", "Records")
    day.click("link", "Keep…")
    day.click("button", "Keep all 1")
    expect(browser.locator("main")).to_contain_text("Nothing is waiting here")

    day.click("link", "Enter a record")
    browser.get_by_label("Name", exact=True).fill("林见深")
    browser.get_by_label("Organisation").fill("云川大学")
    browser.get_by_label("Research areas").fill("固态电池")
    day.click("button", "Save")
    expect(browser.locator("h1")).to_have_text("林见深")

    eventually(lambda: day.finds("固态电池") == {"沈若兰", "顾言舟", "林见深"})
    expect(browser.locator("main")).to_contain_text("讲席教授")
    day.click("link", "林见深")
    expect(browser.locator("main")).to_contain_text("云川大学")
    assert "Traceback" not in up.log()
