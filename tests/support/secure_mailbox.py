"""A real mail server that wants TLS and a password."""

import ssl

import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from tests.support.mailbox import Mailbox

LOGIN, PASSWORD = "bole@mail.example", "auth/code#1"


class SecureMailbox(Mailbox):
    """`settings` are those that reach it. `senders` are the envelopes'."""

    def __init__(self, folder, *, implicit):
        super().__init__()
        authority, self.senders = trustme.CA(), []
        authority.cert_pem.write_to_path(ca_file := folder / f"authority-{self._port}.pem")
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert("127.0.0.1").configure_cert(context)
        # aiosmtpd takes only STARTTLS for TLS.
        self._tls = (
            {"ssl_context": context, "auth_require_tls": False}
            if implicit
            else {"tls_context": context, "require_starttls": True}
        )
        password = PASSWORD.replace("/", "%2F").replace("#", "%23")
        self.url = f"{'smtps' if implicit else 'smtp'}://{LOGIN}:{password}@127.0.0.1:{self._port}"
        self.settings = {"smtp_url": self.url, "ca_file": ca_file}

    def start(self):
        self._server = Controller(
            self, hostname="127.0.0.1", port=self._port, ready_timeout=60, authenticator=_check, **self._tls
        )
        self._server.start()

    async def handle_DATA(self, server, session, envelope):
        if not session.authenticated:
            return "530 Sign in first"
        self.senders.append(envelope.mail_from)
        return await super().handle_DATA(server, session, envelope)


def _check(_server, _session, _envelope, _mechanism, given):
    return AuthResult(
        success=(given.login.decode(), given.password.decode()) == (LOGIN, PASSWORD), handled=False
    )
