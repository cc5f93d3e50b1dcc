"""Everything on screen exists in Chinese and English."""

from pathlib import Path
from string import Formatter

import pytest
from babel.messages.extract import extract_from_dir

from shared import i18n

ROOT = Path(__file__).parent.parent.parent
PACKAGES = "admin", "bole", "frontend", "monitor", "shared", "spider"


@pytest.fixture(scope="module")
def messages():
    methods = [("**.py", "python"), ("**/templates/**.html", "jinja2")]
    return {
        message
        for package in PACKAGES
        for _file, _line, message, *_ in extract_from_dir(
            ROOT / package, methods, {"**.html": {"silent": "false"}}, {"_": None, "N_": None}
        )
    }


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name}


def test_every_message_is_translated_with_the_same_placeholders(messages):
    chinese = i18n.chinese()
    assert sorted(message for message in messages if not chinese.get(message)) == []
    assert [message for message in messages if placeholders(message) != placeholders(chinese[message])] == []


def test_no_translation_is_left_over(messages):
    assert sorted(i18n.chinese().keys() - messages) == []


def test_the_command_speaks_the_terminals_language(bole):
    bole.environment |= {"BOLE_LANGUAGE": "", "LC_ALL": "", "LC_MESSAGES": "zh_CN.UTF-8"}
    assert "没有名为" in bole.run("crawl", "nothing", status=1).stderr
