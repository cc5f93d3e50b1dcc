import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from shared.errors import BoleError
from shared.topic import keywords
from shared.topic.relevance import Keywords

WANTED = {"固态电池": 2.0, "电解质材料": 1.0, "solid state": 0.5, "C++": 1.0}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (keywords.format_keywords(WANTED), "utf-8"),
        ("# 说明\r\n固态电池：2\r\n\r\n电解质材料\r\nsolid state = 0.5\r\nC++\r\n", "gbk"),
        ('关键词,权重\n"固态电池",2\n电解质材料,\nsolid state,"0,5"\nC++,1\n,\n', "utf-16"),
    ],
)
def test_a_keyword_file_reads_as_people_save_it(tmp_path, text, encoding):
    (tmp_path / "words.txt").write_bytes(text.encode(encoding))
    assert keywords.read_keywords(tmp_path / "words.txt") == WANTED


def test_a_bad_weight_is_named_by_its_line(tmp_path):
    (tmp_path / "words.txt").write_text("kelp\nsand:-1\n")
    with pytest.raises(BoleError, match="line 2: The weight in sand:-1"):
        keywords.read_keywords(tmp_path / "words.txt")


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.text('ab电 :,;.="\t019-#', max_size=10))
def test_a_keyword_that_is_accepted_survives_saving(text):
    try:
        word, weight = keywords.parse_keyword(text)
    except BoleError:
        return
    assert keywords.parse_keyword(keywords.format_keywords({word: weight})) == (
        word,
        pytest.approx(weight, rel=1e-5),
    )


def test_samples_give_the_words_that_they_share_and_general_text_lacks():
    computed = keywords.from_samples(
        ["我们的电解质很好，电解质需要工作。Electrolytes work.", "今天的工作是测试电解质。The electrolyte."]
    )
    assert next(iter(computed)) == "电解质" and computed["电解质"] > computed["工作"]
    assert (
        "我们" not in computed
        and "the" not in computed
        and len([word for word in computed if word.startswith("electrolyte")]) == 1
    )


def test_the_cosine_weighs_titles_and_headings_and_matches_phrases_and_scripts():
    topic = Keywords({"固态电池": 1, "solid state": 1})
    text = "这里介绍材料、工艺、设备、成本、市场、人才、政策、标准、专利、产线、客户和前景。"
    places = (
        ("固態電池", [], text),
        ("", ["固态电池"], f"固态电池{text}"),
        ("", [], f"固态电池{text}"),
        ("", [], text),
    )
    cosines = [topic.cosine(*place) for place in places]
    assert 1 >= cosines[0] > cosines[1] > cosines[2] > cosines[3] == 0
    assert (
        topic.cosine("", [], "Solid-states of matter")
        > 0
        == topic.cosine("", [], "a solid block in this state")
    )


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Web 2.0\nkelp", {"Web 2.0": 1, "kelp": 1}),
        ("固态电池 2\nsolid state 0.5", {"固态电池": 2, "solid state": 0.5}),
        ("电池、电解质：2，锂", {"电池": 1, "电解质": 2, "锂": 1}),
        ("1\t固态电池\t2\n2\t电解质", {"固态电池": 2, "电解质": 1}),
        ("1.固态电池\n2.5G通信\n[3] 3D打印", {"固态电池": 1, "5G通信": 1, "3D打印": 1}),
        ("a) kelp\nb) sand", {"kelp": 1, "sand": 1}),
        ("1,3-butadiene\n2,4-D", {"1,3-butadiene": 1, "2,4-D": 1}),
        ("1,3-butadiene, kelp", {"1,3-butadiene": 1, "kelp": 1}),
        ('note;weight;word\nsee; 5E-01;"health; safety"', {"health; safety": 0.5}),
        ("Our list\n\nword,weight\nkelp,2", {"kelp": 2}),
    ],
)
def test_numbers_and_commas_are_read_as_they_were_meant(text, wanted):
    assert keywords.parse_lines(text) == wanted


def test_a_third_column_is_refused_and_not_taken_for_keywords():
    with pytest.raises(BoleError, match="line 1: kelp,2,a seaweed is unclear"):
        keywords.parse_lines("kelp,2,a seaweed")


def test_keywords_come_back_from_the_form_unchanged():
    odd = WANTED | {"Web 2.0": 1.0, "health, safety": 0.25, "ISO 9001": 3.0}
    assert keywords.parse_lines(keywords.format_for_typing(odd)) == odd


@pytest.mark.parametrize(
    "typed",
    [
        "1. 固态电池\n2. 3D打印:2",
        "1.固态电池；\n2．3D打印：2",
        "1、固态电池\n2、3D打印, 2",
        "（一）固态电池\n(2) 3D打印\t2",
        "① 固态电池 ② 3D打印:2",
        "1、固态电池 2、3D打印:2",
        "1) 固态电池; 2) 3D打印: 2",
        "- 固态电池\n• 3D打印:2",
        "1.\t固态电池\n2.\t3D打印:2",
    ],
)
def test_a_lists_numbers_are_no_part_of_its_keywords(typed):
    assert keywords.parse_lines(typed) == {"固态电池": 1, "3D打印": 2}


def test_a_keywords_own_numbers_stay():
    own = ["3.5G", "802.11", "1,3-butadiene", "2.5D封装", "Web 2.0"]
    assert list(keywords.parse_lines("\n".join(own))) == own
