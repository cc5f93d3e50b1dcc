"""Finds the record that a request is about, from its sender's own words."""

import math
import re
from collections import Counter

import sqlalchemy as sql

from shared.curation import likeness
from shared.curation.queues import LISTED
from shared.fetch.urls import normalise
from shared.store import records
from shared.store.erasures import bare
from shared.store.record import Record
from shared.store.tables.curation import summaries
from shared.text.fold import fold
from shared.text.words import HAN

_ADDRESS = re.compile(r"https?://[!-~]+(?<![.,;:!?)>\"'])")
_RECORD_ID = re.compile(r"(?<![0-9a-z])[0-9a-f]{16}(?![0-9a-z])")
_PIECE = re.compile(rf"(?=([{HAN}]{{2}}))|([^\W_{HAN}]{{2,}})")  # Chinese has no spaces, so pairs stand in
_TELL_NOTHING = re.compile(
    "[大学]学|学院|教授|老师|研究|of|the|at|in|and|dr|prof|professor|university|https?|www"
)
_MOST_PIECES, _COMPARED = 24, 100
_NEAR_THE_BEST = 0.6


def by_address(connection: sql.Connection, text: str) -> list[Record]:
    """Those that the text names by a page's address, or by Bole's own."""
    urls = {form for url in _ADDRESS.findall(text)[:10] for form in (url, normalise(url) or url)}
    ids = [*_RECORD_ID.findall(text.lower())[:10], *records.ids_by_url(connection, urls).values()]
    heirs = (records.heir(connection, each) for each in ids)
    return list({each.id: each for each in heirs if each}.values())


def matching(connection: sql.Connection, text: str, limit: int) -> list[Record]:
    """The likeliest first. The words may come in any order, run together, and among others."""
    if addressed := by_address(connection, text):
        return addressed[:limit]
    scores = _scores(connection, text)
    found = records.load(connection, [each for each, _score in scores.most_common(_COMPARED)]).values()
    if named := [each for each in found if _is_named(each, text)]:
        return named[:limit]
    least = max(scores.values(), default=0) * _NEAR_THE_BEST
    return [each for each in found if scores[each.id] >= least][:limit]


def _scores(connection: sql.Connection, text: str) -> Counter[str]:
    """By record id. A rare piece counts for more, so a name outweighs its university."""
    every = dict.fromkeys(pair or word for pair, word in _PIECE.findall(fold(text)))
    pieces = [each for each in every if not _TELL_NOTHING.fullmatch(each)][:_MOST_PIECES]
    holds_one = sql.or_(sql.false(), *(summaries.c.gist.like(f"%{each}%") for each in pieces))
    starts = {each: re.compile(rf"(?<![a-z]){each}" if each.isascii() else each) for each in pieces}
    holders: dict[str, list[str]] = {each: [] for each in pieces}
    for row in connection.execute(sql.select(*summaries.c["record_id", "status", "gist"]).where(holds_one)):
        for piece in pieces:
            if piece in row.gist and starts[piece].search(row.gist) and row.status in (*LISTED, "deleted"):
                holders[piece].append(row.record_id)
    scores: Counter[str] = Counter()
    for ids in filter(None, holders.values()):
        scores.update(dict.fromkeys(ids, round(1000 / math.log2(1 + len(ids)))))
    return scores


def _is_named(record: Record, text: str) -> bool:
    """A name in Latin letters may be turned round, as in "Quill, Ada"."""
    run_together, words = bare(text), set(re.findall(rf"[^\W{HAN}]+", fold(text)))
    return any(
        set(re.findall(r"\w+", fold(name))) <= words if name.isascii() else bare(name) in run_together
        for name in likeness.names_of(record)
        if len(bare(name)) > 1
    )
