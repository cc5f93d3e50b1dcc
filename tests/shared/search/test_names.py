"""A name finds its bearer in every spelling, and first."""

import pytest

from shared.search.searcher import search

CHINESE = {
    "曾伟": [
        "曾偉",
        "曾 伟",
        "Zeng Wei",
        "wei zeng",
        "zengwei",
        "Zēng Wěi",
        "ZENG, Wei",
        "Dr. Wei Zeng",
        "曾伟老师",
    ],
    "单雄": ["Shan Xiong"],
    "仇英": ["Ying Qiu"],
    "吕喆": ["呂喆", "Lü Zhe", "lv zhe", "Zhe Lyu", "Lu Zhe"],
    "欧阳晓明": ["Ouyang Xiaoming", "Xiao-Ming Ouyang", "Ou Yang Xiao Ming"],
    "尉迟恭": ["Yuchi Gong"],
    "王维": ["Wang Wei"],
    "何安": ["He An"],
    "高峰": ["Feng Gao"],
}
LATIN = {
    "Wei Zeng": ["曾伟", "曾偉", "Zeng Wei", "zengwei"],
    "Xiong Shan": ["单雄", "單雄"],
    "Zhe Lyu": ["吕喆", "lv zhe", "Lü Zhe"],
    "Xiao-Ming Ouyang": ["欧阳晓明", "ouyang xiaoming"],
    "Jörg K. Müller": ["jorg muller", "Mueller Joerg"],
    "Seán O'Brien": ["obrien", "Sean O’Brien"],
}


def person(name, text="Studies tides."):
    return {"title": name, "text": text, "profile": {"name": name}}


@pytest.mark.parametrize("spellings", [CHINESE, LATIN], ids=["chinese", "latin"])
def test_every_spelling_puts_the_own_page_above_a_mention(index, stocked, spellings):
    people = {f"p{number}": person(name) for number, name in enumerate(spellings)}
    stocked(**people, news=f"{'; '.join(spellings)}. " * 5)
    asked = {query: name for name, others in spellings.items() for query in [name, *others]}
    first = {query: [hit.record.title for hit in search(index, query, size=1).hits] for query in asked}
    assert first == {query: [name] for query, name in asked.items()}


def test_mentions_in_the_other_script_follow(stocked, keys):
    stocked(own=person("曾伟"), chinese="感谢曾伟的帮助", english="We thank Wei Zeng.")
    assert keys("曾伟") == ["own", "chinese", "english"]
    assert keys("Wei Zeng") == ["own", "english", "chinese"]
    assert keys("曾伟", expand=False) == ["own", "chinese"]


def test_a_namesake_by_sound_alone_is_not_the_person(index, stocked):
    stocked(wei=person("曾伟"), other=person("曾薇"))
    assert [hit.record.title for hit in search(index, "曾伟").hits if hit.has_every_word] == ["曾伟"]


def test_a_title_that_is_only_a_name_counts_as_one(stocked, keys):
    stocked(own={"title": "曾伟", "text": "研究潮汐。" * 50}, news="曾伟，曾伟，曾伟")
    assert keys("曾伟") == keys("zeng wei") == ["own", "news"]
