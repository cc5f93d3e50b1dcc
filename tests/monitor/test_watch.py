"""When the monitor mails, and when it keeps quiet."""

import errno
import signal
import time

import pytest

from monitor import history, incidents, operating, state
from monitor.findings import Finding
from monitor.state import State, StateFile
from monitor.watch import Watch
from shared.errors import BoleError
from shared.settings import Settings
from tests.support import stock
from tests.support.command import eventually

ALERT, RECOVERY = "Alert: The admin process fails its probe", "Recovered: The admin process is back"
REMINDER = ALERT.replace("Alert", "Reminder")


@pytest.fixture
def file(settings):
    return StateFile(settings.home)


def test_a_blip_sends_nothing(processes, mailed):
    well, answers = processes["admin"].pages["/healthz"], iter([(500, {}, "")])
    processes["admin"].pages["/healthz"] = lambda _: next(answers, well)
    assert mailed() == [] and len(processes["admin"].requests) == 2


@pytest.mark.parametrize(("every", "recheck"), [(300, 10), (1, 5)])
def test_who_probes_often_waits_less_for_a_recheck(tmp_path, every, recheck):
    assert Settings(home=tmp_path, probe_seconds=every).recheck_seconds == recheck


def test_reminders_come_until_it_is_acknowledged(processes, mailed, bole):
    processes.report("admin", state="broken")
    assert mailed(2) == [ALERT]
    assert mailed(remind_seconds=0.001) == [REMINDER]
    assert "Name one of" in bole.run("monitor", "--acknowledge", "admn", status=1).stderr
    bole.run("monitor", "--acknowledge", "admin")
    assert mailed(remind_seconds=0.001) == []
    processes.report("admin")
    assert mailed(2) == [RECOVERY]


def test_flapping_is_damped_until_it_is_steady(processes, mailed, mailbox):
    subjects = []
    for _ in range(6):
        processes.report("admin", state="broken")
        subjects += mailed()
        processes.report("admin")
        subjects += mailed()
    assert (
        subjects == [ALERT, RECOVERY, ALERT, RECOVERY, ALERT] and "keeps failing" in mailbox[-1].get_content()
    )
    assert mailed(incidents.STEADY_ROUNDS - 2) == [] and mailed() == [RECOVERY]


def test_a_silence_holds_an_alert_back_until_it_expires(processes, mailed, file, bole, overrides):
    bole.set(**overrides)
    assert "at most 7d" in bole.run("monitor", "--silence", "8d", status=1).stderr
    assert "needs --silence" in bole.run("monitor", "--only", "admin", status=1).stderr
    bole.run("monitor", "--silence", "2h", "--only", "admin")
    processes.report("admin", state="broken")
    processes.report("spider", state="stuck")
    assert mailed(2) == ["Alert: The spider process is stuck"]
    with file.changing() as changed:
        changed.silences["admin"].until = time.time()
    assert mailed(2) == [ALERT] and not file.read().silences


def test_what_came_and_went_within_a_silence_is_only_listed(processes, mailed, file):
    with file.changing() as changed:
        operating.silence(changed, "all", 3600, "ada")
    processes.report("admin", state="broken")
    assert mailed() == []
    processes.report("admin")
    assert mailed() == [] and [each.is_open for each in file.read().incidents] == [False]


def test_unsent_mail_waits_in_order_and_withholds_the_heartbeat(processes, mailed, mailbox, site):
    site.pages["/ping/"], heartbeat = "ok", {"heartbeat_url": f"{site.url}/ping/"}
    assert mailed(**heartbeat) == [] and site.paths == ["/ping/"]
    mailbox.stop()
    processes.report("admin", state="broken")
    mailed(3, remind_seconds=0.001, **heartbeat)
    processes.report("admin")
    mailed(**heartbeat)
    assert len(site.paths) == 1
    mailbox.start()
    assert mailed(**heartbeat) == [ALERT, RECOVERY] and len(site.paths) == 2


