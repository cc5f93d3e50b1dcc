"""Why a request gave no page."""

from shared.errors import BoleError
from shared.i18n import N_, _

REASONS = {
    "private_address": N_(
        "{detail} is a private address that no seed names. To crawl a campus network, "
        "add it to the allow_private setting."
    ),
    "unknown_host": N_("The name {detail} could not be resolved."),
    "connection": N_("The connection failed: {detail}"),
    "timeout": N_("No whole reply came within {detail} seconds."),
    "tls": N_(
        "The secure connection failed: {detail}. If the site's certificate comes from its own authority, "
        "or lacks an intermediate one, name that certificate in the ca_file setting."
    ),
    "proxy": N_("The proxy failed: {detail}"),
    "broken_reply": N_("The reply was cut short or malformed: {detail}"),
    "oversized": N_("The reply is larger than {detail} MB (the max_file_mb setting)."),
    "not_a_document": N_("It is not a web page, PDF or Word file: {detail}"),
    "http_error": N_("The server answered with status {detail}."),
    "server_error": N_("The server answered with status {detail}, so it may be busy or down."),
    "maintenance": N_("The site says that it is down for maintenance."),
    "robots_unreachable": N_(
        "The site's robots.txt answered with status {detail}, so nothing may be fetched."
    ),
    "redirect_loop": N_("Its redirects never end."),
}
# The host itself is in trouble, not just one page.
OF_THE_HOST = {"unknown_host", "connection", "timeout", "proxy", "tls", "robots_unreachable", "maintenance"}
PASSING = OF_THE_HOST - {"tls"} | {"broken_reply", "server_error"}


class FetchFailure(BoleError):
    def __init__(self, reason: str, detail: object = "", *, retry_after: float | None = None) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = str(detail).replace("\x00", "")  # it may quote the server, and is stored
        self.retry_after = retry_after

    def __str__(self) -> str:
        return _(REASONS[self.reason], detail=self.detail)
