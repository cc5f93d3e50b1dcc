"""The form that makes and changes a topic, and what it makes of what was typed."""

import contextlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from flask_wtf import FlaskForm
from flask_wtf.file import FileField, MultipleFileField
from wtforms import BooleanField, Field, FloatField, IntegerField, RadioField
from wtforms.validators import NumberRange, Optional
from wtforms.widgets import NumberInput

from shared.errors import BoleError
from shared.extract.reader import Reader
from shared.fetch.named import fetch_named
from shared.fetch.urls import split_addresses
from shared.i18n import _
from shared.settings import Settings
from shared.topic import keywords
from shared.topic.topic import (
    MAX_BUDGET,
    MAX_DELAY,
    MAX_NAME,
    MAX_RECRAWL_DAYS,
    RECRAWL_DAYS,
    THRESHOLD,
    Topic,
    checked_keywords,
    checked_name,
    checked_selector,
    typed_seeds,
)
from shared.web.forms import line_field, text_field

MAX_SAMPLES = 10
MAX_TEXT = 300_000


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


def number_field(most: float) -> FloatField:
    return FloatField(validators=[Optional(), NumberRange(0, most)], widget=NumberInput(step="any"))


class TopicForm(FlaskForm):
    name = line_field(MAX_NAME)
    preset = RadioField(choices=["talent", "legal", "none"], default="talent")
    keywords = text_field(MAX_TEXT, required=False)
    keywords_file = FileField()
    sample_files = MultipleFileField()
    sample_urls = text_field(MAX_TEXT, required=False)
    seeds = text_field(MAX_TEXT, required=False)
    mode = RadioField(choices=["vertical", "wide", "index"], default="vertical")
    selector = line_field(500, required=False)
    include = text_field(10_000, required=False)
    exclude = text_field(10_000, required=False)
    threshold = number_field(1)
    budget = IntegerField(validators=[Optional(), NumberRange(0, MAX_BUDGET)])
    delay = number_field(MAX_DELAY)
    recrawl_days = number_field(MAX_RECRAWL_DAYS)
    hold = BooleanField()

    @classmethod
    def of(cls, topic: Topic) -> "TopicForm":
        """Filled from the topic, unless it was sent."""
        same = "name", "mode", "selector", "threshold", "budget", "delay", "hold"
        values: dict[str, Any] = {name: getattr(topic, name) for name in same}
        return cls(
            data=values,
            keywords=keywords.format_for_typing(topic.keywords),
            include="\n".join(topic.include),
            exclude="\n".join(topic.exclude),
            recrawl_days=int(topic.recrawl_days) if topic.recrawl_days % 1 == 0 else topic.recrawl_days,
        )

    def gather_keywords(self, settings: Settings) -> dict[str, float] | None:
        """Add those of the file and the samples to the field. What was typed has the last word."""
        typed, loaded, computed = {}, {}, {}
        with blamed_on(self.keywords):
            typed = keywords.parse_lines(self.keywords.data)
        if file := self.keywords_file.data:
            with blamed_on(self.keywords_file):
                loaded = keywords.parse_file(file.read(keywords.MAX_FILE_BYTES + 1), file.filename)
        with blamed_on(self.sample_urls):
            computed = self._from_samples(settings)
        if self.keywords.errors:
            return None
        gathered = computed | loaded | typed
        if computed:
            self.sample_urls.data = ""
        if gathered != typed:
            self.keywords.data = keywords.format_for_typing(gathered)
        return None if self.keywords_file.errors or self.sample_urls.errors else gathered

    def applied_to(self, topic: Topic, gathered: dict[str, float]) -> Topic | None:
        """None if a field has an error."""
        with blamed_on(self.name):
            topic = replace(topic, name=checked_name(self.name.data))
        with blamed_on(self.keywords):
            topic = replace(topic, keywords=checked_keywords(gathered))
        with blamed_on(self.seeds):
            topic = topic.with_seeds(typed_seeds(self.seeds.data))
        with blamed_on(self.selector):
            topic = replace(topic, selector=checked_selector(self.selector.data))
            if topic.selector and self.mode.data != "index":
                raise BoleError(
                    _("A selector is only for list pages. Choose that mode, or empty this field.")
                )
        if self.errors:
            return None
        return replace(
            topic,
            mode=self.mode.data,
            include=_lines(self.include.data),
            exclude=_lines(self.exclude.data),
            threshold=THRESHOLD if self.threshold.data is None else self.threshold.data,
            budget=self.budget.data,
            delay=self.delay.data,
            recrawl_days=RECRAWL_DAYS if self.recrawl_days.data is None else self.recrawl_days.data,
            hold=self.hold.data,
        )

    def _from_samples(self, settings: Settings) -> dict[str, float]:
        given = [Sample(file.filename, file.read()) for file in self.sample_files.data or []]
        given += map(Sample, split_addresses(self.sample_urls.data))
        if len(given) > MAX_SAMPLES:
            raise BoleError(_("Give {most} samples at most.", most=MAX_SAMPLES))
        return keywords.from_samples(texts_of(given, settings)) if given else {}


@contextlib.contextmanager
def blamed_on(field: Field) -> Iterator[None]:
    """A refusal becomes the field's error, so that the form comes back with what was typed."""
    try:
        yield
    except BoleError as error:
        field.errors = [*field.errors, str(error)]


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]
