"""`bole proofread`."""

import json

from shared.extract.documents import read_document
from tests.support import documents, laws, scans


def test_without_a_lexicon_it_says_how_to_get_one(bole, tmp_path):
    (tmp_path / "a.txt").write_text(laws.JUDGMENT)
    assert "bole lexicon build" in bole.run("proofread", "a.txt", status=1).stderr


def test_offsets_count_the_files_own_characters_and_the_copy_keeps_its_encoding(bole, index, tmp_path):
    laws.install(index)
    text = laws.spoilt().replace("\n", "\r\n")
    (tmp_path / "a.txt").write_bytes(text.encode("gb18030"))
    findings = json.loads(bole.run("proofread", "--json", "a.txt", "--output", "b.txt").stdout)["findings"]
    assert [(text[each["start"] : each["end"]], each["suggestion"]) for each in findings] == laws.FOUND
    assert (tmp_path / "b.txt").read_bytes() == laws.JUDGMENT.replace("\n", "\r\n").encode("gb18030")
    assert "exists already" in bole.run("proofread", "a.txt", "--output", "a.txt", status=1).stderr


def test_the_readable_view_and_allowed_words(bole, index, tmp_path):
    laws.install(index)
    (tmp_path / "a.docx").write_bytes(documents.docx(*map(documents.paragraph, laws.spoilt().splitlines())))
    shown = bole.run("proofread", "a.docx", "--allow", "则任", "--output", "b.txt").stdout
    assert (tmp_path / "b.txt").read_text() == laws.JUDGMENT.replace("责任", "则任")
    assert "a.docx:7:19: 子以 → 予以" in shown and "人民法院予以支持。 (青岚市审判工作规程)" in shown
    assert "则任 →" not in shown
    assert bole.run("proofread", "--allow", "被吿", "--disallow", "则任", "--allowed").stdout == "被吿\n"


def test_a_text_without_chinese_is_not_called_free_of_errors(bole, index, tmp_path):
    laws.install(index)
    (tmp_path / "a.txt").write_text("The cuort so orders.")
    assert "no Chinese" in bole.run("proofread", "a.txt").stderr


def test_a_page_saved_by_word_is_corrected_as_a_page(bole, index, tmp_path):
    laws.install(index)

    def page(text):
        lines = (f"<p><b>{'</b><b>'.join(line)}</b></p>" for line in text.splitlines())
        return '<html xmlns:w="urn:schemas-microsoft-com:office:word"><meta charset=utf-8>' + "\n".join(lines)

    (tmp_path / "a.htm").write_text(page(laws.spoilt()))
    bole.run("proofread", "a.htm", "--output", "b.htm")
    assert (tmp_path / "b.htm").read_text() == page(laws.JUDGMENT)


def test_a_scan_becomes_a_word_file_and_its_doubts_change_nothing(bole, index, tmp_path):
    laws.install(index)
    scans.smudged().save(tmp_path / "a.png")
    answer = json.loads(bole.run("proofread", "a.png", "--json", "--output", "b.docx").stdout)
    assert [(each["start"], each["kind"] == "doubt") for each in answer["findings"]] == [
        (18, False),
        (53, True),
    ]
    corrected = read_document((tmp_path / "b.docx").read_bytes(), "docx").text
    assert corrected == answer["text"].replace("则任", "责任").strip()
