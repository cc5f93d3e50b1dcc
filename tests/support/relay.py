"""A TCP relay in front of a real server, which a test can stop and start as if it were the server."""

import contextlib
import socket
import threading
from urllib.parse import urlsplit

from tests.support.ports import free_port


class Relay:
    def __init__(self, url):
        target = urlsplit(url)
        self._target = target.hostname, target.port
        self._port = free_port()
        self._sockets = []
        self.url = url.replace(f"{target.hostname}:{target.port}", f"127.0.0.1:{self._port}")
        self.start()

    def start(self):
        listener = socket.create_server(("127.0.0.1", self._port))
        self._sockets.append(listener)
        threading.Thread(target=self._accept, args=(listener,), daemon=True).start()

    def stop(self):
        while self._sockets:
            with contextlib.suppress(OSError), self._sockets.pop(0) as each:
                each.shutdown(socket.SHUT_RDWR)

    def _accept(self, listener):
        with contextlib.suppress(OSError):
            while True:
                pair = [listener.accept()[0], socket.create_connection(self._target)]
                self._sockets += pair
                for ends in pair, pair[::-1]:
                    threading.Thread(target=_pump, args=ends, daemon=True).start()


def _pump(source, target):
    with contextlib.suppress(OSError):
        while data := source.recv(65536):
            target.sendall(data)
        target.shutdown(socket.SHUT_WR)
