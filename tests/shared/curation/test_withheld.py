import pytest

from shared.curation import queues, summaries, withheld
from shared.store.record import Page
from tests.support import stock
from tests.support.site import filler

SHEN = {"name": "沈若兰", "organization": "青岚大学", "email": "srl@qinglan.example"}
NOTICE = filler("notice")


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"profile": SHEN}, True),
        ({"profile": SHEN | {"email": "new@qinglan.example"}}, True),
        ({"profile": {"name": "Grace Shen", "email": SHEN["email"]}}, True),
        ({"profile": {"name": "顾言舟", "email": SHEN["email"]}}, False),
        ({"profile": {"name": "沈若兰", "organization": "云川医院"}, "title": "沈若兰"}, False),
        ({"title": "notice", "text": NOTICE + filler("added", 20)}, True),
        ({"title": "notice", "text": filler("another")}, False),
    ],
)
def test_what_is_like_a_hidden_record(desk, fields, expected):
    desk.crawl("shen", SHEN), desk.crawl("notice", text=NOTICE)
    page = Page(url="https://else.example/new", **fields)
    summaries.catch_up(desk.database)
    assert not desk.run(withheld.is_like_one, page)
    desk.decide("hide", "shen", "notice")
    summaries.catch_up(desk.database)
    assert desk.run(withheld.is_like_one, page) == expected


def test_a_held_twin_is_doubtful_and_no_sweep_lets_it_out(desk):
    desk.crawl("shen", SHEN), desk.crawl("other")
    desk.decide("hide", "shen")
    stock.add(desk.database, again={"profile": SHEN})
    assert desk.queue("doubtful") == ["again"]
    assert desk.run(queues.to_decide, queues.Selection(), "kept") == [desk["other"].id]
