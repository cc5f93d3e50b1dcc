"""Walks the three web apps from their first pages, and tries every form that it meets."""

import io
from collections import Counter
from urllib.parse import urljoin, urlsplit

import pytest

from admin.app import create_app as create_admin
from frontend.app import create_app as create_frontend
from monitor import operating
from monitor.app import create_app as create_monitor
from monitor.state import Incident
from monitor.watch import Watch
from shared.lexicon import decisions
from shared.store import (
    accounts,
    api_tokens,
    edits,
    found_sites,
    frontier,
    institutions,
    removal_requests,
    saved_searches,
    secret_links,
    shortlists,
    sites,
    synonyms,
    tables,
    topics,
)
from shared.topic import metasearch
from shared.topic.topic import Seed, Topic
from shared.web import versions
from tests.support import laws, stock
from tests.support.command import eventually
from tests.support.desk import Desk
from tests.support.screen import Screen

TYPED, SECRET = "kelp海带", "a password to keep out"
ADA = {"name": "Ada Quill", "title": "Lecturer", "organization": "Marlow College"}

# A route that takes a form checks its version (shared/web/versions.py), or stands here with the reason why not.
UNVERSIONED = {
    "adds, and replaces nothing": """
        entry.new_record terms.add dictionary.listing sources.editing.new sources.seeds.listing
        sources.seeds.accept terms.make_keywords terms.building.import_file transfer.upload accounts.reset_link
        shortlists.overview saved.save institutions.listing removal.ask joining.register joining.ask_for_reset
    """,
    "names the very state that it wants, of one thing that it names": """
        accounts.approve accounts.delete accounts.revoke_token dictionary.remove sources.seeds.remove
        sources.topics.start sources.topics.pause account.revoke_token shortlists.make_current shortlists.set_mailing
        saved.set_mailing saved.delete saved.stop_mail proofreading.allowed.change sign_in sign_out
        operate.acknowledge operate.silence operate.end_silence mailed_incident institutions.unmerge
    """,
    "starts work, or hands out a file": """
        sources.topics.read_afresh
        sources.seeds.find sources.sites.afresh sources.topics.revisit sources.topics.retry terms.building.start
        transfer.export shortlists.export proofreading.review proofreading.download
    """,
    "asks for a password, or uses up a link": "account.change_password account.delete joining.reset setup.first_account",
    "refuses by itself what has been overtaken": "accounts.reject review.undo.take_back review.merges.split transfer.go_on",
}
RESHAPING = {"fill", "add", "remove", "paste", "gather"}  # buttons that only show a form again
# What makes a form change something, where typing into its first field doesn't.
CHANGES = {
    "institutions.listing": {"name": "Peking University", "heir": "Tsinghua University"},
    "accounts.set_role": {"role": "curator"},
    "sources.seeds.preview": {"use": "1"},
    "entry.edit_record": {"name": TYPED, "version": "profile.name:older"},
    "shortlists.set_entry": {"remove": "1", "confirmed": "1"},
}


@pytest.fixture
def overrides(mailbox, site, either_database):
    return {"smtp_url": mailbox.url, "searxng_url": site.url} | either_database


@pytest.fixture
def admin(database):
    return stock.add_account(database, "admin")


