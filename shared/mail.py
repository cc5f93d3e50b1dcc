"""Sends mail through the server in `smtp_url`, and says in plain words why it could not."""

import contextlib
import smtplib
import socket
import ssl
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from email.errors import MessageError
from email.headerregistry import Address
from email.message import EmailMessage
from email.utils import formatdate, make_msgid, parseaddr
from typing import Self
from urllib.parse import unquote, urlsplit

from shared.errors import BoleError
from shared.fetch.transport import tls_context
from shared.i18n import _
from shared.settings import Settings

SECONDS = 30
GOODBYE_SECONDS = 2
IMPLICIT_TLS_PORT, SUBMISSION_PORT, RELAY_PORT = 465, 587, 25


class MailFailure(BoleError):
    pass


class MailRefused(MailFailure):
    """The server works, but did not take this message for these recipients. Any others have it."""

    def __init__(self, message: str, recipients: Sequence[str]) -> None:
        super().__init__(message)
        self.recipients = list(recipients)


@dataclass(frozen=True, slots=True)
class _Server:
    host: str
    port: int
    has_implicit_tls: bool
    needs_tls: bool
    login: str
    password: str = field(repr=False)

    @classmethod
    def at(cls, smtp_url: str) -> Self:
        url = urlsplit(smtp_url)
        login, is_smtps = unquote(url.username or ""), url.scheme == "smtps"
        port = url.port or (IMPLICIT_TLS_PORT if is_smtps else SUBMISSION_PORT if login else RELAY_PORT)
        implicit = port == IMPLICIT_TLS_PORT or (is_smtps and port != SUBMISSION_PORT)
        needs_tls = is_smtps or port == SUBMISSION_PORT or bool(login)  # no password goes in the clear
        return cls(url.hostname or "", port, implicit, needs_tls, login, unquote(url.password or ""))

    @property
    def own_address(self) -> str:
        """QQ and 163 take mail only from the account that signed in, which may be given as a bare name."""
        if "@" in self.login:
            return self.login
        if self.login and self.host.startswith("smtp."):
            return f"{self.login}@{self.host.removeprefix('smtp.')}"
        return "bole@localhost"


def send(
    settings: Settings,
    recipients: Sequence[str],
    subject: str,
    body: str,
    *,
    headers: Mapping[str, str] | None = None,
) -> None:
    """A recipient is an address, or `Name <address>`."""
    if not settings.smtp_url:
        raise MailFailure(_("No mail server is set. Name one in the smtp_url setting."))
    server = _Server.at(settings.smtp_url)
    sender = settings.mail_from or server.own_address
    try:
        message = _compose(sender, recipients, subject, body, headers or {})
    except (ValueError, IndexError, MessageError) as error:
        raise MailRefused(_failure(server, error), recipients) from error
    try:
        if refused := _submit(server, message, settings):
            raise smtplib.SMTPRecipientsRefused(refused)
    except smtplib.SMTPRecipientsRefused as error:
        # A 421 ends the session before the message is sent to anyone.
        has_closed = any(code == 421 for code, _text in error.recipients.values())
        left = [each for each in recipients if has_closed or parseaddr(each)[1] in error.recipients]
        raise MailRefused(_failure(server, error), left or recipients) from error
    except smtplib.SMTPDataError as error:
        raise MailRefused(_failure(server, error), recipients) from error
    except (OSError, UnicodeError) as error:
        raise MailFailure(_failure(server, error)) from error


def _compose(
    sender: str, recipients: Sequence[str], subject: str, body: str, headers: Mapping[str, str]
) -> EmailMessage:
    message, author = EmailMessage(), _mailbox(sender, _("Bole"))
    message["From"], message["To"] = author, [_mailbox(each) for each in recipients]
    message["Subject"] = " ".join(subject.split())
    usual = {
        "Date": formatdate(localtime=True),
        "Message-ID": make_msgid(domain=author.domain),
        "Auto-Submitted": "auto-generated",  # so that nobody's out-of-office note answers
    }
    for name, value in (usual | dict(headers)).items():
        message[name] = value
    # smtplib would put ">" before a line that starts with "From ".
    message.set_content(body, cte="base64" if "\nFrom " in f"\n{body}" else "quoted-printable")
    return message


