import pickle

import pytest

from shared.extract.reader import Limits, Reader
from shared.extract.unreadable import REASONS, Unreadable
from shared.i18n import chinese, choose_language
from tests.support.documents import docx, paragraph


@pytest.fixture(scope="module")
def reader():
    with Reader(workers=1, limits=Limits(max_bytes=100_000)) as reader:
        yield reader


def test_a_page_without_text_still_gives_its_links(reader):
    content = reader.read(b'<html><a href="b.html"><img src="b.png"></a>', url="http://uni.example/a").content
    assert (content.text, [link.url for link in content.links]) == ("", ["http://uni.example/b.html"])


@pytest.mark.parametrize(
    ("data", "reason"),
    [(b"", "empty"), (docx(paragraph("")), "empty"), (b"a" * 100_001, "too_large"), (b"{}", "unsupported")],
    ids=["no bytes", "no words", "large", "json"],
)
def test_an_unreadable_file_gives_its_reason(reader, data, reason):
    with pytest.raises(Unreadable) as refusal:
        reader.read(data)
    assert refusal.value.reason == reason


def test_no_part_of_a_profiles_reading_holds_a_private_fact(reader):
    page = (
        "<h1>王明</h1><p>王明，男，汉族，1972年3月生，中共党员，教授。现任<a href='/'>青岚大学</a>教授。</p>"
    )
    reading = reader.read(page.encode(), url="http://uni.example/wang")
    assert reading.person.profile["name"] == "王明"
    assert "王明，教授。" in reading.content.text
    assert not [fact for fact in ("男", "汉族", "1972", "党员") if fact in repr(reading)]


def test_other_pages_lose_identity_numbers_only(reader):
    text = "民事判决书\n本院认为，被告（身份证号110105194912310021）已婚，应当承担违约责任。"
    assert reader.read(text.encode()).content.text == text.replace("110105194912310021", "[…]")


def test_a_reason_survives_pickling_and_is_translated_when_shown():
    error = pickle.loads(pickle.dumps(Unreadable("encrypted")))
    try:
        choose_language("zh")
        assert (error.reason, str(error)) == ("encrypted", "文件有密码保护。")
    finally:
        choose_language(None)
    assert set(REASONS.values()) <= set(chinese())


def test_deep_nesting_is_refused_but_a_long_flat_page_is_read():
    with Reader(1, Limits()) as patient:
        with pytest.raises(Unreadable) as refusal:
            patient.read(b"<div>" * 21_000 + b"</div>" * 21_000)
        assert refusal.value.reason == "too_deep"
        assert patient.read(b"<div></div>" * 21_000 + b"<p>The end.").content.text == "The end."


def test_markup_that_swells_in_the_parser_is_out_of_memory():
    fonts = "".join(f"<p><font size={number}>x" for number in range(6000))
    with Reader(1, Limits(memory_mb=300)) as small, pytest.raises(Unreadable) as refusal:
        small.read(fonts.encode())
    assert refusal.value.reason == "out_of_memory"
