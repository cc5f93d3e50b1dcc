"""Tells that two pages list the same paper."""

import re
import zlib

from shared.extract.profile import Entry
from shared.store.record import Record

COMPARED = 60  # of a person's papers, the newest
_SHORTEST_TITLE = 24  # bytes: many papers are called "Editorial" or 序言


def newest(record: Record) -> list[Entry]:
    papers = (record.profile or {}).get("papers", [])
    return sorted(papers, key=lambda paper: -paper.get("year", 0))[:COMPARED]


def keys_of(paper: Entry) -> list[str]:
    title = re.sub(r"[\W_]+", "", (paper.get("title") or paper.get("text", "")).lower()).encode()
    said = [title] * (len(title) >= _SHORTEST_TITLE) + [paper.get("doi", "").lower().encode()]
    return [f"{zlib.crc32(each):x}{zlib.adler32(each):x}" for each in said if each]
