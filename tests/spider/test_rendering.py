import contextlib
import json
import os
import signal
import socket
from pathlib import Path

import psutil
import pytest

from shared.fetch.site_rules import Rule
from shared.store import sites
from tests.support.command import eventually
from tests.support.site import HTML, chinese_profile, filler, page

pytestmark = pytest.mark.chromium

VUE = Path("/usr/share/javascript/vue/vue.min.js")  # Debian's libjs-vue
SCRIPT = {"Content-Type": "text/javascript; charset=utf-8"}
NAMES = ["沈知微", "陆闻舟", "方既白", "何静姝", "顾清和", "程望舒"]


@pytest.fixture
def overrides():
    return {"chromium": os.environ.get("BOLE_TEST_CHROMIUM")}


def shell(script, body='<div id="app"></div>', title="App"):
    return f"<html><head><title>{title}</title></head><body>{body}<script>{script}</script></body></html>"


def data(value, **headers):
    return 200, {"Content-Type": "application/json"} | headers, json.dumps(value)


def fill(address):
    return f"fetch('{address}').then(r => r.json()).then(d => app.innerHTML = d);"


def texts(crawl):
    return "\n".join(record.text for record in crawl.records)


def is_alive(process, name=""):
    with contextlib.suppress(psutil.NoSuchProcess):
        return process.status() != "zombie" and name in process.name()


def browsers():
    return [each for each in psutil.Process().children(recursive=True) if is_alive(each, "chrom")]


APP = """
const ask = (path, body) => fetch(path, body && {method: "POST", body: JSON.stringify(body)}).then(r => r.json());
const Roster = {
  data: () => ({people: [], page: 1}),
  created() { this.turn(1) },
  methods: {
    async turn(page) { this.people = await ask("/api/people", {page}); this.page = page },
    open(id) { location.hash = "#/people/" + id },
  },
  template: `<main><h1>师资队伍</h1>
    <table><tbody><tr v-for="p in people" :key="p.id" @click="open(p.id)"><td>{{p.name}}</td><td>教授</td></tr></tbody></table>
    <div class="pagination"><button class="btn-next" :disabled="page == 2" @click="turn(page + 1)"></button></div></main>`,
};
const Person = {
  props: ["id"],
  data: () => ({name: "", tab: "简介", lines: []}),
  async created() { await this.show("简介"); document.title = this.name + "-青岚大学材料学院" },
  methods: { async show(tab) { Object.assign(this, await ask(`/api/people/${this.id}/${tab == "简介" ? 0 : 1}`), {tab}) } },
  template: `<main><h1>{{name}}</h1>
    <ul><li v-for="t in ['简介', '研究方向']" :class="{active: t == tab}" @click="show(t)">{{t}}</li></ul>
    <div class="pane"><p v-for="line in lines">{{line}}</p></div></main>`,
};
new Vue({
  el: "#app", components: {Roster, Person}, data: {id: location.hash.split("/")[2]},
  created() { onhashchange = () => this.id = location.hash.split("/")[2] },
  template: `<Person v-if="id" :id="id" :key="id"/><Roster v-else/>`,
});
"""


def test_a_site_built_with_vue_gives_its_people(crawl, site):
    def roster(request):
        start = 2 * json.loads(request.body)["page"] - 2
        return data([{"id": at, "name": NAMES[at]} for at in (start, start + 1)])

    site.pages = {
        "/": '<title>青岚</title><div id="app"></div><script src="/vue.js"></script><script src="/app.js"></script>',
        "/vue.js": (200, SCRIPT, VUE.read_bytes()),
        "/app.js": (200, SCRIPT, APP),
        "/api/people": roster,
    }
    for at, name in enumerate(NAMES[:4]):
        about = f"{name}，博士，现任青岚大学材料学院教授。200{at}年获云川大学博士学位。"
        site.pages[f"/api/people/{at}/0"] = data(
            {"name": name, "lines": [about, f"邮箱：t{at}@qinglan.example"]}
        )
        site.pages[f"/api/people/{at}/1"] = data(
            {"lines": ["固态电池", ["燃料电池", "电解质", "储能材料", "多相催化"][at]]}
        )
    crawl(f"{site.url}/", preset="talent")
    found = {record.profile["name"]: record for record in crawl.records}
    assert sorted(found) == sorted(NAMES[:4])
    assert found["何静姝"].url == f"{site.url}/#/people/3"
    assert found["何静姝"].profile["email"] == "t3@qinglan.example"
    assert "多相催化" in found["何静姝"].profile["research_areas"]
    assert site.paths.count("/vue.js") == 1 and site.paths.count("/api/people") == 2
    assert all("Bole/" in each.headers["User-Agent"] for each in site.requests)
    assert not browsers()


