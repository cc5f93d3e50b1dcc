"""Sends mail through the server in `smtp_url`, and says in plain words why it could not."""

import contextlib
import email.policy
import re
import smtplib
import socket
import ssl
from collections.abc import Iterator, Mapping, Sequence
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
_POLICY = email.policy.default.clone(refold_source="none")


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
    message, author = EmailMessage(_POLICY), _mailbox(sender, _("Bole"))
    message["From"], message["To"] = author, [_mailbox(each) for each in recipients]
    message["Subject"] = " ".join(subject.split())
    usual = {
        "Date": formatdate(localtime=True),
        "Message-ID": make_msgid(domain=author.domain),
        "Auto-Submitted": "auto-generated",  # so that nobody's out-of-office note answers
    }
    for name, value in (usual | dict(headers)).items():
        message.set_raw(
            name, " ".join(value.split())
        )  # folding would encode a long link, which no program reads
    # smtplib would put ">" before a line that starts with "From ".
    message.set_content(body, cte="base64" if "\nFrom " in f"\n{body}" else "quoted-printable")
    return message


def _mailbox(text: str, default_name: str = "") -> Address:
    name, address = parseaddr(text)
    user, _at, domain = address.rpartition("@")
    return Address(name or default_name, user, domain.encode("idna").decode())


def _submit(server: _Server, message: EmailMessage, settings: Settings) -> dict[str, tuple[int, bytes]]:
    context, us = tls_context(settings.ca_file), socket.gethostname()  # or smtplib would wait for DNS
    if server.has_implicit_tls:
        session: smtplib.SMTP = smtplib.SMTP_SSL(
            server.host, server.port, us, timeout=SECONDS, context=context
        )
    else:
        session = smtplib.SMTP(server.host, server.port, us, timeout=SECONDS)
    with contextlib.closing(session), _greeted():
        session.local_hostname = _own_name(us, session)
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
            _log_in(session, server)
        refused = session.send_message(message)
        with contextlib.suppress(OSError):  # it has the message, however it says goodbye
            if session.sock:
                session.sock.settimeout(GOODBYE_SECONDS)
            session.quit()
    return refused


def _own_name(host: str, session: smtplib.SMTP) -> str:
    """For EHLO, RFC 5321 wants a full domain name or else the address. Strict servers refuse a bare name."""
    if re.fullmatch(r"([A-Za-z0-9-]+\.)+[A-Za-z]+", host) and not host.endswith((".local", ".localdomain")):
        return host
    address = session.sock.getsockname()[0].partition("%")[0] if session.sock else "127.0.0.1"
    return f"[IPv6:{address}]" if ":" in address else f"[{address}]"


@contextlib.contextmanager
def _greeted() -> Iterator[None]:
    """A server that has greeted us speaks the right kind of TLS, whatever else goes wrong."""
    try:
        yield
    except smtplib.SMTPServerDisconnected as error:
        raise smtplib.SMTPException(_("it hung up or fell silent before it had taken the mail")) from error


def _log_in(session: smtplib.SMTP, server: _Server) -> None:
    """QQ hangs up after a refusal. smtplib's `login` would try again, and report only the hang-up."""
    session.ehlo_or_helo_if_needed()
    session.user, session.password = server.login, server.password
    offered = session.esmtp_features.get("auth", "").upper().split()
    methods = {"PLAIN": session.auth_plain, "LOGIN": session.auth_login, "CRAM-MD5": session.auth_cram_md5}
    refusal = None
    for name in (each for each in methods if each in offered):
        try:
            session.auth(name, methods[name])  # type: ignore[arg-type]
            return
        except smtplib.SMTPAuthenticationError as error:
            refusal = refusal if refusal and refusal.smtp_code == 535 else error
        except smtplib.SMTPServerDisconnected as error:
            raise refusal or smtplib.SMTPException(
                _("it hung up at the login. Check the password")
            ) from error
    raise refusal or smtplib.SMTPException(_("it takes no password. Leave the login out of smtp_url"))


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
    try:
        words = text.decode() if isinstance(text, bytes) else text
    except UnicodeDecodeError as error:  # as QQ and 163 answer
        words = error.object.decode("gb18030", errors="replace")
    return f"{code} {' '.join(words.split())[:200]}"
