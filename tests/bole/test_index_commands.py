import json

from shared.store import tables
from tests.support import stock


def test_check_fails_until_the_index_is_repaired(bole, database, index):
    ids = stock.add(database, a="kelp")
    with database.write() as connection:
        connection.execute(tables.outbox.delete())
    done = bole.run("check", status=1)
    assert ids["a"] in done.stdout and "--repair" in done.stderr
    assert json.loads(bole.run("check", "--repair", "--json").stdout)["agree"]
