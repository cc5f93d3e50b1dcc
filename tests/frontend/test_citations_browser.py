"""Slips and citations, from a Word file to a Word file: in the page, the API and the command."""

import json

import requests
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from shared.extract.documents import read_document
from tests.support import documents, laws

RIGHT = [
    "被告应当承担赔偿责任，可以申请行政复议，也可以向人民法院提起诉讼。",
    "《青岚市合同管理办法》第四条规定：“买受人逾期支付货款的，应当承担违约责任。”",
    "另见《青岚市养犬条例》第九条。",
]
SLIPS = "被告应当承担偿责任，可以申请行政议复，也可以向人民民法院提起诉讼。"
MISQUOTED = RIGHT[1].replace("应当", "可以")


def test_only_the_clerk_applies_a_citation(browser, bole, index, tmp_path):
    def paragraphs(data):
        return read_document(data, "docx").visible_text.split()

    def downloaded():
        with browser.expect_download() as download:
            browser.keyboard.press("d")
        return paragraphs(download.value.path().read_bytes())

    laws.install(index)
    file = tmp_path / "a.docx"
    file.write_bytes(documents.docx(*map(documents.paragraph, [SLIPS, MISQUOTED, RIGHT[2]])))
    shown = bole.run("proofread", "a.docx", "--output", "b.docx")
    assert paragraphs((tmp_path / "b.docx").read_bytes()) == [RIGHT[0], MISQUOTED, RIGHT[2]]
    assert "https://pages.example/law1" in shown.stdout and "《青岚市养犬条例》第九条" in shown.stderr

    url = bole.serve("frontend").url
    answer = requests.post(f"{url}/api/proofread", files={"file": file.read_bytes()}, timeout=60).json()
    assert [each["kind"] for each in answer["findings"]] == ["missing", "swapped", "extra", "citation"]
    assert answer == json.loads(bole.run("proofread", "a.docx", "--json").stdout)

    browser.goto(f"{url}/proofread")
    browser.get_by_label("Or choose a file").set_input_files(file)
    browser.get_by_role("button", name="Check the text").click()
    browser.get_by_role("button", name="Accept the rest").click()
    expect(browser.get_by_role("status")).to_have_text("3 accepted, 0 rejected, 1 undecided")
    expect(browser.locator(".article mark")).to_have_text("应当")
    expect(browser.get_by_text("Citations not checked: 1")).to_be_visible()
    assert Axe().run(browser).violations_count == 0
    assert downloaded() == [RIGHT[0], MISQUOTED, RIGHT[2]]
    browser.get_by_label("Accept", exact=True).last.check()
    assert downloaded() == RIGHT
