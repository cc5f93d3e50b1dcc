from shared.curation import queues
from shared.store import classifiers, pages, topics
from shared.topic.classifier import HOLD_BELOW
from shared.topic.topic import Topic
from tests.support.desk import url
from tests.support.site import filler


def test_the_least_certain_come_first_and_next_follows_that_order(desk):
    for name, relevance in {"sure": 0.9, "weak": 0.1, "fair": 0.5}.items():
        desk.crawl(name, relevance=relevance)
    desk.crawl("nameless", {"title": "Lecturer"})
    assert desk.queue() == ["weak", "nameless", "fair", "sure"] == desk.queue(is_reversed=True)[::-1]
    assert desk.queue("doubtful") == ["weak", "nameless"]
    desk.decide("keep", "nameless")
    assert desk.queue("doubtful") == ["weak"]
    for selection in queues.Selection(), queues.Selection(text="site"):
        assert desk.run(queues.neighbour, selection, desk["weak"].id) == desk["fair"].id
        assert desk.run(queues.neighbour, selection, desk["sure"].id, back=True) == desk["fair"].id
        assert desk.run(queues.neighbour, selection, desk["sure"].id) is None


def test_filters_by_topic_site_and_text(desk):
    other = desk.run(topics.add, Topic(name="other"))
    desk.crawl("https://cs.north.example:8080/a", {"name": "沈若兰", "organization": "青岚大学"})
    desk.crawl("https://north.example/b", title="100% Kelp", topic=other, text=f"{filler('b')} Footnote")
    desk.crawl("https://farnorth.example/c")
    assert desk.queue(topic_id=other.id) == desk.queue(text="%") == desk.queue(text="KELP 100") == ["b"]
    assert sorted(desk.queue(site="north.example")) == ["a", "b"]
    assert desk.queue(site="cs.north.example:8080") == desk.queue(text="青嵐") == ["a"]
    assert desk.queue(text="https://farnorth.example/c") == ["c"]
    assert (desk.queue(text="footnote"), desk.queue(text="footnote", in_whole_text=True)) == ([], ["b"])


def test_a_kept_record_returns_when_it_really_changes_or_goes(desk):
    text = filler("a", 200)
    for name in "counter", "promoted", "offline":
        desk.crawl(name, {"name": name, "title": "Lecturer"}, text=text)
    desk.decide("keep", "counter", "promoted", "offline")
    desk.crawl("counter", {"name": "counter", "title": "Lecturer"}, text=f"{text} 41 views")
    desk.crawl("promoted", {"name": "promoted", "title": "Dean"}, text=text)
    desk.run(pages.flag_gone, url("offline"))
    assert (desk.queue("changed"), desk.queue("gone")) == (["promoted"], ["offline"])
    seen = desk.decide("keep", "promoted", "offline")
    assert desk.queue("changed") == desk.queue("gone") == []
    desk.undo(seen)
    assert (desk.queue("changed"), desk.queue("gone")) == (["promoted"], ["offline"])


def test_decisions_teach_a_classifier_that_reorders_the_queue_until_they_are_undone(desk):
    wanted, unwanted = (
        "教授，研究方向为固态电池，发表论文多篇。",
        "通知：请各位同学按时参加考试，地点在教学楼。",
    )
    for number in range(7):
        desk.crawl(f"good{number}", text=wanted + filler(number, 12), relevance=0.2)
        desk.crawl(f"bad{number}", text=unwanted + filler(-number - 1, 12), relevance=0.3)
    desk.crawl("mixed", text=wanted + unwanted + filler("mixed", 12), relevance=0.9)
    desk.decide("keep", *(f"good{number}" for number in range(6)))
    desk.decide("hide", *(f"bad{number}" for number in range(6)), action="request")
    desk.teach()
    assert desk.queue() == ["good6", "bad6", "mixed"] and not desk.run(classifiers.load, desk.topic.id)

    hiding = desk.decide("hide", *(f"bad{number}" for number in range(6)))
    desk.teach()
    assert desk.queue()[0] == "mixed" and sorted(desk.queue("doubtful")) == ["bad6", "mixed"]
    model = desk.run(classifiers.load, desk.topic.id)
    assert model.chance(url("x"), "", unwanted) < HOLD_BELOW < 0.7 < model.chance(url("x"), "", wanted)

    desk.undo(hiding)
    desk.teach()
    assert desk.queue() == ["good6", "bad6", "mixed"]
