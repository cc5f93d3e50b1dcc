"""Words that were allowed for good: by one member for themselves, or with no owner, for everyone."""

import time

import sqlalchemy as sql

from shared.errors import BoleError
from shared.i18n import _
from shared.store.tables.proofreading import allowed_words
from shared.text.fold import fold_aligned
from shared.text.words import HAN_RUN

MAX_LENGTH = 30
MAX_WORDS = 5000  # of one owner


def clean(typed: str) -> str:
    word = typed.strip()
    if not (len(word) <= MAX_LENGTH and word.isprintable() and HAN_RUN.search(fold_aligned(word))):
        raise BoleError(
            _("A word to allow is in Chinese, and has at most {most} characters.", most=MAX_LENGTH)
        )
    return word


def of_owner(connection: sql.Connection, user_id: int | None) -> list[str]:
    """Newest first."""
    query = sql.select(allowed_words.c.word).where(allowed_words.c.user_id == user_id)
    return list(dict.fromkeys(connection.scalars(query.order_by(allowed_words.c.id.desc()))))


def add(connection: sql.Connection, user_id: int | None, typed: str) -> None:
    word, present = clean(typed), of_owner(connection, user_id)
    if word in present:
        return
    if len(present) >= MAX_WORDS:
        raise BoleError(_("The list of allowed words is full. Remove some first."))
    connection.execute(allowed_words.insert(), {"user_id": user_id, "word": word, "made_at": time.time()})


def remove(connection: sql.Connection, user_id: int | None, typed: str) -> bool:
    """Whether it was there."""
    is_it = (allowed_words.c.user_id == user_id) & (allowed_words.c.word == clean(typed))
    return connection.execute(allowed_words.delete().where(is_it)).rowcount > 0