def test_load_more_is_pressed_politely_with_the_sites_cookie_and_no_form_is_sent(crawl, site):
    script = """let n = 0; const more = () => fetch('/rows/' + n++, {headers: {token: document.cookie}})
        .then(r => r.json()).then(d => list.insertAdjacentHTML('beforeend', d)); setTimeout(more, 300);
        setTimeout(() => search.submit(), 10)"""
    body = f"""<p>{filler("intro")}</p><ul id="list" class="people"></ul><button onclick="more()">Load more</button>
        <form id="search" action="/search"><button>Next</button></form><a href="/about">About</a>"""
    site.pages["/"] = 200, HTML | {"Set-Cookie": "visit=1"}, shell(script, body)
    site.otherwise = data("")
    for at, name in enumerate(NAMES[:3]):
        site.pages |= {
            f"/rows/{at}": data(f'<li><a href="/p/{at}">{name}</a>'),
            f"/p/{at}": chinese_profile(name),
        }
    assert len(crawl(f"{site.url}/", mode="index", selector="ul.people a", delay=0.3)) == 3
    rows = [each for each in site.requests if each.path.startswith("/rows")]
    assert (
        rows[2].at - rows[1].at >= 0.3 and rows[0].headers["token"] == rows[0].headers["cookie"] == "visit=1"
    )
    assert not [path for path in site.paths if path.startswith(("/search", "/about"))]


def test_handlers_that_work_out_an_address_are_followed(crawl, site):
    script = "function show(id) { window.open('/p/' + id) } function go(n) { location.href = '/?page=' + n }"
    for at, path in (0, "/"), (2, "/?page=2"):
        cards = "".join(f'<li onclick="show({n})">{NAMES[n]}</li>' for n in (at, at + 1))
        site.pages[path] = shell(
            script, f"<ul>{cards}</ul>" + '<a href="javascript:go(2)">下一页</a>' * (not at)
        )
    site.pages |= {f"/p/{at}": chinese_profile(name) for at, name in enumerate(NAMES)}
    assert crawl(f"{site.url}/", mode="index") == sorted(NAMES[:4])


GO = "function go(n) { return fetch('/rows/' + n).then(r => r.json()).then(d => list.innerHTML = d) }"


@pytest.mark.parametrize(
    ("controls", "script"),
    [
        ('<p><a href="javascript:go(0)">A</a><a href="javascript:go(1)">B</a></p>', "go(0)"),
        ('<p><button onclick="go(0)">内科</button><button onclick="go(1)">外科</button></p>', "go(0)"),
        ('<p class="fenye"><b>1</b><a href="javascript:go(1)">2</a></p>', "go(0)"),
        ('<ul class="tabs"><li class="on">简介<li onmouseover="go(1)">成员</ul>', "go(0)"),
        ('<form><input name="__VIEWSTATE"><input type="password"><p><a onclick="go(1)">[下一页]</a></form>', "go(0)"),
        ('<img alt="下一页" onclick="go(1)">', "go(0)"),
        ('<select onchange="go(this.value)"><option value="0">物理系<option value="1">化学系</select>', "go(0)"),
        ('<details ontoggle="go(1)"><summary>成员</summary></details>', "go(0)"),
        ('<p id="far" style="margin: 3000px 0">.</p>', "go(0); new IntersectionObserver(([e]) => e.isIntersecting && go(1)).observe(far)"),
        ("", "go(0); onscroll = () => go(1)"),
        ('<p><b data-n="0">沈知微</b><b data-n="1">陆闻舟</b></p>', "onclick = e => open('/p/' + e.target.dataset.n)"),
    ],
    ids=["initials", "filters", "numbers", "hovering", "in a form", "picture", "menu", "details", "in view", "scrolling", "delegated"],
)  # fmt: skip
def test_a_roster_is_read_whole_whatever_splits_it(crawl, site, controls, script):
    likes = """<p><i onclick="fetch('/act', {method: 'POST'})">甲乙</i><i onclick="0">丙丁</i></p>"""
    site.pages["/"] = shell(f"{GO} {script}", f'<p>{filler(1)}</p>{controls}{likes}<ul id="list"></ul>')
    for at, name in enumerate(NAMES[:2]):
        site.pages |= {
            f"/rows/{at}": data(f'<li><a href="/p/{at}">{name}</a>'),
            f"/p/{at}": chinese_profile(name),
        }
    assert crawl(f"{site.url}/", preset="talent") == sorted(NAMES[:2]) and "/act" not in site.paths


