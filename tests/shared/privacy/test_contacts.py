import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shared.privacy.contacts import MASK, contact_spans, mask_contacts, split_contacts

CONTACTS = [
    "ada.q@marlow.example", "ada＠marlow.example", "ada AT marlow.example", "ada [at] cs [dot] marlow [dot] example",
    "ada(at)marlow.example", "ada#marlow.example", "ada dot q at marlow dot example", "ada @ marlow.example",
    "(ada) at marlow.example", "ada@青岚大学.example", "13800138000", "１３８００１３８０００", "+86 138 0013 8000", "010-62780000", "(0571) 8795 0000", "+44 (0)20 7946 0000",
    "(607) 555-0100", "607.555.0100", "{ada, bo.reed}@cs.marlow.example", "ada@\nmarlow.example", "ada%40marlow.example",
    "010—62785002", "07700 900123", "617 253 1002", "01 42 68 53 00", "(02) 2733-4141 分機 123", "+91-98765-43210",
    "ada★marlow.example", "ada (a) marlow.example", "ada [at] marlow",
]  # fmt: skip


@pytest.mark.parametrize("contact", CONTACTS)
def test_contact_details_are_masked(contact):
    assert (
        mask_contacts(f"请联系{contact}，谢谢。 Or: {contact}; thanks")
        == f"请联系{MASK}，谢谢。 Or: {MASK}; thanks"
    )


def test_contact_details_are_masked_as_people_write_them_and_their_likes_stay():
    wrong = []
    for line in Path(__file__).with_name("contact_forms.txt").read_text("utf-8").splitlines()[1:]:
        pieces = re.split("[«»]", line.replace("\\t", "\t").replace("\\n", "\n").replace("\\u200b", "\u200b"))
        is_secret = [index % 2 and each.isalnum() for index, piece in enumerate(pieces) for each in piece]
        masked = {place for span in contact_spans("".join(pieces)) for place in range(*span)}
        if {place for place, each in enumerate(is_secret) if each} - masked or (masked and len(pieces) == 1):
            wrong.append(line)
    assert not wrong


@pytest.mark.parametrize("label", ["电 话：", "Tel. ", "Phone\n", "办公电话\t"])
def test_a_label_makes_a_short_number_a_phone(label):
    assert mask_contacts(f"{label}6278 0000") == label + MASK


@pytest.mark.parametrize("suffix", ["ac.kr", "com.br", "ch", "edu.tw"])
def test_a_disguised_address_may_have_any_public_suffix(suffix):
    assert mask_contacts(f"Write to ada at example.{suffix} soon") == f"Write to {MASK} soon"


@pytest.mark.parametrize(
    ("label", "name"),
    [
        ("微信：", "wang_ming88"),
        ("加我微信", "abc_12345"),
        ("QQ ", "12345678"),
        ("WeChat ID: ", "adaquill"),
        ("Telegram ", "@ada_q"),
    ],
)
def test_messenger_ids_are_masked(label, name):
    assert mask_contacts(label + name) == label + MASK


def test_a_columns_header_makes_its_numbers_phones():
    table = "姓名\t电话\t项目\n周岚\t{}\t61872345"
    assert mask_contacts(table.format("62780000")) == table.format(MASK)


def test_a_label_may_follow_the_number():
    assert mask_contacts("62780000（办）, 555 0100 (O)") == f"{MASK}（办）, {MASK} (O)"


@pytest.mark.parametrize("between", ["/", " / ", "、", "，", "或", " or "])
def test_every_number_of_a_list_is_masked(between):
    numbers = ["010-62780000", "62780001", "13900139000"]
    assert mask_contacts(between.join(numbers)) == between.join([MASK] * 3)


def test_a_period_after_a_number_is_no_further_number():
    for period in "2003-2008", "2024-01-05", "20190101 updated":
        assert mask_contacts(f"010-62780000, {period}") == f"{MASK}, {period}"


def test_a_number_that_starts_like_the_one_before_is_no_date():
    assert mask_contacts("021-20190100; 20190101") == f"{MASK}; {MASK}"


@pytest.mark.parametrize(
    "number",
    [
        "+8613800138000",
        "%2B44-20-7946-0000",
        "8613800138000",
        "138-0013-8000",
        "010-62780000",
        "607-555-0100",
    ],
)
def test_a_number_in_an_address_is_masked_if_it_is_written_as_one(number):
    for address in (
        "https://a.example/staff/{}",
        "https://a.example/{}/cv.html",
        "https://a.example/?to={}&x=1",
    ):
        assert mask_contacts(address.format(number)) == address.format(MASK)


def test_bare_digits_in_an_address_are_an_id_unless_more_is_known():
    address = "https://a.example/post/13800138000"
    assert mask_contacts(address) == address
    assert mask_contacts(address, ["138 0013 8000"]) == f"https://a.example/post/{MASK}"
    assert mask_contacts("wa.me/447700900123") == f"wa.me/{MASK}"


def test_a_known_number_is_masked_however_it_is_spaced():
    masked = mask_contacts("6278 0000, or 62780000; grant 61872345", ["010-6278-0000"])
    assert masked == f"{MASK}, or {MASK}; grant 61872345"


@pytest.mark.parametrize(
    "text",
    [
        "2003-2008, 2010-2015", "2024-01-05 10:30", "ISBN 978-7-04-012345-6", "doi:10.1000/13800138000", "（2020）京01民终12345号",
        "hosted at python.org", "an engineer at Booking.com", "ISSN 0028-0836", "0000-0002-1825-0097", "1998 2004 2010", "Skype calls are fine", "@property", "基金 61872345", "192.168.100.200", "telescope 12345678", "pp. 1021-1034",
        "doi:10.1007/978-3-540-74958-5", "doi:10.1088/0953-8984/21/39/395502", "https://a.example/2024-01-05/1234567.html",
    ],
)  # fmt: skip
def test_other_numbers_and_words_stay(text):
    assert mask_contacts(text) == text


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*CONTACTS, "电话", "\n", " ", "at", "@", "12"]), max_size=6))
def test_masking_takes_only_what_it_reports(pieces):
    masked, contacts = split_contacts("".join(pieces))
    assert masked.replace(MASK, "{}").format(*contacts) == "".join(pieces)


@pytest.mark.parametrize(
    "text, left",
    [
        ("合作请加vx kelp_draws，或写信", "合作请加vx •••，或写信"),
        ("live:ada.quill88｜作品集", "•••｜作品集"),
        ("Ada Quill, retired teacher. 555-0134", "Ada Quill, retired teacher. •••"),
        (
            "Wrack 12, pages 987-1012, with 500-2000 samples",
            "Wrack 12, pages 987-1012, with 500-2000 samples",
        ),
    ],
)
def test_contacts_with_little_or_no_label(text, left):
    assert mask_contacts(text) == left
