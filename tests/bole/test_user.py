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
