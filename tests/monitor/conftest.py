import json

import pytest

from monitor.watch import Watch


@pytest.fixture
def processes(new_site):
    """Stand-ins for the three processes. `report(name, state=…)` sets what one says of itself."""

    class Processes(dict):
        def add(self, name):
            self[name] = new_site()
            self.report(name)
            return self[name]

        def report(self, name, **fields):
            self[name].pages["/healthz"] = json.dumps({"service": name.split()[0], **fields})

    processes = Processes()
    for name in "frontend", "admin", "spider":
        processes.add(name)
    return processes


@pytest.fixture
def more_settings():
    return {}


@pytest.fixture
def overrides(processes, mailbox, more_settings):
    addresses = {f"{name}_url": each.url for name, each in processes.items()}
    mail = {"smtp_url": mailbox.url, "alert_to": "ops@bole.example"}
    return addresses | mail | {"recheck_seconds": 0.02, "min_free_mb": 0} | more_settings


@pytest.fixture
def mailed(settings, mailbox):
    """Runs rounds, each in a monitor that has only just started, and gives the subjects of their mail."""

    def run(rounds=1, **changes):
        before = len(mailbox)
        for _ in range(rounds):
            Watch(settings.model_copy(update=changes)).run_round()
        return [message["Subject"].removeprefix("[Bole] ") for message in mailbox[before:]]

    return run
