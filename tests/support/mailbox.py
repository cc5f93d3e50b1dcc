"""A real mail server on loopback, and what it has been handed."""

import email
import email.policy

from aiosmtpd.controller import Controller

from tests.support.ports import free_port


class Mailbox(list):
    def __init__(self):
        self._port, self._server = free_port(), None
        self.url = f"smtp://127.0.0.1:{self._port}"

    def start(self):
        self._server = Controller(self, hostname="127.0.0.1", port=self._port, ready_timeout=60)
        self._server.start()

    def stop(self):
        if self._server:
            self._server.stop()
            self._server = None

    async def handle_DATA(self, _server, _session, envelope):
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"
