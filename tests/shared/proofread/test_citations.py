"""Citations, held against made-up laws in a real index."""

import random
from itertools import pairwise

import pytest
from opencc import OpenCC

from shared.proofread.citation_checks import check
from shared.proofread.proofreader import proofread
from shared.search.searcher import search
from shared.store import edits
from tests.support import laws, stock

FERRIES = """（2028年3月1日通过 根据2030年6月9日的决定修正）
第一章 总则
第一条 为了维护渡运秩序，保障乘客安全，制定本法。
第二条 县级以上人民政府应当加强渡口建设，并在三十日内公布渡运路线。
第三条 有下列情形之一的，渡船不得开航：
（一）风力超过核定的抗风等级的；
（二）乘客与大型牲畜混载的；
（三）船员配备不足的。
第三条之一 夜间渡运的，经营者应当按照本法
第三条的要求配备照明设备。
第二章 附则
第四条 本法所称“渡口”，是指供渡船停靠和乘客上下的场所。
本法所称渡船，是指往返于渡口之间的船舶。
第五条 本法自2028年5月1日起施行。"""
SECOND = "县级以上人民政府应当加强渡口建设，并在三十日内公布渡运路线。"
WRONG = SECOND.replace("应当", "可以")
LAMPS = "第一条 为了保护灯塔，制定本条例。\n第二条 任何人不得遮挡灯塔的光源或者攀爬塔身。\n第三条 本条例自公布之日起施行。"
READING = "第一条 乘客请求退还票款的，人民法院应予支持。\n第二条 渡口的范围，依照公告确定。"
RECORDS = {
    "ferries": {"title": "中华人民共和国渡运法_青岚人大网", "text": FERRIES},
    "lamps": {"title": "灯塔保护条例", "text": LAMPS},
    "book1": {"title": "中华人民共和国水法典 总则", "text": "第一条 水属于全民。\n第二条 用水应当节约，不得浪费。"},
    "book2": {"title": "中华人民共和国水法典 河流编", "text": "第三条 河道应当保持畅通。\n第四条 本法自2029年1月1日起施行。"},
    "page1": {"title": "桥梁法", "text": "第一条 为了养护桥梁，制定本法。\n第二条 桥梁应当每年检测一次，并且公布"},
    "excerpt": {"title": "隧道法（节选）", "text": "第七条 隧道内应当保持照明，不得停放车辆。"},
    "single": {"title": "堤防法第九条", "text": "堤防上不得种植高秆作物。"},
    "reading": {"title": "最高人民法院关于适用《中华人民共和国渡运法》若干问题的规定（二）", "text": READING + "此前的解释与本规定不一致的，不再适用。"},
    "paged": {"title": "最高人民法院关于审理灯塔案件的规定", "text": READING},
    "comment": {"title": "渡运法第二条解读", "text": "第一条 渡口很重要。\n第九条 渡运法第2条是渡运法的第2条。"},
}  # fmt: skip


@pytest.fixture
def overrides(either_database):
    return either_database


@pytest.fixture
def ids(index):
    found = stock.add(index.database, **RECORDS)
    index.catch_up()
    return found


def faults(index, text):
    findings, _unchecked = check(index, text)
    assert all(each.kind == "citation" and text[each.start : each.end] == each.found for each in findings)
    return [(each.found, each.suggestion) for each in findings]


