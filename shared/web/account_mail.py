"""Mail about an account. It is sent apart from the request, which neither waits for it nor shows its fate."""

import logging
import threading
from collections.abc import Callable

from shared import i18n, mail
from shared.errors import BoleError
from shared.i18n import _
from shared.settings import Settings
from shared.store import accounts, secret_links
from shared.store.accounts import Account
from shared.store.database import Database

log = logging.getLogger(__name__)

MAILED_RESET_HOURS = 1


def reset_link(site_address: str, token: str) -> str:
    return f"{site_address}/reset/{token}"


def send_reset_link(database: Database, site_address: str, email: str) -> None:
    """Even the look-up is left to the thread, so that the reply takes as long for any address."""

    def send() -> None:
        with database.write() as connection:
            if not (account := accounts.by_email(connection, email)):
                return
            token = secret_links.new_reset_token(connection, account.id, MAILED_RESET_HOURS)
        body = _(
            "Choose a new password with this link. It works once, within an hour.\n\n{link}\n\n"
            "If you did not ask for it, ignore this mail: your password stays as it is.",
            link=reset_link(site_address, token),
        )
        mail.send(database.settings, [account.email], _("Reset your Bole password"), body)

    _in_background(send, i18n.current_language())


def send_approval(settings: Settings, account: Account) -> None:
    def send() -> None:
        body = _(
            "You can now see contact details, keep shortlists and save searches.\n\n{link}",
            link=settings.url_of("frontend"),
        )
        mail.send(settings, [account.email], _("Your Bole account is approved"), body)

    if settings.smtp_url:
        _in_background(send, account.language)


def _in_background(send: Callable[[], None], language: str) -> None:
    def run() -> None:
        i18n.choose_language(language)
        try:
            send()
        except BoleError as error:
            log.error("%s", error)

    threading.Thread(target=run, name="mail", daemon=True).start()
