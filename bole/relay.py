"""Passes heavy requests from the workers that answer searches to the one that does background work."""

import contextlib
import io
import select
import socket
import threading
from collections.abc import Callable, Iterable
from multiprocessing.connection import Connection, Pipe
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from werkzeug.test import run_wsgi_app
from werkzeug.wsgi import ClosingIterator

from frontend.heavy import AT_ONCE, TURNED_AWAY

STOP_SECONDS = 5


class Relay:
    """Made before the fork. A request that is passed on while the background worker restarts waits for it."""

    def __init__(self, app: WSGIApplication, is_heavy: Callable[[WSGIEnvironment], bool]) -> None:
        self._app, self._is_heavy = app, is_heavy
        self._sending, self._receiving = socket.socketpair()
        self._places = threading.Semaphore(AT_ONCE)  # each process has its own
        self._answering: list[threading.Thread] = []

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        if not self._is_heavy(environ):
            return self._app(environ, start_response)
        if self._places.acquire(blocking=False):
            with contextlib.ExitStack() as held, contextlib.suppress(EOFError, OSError):
                held.callback(self._places.release)
                line = held.enter_context(self._connect())
                body = environ["wsgi.input"].read()
                environ["wsgi.input"] = io.BytesIO(body)
                line.send({name: each for name, each in environ.items() if isinstance(each, str | bool)})
                line.send_bytes(body)
                start_response(*line.recv())
                return ClosingIterator(iter(line.recv_bytes, b""), held.pop_all().close)
        return self._app(environ | {TURNED_AWAY: True}, start_response)

    @property
    def is_idle(self) -> bool:
        return not any(thread.is_alive() for thread in self._answering)

    def answer_until(self, is_over: Callable[[], bool]) -> None:
        """In the background worker. Past the limit it hangs up, and the other end says that it is busy."""
        while not is_over():
            if select.select([self._receiving], [], [], 0.2)[0]:
                line = Connection(socket.recv_fds(self._receiving, 1, 1)[1][0])
                self._answering = [thread for thread in self._answering if thread.is_alive()]
                if len(self._answering) < AT_ONCE:
                    self._answering.append(threading.Thread(target=self._answer, args=(line,), daemon=True))
                    self._answering[-1].start()
                else:
                    line.close()
        for thread in self._answering:
            thread.join(STOP_SECONDS / len(self._answering))

    def _connect(self) -> Connection:
        ours, theirs = Pipe()
        with theirs:
            socket.send_fds(self._sending, [b"."], [theirs.fileno()])
        return ours

    def _answer(self, line: Connection) -> None:
        with line, contextlib.suppress(EOFError, ConnectionError):  # the visitor has left
            environ = line.recv() | {"wsgi.input": io.BytesIO(line.recv_bytes())}
            chunks, status, headers = run_wsgi_app(self._app, environ)
            with contextlib.closing(ClosingIterator(chunks)):
                line.send((status, headers.to_wsgi_list()))
                for chunk in filter(None, chunks):
                    line.send_bytes(chunk)
            line.send_bytes(b"")
