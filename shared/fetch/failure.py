"""Why a request gave no page."""

from shared.errors import BoleError
from shared.i18n import N_, _

REASONS = {
    "private_address": N_(
        "{detail} is a private address that no seed names. To crawl a campus network, "
        "add it to the allow_private setting."
    ),
    "blocked": N_("An admin has blocked its site."),
    "unknown_host": N_("The name {detail} could not be resolved."),
    "connection": N_("The connection failed: {detail}"),
    "timeout": N_("No whole reply came within {detail} seconds."),
    "tls": N_("The secure connection failed: {detail}."),
    "tls_authority": N_(
        "The certificate of {detail} comes from no known authority. If the site has its own, "
        "or leaves out an intermediate certificate, name that in the ca_file setting."
    ),
    "tls_intermediate": N_(
        "The site leaves out an intermediate certificate, which could not be fetched from {detail}. "
        "Save it in PEM format, and name it in the ca_file setting."
    ),
    "tls_date": N_(
        "The certificate of {detail} has expired, or is not valid yet. "
        "Unless this machine's clock is wrong, only the site can mend that."
    ),
    "tls_name": N_("The certificate of {detail} is for another name. Try the address with or without www."),
    "tls_old": N_("{detail} offers only encryption that browsers refuse too. Try the address with http://."),
    "tls_absent": N_("{detail} does not speak HTTPS. Try the address with http://."),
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
OF_TLS = {reason for reason in REASONS if reason.startswith("tls")}
_OUTAGES = {"unknown_host", "connection", "timeout", "proxy", "robots_unreachable", "maintenance"}
OF_THE_HOST = _OUTAGES | OF_TLS  # the host itself is in trouble, not just one page
PASSING = _OUTAGES | {"broken_reply", "server_error", "tls_intermediate"}


class FetchFailure(BoleError):
    def __init__(self, reason: str, detail: object = "", *, retry_after: float | None = None) -> None:
        super().__init__(reason, detail)
        self.reason = reason
        self.detail = str(detail).replace("\x00", "")  # it may quote the server, and is stored
        self.retry_after = retry_after

    def __str__(self) -> str:
        return _(REASONS[self.reason], detail=self.detail)
