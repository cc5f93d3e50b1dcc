"""Embeds people's distinct phrases, and finds those nearest to a query. The engines know only their keys."""

import contextlib
import logging
import threading
import time
from collections.abc import Iterator, Sequence

import numpy as np

from shared.errors import BoleError
from shared.index import encoder, expertise
from shared.index.encoder import Encoder, Vectors
from shared.progress import Advance
from shared.store import phrases, records
from shared.store.database import Database, batches

log = logging.getLogger(__name__)

RECORDS_AT_ONCE, PHRASES_AT_ONCE = 50, 16
ROUND_SECONDS, RETRY_SECONDS = 2, 300
REST = 30  # times as long as it took to find nothing to do


class Meaning:
    def __init__(self, database: Database, model: str) -> None:
        self._database, self._model = database, model
        self._folder = encoder.folder_of(database.settings.home, model)
        self._lock = threading.Lock()
        self._encoder: Encoder | None = None
        self._keys: list[str] = []
        self._vectors: Vectors = np.empty((0, 0), np.float32)  # with room for more rows than there are keys
        self._last = 0

    def _loaded(self) -> Encoder:
        with self._lock:
            self._encoder = self._encoder or Encoder(self._folder)
            return self._encoder

    def catch_up(self, advance: Advance = lambda _: None, *, wait: bool = True) -> bool:
        """Fetch the model if need be, and embed what has changed. Whether there was any."""
        encoder.prepare(self._database.settings.home, self._model)
        with self._database.lock("meaning", wait=wait) as got:
            with self._database.read() as connection:
                ids = phrases.unembedded(connection, self._model) if got else []
            for batch in batches(ids, RECORDS_AT_ONCE):
                self._embed(batch)
                advance(len(batch))
            if ids:
                with self._database.write(durable=False) as connection:
                    phrases.drop_other_models(connection, self._model)
            return bool(ids)

    def _embed(self, ids: Sequence[str]) -> None:
        with self._database.read() as connection:
            found = records.load(connection, ids).values()
            uses = [(each, expertise.phrases_of(each) if each.is_searchable else {}) for each in found]
            texts = {key: text for _, own in uses for key, text in own.items()}
            new = texts.keys() - phrases.known_among(connection, self._model, texts)
        vectors: dict[str, bytes] = {}
        for keys in batches(sorted(new, key=lambda key: len(texts[key])), PHRASES_AT_ONCE):
            rows = self._loaded().encode([texts[key] for key in keys]).astype(np.float16)
            vectors |= {key: row.tobytes() for key, row in zip(keys, rows, strict=True)}
        with self._database.write(durable=False) as connection:
            phrases.save(connection, self._model, vectors, uses)

    def nearest(self, texts: Sequence[str], count: int) -> list[dict[str, float]]:
        """For each text, the cosines of the nearest phrases by key. Nothing until the model is there."""
        if not texts or not (self._encoder or (self._folder.exists() and encoder.is_installed())):
            return []
        keys, vectors = self._known()
        if not len(vectors):
            return []
        cosines = self._loaded().encode(texts) @ vectors.T
        places = np.argpartition(-cosines, min(count, len(vectors)) - 1)[:, :count]
        return [{keys[at]: float(row[at]) for at in best} for row, best in zip(cosines, places, strict=True)]

    def _known(self) -> tuple[list[str], Vectors]:
        with self._lock, self._database.read() as connection:
            rows = phrases.since(connection, self._model, self._last)
            if self._keys and rows and (rows[0].id, rows[0].key) == (self._last, self._keys[-1]):
                rows = rows[1:]
            elif self._keys:  # rows were dropped, or a backup was restored
                rows, self._keys, self._last = phrases.since(connection, self._model, 0), [], 0
            if rows:
                new = np.frombuffer(b"".join(row.vector for row in rows), np.float16).reshape(len(rows), -1)
                held, size = len(self._keys), len(self._keys) + len(rows)
                if not held or size > len(self._vectors):
                    grown = np.empty((size * 5 // 4, new.shape[1]), np.float32)
                    grown[:held] = self._vectors[:held].reshape(held, new.shape[1])
                    self._vectors = grown
                self._vectors[held:size] = new
                self._keys += [row.key for row in rows]
                self._last = rows[-1].id
            return self._keys, self._vectors[: len(self._keys)]

    @contextlib.contextmanager
    def kept_fresh(self) -> Iterator[None]:
        """Catch up in the background. Until then, and after a fault, search goes by words alone."""
        stop = threading.Event()

        def give_way(_count: int) -> None:
            if stop.is_set():
                raise InterruptedError

        def keep() -> None:
            pause = 0.0
            while not stop.wait(pause):
                start = time.monotonic()
                try:
                    was_idle = not self.catch_up(give_way, wait=False)
                    pause = min(RETRY_SECONDS, ROUND_SECONDS + was_idle * REST * (time.monotonic() - start))
                except Exception as error:  # this thread must outlive any fault
                    if not stop.is_set():
                        log.warning("%s", error, exc_info=not isinstance(error, BoleError))
                    pause = RETRY_SECONDS

        thread = threading.Thread(target=keep, name="meaning", daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join(5)
