"""The monitor's findings, for Prometheus."""

from collections.abc import Iterator

from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from monitor.state import StateFile


class FindingsCollector(Collector):
    def __init__(self, file: StateFile) -> None:
        self._file = file

    def collect(self) -> Iterator[GaugeMetricFamily]:
        state = self._file.read()
        up = GaugeMetricFamily("bole_probe_up", "1 if the last probe found it well.", labels=["subject"])
        taken = GaugeMetricFamily("bole_probe_seconds", "How long its answer took.", labels=["subject"])
        for subject, track in state.tracks.items():
            if track.latest:
                up.add_metric([subject], int(not track.latest.trouble))
                if track.latest.seconds is not None:
                    taken.add_metric([subject], track.latest.seconds)
        yield from (up, taken)
        yield GaugeMetricFamily("bole_incidents_open", "Incidents that last.", len(state.open_incidents))
        yield GaugeMetricFamily(
            "bole_mail_unsent", "Alerts that wait for the mail server.", len(state.unsent)
        )
        yield GaugeMetricFamily(
            "bole_round_timestamp_seconds", "When the last round ended.", state.probed_at or 0
        )
