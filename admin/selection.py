"""The queue and the filters that an address names. They travel with a curator from record to record."""

from typing import Any

from flask import request

from admin.params import choice_param, text_param
from shared.curation import summaries
from shared.curation.queues import OUTLOOKS, QUEUES, Queue, Selection
from shared.i18n import N_
from shared.store.database import Database

QUEUE_NAMES: dict[Queue, str] = {
    "new": N_("New"),
    "doubtful": N_("Doubtful"),
    "changed": N_("Changed"),
    "gone": N_("Gone"),
    "kept": N_("Kept"),
    "hidden": N_("Hidden"),
    "deleted": N_("Bin"),
    "all": N_("All"),
}
OUTLOOK_NAMES = {
    "wanted": N_("Likely to be kept"),
    "unsure": N_("Uncertain"),
    "unwanted": N_("Likely to be hidden"),
}
_WHILE_BEHIND = 10  # records that a request takes in, when there are too many to wait for


def current_selection() -> Selection:
    topic_id = request.args.get("topic", 0, type=int)
    return Selection(
        queue=choice_param("queue", QUEUES) or "new",
        topic_id=topic_id if 0 < topic_id < 2**31 else None,
        site=text_param("site").lower().rpartition("://")[2].partition("/")[0].strip("*. "),
        text=text_param("q"),
        in_whole_text=bool(text_param("whole")),
        is_reversed=bool(text_param("reversed")),
        outlook=choice_param("outlook", OUTLOOKS),
    )


def arguments(selection: Selection) -> dict[str, Any]:
    """What `url_for` needs to name the selection again."""
    named = {
        "queue": selection.queue,
        "topic": selection.topic_id,
        "site": selection.site,
        "q": selection.text,
        "whole": int(selection.in_whole_text),
        "reversed": int(selection.is_reversed),
        "outlook": selection.outlook,
    }
    return {name: value for name, value in named.items() if value}


def freshen(database: Database) -> int:
    """Bring the queues up to date, unless that is work for the upkeep. Returns how many records are left."""
    with database.read() as connection:
        waiting = summaries.waiting(connection)
    if not waiting:
        return 0
    taken = summaries.take_in(database, waiting if waiting <= summaries.BATCH else _WHILE_BEHIND)
    return max(0, waiting - taken)
