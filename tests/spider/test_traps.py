import secrets
from datetime import date, timedelta

from tests.support.site import filler, page


def test_a_calendar_ends(crawl, site):
    def day(request):
        today = date.fromisoformat(request.path[-10:])
        others = {
            f"/day/{today + timedelta(days)}": f"{today + timedelta(days):%B %d}" for days in (-1, 1, 31, 365)
        }
        return page(f"Events on {today:%A, %B %d, %Y}", others, text="Nothing is planned for this day.")

    site.otherwise = lambda request: day(request) if request.path.startswith("/day/") else (404, {}, "")
    crawl(f"{site.url}/day/2020-01-01")
    assert len(site.paths) < 100


def test_growing_paths_and_session_ids_end(crawl, site):
    site.otherwise = lambda request: page(
        "Welcome", ["a/", "b/", f"/home?visit={secrets.token_hex(16)}"], text=f"You are at {request.path}."
    )
    crawl(f"{site.url}/")
    assert len(site.paths) < 320


def test_a_long_roster_and_its_many_pages_finish(crawl, site):
    for sheet in range(60):
        numbers = range(sheet * 5, sheet * 5 + 5)
        targets = {f"/case?id={n}": f"Case {n}" for n in numbers} | {f"/list?page={sheet + 1}": "Next"}
        site.pages[f"/list?page={sheet}"] = page("Cases", targets, text="")
        site.pages |= {
            f"/case?id={n}": page(f"Case {n}", text=f"Kelp {n}. {filler('alike', 5)}") for n in numbers
        }
    titles = crawl(f"{site.url}/list?page=0", keywords={"kelp": 1})
    assert set(titles) == {f"Case {n}" for n in range(300)}


def test_a_path_that_repeats_itself_ends_whatever_its_pages_say(crawl, site):
    site.otherwise = lambda request: page(filler(request.path, 3), ["staff/"])
    crawl(f"{site.url}/")
    assert site.paths[-1] == "/staff/staff/staff/staff/"


def test_a_calendar_with_many_changing_lines_ends(crawl, site):
    def month(request):
        n = int(request.path.partition("=")[2] or 0)
        rows = "".join(
            f"<p>{2000 + n // 12}年{n % 12 + 1}月{day}日 {filler(day, 2)}</p>" for day in range(1, 29)
        )
        return f'<title>日历</title>{rows}<a href="/?m={n + 1}">下个月</a>'

    site.otherwise = month
    crawl(f"{site.url}/")
    assert len(site.paths) < 100
