"""Why an address is in the state that it is in, in words."""

from datetime import datetime
from typing import Any

import sqlalchemy as sql

from shared.extract import unreadable
from shared.fetch import failure
from shared.fetch.browser.program import find_chromium
from shared.i18n import N_, _
from shared.settings import Settings

STATE_NAMES = {
    "waiting": N_("waiting"),
    "set_aside": N_("waiting, set aside"),
    "in_progress": N_("in progress"),
    "done": N_("done"),
    "failed": N_("failed"),
}

KEPT = {"stored", "updated", "unchanged", "copy"}  # the reasons of a page on topic
RENDERED = ("rendered", "cut_short")  # of an address to which a browser added something

_FAILURE_NAMES = {
    "private_address": N_("Private address"),
    "unknown_host": N_("Unknown host"),
    "connection": N_("No connection"),
    "timeout": N_("Timeout"),
    **dict.fromkeys(failure.OF_TLS, N_("Certificate")),
    "proxy": N_("Proxy failure"),
    "broken_reply": N_("Broken reply"),
    "oversized": N_("Too large"),
    "http_error": N_("Request refused"),
    "server_error": N_("Server error"),
    "maintenance": N_("Server error"),
    "robots_unreachable": N_("Server error"),
    "redirect_loop": N_("Redirect loop"),
    "gone": N_("Page not found"),
    "says_gone": N_("Page not found"),
    "fault": N_("Fault in Bole"),
    "interrupted": N_("Fault in Bole"),
    "render_failed": N_("Scripts failed"),
}

_REASONS = {
    "queued": N_("Its turn has not come yet."),
    "low_score": N_("Links like it have seldom led to the topic."),
    "too_far": N_("Too many off-topic pages in a row lead to it."),
    "trap": N_("Addresses like it keep bringing nothing new, as a calendar's do."),
    "nofollow": N_("Every link to it is marked nofollow."),
    "other_site": N_("It is outside the seeds' domains, and the topic's mode is vertical."),
    "excluded": N_("It matches one of the topic's exclude patterns."),
    "not_included": N_("It matches none of the topic's include patterns."),
    "deleted": N_("A curator deleted its record, so it is not stored again."),
    "forwards": N_("It only forwards to another address."),
    "stored": N_("It is on topic, and was stored."),
    "updated": N_("It had changed, and its record was updated."),
    "unchanged": N_("It is stored, and had not changed."),
    "copy": N_("It is a copy of another page, and shares that page's record."),
    "off_topic": N_("It is off topic: its cosine is under the threshold ({detail})."),
    "not_a_profile": N_("It is not one person's profile or CV."),
    "list": N_("It is a list page: its entries are stored, not the list itself."),
    "sitemap": N_("It is a sitemap."),
    "no_folder_page": N_("It was tried as a folder over a person's page, and has no page of its own."),
    "no_sitemap": N_("There is no sitemap at this address."),
    "redirected": N_("It redirects to {detail}"),
    "robots": N_("The site's robots.txt forbids it."),
    "noindex": N_("The page asks not to be indexed."),
    "erased": N_("It describes someone who asked to be removed."),
    "awaits_ocr": N_("It is a scan, and the OCR has yet to finish it."),
    "unpromising_scan": N_("It is a scan, and its link promises nothing on topic."),
    "no_text": N_("It has no text of its own."),
    "needs_scripts": N_("Its text is drawn by JavaScript, and no browser was there to run it."),
    "render_failed": N_("Its scripts hung or crashed the browser."),
    "draws_on_refused": N_("Its scripts need {detail}, which the spider may not fetch."),
    "no_entries": N_("It is a list page, but no entries were found in it."),
    "sign_in": N_("It is behind a sign-in."),
    "captcha": N_("It is behind a captcha."),
    "gone": N_("It is gone (status {detail})."),
    "says_gone": N_("The site says that this page does not exist."),
    "retry_after": N_("The server asked for a pause."),
    "interrupted": N_("The spider stopped while it was on this address."),
    "fault": N_("Bole failed on it: {detail}"),
}


def explain(reason: str, detail: str = "") -> str:
    message = _REASONS.get(reason) or failure.REASONS.get(reason) or unreadable.REASONS[reason]
    return _(message, detail=detail)


def browser_advice(settings: Settings, cause: str = "") -> str:
    """How to get pages rendered. `cause` is why a browser did not start."""
    if "sandbox" in cause:
        return _(
            "Chromium could not start its sandbox. Allow the spider user namespaces: see docs/crawling.md."
        )
    if cause:
        return _("Chromium could not start: {cause}", cause=cause)
    if settings.render == "never":
        return _("Set render to auto and restart the spider, or have the site's rule allow rendering.")
    if not find_chromium(settings):
        return _("Install Chromium (on Debian: apt install chromium), and restart the spider.")
    return _("Chromium is here. Restart the spider, and check that the site's rule allows rendering.")


def failure_name(reason: str) -> str:
    """A word or two, which several reasons may share."""
    return _(_FAILURE_NAMES[reason]) if reason in _FAILURE_NAMES else _("Unreadable file")


def is_suspended(host: sql.Row[Any]) -> bool:
    return bool(host.suspended_until and host.suspended_until > datetime.now().timestamp())


def moment(seconds: float) -> str:
    return datetime.fromtimestamp(seconds).strftime("%Y-%m-%d %H:%M:%S")


def explain_host(host: sql.Row[Any]) -> str:
    cause = explain(host.reason, host.detail)
    if is_suspended(host):
        return _(
            "{host} is suspended until {time}. {cause}",
            host=host.host,
            time=moment(host.suspended_until),
            cause=cause,
        )
    return f"{host.host}: {cause}"
