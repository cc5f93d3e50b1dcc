"""A curator's work on the store, with pages named by the last part of their address."""

import sqlalchemy as sql

from admin import upkeep
from admin.changes import entering, merging, undo
from shared.curation import decisions, proposals, queues, summaries
from shared.store import edits, pages, records, tables, topics
from shared.store.record import Page
from shared.topic.topic import Topic
from tests.support.site import filler


def url(name):
    return name if "://" in name else f"https://site.example/{name}"


def short(address):
    return address.rpartition("/")[2]


class Desk:
    def __init__(self, database):
        self.database = database
        self.topic = self.run(topics.add, Topic(name="all"))

    def run(self, function, *arguments, **options):
        with self.database.write() as connection:
            return function(connection, *arguments, **options)

    def crawl(self, name, profile=None, *, relevance=1.0, topic=None, **fields):
        fields = {"title": (profile or {}).get("name", short(name)), "text": filler(name)} | fields
        page = Page(url=url(name), profile=profile, is_profile=bool(profile), confidence=1, **fields)
        key, topic_id = self.database.erasure_key, (topic or self.topic).id
        return self.run(pages.save, key, page, topic_id=topic_id, relevance=relevance, hold=False)

    def __getitem__(self, name):
        """The record that has this page, or this id."""
        return self.run(records.get, self.run(records.ids_by_url, [url(name)]).get(url(name), name))

    def decide(self, verdict, *names, action="decide"):
        change = edits.Change("ada", action)
        decisions.decide(self.database, [self[name].id for name in names], verdict, change)
        return change.token

    def edit(self, name, shown=None, author="ada", **profile):
        """Save the form, as it was when `shown` was read."""
        shown = shown or self[name]
        whole = shown.title, profile.pop("text", shown.text), (shown.profile or {}) | profile
        key = self.database.erasure_key
        return self.run(entering.save, key, shown.id, whole, author, version=entering.version_of(shown))

    def enter(self, profile, text=""):
        return self.run(entering.enter, self.database.erasure_key, ("", text, profile), "ada")

    def merge(self, *names):
        return self.run(merging.merge, [self[name].id for name in names], "ada")[1]

    def split(self, name):
        """A page, or the part that has this id."""
        record = self[name]
        piece = name if record.id == name else url(name)
        return self.run(merging.split, self.run(records.heir, record.id).id, piece, "ada")[1]

    def move(self, name, target):
        self.run(pages.flag_moved, url(name), url(target))

    def undo(self, change, **options):
        return undo.undo(self.database, change, "ada", **options)

    def queue(self, queue="new", **filters):
        summaries.catch_up(self.database)
        selection = queues.Selection(queue=queue, **filters)
        found = self.run(queues.page_of, selection, 0, 1000)
        assert self.run(queues.counts, selection)[queue] == len(found)
        return [
            short(each.url or "")
            for each in self.run(records.load, [each.record_id for each in found]).values()
        ]

    def proposed(self):
        summaries.catch_up(self.database)
        return {
            "+".join(sorted(short(record.url or "typed") for record in (each.first, each.second))): [
                reason.kind for reason in each.evidence
            ]
            for each in self.run(proposals.listing, 0, 100)
        }

    def teach(self):
        summaries.catch_up(self.database)
        upkeep.teach(self.database)


def rows_holding(desk, *words):
    dump = {
        name: repr(desk.run(sql.Connection.execute, table.select()).all())
        for name, table in tables.metadata.tables.items()
    }
    return {(name, word) for name, text in dump.items() for word in words if word.lower() in text.lower()}


def files_holding(folder, *words):
    """The files under the folder in whose bytes any of the words stands, in any letter case."""
    return {
        (path.name, word)
        for path in folder.rglob("*")
        for word in words
        if path.is_file() and word.lower().encode() in path.read_bytes().lower()
    }
