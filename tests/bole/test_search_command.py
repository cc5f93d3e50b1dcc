"""`bole search`."""

import json
import sys

from bole.commands import search as command
from tests.support import stock

ADA = {"text": "Kelp \x1b[31mforests", "profile": {"name": "Ada Quill", "organization": "Marlow"}}


def test_a_pipe_gets_json_and_minus_words_and_filters_work(bole, database):
    stock.add(database, ada=ADA, other="kelp", sandy=ADA | {"text": "kelp and sand"})
    done = bole.run("search", "kelp", "-sand", "--filter", "organization=Marlow", "--facets")
    answer = json.loads(done.stdout)
    assert [hit["title"] for hit in answer["hits"]] == ["ada"]
    assert answer["facets"]["organization"] == [{"value": "Marlow", "count": 1}]


def test_slips_in_options_are_named(bole):
    assert "--fitler" in bole.run("search", "kelp", "--fitler", status=1).stderr
    assert "organization" in bole.run("search", "kelp", "--filter", "org=Marlow", status=1).stderr


def test_a_terminal_gets_a_list_and_what_else_was_searched(database, settings, monkeypatch, capsys):
    stock.add(database, ada=ADA)
    monkeypatch.setenv("BOLE_HOME", str(settings.home))
    monkeypatch.setenv("TERM", "dumb")
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    command.search(["海带"], facets=True)
    shown, said = capsys.readouterr()
    assert " 1. ada  Marlow" in shown and "Marlow (1)" in shown and "\x1b" not in shown
    assert "1 result" in said and "海带 → kelp" in said
