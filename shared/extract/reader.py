"""The one way to read a page or file. Parsing is done in worker processes; see `pipeline` for the steps."""

from typing import Self

from shared.extract.limits import Limits
from shared.extract.reading import ALL_OF_LINKS, LinkNeeds, Reading, link_of
from shared.extract.unreadable import Unreadable
from shared.extract.workers import ReaderUnavailable, Workers

__all__ = ["Limits", "Reader", "ReaderUnavailable"]


class Reader:
    """Any number of threads may share one; `workers` of them read at a time."""

    def __init__(self, workers: int = 2, limits: Limits = Limits()) -> None:  # noqa: B008 - it is frozen
        self.limits = limits
        self._workers = Workers("shared.extract.pipeline:read_for_sending", workers, limits)

    def read(
        self,
        data: bytes,
        *,
        url: str = "",
        content_type: str | None = None,
        link_needs: LinkNeeds = ALL_OF_LINKS,
    ) -> Reading:
        """Raises `Unreadable` for a fault of the file, and `ReaderUnavailable` for one of our own."""
        if len(data) > self.limits.max_bytes:
            raise Unreadable("too_large")
        sent = self._workers.call(data, url, content_type, link_needs, self.limits)
        reading: Reading = sent[0]
        reading.content.links = list(map(link_of, sent[1]))
        return reading

    def close(self) -> None:
        self._workers.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
