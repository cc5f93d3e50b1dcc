"""Accounts, what their owners keep, and what the people listed ask for."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    UniqueConstraint,
    text,
)

from shared.store.tables.columns import metadata, owner, required, serial_id

users = Table(
    "users",
    metadata,
    serial_id(),
    required("email", Text),
    required("is_approved", Boolean),
    required("password_hash", Text),
    required("role", Text),  # admin, curator or member
    required("introduction", Text, ""),  # what the applicant told the admin
    required("language", Text, "en"),  # of mail that no request of theirs prompts
    required("created_at", Double),
    # Anyone may apply with any address, or a refusal would tell who has an account.
    Index(None, "email", unique=True, sqlite_where=text("is_approved"), postgresql_where=text("is_approved")),
    sqlite_autoincrement=True,  # an approval must never reach a later applicant with the same id
)

sessions = Table(
    "sessions",  # one for each device that is signed in
    metadata,
    Column("token_hash", Text, primary_key=True),
    owner("user_id", "users.id", index=True),
    required("expires_at", Double),
)

cookie_key = Table(
    "cookie_key",  # one row
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    required("key", Text),
)

request_counts = Table(
    "request_counts",  # of rate limits; used on PostgreSQL only
    metadata,
    Column("key", Text, primary_key=True),
    required("count", Integer),
    required("expires_at", Double),
)

setup_links = Table(
    "setup_links",
    metadata,
    Column("token_hash", Text, primary_key=True),
    required("expires_at", Double),
)

reset_links = Table(
    "reset_links",
    metadata,
    Column("token_hash", Text, primary_key=True),
    owner("user_id", "users.id", index=True),
    required("expires_at", Double),
)

api_tokens = Table(
    "api_tokens",
    metadata,
    serial_id(),
    owner("user_id", "users.id", index=True),
    required("name", Text),
    required("token_hash", Text, unique=True),
    required("created_at", Double),
    sqlite_autoincrement=True,
)

shortlists = Table(
    "shortlists",
    metadata,
    serial_id(),
    owner("user_id", "users.id"),
    required("name", Text),
    required("chosen_at", Double),  # the last chosen is the one that results are added to
    Column("mails_moves_since", Double),  # those before have been mailed; null: its owner wants no mail
    UniqueConstraint("user_id", "name"),
    sqlite_autoincrement=True,
)

shortlist_entries = Table(
    "shortlist_entries",
    metadata,
    owner("shortlist_id", "shortlists.id", primary_key=True),
    owner("record_id", "records.id", primary_key=True, index=True),
    required("note", Text, ""),
    required("added_at", Double),
)

saved_searches = Table(
    "saved_searches",
    metadata,
    serial_id(),
    owner("user_id", "users.id", index=True),
    required("text", Text),
    required("filters", JSON),
    required("expand", Boolean),
    required("sends_mail", Boolean, True),
    required("stop_token", Text, unique=True),  # not hashed: every mail repeats it, and it only stops mail
    required("created_at", Double),
    Column("mailed_at", Double),
    sqlite_autoincrement=True,
)

known_matches = Table(
    "known_matches",  # matched when the search was saved, or mailed since
    metadata,
    owner("search_id", "saved_searches.id", primary_key=True),
    owner("record_id", "records.id", primary_key=True, index=True),
)

removal_requests = Table(
    "removal_requests",
    metadata,
    serial_id(),
    required("receipt_hash", Text, unique=True),
    Column("record_id", ForeignKey("records.id", ondelete="SET NULL"), index=True),
    required("kind", Text),  # correct or remove
    required("subject", Text),  # who or what it is about, in the asker's words
    required("message", Text),
    required("contact", Text),
    required("created_at", Double),
    Column("closed_at", Double, index=True),
    Column("closed_by", Text),
    required("answer", Text, ""),
    Column("language", Text),  # in which it was made, if that is known
    Column("erased_at", Double),  # when someone whom it may concern was erased
)

audit = Table(
    "audit",  # names its actor by address, so that it outlasts the account
    metadata,
    serial_id(),
    required("action", Text),
    required("actor", Text),
    required("detail", JSON),
    required("made_at", Double),
    Index(None, "action", "made_at"),
)
