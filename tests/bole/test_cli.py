"""What every command does alike."""

import json
import re
import subprocess
from pathlib import Path

import pytest


def test_output_to_a_full_disk_is_one_line(bole):
    with Path("/dev/full").open("w") as full:
        command = [*bole.command, "topic", "list"]
        done = subprocess.run(command, env=bole.environment, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, "bole: Can't write any more: No space left on device\n")


def test_an_argument_in_another_encoding_is_refused(bole):
    typed = "电池".encode("gb18030").decode(errors="surrogateescape")
    assert "terminal's encoding" in bole.run("search", typed, status=1).stderr


def test_nan_is_within_no_range(bole):
    for command in ("crawl", "sea"), ("topic", "add", "sea"):
        assert "--delay" in bole.run(*command, "--delay", "nan", status=2).stderr


def test_it_says_its_version(bole):
    assert re.fullmatch(r"bole \d+\.\d+\.\d+\n", bole.run("--version").stdout)


def test_words_in_the_data_folder_extend_the_lists_and_are_backed_up(bole, tmp_path):
    page, table, words = tmp_path / "a.html", tmp_path / "a.csv", tmp_path / "home" / "words.txt"
    page.write_text("<title>陆知衡</title><h1>陆知衡</h1><p>职称：教授<p>钻研所在：固态电池<p>单位：青岚大学")
    table.write_text("人选,单位\n沈若兰,青岚大学\n")
    words.write_text("[Labels.research]\n鑽研所在\n[columns.name]\n人选、对象", "utf-16")
    assert json.loads(bole.run("extract", "--json", page).stdout)["profile"]["research_areas"] == ["固态电池"]
    bole.run("import", table)
    assert json.loads(bole.run("export").stdout)["profile"]["name"] == "沈若兰"

    bole.run("backup", "all.zip")
    bole.set(home=tmp_path / "other")
    bole.run("restore", "all.zip")
    assert (tmp_path / "other" / "words.txt").read_bytes() == words.read_bytes()


@pytest.mark.parametrize(
    ("text", "said"),
    [("[labels.nmae]\nx", "labels.name"), ("[name]\nx", "labels.…"), ("x", "must open a list")],
)
def test_a_wrong_list_of_words_is_named(bole, tmp_path, text, said):
    (tmp_path / "home" / "words.txt").write_text(text)
    assert said in bole.run("topic", "list", status=1).stderr
