import pytest

from shared.extract.reading import Link
from shared.topic.lists import paging

PAGE = "https://site.example/szdw/js.htm"


@pytest.mark.parametrize(
    ("path", "anchor", "turns"),
    [
        ("szdw/js/7.htm", "下页", True),
        ("x?p=2", "下一頁 >", True),
        ("x?p=2", "Next »", True),
        ("szdw/js/1.htm", "尾页", True),
        ("szdw/js/6.htm", "3", True),
        ("szdw/js.htm?page=2", "[2]", True),
        ("szdw/js_2.htm", "›", True),
        ("info/1001/2.htm", "2", False),
        ("info/1001/3.htm", "Next generation batteries", False),
        ("info/1001/4.htm", "下一篇", False),
    ],
)
def test_paging_is_told_from_entries(path, anchor, turns):
    assert bool(paging(PAGE, [Link(f"https://site.example/{path}", anchor)])) == turns


def test_rel_next_turns_the_page_but_never_to_another_host():
    links = [Link("https://site.example/more", rel_next=True), Link("https://else.example/", "Next")]
    assert paging(PAGE, links) == {"https://site.example/more"}
