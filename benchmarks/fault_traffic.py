"""What goes on while benchmarks/faults.py breaks things: a site to crawl, a curator and a searcher."""

import random
import re
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

import requests

from tests.support import stock
from tests.support.site import filler, page

CURATOR = "curator@bole.example"
SECONDS = 40  # that a request may take; a write may wait 30 for its lock
_DRAWN = """<title>Drawn</title><body><div id="app"></div>
<script>fetch("/drawn.txt").then(reply => reply.text()).then(text => app.innerHTML = text)</script>"""


class EndlessSite:
    """Each page links to the next two, until `end` is called."""

    def __init__(self) -> None:
        self.highest_linked = 0
        self.while_drawing: list[Callable[[], None]] = []  # each is done once, as a browser draws /drawn
        self._has_ended = False

    def __call__(self, request: Any) -> Any:
        if request.path == "/drawn":
            return _DRAWN
        if request.path == "/drawn.txt":
            if self.while_drawing:
                self.while_drawing.pop()()
            return 200, {"Content-Type": "text/plain"}, f"kelp {filler('drawn')}"
        if not (match := re.fullmatch(r"/(?:p(\d+))?", request.path)):
            return 404, {}, ""
        number = int(match[1] or 0)
        if not self._has_ended:
            self.highest_linked = max(self.highest_linked, number + 2)
        following = [f"/p{each}" for each in (number + 1, number + 2) if each <= self.highest_linked]
        return page(f"Page {number}", following, text=f"kelp {filler(number)}")

    def end(self) -> None:
        self._has_ended = True


class Traffic:
    """It notes what Bole acknowledged, and each promise that Bole broke."""

    def __init__(self, frontend: str, admin: str, seed: int) -> None:
        self.entered: dict[str, str] = {}  # titles by id
        self.hidden: list[str] = []
        self.counts: Counter[str] = Counter()
        self.broken: list[str] = []
        self._frontend, self._admin = frontend, admin
        self._chance = random.Random(seed)
        self._curator = requests.Session()
        self._seen: list[str] = []

    def sign_in(self) -> None:
        stock.post(self._curator, f"{self._admin}/sign-in", email=CURATOR, password=stock.PASSWORD)
        form = self._curator.get(f"{self._admin}/new").text
        self._token = re.findall(r'name="csrf_token"[^>]*value="([^"]+)"', form)[0]

    def edit(self) -> None:
        """Type a record in, or hide one that a search has just shown."""
        shown = [each for each in self._seen if each not in self.hidden]
        if shown and self._chance.random() < 0.4:
            record_id = self._chance.choice(shown)
            if self._post(f"/record/{record_id}/decide", verdict="hide"):
                self.hidden.append(record_id)
        else:
            title = f"Typed {self._chance.getrandbits(48):x}"
            if place := self._post("/new", title=title, text=f"kelp {filler(title)}", anyway="1"):
                self.entered[place.rpartition("/")[2]] = title

    def search(self) -> None:
        """For the newest, among which those just hidden were a moment ago."""
        hidden_before, asked = set(self.hidden), {"q": "kelp", "order": "newest", "size": "20"}
        reply = self._ask("searches", requests.get, f"{self._frontend}/api/search", params=asked)
        if reply is not None:
            self._seen = [hit["id"] for hit in reply.json()["hits"]]
            self.broken += (
                f"a search showed the hidden record {each}" for each in hidden_before & {*self._seen}
            )

    def _post(self, path: str, **fields: str) -> str | None:
        """Where an acknowledged edit leads."""
        form = fields | {"csrf_token": self._token}
        reply = self._ask("edits", self._curator.post, self._admin + path, data=form, allow_redirects=False)
        if reply is not None and not reply.headers.get("Location", "").startswith("/record/"):
            self.broken.append(
                f"{path} was answered with {reply.status_code} {reply.headers.get('Location')}"
            )
            return None
        return None if reply is None else reply.headers["Location"]

    def _ask(self, kind: str, send: Any, url: str, **options: Any) -> requests.Response | None:
        """A process may be away, or say that it can't serve. Any other error is a fault of Bole's."""
        try:
            reply = send(url, timeout=SECONDS, **options)
        except requests.RequestException:
            reply = None
        if reply is not None and reply.ok:
            self.counts[f"{kind} answered"] += 1
            return reply
        if reply is not None and reply.status_code != 503:
            self.broken.append(f"{url} was answered with {reply.status_code}")
        self.counts[f"{kind} turned away"] += 1
        time.sleep(0.2)
        return None
