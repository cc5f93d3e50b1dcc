"""The status page, and what an admin can do on it."""

import time
from typing import Any

from flask import Blueprint, Flask, abort, flash, redirect, render_template, request

from monitor import charts, findings, operating, overview, signing_in, times
from monitor.history import BUCKETS, Span
from monitor.state import EVERYTHING, Incident, State
from monitor.watch import Watch
from shared.errors import BoleError
from shared.health.access import is_local
from shared.i18n import _
from shared.web.app import base_app

SHOWN_INCIDENTS = 30
SILENCES = ("30m", "2h", "8h", "1d", "7d")


def create_app(watch: Watch) -> Flask:
    app = base_app("monitor", watch.settings)
    app.jinja_env.globals.update(charts=charts, findings=findings, overview=overview, times=times)
    csrf = signing_in.install(app, watch)
    app.register_blueprint(_operating(watch))

    @app.get("/")
    def status_page() -> str:
        state, now, admin = watch.file.read(), time.time(), signing_in.current_admin()
        # Evidence names hosts, files and topics.
        with_details = bool(admin) or is_local(request, watch.settings)
        return render_template(
            "status.html",
            state=state,
            now=now,
            admin=admin,
            with_details=with_details,
            lines=overview.lines(state),
            warnings=overview.warnings(watch.settings, state, now, with_details=with_details),
            past=[each for each in reversed(state.incidents) if not each.is_open][:SHOWN_INCIDENTS],
            span=_span(state),
            probe_seconds=watch.settings.probe_seconds,
            silence_lengths={each: times.length(times.parse_silence(each)) for each in SILENCES},
            everything=EVERYTHING,
        )

    @app.route("/incidents/<key>", methods=["GET", "POST"])
    @csrf.exempt
    def mailed_incident(key: str) -> str:
        """The key went only to the admins. So it acknowledges, even while the accounts are out of reach."""
        incident = _incident(watch.file.read(), key)
        if request.method == "POST" and incident.is_open:  # never on a GET, which mail scanners send
            with watch.file.changing() as state:
                incident = _incident(state, key)
                incident.acknowledged_by = incident.acknowledged_by or _("the link in the mail")
        return render_template("incident.html", incident=incident, now=time.time())

    @app.get("/healthz")
    def healthz() -> tuple[dict[str, Any], int]:
        return {"service": "monitor", "probed_at": watch.file.read().probed_at}, 503 if watch.is_late else 200

    return app


def _operating(watch: Watch) -> Blueprint:
    blueprint = Blueprint("operate", __name__)

    @blueprint.post("/acknowledge")
    def acknowledge() -> Any:
        admin = signing_in.required_admin()
        with watch.file.changing() as state:
            operating.acknowledge(state, request.form["subject"], admin.email)
        return redirect("/")

    @blueprint.post("/silence")
    def silence() -> Any:
        admin, seconds = signing_in.required_admin(), times.parse_silence(request.form["length"])
        with watch.file.changing() as state:
            flash(operating.silence(state, request.form["subject"], seconds, admin.email), "done")
        return redirect("/")

    @blueprint.post("/silence/end")
    def end_silence() -> Any:
        signing_in.required_admin()
        with watch.file.changing() as state:
            operating.end_silence(state, request.form["subject"])
        return redirect("/")

    @blueprint.errorhandler(BoleError)
    def refuse(error: BoleError) -> Any:
        flash(str(error), "error")
        return redirect("/")

    return blueprint


def _incident(state: State, key: str) -> Incident:
    return next((each for each in state.incidents if each.key == key), None) or abort(404)


def _span(state: State) -> Span:
    """Unless one is asked for: single rounds until there are hours to show."""
    if (pending := request.args.get("span")) in BUCKETS:
        return pending
    hours = max((len(track.buckets.get("hours", [])) for track in state.tracks.values()), default=0)
    return "hours" if hours > 5 else "rounds"
