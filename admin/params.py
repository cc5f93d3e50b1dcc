"""What a request's address or form asks for, in a form that is safe to look up."""

from collections.abc import Iterable
from typing import TypeVar

from flask import request

from shared.text.storable import storable

Choice = TypeVar("Choice", bound=str)


def text_param(name: str, default: str = "", *, most: int = 200) -> str:
    text: str = storable(request.values.get(name, default))
    return text.strip()[:most]


def choice_param(name: str, choices: Iterable[Choice]) -> Choice | None:
    return next((each for each in choices if each == request.values.get(name)), None)


def ticked_ids() -> list[str]:
    return [each for each in dict.fromkeys(request.form.getlist("id")) if each.isalnum()]


def ticked_id() -> str:
    return next(iter(ticked_ids()), "")
