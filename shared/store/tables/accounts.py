"""Accounts, and what their owners keep."""

from sqlalchemy import (
    Column,
    Double,
    Table,
    Text,
)

from shared.store.tables.columns import metadata, required, serial_id

users = Table(
    "users",
    metadata,
    serial_id(),
    required("email", Text, unique=True),
    required("password_hash", Text),
    required("role", Text),  # admin, curator or member
    required("session_key", Text, unique=True),  # changing it signs the account out everywhere
    required("created_at", Double),
)

setup_links = Table(
    "setup_links",
    metadata,
    Column("token_hash", Text, primary_key=True),
    required("expires_at", Double),
)
