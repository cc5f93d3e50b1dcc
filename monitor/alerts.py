"""The words of the monitor's mail: what failed, since when, the evidence, and what to try."""

from monitor import findings
from monitor.incidents import STEADY_ROUNDS, News
from monitor.state import Alert, Incident
from monitor.times import length, moment
from shared.i18n import N_, _
from shared.settings import Settings

_SUBJECT_LINES: dict[News, str] = {
    "alert": N_("[Bole] Alert: {title}"),
    "reminder": N_("[Bole] Reminder: {title}"),
    "recovery": N_("[Bole] Recovered: {title}"),
}


def recipients(settings: Settings, admins: list[str]) -> list[str]:
    return (settings.alert_to or admins) if settings.smtp_url else []


def why_none_is_sent(settings: Settings, admins: list[str]) -> str | None:
    if not settings.smtp_url:
        return _("No mail server is set, so no alert is mailed. Name one in the smtp_url setting.")
    if not recipients(settings, admins):
        return _("There is nobody to mail alerts to. Set alert_to, or make an admin account.")
    return None


def write(news: News, incident: Incident, settings: Settings, now: float) -> Alert:
    if news == "recovery":
        title, paragraphs = findings.recovery(incident.subject), _of_recovery(incident, now)
    else:
        title = findings.headline(incident.subject, incident.trouble)
        paragraphs = _of_trouble(incident, settings, now)
    status = _("Status page: {address}", address=settings.url_of("monitor"))
    return Alert(
        incident_key=incident.key,
        subject=_(_SUBJECT_LINES[news], title=title),
        body="\n\n".join([title, *paragraphs, status]) + "\n",
        written_at=now,
    )


def since(incident: Incident, now: float) -> str:
    lasted = length(now - incident.started_at)
    return _("Since: {time} ({length})", time=moment(incident.started_at), length=lasted)


def _of_trouble(incident: Incident, settings: Settings, now: float) -> list[str]:
    facts = [since(incident, now)]
    if incident.good_at:
        facts.append(_("Last good probe: {time}", time=moment(incident.good_at)))
    facts.append(_("Evidence: {evidence}", evidence=incident.evidence))
    if incident.affected:
        names = map(findings.name_of, sorted(incident.affected, key=findings.in_order))
        facts.append(_("Also affected: {names}", names=", ".join(names)))
    paragraphs = [
        "\n".join(facts),
        _("What to try: {advice}", advice=findings.advice(incident.subject, incident.trouble)),
    ]
    if incident.is_flapping:
        paragraphs.append(
            _(
                "It keeps failing and recovering. It counts as fixed after {count} good rounds in a row.",
                count=STEADY_ROUNDS,
            )
        )
    acknowledging = _(
        "A reminder follows every {length}. "
        "To stop them, run `bole monitor --acknowledge {subject}`, or open\n{link}",
        length=length(settings.remind_seconds),
        subject=findings.kind_of(incident.subject),
        link=f"{settings.url_of('monitor')}/incidents/{incident.key}",
    )
    return [*paragraphs, acknowledging]


def _of_recovery(incident: Incident, now: float) -> list[str]:
    ended = incident.recovered_at or now
    return [
        _(
            "It failed from {start} to {end} ({length}). Nothing needs doing.",
            start=moment(incident.started_at),
            end=moment(ended),
            length=length(ended - incident.started_at),
        )
    ]