RIGHT = [
    f"根据《中华人民共和国渡运法》第二条“{SECOND}”的规定",
    f"《渡运法》第2条第1款规定：“{SECOND.replace('三十', '30').replace('，', ',')}”",
    "《渡运法》第二条规定：“……应当加强渡口建设……公布渡运路线。”",
    "《渡运法》第三条规定：“有下列情形之一的，渡船不得开航：（三）船员配备不足的。”",
    "《渡运法》第四条规定：“本法所称“渡口”，是指供渡船停靠和乘客上下的场所。”",
    "《渡运法》第三条之一规定：“夜间渡运的，经营者应当按照本法第三条的要求配备照明设备。”",
    "《渡运法》第二条规定，政府要把渡口建好，并且尽快公布路线。",
    f"《渡运法》第二条：{SECOND}本案中，被告并未公布渡运路线。",
    f"《渡运法》第一条、第二条规定：“{SECOND}”",
    "依照《渡运法》第二条，以及双方所签合同第九条。合同第十条另有约定。",
    "本案属于《渡运法》第三条规定的“不得开航的情形”。\n第九条 本合同一式两份。",
    "依照《水法典》第一条、第四条，《堤防法》第九条",
    OpenCC("s2tw").convert(f"《渡运法》第二条规定：“{SECOND}”"),
    f"《渡运法》第一条至第三条规定：“{SECOND}”",
    "《渡运法》第三条第（一）、（三）项，第四条第一、二款",
    "《渡运法》第二条规定，县级以上人民政府应加强渡口建设，并在30日内公布渡运路线。",
    "《渡运法》第四条所称‘渡口’，包括借款人应当按照约定的期限返还借款的场所。",
    "《渡运法》第四条第二款规定：“本法所称渡船，是指往返于渡口之间的船舶。”",
    "《灯塔保护条例》第二条第二款",  # its paragraphs may have been run together
]
FAULTY = {
    "依照《渡运法》第二条“人民政府可以加强渡口建设”的规定": [("可以", "应当")],
    f"《渡运法》第二条规定：“{WRONG}”": [("可以", "应当")],
    f"渡运法第2条：{SECOND.replace('三十', '十五')}": [("十五", "三十")],
    "《灯塔保护条例》第二条规定：“任何人不得遮挡灯塔的光源。”该条例第九条另有规定": [("第九条", "第九条")],
    "《灯塔保护条例》第二条规定：“任何人不得遮挡光源或者攀爬塔身。”": [("光", "灯塔的光")],
    "依照《渡运法》第二条第一款、第六条，《水法典》第5条": [("第六条", "第六条"), ("第5条", "第5条")],
    "依照《渡运法》第2、8条和第二条之一": [("8", "8"), ("第二条之一", "第二条之一")],
    f"《渡运法》和《灯塔保护条例》均可适用。同法第1条规定：“{SECOND}”": [("第1条", "第2条")],
    f"《渡运法》（以下简称《渡法》）已施行。《渡法》第九条规定：“{SECOND}”": [("第九条", "第二条")],
    f"《灯塔保护条例》第一条规定：“{SECOND}”": [("《灯塔保护条例》第一条", "《中华人民共和国渡运法》第二条")],
    "《渡运法》第一条规定：“借款人应当按照约定的期限返还借款。”": [("借款人应当按照约定的期限返还借款",) * 2],
    f"附：\n《渡运法》\n第一条　为了维护渡运秩序，保障乘客安全，制定本法。\n第二条　{WRONG}": [("可以", "应当")],
    f"《中华人民共\r\n和国渡运法》第\r\n二条规定：“{WRONG[:5]}\r\n{WRONG[5:]}”": [("可以", "应当")],
    OpenCC("s2tw").convert(f"《渡运法》第二条规定：“{WRONG}”"): [("可以", "應當")],
    f"根据《渡运法》第二条（{WRONG}）之规定": [("可以", "应当")],
    f"“{WRONG}”（《渡运法》第二条）": [("可以", "应当")],
    f"《渡运法》第二条前段对此作了明确规定：‘{WRONG}’": [("可以", "应当")],
    f"《渡运法》第二条的内容为：”{WRONG}”": [("可以", "应当")],
    f"《渡运法》第二条规定{WRONG}": [("可以", "应当")],
    f"《渡运法》第二条规定，{SECOND.replace('三十', '十五')}": [("十五", "三十")],
    f"《渡运法》第一条规定，要保障乘客安全。第二条规定：“{WRONG}”": [("可以", "应当")],
    f"附：\n《渡运法》\n第一条为了维护渡运秩序，保障乘客安全，制定本法。\n第二条{WRONG}": [("可以", "应当")],
    "《渡运法》第三条第（四）项、第四条第三款": [("第（四）项",) * 2, ("第三款",) * 2],
    "《渡运法》第四条第一款规定：“本法所称渡船，是指往返于渡口之间的船舶。”": [("第一款", "第二款")],
    "《渡运法》第四条第一款规定：“本法所称渡口……”第二款规定：“本法所称渡船，是指停泊于渡口之间的船舶。”": [("停泊", "往返")],
    f"《渡运法》\n第一条　为了维护渡运秩序，保障乘客安全，制定本法。\n第二条第一款　{WRONG}": [("可以", "应当")],
    "《渡运法》第二至八条、9条": [("八", "八"), ("9条", "9条")],
    "2028年5月1日起施行的《渡运法》第九条": [("第九条", "第九条")],
    "最高人民法院关于适用《渡运法》若干问题的解释（二）第三条，《渡运法司法解释二》第四条": [("第三条",) * 2, ("第四条",) * 2],
    "《最高人民法院关于适用（渡运法）若干问题的规定》（二）第三条": [("第三条", "第三条")],
}  # fmt: skip
UNCHECKED = {
    "二〇一〇年第二次修正的《渡运法》第九条": "《渡运法》第九条",
    "依照2010年渡运法第九条": "《渡运法》第九条",
    "当时有效的《渡运法》第九条": "《渡运法》第九条",
    "《渡运法》（已废止）第九条": "《渡运法》第九条",
    "本案适用《渡运法》（2010年修正）。依照《渡运法》第九条": "《渡运法》第九条",
    "《最高人民法院关于审理灯塔案件的规定》第九条": "《最高人民法院关于审理灯塔案件的规定》第九条",
    "《航空法》第九条": "《航空法》第九条",
    "依照内河渡运法第九条": "《内河渡运法》第九条",
    "德国《渡运法》第九条": "《渡运法》第九条",
    "《渡运法》（2010年修正）第九条": "《渡运法》第九条",
    "《桥梁法》第九条": "《桥梁法》第九条",
    "《桥梁法》第二条规定：“桥梁应当每年检测一次，并且公布检测结果。”": "《桥梁法》第二条",
    "《隧道法》第七条规定：“隧道内可以保持照明，不得停放车辆。”": "《隧道法》第七条",
    "《堤防法》第十条": "《堤防法》第十条",
}


