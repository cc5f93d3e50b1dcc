"""Sends mail through the server in `smtp_url`."""

import contextlib
import smtplib
from collections.abc import Sequence
from email.message import EmailMessage
from email.utils import formatdate, make_msgid
from urllib.parse import unquote, urlsplit

from shared.errors import BoleError
from shared.fetch.transport import tls_context
from shared.i18n import _
from shared.settings import Settings

SECONDS = 30


class MailFailure(BoleError):
    pass


def send(settings: Settings, recipients: Sequence[str], subject: str, body: str) -> None:
    url = urlsplit(settings.smtp_url or "")
    host, login = url.hostname or "", unquote(url.username or "")
    sender = settings.mail_from or (login if "@" in login else "bole@localhost")
    context = tls_context(settings.ca_file)
    try:
        message = EmailMessage()
        message["From"], message["To"] = sender, ", ".join(recipients)
        message["Subject"] = " ".join(subject.split())
        message["Date"], message["Message-ID"] = formatdate(localtime=True), make_msgid(domain="bole.invalid")
        message.set_content(body, cte="quoted-printable")
        if url.scheme == "smtps":
            server: smtplib.SMTP = smtplib.SMTP_SSL(host, url.port or 465, timeout=SECONDS, context=context)
        else:
            server = smtplib.SMTP(host, url.port or 25, timeout=SECONDS)
        with contextlib.closing(server):
            server.ehlo()
            is_local = host in ("127.0.0.1", "localhost", "::1")
            # A password never crosses a network in the clear. A local relay seldom has a certificate.
            if url.scheme == "smtp" and (login or (server.has_extn("starttls") and not is_local)):
                server.starttls(context=context)
            if login:
                server.login(login, unquote(url.password or ""))
            server.send_message(message)
            with contextlib.suppress(OSError):  # it has the message, however it says goodbye
                server.quit()
    except (OSError, ValueError) as error:
        raise MailFailure(
            _("Mail could not be sent through {host}: {cause}", host=host, cause=error)
        ) from error
