import email
import email.policy

import pytest
import requests
from aiosmtpd.controller import Controller

from monitor.watch import Watch
from tests.support.command import eventually
from tests.support.ports import free_port


class Inbox(list):
    def __init__(self):
        self.server = Controller(self, hostname="127.0.0.1", port=free_port())

    async def handle_DATA(self, _server, _session, envelope):
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"


@pytest.fixture
def inbox():
    inbox = Inbox()
    yield inbox
    inbox.server.stop()


@pytest.fixture
def overrides(site, inbox):
    site.pages["/healthz"] = "well"
    others = {f"{service}_url": site.url for service in ("frontend", "admin", "spider")}
    return others | {
        "smtp_url": f"smtp://127.0.0.1:{inbox.server.port}",
        "alert_to": "ops@bole.example",
        "probe_seconds": 0.2,
    }


def test_a_killed_frontend_is_one_alert_and_its_return_one_more(bole, overrides, inbox):
    inbox.server.start()
    port = free_port()
    frontend = bole.serve("frontend", port)
    bole.set(**overrides | {"frontend_url": frontend.url})
    monitor = bole.serve("monitor")
    frontend.kill()
    eventually(lambda: inbox)
    assert "takes no connections" in requests.get(monitor.url).text
    bole.serve("frontend", port)
    eventually(lambda: len(inbox) > 1)
    assert [mail["Subject"] for mail in inbox] == [
        "Bole: the frontend process is down",
        "Bole: the frontend process is back",
    ]
    assert inbox[0]["To"] == "ops@bole.example" and frontend.url in inbox[0].get_content()


def test_an_alert_waits_for_the_mail_server_and_a_restart_repeats_nothing(settings, site, inbox):
    site.pages["/healthz"] = 503, {}, "database down"
    Watch(settings).run_round()
    inbox.server.start()
    Watch(settings).run_round()
    Watch(settings).run_round()
    assert len(inbox) == 3 and "database down" in inbox[0].get_content()


def test_a_blip_sends_nothing(settings, site, inbox):
    inbox.server.start()
    answers = iter([(503, {}, "")])
    site.pages["/healthz"] = lambda _: next(answers, "well")
    Watch(settings).run_round()
    assert len(site.requests) == 4 and not inbox