def test_right_wrong_and_not_checked(index, ids):
    assert {text: check(index, text) for text in RIGHT} == dict.fromkeys(RIGHT, ([], []))
    assert {text: faults(index, text) for text in FAULTY} == FAULTY
    assert {text: check(index, text) for text in UNCHECKED} == {
        text: ([], [said]) for text, said in UNCHECKED.items()
    }


def test_the_article_is_shown_with_its_difference_source_and_date(index, ids):
    laws.install(index)
    text = f"被吿未到庭。《渡运法》第二条规定：“{WRONG}”《航空法》第一条"
    report = proofread(index, text)
    typo, cited = report.remarks
    assert not typo.finding.needs_clerk and cited.finding.needs_clerk
    assert cited.finding.reason == "第二条 of 《渡运法》 has “应当”, not “可以”."
    article = cited.as_json()["article"]
    assert [part["text"] for part in article["parts"] if part["differs"]] == ["应当"]
    assert (article["law"], article["text"], article["date"]) == (
        "中华人民共和国渡运法",
        SECOND,
        "2030-06-09",
    )
    assert (article["record_id"], article["url"]) == (ids["ferries"], "https://pages.example/ferries")
    assert report.unchecked == ["《航空法》第一条"]


def test_any_stored_version_is_right_and_a_hidden_one_is_not_there(index, ids):
    text = f"《渡运法》第二条规定：“{WRONG}”"
    old = {"title": "渡运法（2028）", "text": FERRIES.replace(SECOND, WRONG)}
    ids |= stock.add(index.database, old=old)
    index.catch_up()
    assert check(index, text) == check(index, text.replace(WRONG, SECOND)) == ([], [])
    with index.database.write() as connection:
        edits.set_status(connection, [ids["old"], ids["ferries"]], "hidden", "a curator")
    assert check(index, text) == ([], ["《渡运法》第二条"])


class TestOnEveryEngine:
    @pytest.fixture
    def overrides(self, either_engine):
        return either_engine

    def test_a_search_for_an_article_shows_it_first_and_words_find_their_law(self, index, ids):
        for query in "渡运法第2条", "《中华人民共和国渡运法》第二条第一款", "渡运法 2条 渡口":
            results = search(index, query)
            assert (
                results.hits[0].record.id == ids["ferries"]
                and results.hits[0].snippet.text == f"第二条 {SECOND}"
            )
            assert len({hit.record.id for hit in results.hits}) == len(results.hits) == results.total
        cited = f"《灯塔保护条例》第一条规定：“{SECOND}”"
        assert faults(index, cited) == FAULTY[cited]
        assert search(index, "水法典第3条").hits[0].record.id == ids["book2"]
        assert search(index, "堤防法第9条").hits[0].record.id == ids["single"]
        assert ids["ferries"] not in [hit.record.id for hit in search(index, "渡运法第2条", offset=1).hits]
        assert [hit.record.id for hit in search(index, "渡运法第2条", only_ids=[ids["comment"]]).hits] == [
            ids["comment"]
        ]


def test_findings_are_ordered_and_exact_in_any_text(index, ids):
    chance, seen = random.Random(5), 0
    pieces = [*FAULTY, *RIGHT, *'《》“”"：，。…\n 第条之一（）😀\x00', "第十十条", "第0条", "该法", "规定：“"]
    for _ in range(150):
        chosen = chance.choices(pieces, k=chance.randint(0, 6))
        text = "".join(each[: chance.randint(1, 2 * len(each))] for each in chosen)
        for _ in range(min(3, len(text))):
            place = chance.randrange(len(text))
            text = text[:place] + text[place + chance.randint(0, 2) :] or "法"
        findings, _unchecked = check(index, text)
        assert all(text[each.start : each.end] == each.found != "" and each.reason for each in findings)
        assert all(one.end <= other.start for one, other in pairwise(findings))
        seen += len(findings)
    assert seen > 30
