"""What search finds and in which order, alike on both engines."""

import pytest

from shared.search import searcher as searching
from shared.search.searcher import matching_ids, search
from shared.store import edits, tables


def person(name, text="", **profile):
    return {"title": name, "text": text or name, "profile": {"name": name, **profile}}


def test_scripts_widths_accents_and_inflections_match(stocked, keys):
    stocked(
        crawler="網絡爬蟲自動下載頁面", wide="ＩＥＥＥ　２０２４年会", radical="\u2ea0法课程\u2f24纲", variant="钱锺书",
        muller="Jörg Müller studies batteries in C++", plain="He teaches C", sharp="She writes C#.",
    )  # fmt: skip
    expected = {
        "网络爬虫": "crawler", "下載": "crawler", "ieee 2024": "wide", "民法": "radical", "大纲": "radical",
        "錢鍾書": "variant", "JORG MULLER": "muller", "battery study": "muller", "C++": "muller",
        "ｃ＋＋": "muller", "c#": "sharp", "C": "plain",
    }  # fmt: skip
    assert {query: keys(query) for query in expected} == {query: [key] for query, key in expected.items()}


def test_either_zhe_and_padded_characters_match(stocked, keys):
    stocked(traditional="隨著科技", simplified="穿着西装", law="著作权", form="研 究 方 向：量\u3000子")
    expected = {
        "随着": "traditional",
        "穿著": "simplified",
        "著作權": "law",
        '"研究方向"': "form",
        "量子": "form",
    }
    assert {query: keys(query) for query in expected} == {query: [key] for query, key in expected.items()}


def test_an_abbreviation_finds_what_it_stands_for(stocked, keys):
    stocked(english="natural language processing", chinese="自然语言处理", other="a natural process")
    assert sorted(keys("NLP")) == ["chinese", "english"]


def test_a_surname_with_a_title_or_an_initial_finds_its_bearer(stocked, keys):
    stocked(zeng=person("曾伟"), other="Prof. Quill")
    assert keys("Prof. Zeng")[0] == keys("W. Zeng")[0] == "zeng"


def test_every_literal_chinese_substring_finds_its_record_first(stocked, keys):
    text = "中国农业发展银行是政策性的"
    stocked(whole=text, scattered="，".join(reversed(text)) * 3)
    parts = [text[start : start + length] for length in (2, 3, 6) for start in range(len(text) - length + 1)]
    assert [part for part in parts if keys(part)[:1] != ["whole"]] == []
    assert sorted(keys("策")) == ["scattered", "whole"]


def test_records_with_every_word_come_first(index, stocked):
    stocked(some="duty duty duty duty", every="care homes, " + "and so on, " * 50 + "duty rosters")
    hits = search(index, "duty care").hits
    assert [(hit.record.title, hit.has_every_word) for hit in hits] == [("every", True), ("some", False)]


def test_a_question_finds_partial_matches(stocked, keys):
    stocked(
        dog="饲养的狗造成他人损害的，饲养人承担责任。",
        lease="租赁合同有效。",
        kelp="Kelp grows in cold seas.",
    )
    assert keys("邻居的狗咬了人，谁来承担责任？")[0] == "dog"
    assert keys("“一房多租”的合同有效吗？")[0] == "lease"
    assert keys("where does the giant kelp grow best?") == ["kelp"]


def test_quotes_minus_and_or(stocked, keys):
    stocked(
        phrase="a duty of care is owed", scattered="care homes and duty rosters", farm="农业，业务",
        cells="机器学习与固态电池", learning="机器学习", english="machine learning for solid-state batteries",
    )  # fmt: skip
    expected = {
        '"duty of care"': ["phrase"], "“duty of care”": ["phrase"], '"农业务"': [],
        "duty -rosters": ["phrase"], 'duty -"duty of care"': ["scattered"], "机器学习 -固态电池": ["learning"],
        "owed OR rosters": ["phrase", "scattered"], '"care homes" OR 农业': ["farm", "scattered"],
        "solid-state -机器人": ["cells", "english"], '"机器学习"': ["cells", "learning"],
    }  # fmt: skip
    assert {query: sorted(keys(query)) for query in expected} == expected


def test_name_org_and_site(stocked, keys):
    stocked(
        zeng=person("曾伟", "研究海带", organization="清华大学")
        | {"url": "https://cs.qh.example/people/zeng"},
        ada=person("Ada Quill", "Kelp, with 曾伟 of 清华大学", organization="Marlow University"),
    )
    expected = {
        "name:曾伟": ["zeng"], 'name:"Wei Zeng"': ["zeng"], "name:quill": ["ada"], "姓名：曾": ["zeng"],
        "org:清华": ["zeng"], "org:tsinghua": ["zeng"], "kelp org:marlow": ["ada"], "kelp -org:marlow": ["zeng"],
        "site:qh.example": ["zeng"], "site:https://cs.qh.example/people": ["zeng"], "site:h.example": [],
        "曾伟 -site:qh.example": ["ada"],
    }  # fmt: skip
    assert {query: keys(query) for query in expected} == expected


