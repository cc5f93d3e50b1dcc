"""Blocking, trusting and slowing a site, and fetching it afresh."""

from dataclasses import asdict
from functools import partial
from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask_wtf import FlaskForm
from wtforms import BooleanField, SelectField

from admin.paging import uncounted
from admin.params import text_param
from admin.sources.topic_form import number_field
from admin.sources.topic_status import log
from shared.errors import BoleError
from shared.fetch.site_rules import Rule
from shared.i18n import N_, _
from shared.store import crawl_report, sites
from shared.text.storable import storable
from shared.topic.topic import MAX_DELAY
from shared.web import versions
from shared.web.forms import form_page
from shared.web.signin import next_page
from shared.web.site import current_index

PAGE_SIZE = 50
_RENDER = {"": None, "always": True, "never": False}

blueprint = Blueprint("sites", __name__, url_prefix="/sites")


class RuleForm(FlaskForm):
    blocked = BooleanField()
    trusted = BooleanField()
    delay = number_field(MAX_DELAY)
    render = SelectField(choices=list(_RENDER), default="")


@blueprint.get("")
def listing() -> str:
    text = text_param("q").lower()
    with current_index().database.read() as connection:
        rules = sites.rules(connection)
        rows, page = uncounted(partial(crawl_report.busiest_hosts, connection, text), PAGE_SIZE)
    return render_template("sources/sites.html", rules=rules, rows=rows, text=text, page=page)


@blueprint.route("/rule", methods=["GET", "POST"])
def rule() -> Any:
    site, database = _site_param(), current_index().database
    with database.read() as connection:
        rules = sites.rules(connection)
        hosts = crawl_report.hosts_among(connection, sites.hosts_of(connection, site)[:PAGE_SIZE])
    render = next(word for word, value in _RENDER.items() if value is rules.of(site).render)
    form = RuleForm(data=asdict(rules.of(site)) | {"render": render})
    if form.validate_on_submit():
        new = Rule(
            site, form.blocked.data, form.trusted.data, form.delay.data or None, _RENDER[form.render.data]
        )
        with database.write() as connection:
            _require_as_shown(sites.rules(connection).of(site))
            sites.keep(connection, new)
            log(connection, _deed(new), site=site, seconds=f"{new.delay or 0:g}")
        flash(_("The rule for {site} is saved. Its records stay as they are.", site=site), "done")
        return redirect(url_for(".listing"))
    return form_page(
        "sources/site.html",
        form,
        site=site,
        in_force=rules.of(site),
        has_rule=site in rules.by_site,
        hosts=hosts,
    )


@blueprint.post("/lift")
def lift() -> Any:
    site = _site_param()
    with current_index().database.write() as connection:
        _require_as_shown(sites.rules(connection).of(site))
        sites.lift(connection, site)
        log(connection, N_("Removed the rule for {site}"), site=site)
    flash(_("The rule for {site} is removed.", site=site), "done")
    return redirect(url_for(".listing"))


@blueprint.post("/afresh")
def afresh() -> Any:
    site = _site_param()
    with current_index().database.write() as connection:
        count = sites.fetch_afresh(connection, site)
        log(connection, N_("Had {site} fetched afresh"), site=site)
    flash(_("{count} addresses wait to be fetched again. Curators' edits stay.", count=count), "done")
    return redirect(next_page(url_for(".rule", site=site)))


def _require_as_shown(rule: Rule) -> None:
    saved = {_("Rule for every topic"): _(_deed(rule), site=rule.site, seconds=f"{rule.delay or 0:g}")}
    versions.require_shown([rule.blocked, rule.trusted, rule.delay, rule.render], saved=saved)


def _site_param() -> str:
    try:
        return sites.typed_site(storable(request.args.get("site", "")))
    except BoleError:
        flash(_("Name a site as in faculty.qinglan.example, or give any address on it."), "error")
        abort(redirect(url_for(".listing")))


def _deed(rule: Rule) -> str:
    if rule.blocked:
        return N_("Blocked {site}")
    if rule.delay:
        return N_("Slowed {site} to a request every {seconds} seconds")
    return N_("Trusted {site}") if rule.trusted else N_("Changed the rule for {site}")