@pytest.mark.usefixtures("example_hosts")
def test_a_page_has_no_way_out_but_the_fetcher(crawl, site, new_site, database):
    closed, blocked, cdn = new_site(), new_site(), new_site()
    with database.write() as connection:
        sites.keep(connection, Rule("blocked.example", blocked=True))
    elsewhere = f"http://cdn.example:{cdn.port}"
    with socket.socket(type=socket.SOCK_DGRAM) as stun:
        stun.bind(("127.0.0.1", 0))
        script = f"""
          for (const url of ['{closed.url}/a', '/hop', '/closed/b', 'http://blocked.example:{blocked.port}/', '{elsewhere}/collect'])
            fetch(url).catch(() => 0);
          new Image().src = '/photo.png'; navigator.sendBeacon('/ping'); new EventSource('{closed.url}/c');
          new WebSocket('ws://127.0.0.1:{closed.port}/d'); window.open('{closed.url}/e'); new Worker('/worker.js');
          navigator.serviceWorker.register('/service.js');
          const frame = document.body.appendChild(document.createElement('iframe'));
          for (const Peer of [window.RTCPeerConnection, frame.contentWindow.RTCPeerConnection].filter(Boolean)) {{
            const peer = new Peer({{iceServers: [{{urls: 'stun:127.0.0.1:{stun.getsockname()[1]}'}}]}});
            peer.createDataChannel('x'); peer.setLocalDescription();
          }}
          setTimeout(() => app.innerHTML = drawn + ' ' + 'shen' + '@' + 'qinglan.example', 600)"""
        body = f"""<div id="app"></div><iframe src="{closed.url}/f"></iframe><link rel="preconnect" href="{closed.url}">
          <link rel="stylesheet" href="/a.css"><video src="/film.mp4"></video><script src="{elsewhere}/lib.js"></script>"""
        cdn.pages["/lib.js"] = 200, SCRIPT, f"drawn = '{filler('drawn')}'"
        site.pages = {
            "/robots.txt": (200, {}, "User-agent: *\nDisallow: /closed/"),
            "/": shell(script, body),
            "/hop": (302, {"Location": f"{closed.url}/g"}, ""),
            "/worker.js": (200, SCRIPT, f"fetch('{closed.url}/h'); fetch('/closed/i'); new WebSocket('ws://127.0.0.1:{closed.port}/j')"),
        }  # fmt: skip
        opened = [f"cdn.example:{cdn.port}", f"blocked.example:{blocked.port}"]
        database.settings = database.settings.model_copy(update={"allow_private": opened})
        crawl(f"{site.url}/")
        stun.setblocking(False)
        with pytest.raises(BlockingIOError):
            stun.recv(100)
    assert filler("drawn") in texts(crawl) and "shen@" not in texts(crawl)
    assert not closed.requests and not blocked.requests and cdn.paths == ["/lib.js"]
    assert set(site.paths) == {"/", "/hop", "/worker.js"}


def test_a_page_that_swells_or_whose_browser_is_killed_costs_that_page_alone(crawl, site, monkeypatch):
    monkeypatch.setattr("shared.fetch.browser.chromium.MEMORY_MB", 400)

    def kill(_request):
        browsers()[0].kill()

    site.pages = {
        "/": page("Home", ["/swell", "/kill", "/well"]),
        "/swell": shell(
            "const all = []; while (all.length < 40) all.push(new Uint8Array(2e7).fill(1)); while (true);"
        ),
        "/kill": shell(fill("/api/kill")),
        "/well": shell(fill("/api"), title="Well"),
        "/api/kill": kill,
        "/api": data(filler("well")),
    }
    assert crawl(f"{site.url}/") == ["Home", "Well"]
    assert (
        crawl.outcome(f"{site.url}/swell") == crawl.outcome(f"{site.url}/kill") == ("failed", "render_failed")
    )


def test_a_recrawl_draws_the_page_again_and_an_outage_removes_nothing(crawl, site, quick_retries):
    markup = shell(fill("/api"), f'<p>{filler("intro")}</p><div id="app"></div>')
    site.pages["/"] = lambda asked: (
        (304, {}, "") if asked.headers["If-None-Match"] else (200, HTML | {"ETag": "1"}, markup)
    )
    site.pages["/api"] = data(filler("old"))
    crawl(f"{site.url}/")
    site.pages["/api"] = data(filler("new"))
    crawl.again()
    site.pages["/api"] = 500, {}, ""
    crawl.again()
    assert filler("new") in texts(crawl) and crawl.outcome(f"{site.url}/") == ("waiting", "server_error")


def test_no_browser_outlives_a_killed_spider(bole, site):
    def kill(_request):
        family.extend(psutil.Process(spider.pid).children(recursive=True))
        os.kill(spider.pid, signal.SIGKILL)

    family = []
    site.pages = {"/": shell("fetch('/kill'); setTimeout(() => { while (true); }, 50)"), "/kill": kill}
    bole.run("topic", "add", "app", "--seed", site.url)
    spider = bole.start("crawl", "app")
    assert spider.wait(120) == -signal.SIGKILL and len(family) > 3
    eventually(lambda: not any(map(is_alive, family)))
