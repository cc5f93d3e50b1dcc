import json

import pytest
import typer
from typer.testing import CliRunner

from bole.commands.extract import extract
from tests.support.documents import docx, paragraph

PROFILE = "王明，男，1972年3月生，现任青岚大学教授。2001年获云溪大学化学博士学位。"


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("BOLE_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("BOLE_LANGUAGE", "en")
    (tmp_path / "wang.html").write_text(f"<h1>王明</h1><p>{PROFILE}</p>", encoding="utf-8")
    app = typer.Typer()
    app.command()(extract)
    return lambda *arguments: CliRunner().invoke(app, arguments, catch_exceptions=False)


def rows(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_json_gives_a_line_a_file_in_order(run, tmp_path):
    (tmp_path / "misnamed.pdf").write_bytes(docx(paragraph("Minutes of the meeting")))
    result = run("--json", "wang.html", "misnamed.pdf")
    person, minutes = rows(result)
    assert result.exit_code == 0
    assert (person["file"], person["is_profile"], person["profile"]["name"]) == ("wang.html", True, "王明")
    assert "王明" in person["evidence"]["name"]
    assert (minutes["text"], minutes["profile"], minutes["file_type"]) == (
        "Minutes of the meeting",
        None,
        "docx",
    )


def test_an_unreadable_file_gets_an_error_and_the_rest_are_read(run, tmp_path):
    (tmp_path / "cut.pdf").write_bytes(b"%PDF-1.4\n")
    result = run("--json", "cut.pdf", "missing.pdf", ".", "wang.html")
    damaged, missing, folder, person = rows(result)
    assert result.exit_code == 1
    assert damaged == {"file": "cut.pdf", "error": "The file is damaged or incomplete.", "reason": "damaged"}
    assert "no such file" in missing["error"]
    assert "folder" in folder["error"]
    assert person["is_profile"]


def test_the_view_shows_fields_and_treats_crawled_words_as_text(run, tmp_path):
    page = "<p>A [bold]plain[/bold] \x1b[2Jnote :smile:</p>"
    (tmp_path / "note.html").write_text(page, encoding="utf-8")
    result = run("wang.html", "note.html", "missing.pdf")
    assert all(
        words in result.stdout
        for words in ("Job title", "Read from", "青岚大学", "[bold]plain[/bold]", ":smile:")
    )
    assert "\x1b[2J" not in result.stdout
    assert "1972" not in result.stdout
    assert result.stderr.startswith("bole: missing.pdf: ")


def test_an_address_is_fetched(run, site):
    site.pages["/wang"] = f"<h1>王明</h1><p>{PROFILE}</p>"
    found, missing = rows(run("--json", f"{site.url}/wang", f"{site.url}/nobody"))
    assert found["profile"]["name"] == "王明"
    assert "404" in missing["error"]
