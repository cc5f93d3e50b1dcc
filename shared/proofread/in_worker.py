"""Proofreads in a process of its own, for a server that has searches to answer meanwhile."""

from collections.abc import Collection

from shared import i18n
from shared.errors import BoleError
from shared.extract.limits import Limits
from shared.extract.workers import Workers
from shared.index.indexer import Index
from shared.progress import Advance
from shared.proofread.proofreader import Report, proofread
from shared.settings import Settings
from shared.store.database import Database

WORKERS = 2
_LIMITS = Limits(seconds=600, memory_mb=4096)  # it holds the model of every lexicon


class Proofreaders:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._workers = Workers(f"{__name__}:job", WORKERS, _LIMITS, is_occasional=True)

    def proofread(self, text: str, own_words: Collection[str], advance: Advance) -> Report:
        arguments = self._settings, i18n.current_language(), text, own_words
        report: Report = self._workers.call(*arguments, advance=advance)
        return report


def job(settings: Settings, language: str, text: str, own_words: Collection[str], advance: Advance) -> Report:
    i18n.choose_language(language)
    try:
        with Database(settings) as database, Index(database) as index:
            return proofread(index, text, own_words, advance)
    except BoleError as error:
        raise BoleError(str(error)) from None  # not every kind can be pickled
