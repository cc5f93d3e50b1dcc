"""The clerk's day in Chromium."""

import csv

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from bole.serving import listen, serving
from tests.support import laws
from tests.support.ports import free_port
from tests.support.site import page as web_page

expect.set_options(timeout=60_000)


def downloaded(page, action):
    with page.expect_download() as download:
        action()
    return download.value.path().read_bytes()


def test_from_crawling_a_legal_site_to_a_corrected_download(browser, bole, site, tmp_path):
    site.pages["/"] = web_page(
        "青岚法律法规文库", {f"/{n}": title for n, title in enumerate(laws.LAWS)}, "法律、法规和司法解释。"
    )
    for n, (title, text) in enumerate(laws.LAWS.items()):
        site.pages[f"/{n}"] = web_page(title, text=text.replace("\n", "</p><p>"))
    browser.goto(bole.serve("frontend").url + "/proofread")
    expect(browser.get_by_text("bole lexicon build")).to_be_visible()

    bole.run("topic", "add", "law", "--preset", "legal", "--seed", site.url)
    bole.run("crawl", "law", "--delay", 0)
    bole.run("lexicon", "build")
    scan = "\ufeff" + (laws.spoilt() + "其余请求，本院不子支持。\n").replace("\n", "\r\n")
    (tmp_path / "scan.txt").write_bytes(scan.encode())

    def send():
        browser.get_by_role("link", name="Proofread").click()
        browser.get_by_label("Or choose a file").set_input_files(tmp_path / "scan.txt")
        browser.get_by_role("button", name="Check the text").click()

    send()
    expect(browser.get_by_role("status")).to_have_text("0 accepted, 0 rejected, 4 undecided")
    expect(browser.get_by_role("blockquote").nth(2)).to_contain_text("人民法院予以支持")
    assert Axe().run(browser).violations_count == 0
    browser.keyboard.type("raua")  # reject, accept, undo, accept again
    browser.keyboard.press("e")
    browser.keyboard.insert_text("依法予以")
    browser.keyboard.press("Enter")
    browser.keyboard.press("w")
    expect(browser.get_by_role("status")).to_have_text("2 accepted, 2 rejected, 0 undecided")
    expect(browser.get_by_label("Your text")).to_contain_text("本院依法予以支持")

    result = downloaded(browser, lambda: browser.keyboard.press("d"))
    assert result == scan.replace("则任", "责任").replace("子以", "依法予以").encode()
    changes = downloaded(browser, browser.get_by_role("button", name="Download the changes").click)
    rows = list(csv.reader(changes.decode("utf-8-sig").splitlines()))
    assert [row[2:4] for row in rows] == [["Was", "Changed to"], ["则任", "责任"], ["子以", "依法予以"]]
    send()
    expect(browser.get_by_role("heading", level=1)).to_contain_text("Likely errors: 3")


def test_without_javascript(browser, app, index):
    laws.install(index)
    page, port = browser.context.browser.new_page(locale="en", java_script_enabled=False), free_port()
    page.set_default_timeout(60_000)
    with serving(app, listen("127.0.0.1", port)):
        page.goto(f"http://127.0.0.1:{port}/proofread")
        page.get_by_label("Paste a text").fill("\n" + laws.spoilt())
        page.get_by_role("button", name="Check the text").click()
        page.get_by_label("Reject").first.check()
        page.get_by_role("button", name="Always allow “则任”").click()
        expect(page.get_by_role("heading", level=1)).to_contain_text("Likely errors: 2")
        page.get_by_role("button", name="Accept the rest").click()
        expect(page.get_by_label("Accept", exact=True).last).to_be_checked()
        result = downloaded(page, page.get_by_role("button", name="Download the result").click)
    assert result.decode() == "\n" + laws.spoilt().replace("子以", "予以")
