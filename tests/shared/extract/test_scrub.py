from shared.extract.reading import Content, Person, Reading
from shared.extract.scrub import scrub_profile, scrub_reading


def test_private_values_go_and_titles_of_works_stay():
    profile = {
        "name": "王明",
        "title": "中共党员，教授",
        "research_areas": ["民族学", "藏族", "1972年生，已婚"],
        "papers": [{"text": "Born in 1970: a cohort study", "year": 2020}],
        "achievements": [{"text": "1995年6月加入中国共产党", "year": 1995}],
    }
    assert scrub_profile(profile) == {
        "name": "王明",
        "title": "教授",
        "research_areas": ["民族学", "藏族"],
        "papers": profile["papers"],
    }
    assert profile["title"] == "中共党员，教授"


def test_evidence_follows_its_entry_when_an_earlier_one_goes():
    person = Person(
        {"positions": [{"title": "中共党员"}, {"title": "教授"}]},
        {"positions.0": "中共党员", "positions.1": "男，教授"},
    )
    content = Content("txt", title="王明，男", text="政治面貌\n群众\n简介", headings=["政治面貌", "简介"])
    reading = scrub_reading(Reading(content, person=person))
    assert reading.person == Person({"positions": [{"title": "教授"}]}, {"positions.0": "教授"})
    assert (content.title, content.text, content.headings) == ("王明", "简介", ["简介"])


def test_biographical_notes_are_cut_on_any_page_and_so_are_the_parties_to_a_case():
    party = "被告人李某，男，汉族，1980年生，原系云溪大学教授。"
    content = Content("html", text=f"报告人简介：王明，女，回族，1972年生，教授。\n{party}")
    assert (
        scrub_reading(Reading(content)).content.text
        == "报告人简介：王明，教授。\n被告人李某，原系云溪大学教授。"
    )


def test_a_field_goes_if_its_words_were_cut_from_the_page():
    content = Content("html", text="He is a lecturer. His wife is a professor at Marlow College.")
    person = Person({"title": "lecturer", "organization": "Marlow College"}, {})
    assert scrub_reading(Reading(content, is_profile=True, person=person)).person.profile == {
        "title": "lecturer"
    }


def test_a_table_of_many_people_loses_its_private_columns():
    table = "姓名\t出生年月\t政治面貌\t职称\n沈若岚\t1975.03\t中共党员\t教授\n顾砚舟\t1982.11\t群众\t讲师"
    text = scrub_reading(Reading(Content("html", text=table))).content.text
    assert text == "姓名\t职称\n沈若岚\t教授\n顾砚舟\t讲师"


def test_a_team_page_is_a_biography_throughout():
    text = "Dave\nWorkshop\nDave has been with us since 1998. He beat prostate cancer in 2020."
    team, story = (Content("txt", title=title, text=text) for title in ("Meet the team", "Team wins the cup"))
    assert scrub_reading(Reading(team)).content.text == "Dave\nWorkshop\nDave has been with us since 1998."
    assert scrub_reading(Reading(story)).content.text == text
