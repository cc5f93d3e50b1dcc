"""Puts records and accounts into a test's installation."""

import re

from shared.exchange.importing import import_rows
from shared.exchange.rows import Row
from shared.store import accounts, records

PASSWORD = "a long test password"


def add(database, **rows):
    """Each row is import's fields, or just a text; its key is its default title. Returns ids by key."""
    urls = {key: f"https://pages.example/{key}" for key in rows}
    fields = (
        {"url": urls[key], "title": key} | ({"text": row} if isinstance(row, str) else row)
        for key, row in rows.items()
    )
    import_rows(database, [Row.model_validate(each) for each in fields], lambda _: None)
    with database.read() as connection:
        ids = records.ids_by_url(connection, list(urls.values()))
    return {key: ids.get(url) for key, url in urls.items()}


def every_record(database):
    return sorted(
        (record for batch in records.every(database) for record in batch), key=lambda record: record.url or ""
    )


def add_account(database, role):
    with database.write() as connection:
        return accounts.add(connection, f"{role}@bole.example", PASSWORD, role)


def post(client, path, form_page=None, **fields):
    """Send a form as a browser does, with the token from its page."""
    token = re.search(r'name="csrf_token"[^>]*value="([^"]+)"', client.get(form_page or path).text)[1]
    return client.post(path, data=fields | {"csrf_token": token})


def signed_in(client, database, role):
    email = add_account(database, role).email
    assert post(client, "/sign-in", email=email, password=PASSWORD).status_code == 302
    return client
