"""Reads the sample pages and files that keywords are computed from."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from shared.errors import BoleError
from shared.extract.reader import Reader
from shared.fetch.named import fetch_named
from shared.settings import Settings


@dataclass(frozen=True, slots=True)
class Sample:
    name: str
    data: bytes | None = None  # None: the name is an address


def texts_of(samples: Iterable[Sample], settings: Settings) -> Iterator[str]:
    with Reader(1, settings.read_limits()) as reader:
        for sample in samples:
            try:
                if sample.data is None:
                    reply = fetch_named(sample.name, settings)
                    content = reader.read(reply.body, url=reply.url, content_type=reply.content_type).content
                else:
                    content = reader.read(sample.data).content
            except BoleError as error:
                raise BoleError(f"{sample.name}: {error}") from error
            yield f"{content.title}\n{content.text}"
