import subprocess
import sys
import time

from bole import supervisor


def test_a_process_that_has_died_all_night_is_still_started_again():
    with subprocess.Popen([sys.executable, "-c", ""]) as process:
        child = supervisor._Child(process, started_at=time.monotonic() + 3600, quick_deaths=5000)
    supervisor._plan_restart("spider", child)
    assert child.quick_deaths == 5001 and child.restart_at <= time.monotonic() + supervisor.LONGEST_WAIT
