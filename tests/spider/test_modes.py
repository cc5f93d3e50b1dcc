import pytest

from shared.topic.topic import Seed
from tests.support.site import HTML, chinese_profile, filler, links, page

NAMES = ["沈若兰", "顾延舟", "陆知衡", "唐小满", "欧阳晴川", "韩叙白", "许望舒", "曾听澜"]
STATUTE = (
    "第一条 为了规范{0}活动，保护当事人的合法权益，根据有关法律，制定本条例。第二条 从事{0}活动应当依法取得许可，不得损害他人权利。"
    "第三条 违反本条例规定的，由主管部门责令改正，处以罚款；当事人不服的，可以向人民法院提起诉讼。"
)


@pytest.fixture
def overrides():
    return {"allow_private": ["*.example"]}


@pytest.fixture
def named(new_site, example_hosts):
    def named(host):
        site = new_site()
        site.url = f"http://{host}:{site.port}"
        return site

    return named


def test_vertical_keeps_to_the_domain_that_the_seed_led_to_and_its_own_folder_goes_first(crawl, named):
    old, www, faculty, other = map(
        named, ("old-name.example", "www.qinglan.example", "faculty.qinglan.example", "else.example")
    )
    old.pages["/"] = 301, {"Location": f"{www.url}/cs/"}, ""
    www.pages["/cs/"] = page("school", [f"{other.url}/", f"{faculty.url}/a", "/about", "/cs/staff"])
    www.pages |= {"/about": page("about"), "/cs/staff": page("staff")}
    faculty.pages["/a"] = page("person")
    assert crawl(f"{old.url}/", max_pages=3) == ["about", "school", "staff"]
    assert www.paths == ["/cs/", "/cs/staff", "/about"]
    assert "person" in crawl.go_on() and not other.requests


def test_patterns_narrow_a_crawl(crawl, site):
    paths = ["/staff/a", "/staff/b.php", "/news/a", "/%E5%B8%88%E8%B5%84/a"]
    site.pages = {"/": page("home", paths)} | {path: page(path) for path in paths}
    crawl(f"{site.url}/", include=["/staff/", "师资"], exclude=["/*.php$"])
    assert sorted(site.paths) == ["/", "/%E5%B8%88%E8%B5%84/a", "/staff/a"]


def test_wide_leaves_the_site_only_by_promising_links_and_keeps_to_its_budget(crawl, named):
    start, kelp, shop = map(named, ("start.example", "kelp.example", "shop.example"))
    start.pages["/"] = page(
        "start", {f"{shop.url}/login": "Sign in to the cart", f"{kelp.url}/0": "All about kelp"}
    )
    for n in range(30):
        kelp.pages[f"/{n}"] = page(f"Kelp {n}", {f"/{n + 1}": "more kelp"}, text=f"Kelp forests. {filler(n)}")
    assert len(crawl(f"{start.url}/", mode="wide", keywords={"kelp": 1}, budget=10)) >= 9
    assert len(start.paths + kelp.paths) == 10 and not shop.requests
    assert crawl.outcome(f"{shop.url}/login") == ("set_aside", "low_score")


def roster(site, pages=3, each=2):
    """As Chinese university systems make it: the first page has no number, and the others count down."""
    paths = ["/list.htm", *(f"/list/{n}.htm" for n in range(pages - 1, 0, -1))]
    for place, path in enumerate(paths):
        entries = {
            f"/info/{place * each + n}.htm": f"entry {filler(place * each + n, 3)}" for n in range(each)
        }
        turn = f'<a href="{paths[place + 1]}">下页</a>' if path != paths[-1] else ""
        menu = f"<nav>{links({'/': '首页', '/about.htm': '学院概况'})}</nav>"
        site.pages[path] = (
            f'<title>名单</title>{menu}<main><div class="people">{links(entries)}</div>{turn}</main>'
        )
        site.pages |= {url: page(url, ["/deeper.htm"]) for url in entries}
    return paths


def test_index_walks_the_paging_and_fetches_only_the_entries(crawl, site):
    paths = roster(site)
    titles = crawl(f"{site.url}/list.htm", mode="index")
    assert titles == [f"/info/{n}.htm" for n in range(6)] and sorted(site.paths) == sorted(paths + titles)


def test_a_selector_picks_the_entries(crawl, site):
    roster(site)
    assert crawl(f"{site.url}/list.htm", mode="index", selector=".people li:first-child") == [
        "/info/0.htm",
        "/info/2.htm",
        "/info/4.htm",
    ]


def test_a_chinese_roster_leads_to_the_profiles_before_the_news(crawl, site):
    news = {f"/xwdt/{n}.htm": f"学院召开第{n}次工作会议" for n in range(40)}
    people = {f"/info/{n}.htm": name for n, name in enumerate(NAMES)}
    site.pages["/"] = page("青岚大学材料学院", news | {"/a.htm": "师资队伍"}, text="欢迎访问")
    site.pages["/a.htm"] = page("师资队伍", dict(list(people.items())[:5]) | {"/a/1.htm": "下一页"}, text="")
    site.pages["/a/1.htm"] = page("师资队伍", dict(list(people.items())[5:]), text="")
    site.pages |= {path: page(title) for path, title in news.items()} | {
        path: chinese_profile(name) for path, name in people.items()
    }
    crawl(f"{site.url}/", preset="talent", max_pages=12)
    assert sorted(record.profile["name"] for record in crawl.records) == sorted(NAMES)
    assert {record.profile["title"] for record in crawl.records} == {"教授"}
    assert crawl.outcome(f"{site.url}/a.htm") == ("done", "not_a_profile")


def test_the_legal_preset_keeps_law_among_other_pages(crawl, site):
    texts = {
        "养蜂管理条例": STATUTE.format("养蜂"),
        "Quill v. Marlow": "The plaintiff appealed. The court held that the defendant was liable under the statute, and gave judgment.",
        "周末球赛": "周末的足球比赛在市体育场举行，主队凭借下半场的两个进球获胜。按照规定，观众提前入场，现场气氛热烈，球迷久久不愿离去。",
        "红烧肉做法": "五花肉切块焯水，炒糖色后加入生抽和八角，小火慢炖一小时，最后大火收汁即可，应当趁热食用，配米饭最好。",
        "Tennis": "The final was played on a clay court in warm weather, and the crowd cheered every long rally of the match until dusk.",
    }
    site.pages = {f"/{n}": page(title, text=text) for n, (title, text) in enumerate(texts.items())}
    site.pages["/"] = page("门户", list(site.pages), text="欢迎")
    assert crawl(f"{site.url}/", preset="legal") == ["Quill v. Marlow", "养蜂管理条例"]


def test_off_topic_pages_are_followed_only_a_few_steps(crawl, site):
    site.pages = {
        f"/{name}": page(name, [f"/{after}"]) for name, after in zip("abcdefgh", "bcdefghi", strict=True)
    }
    assert crawl(f"{site.url}/a", keywords={"kelp": 1}) == []
    assert site.paths == ["/a", "/b", "/c", "/d", "/e"] and crawl.outcome(f"{site.url}/f") == (
        "set_aside",
        "too_far",
    )


def test_a_seed_from_metasearch_opens_no_private_address(crawl, site):
    site.pages["/"] = 200, HTML, page("private")
    assert crawl(Seed(f"{site.url}/", "metasearch")) == [] and not site.requests
    assert crawl.outcome(f"{site.url}/") == ("failed", "private_address")
