"""The engine on an Elasticsearch or OpenSearch cluster, in the DSL that both share."""

import json
from collections.abc import Iterable, Iterator
from typing import Any, Literal

from shared.i18n import _
from shared.index.cluster import Cluster
from shared.index.documents import BAG_FIELDS, PHRASE_FIELDS
from shared.index.engine import Change, IndexMissing, Matches, SearchUnavailable
from shared.index.tree import Bool, Boost, Constant, Node, Phrase, Terms

BULK_BYTES = 5_000_000
SLOW_SECONDS = 120


class ServerEngine:
    kind: Literal["server"] = "server"

    def __init__(self, cluster: Cluster, name: str) -> None:
        self._cluster = cluster
        self._prefix = f"{name}-"

    def generations(self) -> list[str]:
        return [
            name.removeprefix(self._prefix) for name in self._cluster.send("GET", f"/{self._prefix}*/_alias")
        ]

    def exists(self, generation: str) -> bool:
        return self._cluster.send("GET", f"/{self._prefix}{generation}/_alias", missing_ok=True) is not None

    def create(self, generation: str) -> None:
        text = {"type": "text", "analyzer": "whitespace"}
        fields = dict.fromkeys(PHRASE_FIELDS, text) | dict.fromkeys(
            BAG_FIELDS, text | {"index_options": "freqs"}
        )
        body = {
            "settings": {"number_of_shards": 1, "auto_expand_replicas": "0-1"},
            # SQL is the record, so the cluster keeps no copy of the text.
            "mappings": {"dynamic": "strict", "_source": {"enabled": False}, "properties": fields},
            "aliases": {self._write_alias(generation): {}},
        }
        self._cluster.send("PUT", f"/{self._prefix}{generation}", body, seconds=SLOW_SECONDS)

    def drop(self, generation: str) -> None:
        self._cluster.send("DELETE", f"/{self._prefix}{generation}", missing_ok=True)

    def write(self, generation: str, changes: Iterable[Change]) -> dict[str, str]:
        refused = {}
        # Through an alias: writing to an index that was deleted would silently make an empty one.
        path = f"/{self._write_alias(generation)}/_bulk?require_alias=true"
        for lines in _bulk_bodies(changes):
            for item in self._cluster.send("POST", path, lines, seconds=SLOW_SECONDS)["items"]:
                (result,) = item.values()
                if "error" in result:
                    refused[result["_id"]] = str(result["error"])[:300]
        if (
            self._cluster.send(
                "POST", f"/{self._prefix}{generation}/_refresh", seconds=SLOW_SECONDS, missing_ok=True
            )
            is None
        ):
            raise IndexMissing(_("The search index is missing."))
        return refused

    def search(self, generation: str, query: Node, offset: int, limit: int) -> Matches:
        body = {
            "query": _translate(query),
            "from": offset,
            "size": limit,
            "track_total_hits": True,
            "_source": False,
        }
        answer = self._cluster.send("POST", f"/{self._prefix}{generation}/_search", body, missing_ok=True)
        if answer is None:
            raise IndexMissing(_("The search index is missing."))
        if answer["timed_out"] or answer["_shards"]["failed"]:
            raise SearchUnavailable(_("Only a part of the search index answered."))
        return Matches(
            answer["hits"]["total"]["value"], {hit["_id"]: hit["_score"] for hit in answer["hits"]["hits"]}
        )

    def close(self) -> None:
        self._cluster.close()

    def _write_alias(self, generation: str) -> str:
        return f"{self._prefix}{generation}-write"


def _bulk_bodies(changes: Iterable[Change]) -> Iterator[list[bytes]]:
    lines: list[bytes] = []
    size = 0
    for record_id, document in changes:
        parts = (
            [{"delete": {"_id": record_id}}]
            if document is None
            else [{"index": {"_id": record_id}}, document]
        )
        for part in parts:
            lines.append(json.dumps(part, ensure_ascii=False).encode())
            size += len(lines[-1])
        if size >= BULK_BYTES:
            yield lines
            lines, size = [], 0
    if lines:
        yield lines


def _translate(node: Node) -> dict[str, Any]:
    match node:
        case Terms(_, ()) | Bool((), ()):
            return {"match_none": {}}
        case Terms(field, terms):
            return {"match": {field: " ".join(terms)}}
        case Phrase(field, terms):
            return {"match_phrase": {field: " ".join(terms)}}
        case Bool(must, should, must_not):
            kinds = {"must": must, "should": should, "must_not": must_not}
            return {"bool": {kind: list(map(_translate, nodes)) for kind, nodes in kinds.items() if nodes}}
        case Boost(inner, factor):
            return {"bool": {"must": _translate(inner), "boost": factor}}
        case Constant(inner, score):
            return {"constant_score": {"filter": _translate(inner), "boost": score}}