@pytest.fixture
def starts(index, database, settings, admin, site):
    """Something of every kind, and the pages that no link leads to."""
    desk = Desk(database)
    sea = desk.run(
        topics.add, Topic(name="sea", preset="talent", keywords={"kelp": 1}, seeds=(Seed(site.url),))
    )
    desk.run(frontier.plant, sea)
    desk.run(
        lambda connection: connection.execute(tables.hosts.update().values(reason="timeout", failures=1))
    )
    desk.run(found_sites.keep, sea.id, [metasearch.Site("https://found.example/", "Found")])
    desk.run(institutions.merge, "Fenn College", "Marlow College")
    uncut = desk.enter({"name": "王明"})
    desk.run(edits.append, uncut, {"text": "王明，男，苗族，1972年3月生。"}, "ada")
    held = tables.records.update().where(tables.records.c.id == uncut).values(cut="proposed")
    desk.run(lambda connection: connection.execute(held))
    incident = Incident(subject="spider", trouble="stuck", evidence=None, started_at=1)
    with Watch(settings).file.changing() as state:
        state.incidents.append(incident)
        operating.silence(state, "admin", 3600, "ada")
    desk.run(topics.add, Topic(name="land", seeds=(Seed(site.url),), active=False))
    desk.crawl("ada", ADA), desk.crawl("cv", ADA), desk.crawl("bo", {"name": "Bo Reed"}), desk.crawl("bo-cv")
    desk.edit("ada", title="Dean"), desk.crawl("ada", ADA | {"title": "Reader"}), desk.merge("bo", "bo-cv")
    ada = desk["ada"].id
    desk.run(removal_requests.submit, ada, "remove", "Ada Quill", "", "")
    desk.run(removal_requests.submit, None, "remove", "Bo Reed", "", "")
    desk.run(decisions.decide, [decisions.Decision("留置权", "undecided", "A lien")], "ada")
    desk.run(synonyms.add, "kelp", "海带")
    desk.run(sites.keep, sites.Rule("site.example", True, False, None))
    desk.run(api_tokens.create, admin, TYPED)
    desk.run(shortlists.create, admin, "Other")
    calls = desk.run(shortlists.create, admin, "Calls")
    desk.run(shortlists.add, calls, ada, "On Friday")
    desk.run(saved_searches.save, admin, "kelp", {}, True, [])
    accounts.register(database, "applicant@bole.example", stock.PASSWORD, "")
    laws.install(index)
    index.catch_up()
    stop = desk.run(saved_searches.owned_by, admin)[0].stop_token
    return {
        "admin": [
            f"/record/{ada}", f"/record/{desk['bo'].id}", f"/setup/{desk.run(secret_links.new_setup_token)}",
            f"/sources/{sea.id}", f"/sources/{sea.id}/seeds", f"/sources/{sea.id}/seeds/preview",
            f"/sources/sites/rule?site={urlsplit(site.url).netloc}",
        ],
        "frontend": [
            "/?q=Ada", "/proofread/allowed", f"/saved/stop/{stop}",
            f"/reset/{desk.run(secret_links.new_reset_token, admin.id, 1)}",
            f"/shortlists/{calls.id}/take-off/{ada}", f"/shortlists/{calls.id}/notes/{ada}",
        ],
        "monitor": [f"/incidents/{incident.key}"],
    }  # fmt: skip


@pytest.fixture(params=["admin", "frontend", "monitor"])
def app(request, index, settings, starts):
    if request.param == "monitor":
        return create_monitor(Watch(settings))
    return create_admin(index) if request.param == "admin" else create_frontend(index)


def endpoint_of(app, address, method):
    return app.url_map.bind("localhost").match(urlsplit(address).path, method)[0]


def answers(client):
    """The pages that only a form leads to."""
    if client.application.name == "admin":
        table = io.BytesIO(b"Name,Organization\nCy Fenn,Marlow College"), "list.csv"
        path = stock.post(client, "/transfer/import", "/transfer", file=table).location
        yield eventually(lambda: not (screen := Screen.at(client, path)).all("progress") and screen)
    if client.application.name == "frontend":
        yield Screen(client, stock.post(client, "/proofread", text=laws.spoilt()))


def walk(client, starts):
    """A few pages of each kind."""
    app, queue, seen, visits = client.application, ["/", *starts], set(), Counter()
    for path in queue:
        endpoint = endpoint_of(app, path, "GET")
        if path in seen or (visits[endpoint] >= 3 and path not in starts):
            continue
        seen.add(path), visits.update([endpoint])
        if (reply := client.get(path, follow_redirects=True)).mimetype != "text/html":
            continue
        yield (screen := Screen(client, reply))
        links = (urljoin(screen.path, each.attributes["href"]) for each in screen.tree.css("a[href]"))
        queue += [each.partition("#")[0] for each in links if each.startswith("/") and "lang=" not in each]


