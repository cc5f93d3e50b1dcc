import io
import sys

import pytest

from bole.commands import user
from shared.errors import BoleError
from shared.store import accounts
from tests.support import stock


def test_an_operator_sets_a_forgotten_password(bole, database):
    email = stock.add_account(database, "admin").email
    assert (
        "no account"
        in bole.run("user", "password", "x@bole.example", stdin="a new password", status=1).stderr
    )
    bole.run("user", "password", email, stdin="a new password\r\n")
    assert accounts.authenticate(database, email, "a new password")
    assert not accounts.authenticate(database, email, stock.PASSWORD)


def test_a_password_file_may_start_with_a_byte_order_mark(bole, database):
    bole.run("user", "add", "rita@firm.example", "--role", "member", stdin="\ufeffa long password\n")
    assert accounts.authenticate(database, "rita@firm.example", "a long password").role == "member"
    assert "rita@firm.example" in bole.run("user", "list").stdout


def test_a_password_in_another_encoding_is_refused(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO("一个足够长的密码而已啊".encode("gbk"))))
    with pytest.raises(BoleError, match="not UTF-8"):
        user.add("rita@firm.example")
