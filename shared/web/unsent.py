"""A form that could not be taken goes back to its sender, ready to be sent again.

The server keeps none of it: it travels in the reply, and through the sign-in form if need be.
"""

import re
from typing import Any, Self

from flask import Response, current_app, g, make_response, render_template, request, session
from pydantic import BaseModel, ValidationError
from werkzeug.exceptions import HTTPException

from shared.web import versions

LOCAL_ADDRESS = r"/(?!/)[^\s\\\x00-\x1f]*"
FIELD = "unsent"
_LEFT_OUT = re.compile("csrf_token|typed_by|current|.*password.*")
# Sent again with the rest, but not shown as typed text.
_CHOICES = re.compile(
    f"{FIELD}|{versions.FIELD}|next|back|version|id|verdict|status|kind|role|shortlist|format|change|until"
    r"|offered|stock|request|field|sure|hide|clear|mail|add|remove|fill|paste|another|confirmed|document|download|column-\d+"
)


class Unsent(BaseModel):
    action: str
    fields: list[tuple[str, str]]
    files: list[str]  # the names of inputs, since a page can't choose a file
    typed_by: str  # an account's id; empty for a visitor
    back: str

    @classmethod
    def of_request(cls) -> Self | None:
        """None unless one of this site's own forms was sent: another site must get no button for its own."""
        if request.method != "POST" or not _is_same_origin():
            return None
        try:
            if "csrf_token" not in request.form or current_app.session_interface.is_null_session(session):
                return None
        except HTTPException:  # too large to read
            return None
        return cls(
            action=own_address(),
            fields=[pair for pair in request.form.items(multi=True) if not _LEFT_OUT.fullmatch(pair[0])],
            files=[name for name, file in request.files.items() if file.filename],
            typed_by=request.form.get("typed_by", ""),
            back=referring_page(),
        )

    @classmethod
    def carried(cls) -> Self | None:
        """The one that the sign-in form was given."""
        try:
            unsent = cls.model_validate_json(request.form.get(FIELD, ""))
        except ValidationError:
            return None
        is_local = all(re.fullmatch(LOCAL_ADDRESS, each) for each in (unsent.action, unsent.back))
        return unsent if is_local and _is_same_origin() else None

    @property
    def is_senders(self) -> bool:
        """A browser's history sends a form again for whoever sits there next."""
        account = g.get("account")
        return self.typed_by in ("", str(account.id) if account else "")

    @property
    def text(self) -> str:
        return "\n".join(
            value for name, value in self.fields if value.strip() and not _CHOICES.fullmatch(name)
        )

    def with_version(self, version: str) -> Self:
        others = [pair for pair in self.fields if pair[0] != versions.FIELD]
        return self.model_copy(update={"fields": [*others, (versions.FIELD, version)]})

    def page(self, status: int, message: str, *, button: str | None, **context: Any) -> Response:
        return uncached(
            render_template("unsent.html", unsent=self, message=message, button=button, **context), status
        )


def uncached(page: str, status: int) -> Response:
    return make_response(page, status, {"Cache-Control": "no-store"})


def own_address() -> str:
    return request.full_path if request.query_string else request.path


def referring_page() -> str:
    """The page of this site that the request came from, or else the one that it would lead to."""
    address = re.sub("^https?://[^/]*", "", request.referrer or request.values.get("next", ""))
    return address if _is_same_origin() and re.fullmatch(LOCAL_ADDRESS, address) else "/"


def _is_same_origin() -> bool:
    if site := request.headers.get("Sec-Fetch-Site"):
        return site == "same-origin"
    return not request.origin or request.origin.partition("://")[2] == request.host
