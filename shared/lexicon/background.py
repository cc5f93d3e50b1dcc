"""Starts a build for the admin app, in a process of its own: pages stay quick, and the memory comes back."""

import contextlib
import multiprocessing
from multiprocessing.connection import Connection

from shared.errors import BoleError
from shared.i18n import _, choose_language, current_language
from shared.lexicon.builds import INTERRUPTED
from shared.settings import Settings
from shared.store.database import Database


def start(settings: Settings, topic: str | None) -> None:
    """Returns once the build shows as running, or raises why it could not begin."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    with receiver:
        with sender:
            context.Process(
                target=_run, args=(settings, topic, current_language(), sender), daemon=True
            ).start()
        try:
            refusal = receiver.recv()
        except EOFError:
            refusal = _(INTERRUPTED)
    if refusal:
        raise BoleError(refusal)


def _run(settings: Settings, topic: str | None, language: str, sender: Connection) -> None:
    from shared.lexicon.building import build

    def answer(refusal: str) -> None:
        """Only the first answer is waited for. Later faults are stored with the build."""
        with contextlib.suppress(OSError), sender:
            sender.send(refusal)

    choose_language(language)
    try:
        with Database(settings) as database:
            build(database, topic, lambda _step, _percent: answer(""))
    except BoleError as error:
        answer(str(error))
