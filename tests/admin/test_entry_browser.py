from axe_playwright_python.sync_playwright import Axe

from admin.app import create_app
from bole.serving import listen, serving
from tests.support import stock


def test_rows_come_and_go_in_place_and_the_keyboard_saves(browser, index, database):
    email = stock.add_account(database, "curator").email
    with listen("127.0.0.1", 0) as listener, serving(create_app(index), listener):
        browser.goto(f"http://127.0.0.1:{listener.getsockname()[1]}/new")
        browser.fill("[name=email]", email)
        browser.fill("[name=password]", stock.PASSWORD)
        browser.keyboard.press("Enter")
        browser.get_by_label("Name", exact=True).fill("沈若兰")
        visits = []
        browser.on("framenavigated", visits.append)

        posts = browser.locator("#positions")
        posts.get_by_label("Post").fill("助教")
        browser.keyboard.press("Enter")
        browser.keyboard.type("讲师")
        posts.get_by_role("button", name="Add a row").click()
        browser.keyboard.type("教授")
        posts.get_by_role("button", name="Remove this row").first.click()
        assert visits == [] and browser.evaluate("document.activeElement.value") == "讲师"

        papers = browser.locator("#papers")
        papers.get_by_text("Paste a list").click()
        papers.locator("textarea").fill("1. 硫化物电解质. 2021\n2. 界面. 2019")
        papers.get_by_role("button", name="Turn it into rows").click()
        papers.get_by_label("Year", exact=True).nth(1).fill("19")
        browser.get_by_label("Organisation").press("Enter")
        browser.get_by_role("link", name="A year has four digits").click()
        assert Axe().run(browser).violations_count == 0
        browser.locator("[aria-invalid=true]").fill("2019")
        browser.keyboard.press("Control+Enter")
        browser.wait_for_url("**/record/*")

    (record,) = stock.every_record(database)
    assert record.profile["positions"] == [{"title": "讲师"}, {"title": "教授"}]
    assert [paper["year"] for paper in record.profile["papers"]] == [2021, 2019]