def _mailbox(text: str, default_name: str = "") -> Address:
    name, address = parseaddr(text)
    user, _at, domain = address.rpartition("@")
    return Address(name or default_name, user, domain.encode("idna").decode())


def _submit(server: _Server, message: EmailMessage, settings: Settings) -> dict[str, tuple[int, bytes]]:
    context, us = tls_context(settings.ca_file), socket.gethostname()
    if server.has_implicit_tls:
        session: smtplib.SMTP = smtplib.SMTP_SSL(
            server.host, server.port, us, timeout=SECONDS, context=context
        )
    else:
        session = smtplib.SMTP(server.host, server.port, us, timeout=SECONDS)
    with contextlib.closing(session):
        session.ehlo_or_helo_if_needed()
        # A relay on this machine seldom has a certificate that anyone signed.
        can_verify = settings.ca_file or server.host not in ("127.0.0.1", "localhost", "::1")
        is_offered = session.has_extn("starttls")
        if not server.has_implicit_tls and (server.needs_tls or (is_offered and can_verify)):
            if not is_offered:
                raise smtplib.SMTPException(
                    _("it offers no STARTTLS, so the password and the mail would travel in the clear")
                )
            session.starttls(context=context)
        if server.login:
            session.login(server.login, server.password)
        refused = session.send_message(message)
        with contextlib.suppress(OSError):  # it has the message, however it says goodbye
            if session.sock:
                session.sock.settimeout(GOODBYE_SECONDS)
            session.quit()
    return refused


def _failure(server: _Server, error: Exception) -> str:
    host = f"{server.host}:{server.port}"
    return _("Mail could not be sent through {host}: {cause}", host=host, cause=_explain(error))


def _explain(error: Exception) -> str:
    match error:
        case ssl.SSLCertVerificationError():
            return _(
                "its certificate can't be trusted ({cause}). Use the host name on the certificate, "
                "or name its authority in the ca_file setting",
                cause=error.verify_message.rstrip("."),
            )
        case ssl.SSLError():
            return _("TLS failed ({cause}). If this port uses STARTTLS, write smtp://", cause=error.reason)
        case smtplib.SMTPAuthenticationError():
            return _(
                "it refused the login ({reply}). QQ, 163 and Gmail want an authorisation code or "
                "app password, not the mailbox's own password",
                reply=_reply(error.smtp_code, error.smtp_error),
            )
        case smtplib.SMTPSenderRefused():
            return _(
                "it refused the sender {sender} ({reply}). Give smtp_url a login, "
                "and leave mail_from unset or set it to that login",
                sender=error.sender,
                reply=_reply(error.smtp_code, error.smtp_error),
            )
        case smtplib.SMTPRecipientsRefused():
            refusals = (f"{address} ({_reply(*reply)})" for address, reply in error.recipients.items())
            return _("it refused the recipient {recipients}", recipients=", ".join(refusals))
        case smtplib.SMTPResponseException():
            return _("it answered {reply}", reply=_reply(error.smtp_code, error.smtp_error))
        case smtplib.SMTPServerDisconnected():
            return _("it hung up or stayed silent. If this port uses implicit TLS, write smtps://")
        case socket.gaierror():
            return _("no such host is known. Check its name in smtp_url")
        case ConnectionRefusedError():
            return _("nothing listens there. Check the port, and that the mail server is running")
        case TimeoutError():
            return _("it does not answer. A firewall may block the port, as many do port 25")
        case UnicodeError():
            return _("the host, login or password has a character that SMTP can't carry")
    return str(error)


def _reply(code: int, text: bytes | str) -> str:
    words = text.decode(errors="replace") if isinstance(text, bytes) else text
    return f"{code} {' '.join(words.split())[:200]}"
