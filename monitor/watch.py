"""A round of probes, and the mail that it calls for: one when a process fails, one when it is back."""

import json
import logging
from concurrent.futures import ThreadPoolExecutor

from monitor.probes import WATCHED, Probe, probe
from shared import mail
from shared.i18n import _
from shared.settings import Service, Settings
from shared.topic.reasons import moment

log = logging.getLogger(__name__)


class Watch:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.latest: dict[Service, Probe] = {}
        # Since when each reported failure has lasted. A file of its own, for the database may be what failed.
        self._file = settings.home / "monitor.json"
        self._reported: dict[str, float] = json.loads(self._file.read_text()) if self._file.exists() else {}

    @property
    def can_mail(self) -> bool:
        return bool(self.settings.smtp_url and self.settings.alert_to)

    def run_round(self) -> None:
        with ThreadPoolExecutor(len(WATCHED)) as threads:
            probes = list(threads.map(lambda service: probe(service, self.settings), WATCHED))
        self.latest = {each.service: each for each in probes}
        for each in probes:
            if bool(each.fault) != (each.service in self._reported):
                try:
                    self._report(each)
                except mail.MailFailure as error:  # it stays unreported, so the next round tries again
                    log.error("%s", error)

    def _report(self, result: Probe) -> None:
        service, address = result.service, self.settings.url_of(result.service)
        if result.fault:
            subject = _("Bole: the {service} process is down", service=service)
            body = _(
                "{address} has failed its probe since {time}. {fault}\n\n"
                "Look at its log, and start it with `bole {service}`.",
                address=address,
                time=moment(result.at),
                fault=result.fault,
                service=service,
            )
        else:
            subject = _("Bole: the {service} process is back", service=service)
            body = _(
                "{address} answers again. It was down from {time}.",
                address=address,
                time=moment(self._reported[service]),
            )
        log.warning("%s", subject)
        if self.can_mail:
            mail.send(self.settings, self.settings.alert_to, subject, body)
        if self._reported.pop(service, None) is None:
            self._reported[service] = result.at
        draft = self._file.with_suffix(".new")
        draft.write_text(json.dumps(self._reported))
        draft.replace(self._file)