def test_a_chapter_comes_before_a_table_of_contents(stocked, keys):
    stocked(
        contents={"title": "Contents", "text": "1. Kelp forests\n2. Sand\n3. Tides"},
        chapter={"title": "1. Kelp forests", "text": "Kelp forests shelter fish. " + "They are tall. " * 30},
    )
    assert keys("kelp forest") == ["chapter", "contents"]


def test_pages_of_results_neither_repeat_nor_skip_and_end_at_the_cap(index, stocked, keys, monkeypatch):
    stocked(**{f"r{n}": "kelp " * (1 + n % 7) + "sand" * (n % 2) for n in range(130)})
    for query, order in ("kelp", "best"), ("kelp sand", "best"), ("kelp sand", "newest"):
        seen = [key for at in range(0, 160, 40) for key in keys(query, offset=at, size=40, order=order)]
        assert len(seen) == len(set(seen)) == search(index, query).total == 130
    monkeypatch.setattr(searching, "MAX_RESULTS", 25)
    assert [len(keys("kelp", offset=at)) for at in (10, 20, 30, 10**12)] == [10, 5, 0, 0]


def test_newest_goes_by_the_stated_date(stocked, keys):
    dates = {"old": "2001-05-01", "new": "2020", "middle": "2010-02"}
    stocked(**{key: {"text": "kelp", "date": date} for key, date in dates.items()})
    assert keys("kelp", order="newest") == ["new", "middle", "old"]


def test_the_spiders_rank_orders_equal_matches_without_the_index(index, stocked, keys):
    ids, table = stocked(aa="kelp forest", bb="kelp forest"), tables.records
    for best in "aa", "bb":
        with index.database.write() as connection:
            connection.execute(table.update().values(rank=0.2))
            connection.execute(table.update().where(table.c.id == ids[best]).values(rank=0.9))
        assert keys("kelp")[0] == best


def test_a_hidden_record_is_gone_before_the_index_knows(index, stocked, keys):
    ids = stocked(secret="kelp", open="kelp")
    with index.database.write() as connection:
        edits.set_status(connection, [ids["secret"]], "hidden", "curator")
    assert (keys("kelp"), search(index, "kelp").total) == (["open"], 1)
    assert matching_ids(index, "kelp") == [ids["open"]]


def test_a_search_outlasts_a_switch_to_a_new_index(index, stocked, monkeypatch):
    stocked(one="kelp")
    pinned = index.pinned()
    index.rebuild()
    monkeypatch.setattr(index, "pinned", lambda: pinned)
    assert search(index, "kelp").total == 1


def test_matching_ids_are_those_with_every_word(index, stocked):
    ids = stocked(every="海带 forest", some="kelp")
    assert matching_ids(index, "kelp forest") == matching_ids(index, "where is the forest") == [ids["every"]]
    assert matching_ids(index, "kelp forest", only_ids=[ids["some"]]) == []


def test_visitors_can_neither_see_nor_search_by_contact_details(index, stocked, keys):
    stocked(ada="Kelp expert. Mail adaq@marlow.example or ring 138 0013 8000.")
    whole = "ADAQ@marlow.example", "13800138000", "+86 138-0013-8000"
    for query in *whole, "adaq", "0013", '"138 0013"', "kelp adaq@marlow.example":
        assert keys(query) == []
    assert [keys(query, may_see_contacts=True) for query in whole] == [["ada"]] * 3
    assert keys("kelp -adaq") == ["ada"] and search(index, "adaqq").did_you_mean is None
    assert search(index, "kelp adaq").hits[0].snippet.text == "Kelp expert. Mail ••• or ring •••."
    assert "adaq@marlow.example" in search(index, "kelp", may_see_contacts=True).hits[0].snippet.text


def test_a_hit_says_where_it_matched(index, stocked):
    stocked(ada=person("Ada Quill", "She dives.", organization="Kelp Institute", research_areas=["kelp"]))
    (hit,) = search(index, "海带").hits
    assert (hit.matched_in, hit.by_translation) == (("organization", "area", "text"), True)
    assert search(index, "quill").hits[0].matched_in == ("name",)


@pytest.mark.parametrize(
    "words", ["打 行 上 发 开 set run take ", "机器学习与固态电池的研究进展如何，", "li na OR wang wei -xu "]
)
def test_the_longest_queries_fit_either_engine(index, stocked, words):
    stocked(one="kelp")
    filler = "".join(f"{words}{chr(0x4E00 + 7 * n)} " for n in range(200))
    assert search(index, f"kelp {filler}", with_facets=True).total == 1