def forms_on(screens):
    """Each route's, one for each set of inputs."""
    found = {}
    for screen in screens:
        for form in (each for each in screen.forms() if each.method == "post"):
            endpoint = endpoint_of(screen.client.application, form.action, "POST")
            found.setdefault((endpoint, frozenset(form.values())), form)
    return [(endpoint, form) for (endpoint, _names), form in found.items()]


def contents(database):
    with database.read() as connection:
        every = tables.metadata.tables.items()
        return {name: connection.execute(table.select()).all() for name, table in every if name != "sessions"}


def with_a_stale_version(endpoint, form, monkeypatch):
    """It is sent as it was shown, but the server is made to find that out of date."""
    was_shown, verdicts = versions.was_shown, []
    typed = dict.fromkeys(
        (form.names("textarea") or [each for each in form.names("text") if each == "name"])[:1], TYPED
    )
    with monkeypatch.context() as patch:
        patch.setattr(versions, "was_shown", lambda facts: verdicts.append(was_shown(facts)))
        reply = form.send(**form.values(tick_all=True) | typed | CHANGES.get(endpoint, {}))
    assert reply.status == 409 or reply.all("[data-flashed].error"), "it says nothing"
    assert not typed or TYPED in reply.text, "it loses what was typed"
    assert "version" in form.names("hidden") or (verdicts and all(verdicts)), "the page and its view disagree"


def with_an_ended_sign_in(form, admin):
    typed = dict.fromkeys(form.names("textarea", "text", "input", "email", "url"), TYPED)
    sent = form.values() | {name: [TYPED] for name in typed}
    client = form.screen.client.application.test_client()  # whose cookie has expired
    passwords = dict.fromkeys(form.names("password"), SECRET)
    asking = Screen(client, client.post(form.action, data=sent | passwords))
    if any(sent.get("typed_by", ())):
        assert asking.status == 401 and TYPED not in asking.text
        offer = asking.press("Sign in", email=admin.email, password=stock.PASSWORD)
    else:  # a visitor's
        offer = asking
    again = offer.form("Send it again" if offer is asking else "Send the form")
    assert again.action == form.action and (not typed or TYPED in offer.text)
    kept = {name: values for name, values in sent.items() if name not in ("csrf_token", *passwords)}
    assert again.values() == kept | {"csrf_token": again.values()["csrf_token"]}
    for each in asking, offer:
        assert SECRET not in each.reply.text and each.reply.headers["Cache-Control"] == "no-store"


def test_every_form_refuses_a_stale_version_and_outlasts_an_ended_sign_in(
    app, database, admin, starts, monkeypatch
):
    monkeypatch.setattr(
        accounts, "check_password_hash", lambda _hash, password: password == stock.PASSWORD
    )  # for speed
    client = app.test_client()
    stock.post(client, "/sign-in", email=admin.email, password=stock.PASSWORD)
    forms = forms_on([*walk(client, starts[app.name]), *answers(client)])
    visitor = app.test_client()
    forms += forms_on(walk(visitor, ["/sign-in"]))
    unversioned = " ".join(UNVERSIONED.values()).split()
    routes = {
        rule.endpoint
        for rule in app.url_map.iter_rules()
        if "POST" in rule.methods and not rule.rule.startswith("/api/")
    }
    unmet = routes - {endpoint for endpoint, _form in forms}
    assert not unmet, "give `starts` what these routes' forms need in order to show"
    versioned = {endpoint for endpoint, form in forms if {"shown", "version"} & {*form.names("hidden")}}
    assert not routes - versioned - {*unversioned}, "these neither check a version, nor stand in UNVERSIONED"

    before = contents(database)
    for endpoint, form in forms:
        try:
            saves = not RESHAPING & form.pressed.keys()
            if saves and endpoint not in unversioned and {"shown", "version"} & {*form.names("hidden")}:
                with_a_stale_version(endpoint, form, monkeypatch)
            if endpoint not in ("sign_in", "sign_out", "mailed_incident"):  # which need no sign-in
                with_an_ended_sign_in(form, admin)
            assert contents(database) == before, "it changed something"
        except (AssertionError, StopIteration) as error:
            error.add_note(f"{endpoint}: “{form.label}” on {form.screen.path}")
            raise