def test_a_refused_address_gets_its_mail_later_and_the_others_only_once(processes, mailed, mailbox):
    refused = {"two@bole.example"}

    async def greylist(_server, _session, envelope, address, _options):
        if address in refused:
            return "450 Try later"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    mailbox.stop()
    mailbox.handle_RCPT = greylist
    mailbox.start()
    processes.report("admin", state="broken")
    assert mailed(alert_to=["two@bole.example"]) == []
    both = ["one@bole.example", "Two <two@bole.example>"]
    assert mailed(2, alert_to=both) == [ALERT]
    assert mailed(alert_to=both, remind_seconds=0.001) == [REMINDER]
    refused.clear()
    assert mailed(2, alert_to=both) == [ALERT, REMINDER] and mailbox[-1]["To"] == "Two <two@bole.example>"


def test_an_incident_from_before_mail_was_set_is_mailed_then(processes, mailed):
    processes.report("admin", state="broken")
    assert mailed(smtp_url=None) == [] and mailed(2) == [ALERT]


def test_without_alert_to_the_admins_hear_even_of_the_databases_death(database, mailed, mailbox):
    stock.add_account(database, "admin")
    stock.add_account(database, "curator")
    assert mailed(alert_to=[]) == []
    database.file.rename(database.file.with_name("elsewhere"))
    assert mailed(alert_to=[]) == ["Alert: The database is down"] and not database.file.exists()
    assert mailbox[0]["To"] == "admin@bole.example"


def test_it_still_mails_once_when_its_own_state_cannot_be_written(settings, processes, mailbox, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    watch = Watch(settings)
    watch.run_round()
    monkeypatch.setattr(state, "write_privately", full)
    processes.report("admin", state="broken")
    for _ in range(3):
        watch.run_round()
    assert len(mailbox) == 1


def test_a_damaged_state_file_does_not_stop_it(settings, processes, mailed):
    (settings.home / "monitor.json").write_text('{"incidents": [')
    processes.report("admin", state="broken")
    assert mailed(2) == [ALERT]


def test_it_probes_at_start_and_alone(settings, file):
    with Watch(settings).running():
        eventually(lambda: file.read().probed_at, seconds=settings.probe_seconds / 2)
        with pytest.raises(BoleError, match="already running"), Watch(settings).running():
            pass


def test_a_tick_that_comes_late_still_runs(bole, overrides, file):
    bole.set(**overrides, probe_seconds=3)
    monitor = bole.serve("monitor")
    first = eventually(lambda: file.read().probed_at)
    monitor.send_signal(signal.SIGSTOP)
    time.sleep(4.2)  # past the next tick, by more than the scheduler's usual grace
    monitor.send_signal(signal.SIGCONT)
    eventually(lambda: file.read().probed_at != first)
    assert "missed" not in monitor.log()


def test_years_of_history_stay_bounded(settings):
    kept, start = State(), time.time() - 1000 * 24 * 3600
    for step in range(2001):
        finding = Finding(subject="admin", trouble="gone" if step % 8 == 1 else None, seconds=0.01)
        incidents.take_in(kept, {"admin": finding}, settings, start + step * 12 * 3600)
    track = kept.tracks["admin"]
    assert {span: len(buckets) for span, buckets in track.buckets.items()} == history.BUCKETS
    assert len(kept.incidents) == incidents.KEPT_INCIDENTS
    assert track.uptime("days", time.time()) == pytest.approx(7 / 8, abs=0.01)


def test_the_reminder_of_a_delayed_alert_waits_its_full_time(processes, mailed, mailbox, file, settings):
    processes.report("admin", state="broken")
    mailbox.stop()
    assert mailed() == []
    with file.changing() as changed:
        changed.incidents[0].mailed_at -= 2 * settings.remind_seconds
    mailbox.start()
    assert mailed(2) == [ALERT]


def test_probes_go_to_the_host_that_is_named_for_each_process(processes, mailed):
    assert mailed(probe_host="localhost") == []
    assert processes["admin"].requests[-1].headers["Host"].startswith("localhost:")
