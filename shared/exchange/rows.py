"""One record as a line of an export or import. docs/import-export.md describes the format."""

import re
from dataclasses import asdict
from typing import Annotated, Any, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    TypeAdapter,
    ValidationError,
    model_validator,
)

from shared.errors import BoleError
from shared.exchange import cells, typed
from shared.exchange.columns import ENTRY_LISTS
from shared.extract.profile import Profile
from shared.fetch.urls import normalise
from shared.i18n import _
from shared.store.edits import as_fields, is_bookkeeping
from shared.store.record import PROFILE_FIELD, Edit, Origin, Page, Record, Status
from shared.text.storable import storable
from shared.topic.topic import checked_name

MAX_TITLE = 2000
MAX_TEXT = 5_000_000
_END_OF_TIME = 2**35
_PROFILE = TypeAdapter(Profile | None, config=ConfigDict(extra="forbid", coerce_numbers_to_str=True))


def exported(record: Record, *, whole: bool) -> dict[str, Any]:
    page = record.main_page
    row: dict[str, Any] = {
        "id": record.id,
        "url": record.url,
        "title": record.title,
        "text": record.text,
        "profile": record.profile,
        "language": page and page.language,
        "file_type": page and page.file_type,
        "ocr": bool(page and page.ocr),
        "date": page and page.date,
        "topics": record.topics,
        "urls": [each.url for each in record.pages],
    }
    if not whole:
        row["stamps"] = "".join(cells.value_stamp(name, record) for name in cells.COLUMN_OF)
    else:
        row["text"] = page.text if page and record.stubs else record.text  # its other parts have their own
        row |= {name: getattr(record, name) for name in ("status", "held", "origin", "rank", "created_at")}
        row |= {"pages": [each.columns() for each in record.pages], "edits": list(map(asdict, record.edits))}
    return row


def _web_address(text: str) -> str:
    """Keeps the fragment, which may be all that tells two people on one staff list apart."""
    address, mark, fragment = text.strip().partition("#")
    if url := normalise(address):
        return url + mark + fragment[:200]
    raise ValueError(_("it must be a web address that starts with http:// or https://"))


def _date(text: str) -> str:
    return text if re.fullmatch(r"\d{4}(-\d\d)?", text) else typed.day(text.strip())


def _tidy(value: Any) -> Any:
    """Keys in any letter case; an empty value is the same as none."""
    if isinstance(value, list):
        return [_tidy(item) for item in value if item not in (None, "")]
    if isinstance(value, dict):
        return {key.strip().lower(): _tidy(item) for key, item in value.items() if item not in (None, "")}
    return value


def _profile(value: Any) -> Any:
    value = _tidy(value)
    if isinstance(value, dict):
        for name in ENTRY_LISTS:
            if isinstance(value.get(name), list):
                value[name] = [{"text": entry} if isinstance(entry, str) else entry for entry in value[name]]
        for name in ("other_names", "research_areas"):
            if isinstance(value.get(name), str):
                value[name] = [value[name]]
    return _PROFILE.validate_python(value)


class Row(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    id: str | None = None
    url: Annotated[str, AfterValidator(_web_address)] | None = None
    title: str = Field("", max_length=MAX_TITLE)
    text: str = Field("", max_length=MAX_TEXT)
    profile: Annotated[Profile, BeforeValidator(_profile)] | None = None
    language: str | None = None
    file_type: str | None = None
    ocr: bool = False
    date: Annotated[str, AfterValidator(_date)] | None = None
    topics: dict[str, float] = {}
    urls: list[Annotated[str, AfterValidator(_web_address)]] = []
    status: Status = "new"
    held: bool = False
    origin: Origin = "import"
    rank: float = Field(0.5, ge=0, le=1)
    created_at: float | None = Field(None, ge=0, lt=_END_OF_TIME)
    pages: list[Page] | None = None
    edits: list[Edit] = []
    stamps: str | None = None  # of an export's values, as they were then
    # Only if Bole exported the row: the fields that were changed since, each with its old stamp.
    touched: dict[str, str] | None = None

    @model_validator(mode="before")
    @classmethod
    def _as_people_write_it(cls, value: Any) -> Any:
        row = {key.strip().lower(): item for key, item in storable(value).items() if item not in (None, "")}
        if isinstance(row.get("topics"), str):
            row["topics"] = [row["topics"]]
        if isinstance(row.get("topics"), list):
            row["topics"] = dict.fromkeys(map(str, row["topics"]), 1.0)
        for page in row.get("pages", ()) if isinstance(row.get("pages"), list) else ():
            if isinstance(page, dict):  # release 0.1 didn't say, but a crawl always stored an ETag
                page.setdefault("is_imported", page.get("etag") is None and row.get("origin") != "crawl")
        return row

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if not (self.title.strip() or self.text.strip() or self.profile or self.pages or self.edits):
            raise ValueError(_("a record needs a title or a text"))
        self.title = self.title.strip()
        self.topics = {checked_name(name): relevance for name, relevance in self.topics.items()}
        if self.status in ("deleted", "merged") and not self.edits:
            raise ValueError(_("only a whole export can hold a deleted or merged record"))
        times = [edit.made_at for edit in self.edits]
        for page in self.pages or ():
            page.url, page.date = _web_address(page.url), page.date and _date(page.date)
            times += page.first_seen, page.last_seen, page.gone_at or 0
            for change in page.job_changes or ():
                times += change["first_seen"], change["last_seen"], change["noticed_at"]
        if not all(0 <= each < _END_OF_TIME for each in times):
            raise ValueError(_("the times of pages and edits must be seconds since 1970"))
        if self.stamps:
            said = as_fields(self.title, self.text, self.profile)
            self.touched = {
                name: then
                for name, then in cells.stamps_by_field(self.stamps).items()
                if cells.stamp_of_value(said.get(name)) != then
            }
        if not (self.touched or {}).keys() <= cells.COLUMN_OF.keys():
            raise ValueError(_("{field} is not a field that can be edited", field="touched"))
        for edit in self.edits:
            if edit.action == "edit" and not edit.change:  # as release 0.1 stored an imported value
                edit.action = "import"
            if edit.field.startswith(PROFILE_FIELD):
                name = edit.field.removeprefix(PROFILE_FIELD)
                edit.value = _profile({name: edit.value}).get(name)
            elif not (isinstance(edit.value, str | None) if edit.is_content else is_bookkeeping(edit)):
                raise ValueError(_("{field} is not a field that can be edited", field=edit.field))
        return self


class Patch(Row):
    """A table's row. It speaks only of its columns, and leaves a known record's other fields alone."""

    cells: dict[str, str] = {}  # the touched lists, as they were typed
    is_text_spare: bool = False  # its text is only what the other cells had left over


AnyRow = TypeVar("AnyRow", bound=Row)


def checked(kind: type[AnyRow], value: Any) -> AnyRow:
    """Raises ValueError, with the field and the cause in the user's language."""
    try:
        return kind.model_validate(value)
    except BoleError as error:
        raise ValueError(str(error)) from None
    except ValidationError as error:
        fault = error.errors()[0]
    if fault["type"] == "value_error":
        cause = fault["msg"].removeprefix("Value error, ")
    elif fault["type"] == "extra_forbidden":
        cause = _("there is no such field")
    elif fault["type"] == "string_too_long":
        cause = _("it is longer than {most} characters", most=f"{fault['ctx']['max_length']:,}")
    else:
        cause = _("this value can't be used ({cause})", cause=fault["msg"])
    place = ".".join(map(str, fault["loc"]))[:100]
    raise ValueError(_("{column}: {cause}", column=place, cause=cause) if place else cause)
