"""A worker runs one search at a time. Threads that share the interpreter lock would only slow each other."""

import threading
import time
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

SEARCHES = ("/", "/api/search")
TURN_SECONDS = 0.15  # after which the next begins anyway, so that a slow one holds up nobody


class Turns:
    def __init__(self, app: WSGIApplication) -> None:
        self._app = app
        self._line = threading.Lock()  # held by the next in line
        self._latest = threading.Event(), 0.0  # set when it has ended, and when its turn lapses

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if environ["PATH_INFO"] not in SEARCHES:
            return self._app(environ, start_response)
        with self._line:
            ended, lapses = self._latest
            ended.wait(max(0, lapses - time.monotonic()))
            self._latest = (ended := threading.Event()), time.monotonic() + TURN_SECONDS
        try:
            return self._app(environ, start_response)
        finally:
            ended.set()
