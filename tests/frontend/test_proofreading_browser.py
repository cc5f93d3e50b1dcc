"""The clerk's day in Chromium."""

import csv
import threading
from types import SimpleNamespace

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from bole.serving import listen, serving
from shared.extract.documents import read_document
from shared.extract.ocr.pool import _pool
from tests.support import laws, scans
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


def test_from_a_scanned_pdf_to_a_corrected_word_file(
    browser, app, index, settings, tmp_path_factory, monkeypatch
):
    def once_the_progress_shows(*arguments):
        progress_shows.wait(120)
        return _pool()[1].call(*arguments)

    progress_shows, held_back = threading.Event(), SimpleNamespace(call=once_the_progress_shows)
    monkeypatch.setattr("shared.extract.ocr.pool._pool", lambda: (_pool()[0], held_back))
    laws.install(index)
    port, scan = free_port(), tmp_path_factory.mktemp("desk") / "判决书.pdf"
    scan.write_bytes(scans.pdf(scans.smudged().rotate(92, expand=True, fillcolor="white").resize((260, 640))))
    with serving(app, listen("127.0.0.1", port)):
        browser.goto(f"http://127.0.0.1:{port}/proofread")
        browser.get_by_label("Or choose a file").set_input_files(scan)
        browser.get_by_role("button", name="Check the text").click(no_wait_after=True)
        expect(browser.get_by_role("progressbar", name="Reading the scanned pages")).to_be_visible()
        progress_shows.set()
        expect(browser.get_by_role("status")).to_have_text("0 accepted, 0 rejected, 2 undecided")
        expect(browser.get_by_role("listitem").nth(1)).to_contain_text("The OCR is unsure")
        pictures = browser.get_by_alt_text("This place in the scan")
        assert pictures.evaluate_all("all => all.map(each => each.naturalWidth > 100)") == [True, True]
        assert Axe().run(browser).violations_count == 0
        browser.keyboard.type("ae")
        browser.keyboard.insert_text("霖")
        browser.keyboard.press("Enter")
        with browser.expect_download() as download:
            browser.get_by_role("button", name="Download as Word").click()
        plain = downloaded(browser, browser.get_by_role("button", name="Download as text").click)
    right = scans.TEXT.replace("则任", "责任").replace("琳", "霖")
    assert download.value.suggested_filename == "判决书-corrected.docx"
    assert read_document(download.value.path().read_bytes(), "docx").text == right == plain.decode().strip()
    kept = b"".join(path.read_bytes() for path in settings.home.rglob("*") if path.is_file())
    assert "联系人见附件".encode() not in kept and b"%PDF" not in kept


def test_decisions_outlast_esc_a_network_cut_and_a_new_session(browser, app, index):
    laws.install(index)
    port, status = free_port(), browser.get_by_role("status")
    with serving(app, listen("127.0.0.1", port)):
        browser.goto(f"http://127.0.0.1:{port}/proofread")
        browser.get_by_label("Paste a text").fill(laws.spoilt())
        browser.get_by_role("button", name="Check the text").click()
        expect(status).to_have_text("0 accepted, 0 rejected, 3 undecided")
        for key in "a", "e", "Backspace", "Escape":
            browser.keyboard.press(key)
        expect(status).to_have_text("1 accepted, 0 rejected, 2 undecided")
        expect(browser.get_by_label("Change “则任” to")).to_have_value("责任")
        browser.get_by_label("Change “子以” to").clear()
        browser.get_by_role("button", name="Accept the rest").click()
        browser.context.set_offline(True)
        browser.keyboard.press("d")
        expect(status).to_contain_text("The download failed")
        browser.context.set_offline(False)
        browser.context.clear_cookies()  # as signing in does, this voids the page's token
        assert downloaded(browser, lambda: browser.keyboard.press("d")).decode() == laws.JUDGMENT
