"""A process that holds the database's locks as an import does, and has been stopped as by Ctrl-Z."""

import contextlib
import os
import signal
import subprocess
import sys

_IMPORT = """
import os, signal
from shared.settings import load_settings
from shared.store import tables
from shared.store.database import Database

with Database(load_settings()) as database, database.long_write(), database.write() as connection:
    connection.execute(tables.installation.update().values(rebuilding=False))
    os.kill(os.getpid(), signal.SIGSTOP)
"""


@contextlib.contextmanager
def stopped_writer(settings):
    places = {"BOLE_HOME": str(settings.home), "BOLE_DATABASE_URL": settings.database_url or ""}
    with subprocess.Popen(
        [sys.executable, "-c", _IMPORT, "bole", "import"], env=os.environ | places
    ) as process:
        try:
            assert os.WIFSTOPPED(os.waitpid(process.pid, os.WUNTRACED)[1])
            yield process
        finally:
            process.send_signal(signal.SIGCONT)
