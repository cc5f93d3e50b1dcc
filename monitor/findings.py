"""What a probe finds, and the words for it."""

from typing import Literal, Self

from pydantic import BaseModel

from shared.i18n import N_, _

Trouble = Literal[
    "starting",  # never an incident: the round waits for it
    "gone", "frozen", "broken", "stuck", "no_database", "no_search", "cut_off",  # of a process
    "proxy", "database", "locked", "search", "lag", "failures", "low_disk", "full_disk", "erasure_key",
]  # fmt: skip

# A subject is one of these. A further spider is "spider ADDRESS".
SUBJECTS = {
    "frontend": N_("Search site"),
    "admin": N_("Admin"),
    "spider": N_("Spider"),
    "proxy": N_("Reverse proxy"),
    "database": N_("Database"),
    "erasure": N_("Erasure key"),
    "search": N_("Search engine"),
    "lag": N_("Index freshness"),
    "crawl": N_("Crawl health"),
    "disk": N_("Disk space"),
}

_HEADLINES: dict[Trouble, str] = {
    "gone": N_("The {process} process is down"),
    "frozen": N_("The {process} process does not answer"),
    "broken": N_("The {process} process fails its probe"),
    "stuck": N_("The {process} process is stuck"),
    "no_database": N_("The {process} process can't reach the database"),
    "no_search": N_("The {process} process can't search"),
    "cut_off": N_("The {process} process can't be reached at its address"),
    "proxy": N_("The reverse proxy does not pass requests on"),
    "database": N_("The database is down"),
    "locked": N_("The database is locked"),
    "search": N_("The search engine is down"),
    "lag": N_("The search index has fallen behind"),
    "failures": N_("A crawl's failures have jumped"),
    "erasure_key": N_("The erasure key is missing or wrong"),
    "low_disk": N_("Disk space is low"),
    "full_disk": N_("The disk is full"),
}
_RECOVERIES = {
    "proxy": N_("The reverse proxy is back"),
    "database": N_("The database is back"),
    "search": N_("The search engine is back"),
    "lag": N_("The search index has caught up"),
    "crawl": N_("Crawl failures are back to normal"),
    "erasure": N_("The erasure key is back"),
    "disk": N_("There is disk space again"),
}
_ADVICE: dict[Trouble, str] = {
    "gone": N_(
        "Read the end of its log (`journalctl -u bole@{kind}` or `docker compose logs {kind}`), "
        "and start it again: `bole {kind}`."
    ),
    "frozen": N_("See whether its machine is out of memory or overloaded, then restart the process."),
    "broken": N_(
        "Read its log. Check that {kind}_url leads to this process, "
        "and that every machine has the same metrics_token."
    ),
    "stuck": N_("Look for a long import or a lock in the database, then restart it. No page is lost."),
    "proxy": N_("Bole itself answers. Check the proxy, its certificate, and the host name's DNS entry."),
    "database": N_(
        "Check that the database server runs and has disk space. If an SQLite file is missing or damaged, "
        "stop Bole and run `bole restore` with the latest backup."
    ),
    "locked": N_(
        "Resume that process (`fg`, or `kill -CONT` with its id), or end it: what it has not finished "
        "is undone. Searching goes on meanwhile."
    ),
    "search": N_(
        "With a search server, check that it runs and that its health is not red. With the embedded index, "
        "run `bole reindex`. Crawling and editing go on, and nothing is lost."
    ),
    "lag": N_(
        "After a large import, wait. Otherwise read the spider's log: a search server that is short of "
        "disk space refuses writes."
    ),
    "failures": N_(
        "Check this machine's network, DNS and proxy. `bole topic show NAME` lists the hosts in trouble. "
        "If a site is refusing the spider, pause the topic or lengthen its delay."
    ),
    "erasure_key": N_(
        "Put erasure.key back into the data folder, and work resumes. If no backup holds it, "
        "`bole erase --new-key` starts another, which can't keep out those erased so far."
    ),
    "low_disk": N_("Delete old backups or enlarge the disk. `bole topic pause NAME` stops the growth."),
}
_SAME_ADVICE: dict[Trouble, Trouble] = {
    "no_database": "database",
    "no_search": "search",
    "cut_off": "proxy",
    "full_disk": "low_disk",
}


class Words(BaseModel):
    """A message that is translated when it is shown, so that each reader gets their own language."""

    message: str
    values: dict[str, str] = {}

    @classmethod
    def of(cls, message: str, /, **values: object) -> Self:
        return cls(message=message, values={name: str(value) for name, value in values.items()})

    def __str__(self) -> str:
        return _(self.message, **self.values)


class Finding(BaseModel):
    subject: str
    trouble: Trouble | None = None
    evidence: Words | None = None  # of the trouble; without one, a remark such as the space left
    seconds: float | None = None  # that the answer took
    cause: str | None = None  # the subject whose trouble explains this one
    holder: str | None = None  # the program that holds the lock
    since: float | None = None  # when the trouble was first seen in this round


def kind_of(subject: str) -> str:
    return subject.partition(" ")[0]


def name_of(subject: str) -> str:
    kind, _space, address = subject.partition(" ")
    return f"{_(SUBJECTS[kind])} {address}".strip()


def in_order(subject: str) -> tuple[int, str]:
    return list(SUBJECTS).index(kind_of(subject)), subject


def headline(subject: str, trouble: Trouble) -> str:
    return _(_HEADLINES[trouble], process=subject)


def recovery(subject: str) -> str:
    return _(_RECOVERIES.get(subject, N_("The {process} process is back")), process=subject)


def advice(subject: str, trouble: Trouble) -> str:
    kind, _space, address = subject.partition(" ")
    text = _(_ADVICE[_SAME_ADVICE.get(trouble, trouble)], kind=kind)
    if address and trouble in ("gone", "frozen"):
        text += " " + _("If it has gone for good: `bole monitor --forget {address}`.", address=address)
    return text
