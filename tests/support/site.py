"""A web site on loopback that notes what it is asked, and made-up pages to put on it."""

import contextlib
import random
import threading
import time
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HTML = {"Content-Type": "text/html; charset=utf-8"}


@dataclass
class Received:
    path: str
    headers: dict
    at: float


class Site:
    """`pages[path]` is markup, `(status, headers, body)`, or a function of the request that gives either.

    A function that gives None has written the reply itself. `otherwise` answers for all other paths.
    """

    def __init__(self, tls=None):
        self.pages = {}
        self.otherwise = (404, HTML, "<p>Not found</p>")
        self.requests = []
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.site = self
        self._server.handle_error = lambda *_: None  # the spider may hang up at any time
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.port = self._server.server_port
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"
        self.is_up = True
        threading.Thread(target=self._server.serve_forever, args=(0.02,), daemon=True).start()

    @property
    def paths(self):
        """What was asked for, in order, robots.txt and the sitemap aside."""
        return [each.path for each in self.requests if each.path not in ("/robots.txt", "/sitemap.xml")]

    def close(self):
        self.is_up = False
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        site = self.server.site
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = None
        if site.is_up:
            site.requests.append(Received(self.path, dict(self.headers), time.monotonic()))
            reply = site.pages.get(self.path, site.otherwise)
            reply = reply(self) if callable(reply) else reply
        if reply is None:
            self.close_connection = True
            return
        status, headers, body = (200, HTML, reply) if isinstance(reply, str) else reply
        body = body.encode() if isinstance(body, str) else body
        self.send_response(status)
        for name, value in (headers | {"Content-Length": len(body)}).items():
            self.send_header(name, value)
        self.end_headers()
        with contextlib.suppress(OSError):
            self.wfile.write(body)

    do_POST = do_PUT = do_DELETE = do_GET

    def log_message(self, *_):
        pass


def filler(seed, words=60):
    """Text that no other seed gives, so that two pages are no copies."""
    chance = random.Random(seed)
    return (
        " ".join(
            "".join(chance.choices("bdfgklmnprstvz", k=1) + chance.choices("aeiou", k=1)) * 2
            + chance.choice("lmnrt")
            for _ in range(words)
        )
        + "."
    )


def links(targets):
    """`targets` is a list of addresses, or a dict of anchors by address."""
    anchors = targets if isinstance(targets, dict) else dict.fromkeys(targets, "more")
    return (
        "<ul>"
        + "".join(f'<li><a href="{url}">{anchor}</a></li>' for url, anchor in anchors.items())
        + "</ul>"
    )


def page(title, targets=(), text=None, head=""):
    body = f"<h1>{title}</h1><p>{filler(title) if text is None else text}</p>{links(targets)}"
    return f"<html><head><title>{title}</title>{head}</head><body><main>{body}</main></body></html>"


def chinese_profile(name, field="固态电池", post="教授"):
    return (
        f"<html><head><title>{name}-青岚大学材料学院</title></head><body><main><h1>{name}</h1>"
        f"<p>姓名：{name}</p><p>职称：{post}</p><p>邮箱：t{sum(map(ord, name))}@qinglan.example</p>"
        f"<h2>个人简介</h2><p>{name}，博士，现任青岚大学材料学院{post}。2008年获云川大学博士学位。</p>"
        f"<h2>研究方向</h2><p>{field}</p></main></body></html>"
    )
