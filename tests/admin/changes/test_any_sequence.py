"""Whatever curators, imports and crawls do, each value and shortlist entry stays with its own person.

Every value is unique, and bears the number of the person of whom it was said: p2v17.
"""

import csv
import io
import itertools
import re
from dataclasses import dataclass, field

from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from admin import history
from admin.changes import merging
from shared.errors import BoleError
from shared.store import records, shortlists, tables
from tests.support import stock
from tests.support.desk import url
from tests.support.site import filler

ANYONE = st.integers(0, 4)
FIELDS = st.sampled_from(["title", "phone", "papers", "text"])


def values_in(anything):
    return set(re.findall(r"p\dv\d+", str(anything)))


def owner_of(value):
    return int(value[1])


@dataclass
class Person:
    number: int
    page: str | None = None
    is_listed: bool = False  # in a file
    id: str = ""
    given: set = field(default_factory=set)  # typed or imported, so never to be lost
    crawled: set = field(default_factory=set)  # what the page says now
    notes: set = field(default_factory=set)

    @property
    def email(self):
        return f"person{self.number}@qinglan.example"


class Curating(RuleBasedStateMachine):
    def __init__(self, desk, exchange, lists):
        super().__init__()
        self.desk, self.exchange, self.lists = desk, exchange, lists
        self.counter, self.changes, self.exports = itertools.count(), [], []
        desk.run(lambda connection: connection.execute(tables.records.delete()))

    def value(self, person, kind="given"):
        value = f"p{person.number}v{next(self.counter)}"
        getattr(person, kind).add(value)
        return value

    def shown(self):
        """By id, the records that searchers see."""
        return {each.id: each for each in stock.every_record(self.desk.database) if each.status != "merged"}

    def record_of(self, person):
        return self.desk.run(records.heir, person.id)

    def state(self):
        listed = [self.desk.run(shortlists.contents, each) for each in self.lists]
        return (
            {key: (values_in([each.profile, each.text]), each.status) for key, each in self.shown().items()},
            [{each.record.id: values_in(each.note) for each in entries} for entries in listed],
        )

    def papers(self):
        return values_in([each.profile.get("papers") for each in self.shown().values()])

    def change(self, make, is_undone_at_once):
        before = self.state()
        try:
            change = make()
        except BoleError:
            assert self.state() == before
            return
        if change and is_undone_at_once:
            change = self.desk.undo(change).change
            assert self.state() == before
        self.changes += [change] if change else []

    @initialize()
    def gather(self):
        self.people = [Person(0, "a"), Person(1, "b"), Person(2), Person(3, None, True), Person(4, "e", True)]
        for person in self.people:
            known = set(self.shown())
            if person.is_listed:
                self.import_row(person)
            elif person.page:
                self.crawl(person)
            else:
                said = {
                    "name": "Wei Wang",
                    "title": self.value(person),
                    "papers": [{"text": self.value(person)}],
                }
                self.desk.enter(said, self.value(person))
            (person.id,) = set(self.shown()) - known

    def import_row(self, person):
        cells = [
            "Wei Wang",
            person.email,
            *(self.value(person) for _ in range(3)),
            person.page and url(person.page),
        ]
        table = "Name,Email,Position,Papers,Bio,URL\n" + ",".join(each or "" for each in cells)
        return self.exchange.load(table)

    def crawl(self, person):
        person.crawled = set()
        title, phone, paper, text = (self.value(person, "crawled") for _ in range(4))
        said = {"name": "Wei Wang", "title": title, "phone": phone, "papers": [{"text": paper}]}
        self.desk.crawl(person.page, said, text=f"{text}\n{filler(text, 30)}")

    @rule(number=ANYONE, move=st.sampled_from([None, "redirect first", "target first"]))
    def recrawl(self, number, move):
        if not (person := self.people[number]).page:
            return
        given, old = self.papers() & person.given, person.page
        if move:
            person.page = f"{old}-moved"
        if move == "redirect first":
            self.desk.move(old, person.page)
        self.crawl(person)
        if move == "target first":
            self.desk.move(old, person.page)
        assert given <= self.papers() and self.desk[person.page].id == self.record_of(person).id

    @rule(number=ANYONE)
    def import_again(self, number):
        if (person := self.people[number]).is_listed or person.page:
            record = self.record_of(person)
            is_corrected = record.speakers("profile.title")[0].origin_of("profile.title") == "edit"
            assert "added" not in self.import_row(person)
            assert not is_corrected or self.record_of(person).profile["title"] == record.profile["title"]

    @rule(number=ANYONE, name=FIELDS, at_once=st.booleans())
    def edit(self, number, name, at_once):
        record = self.record_of(self.people[number])
        holder = next(each for each in self.people if each.id == record.id)
        if name == "text":
            edited = f"{record.text}\n{self.value(holder)}".strip()
        elif name == "papers":
            edited = [*record.profile.get("papers", [])[1:], {"text": f"{self.value(holder)} {'x' * 30}"}]
        else:  # a correction is of the person whose value it corrects
            old = record.profile.get(name)
            edited = self.value(self.people[owner_of(old)] if old else holder)
        self.change(lambda: self.desk.edit(record.id, **{name: edited}), at_once)
        now = self.desk[record.id]
        assert at_once or values_in(now.text if name == "text" else now.profile[name]) == values_in(edited)

    @rule(one=ANYONE, two=ANYONE, at_once=st.booleans())
    def merge(self, one, two, at_once):
        ids, before = [self.record_of(self.people[each]).id for each in (one, two)], self.papers()
        self.change(lambda: self.desk.merge(*ids), at_once)
        assert self.papers() == before

    @precondition(lambda self: len(self.shown()) < len(self.people))
    @rule(number=ANYONE, at_once=st.booleans())
    def split(self, number, at_once):
        person, before = self.people[number], self.papers()
        is_merged = len(merging.separable(self.record_of(person))) > 1
        self.change(lambda: self.desk.split(person.id), at_once)
        assert self.papers() == before
        assert not is_merged or at_once or self.record_of(person).id == person.id

    @precondition(lambda self: self.changes)
    @rule(back=st.integers(0, 3))
    def undo(self, back):
        change = self.changes[-1 - back % len(self.changes)]
        self.change(lambda: self.desk.undo(change).change, False)

    @rule(number=ANYONE, which=st.integers(0, 1))
    def shortlist(self, number, which):
        record = self.record_of(self.people[number])
        if record.id not in self.state()[1][which]:
            holder = next(each for each in self.people if each.id == record.id)
            self.desk.run(shortlists.add, self.lists[which], record.id, self.value(holder, "notes"))

    @rule(kind=st.sampled_from(["csv", "jsonl", "whole"]))
    def export(self, kind):
        self.exports.append(self.exchange.export("csv" if kind == "csv" else "jsonl", whole=kind == "whole"))

    @precondition(lambda self: self.exports)
    @rule()
    def import_an_old_export(self):
        before = self.state()
        self.exchange.load(self.exports.pop(0))
        assert self.state() == before

    @rule(number=ANYONE)
    def correct_in_excel(self, number):
        record = self.record_of(self.people[number])
        rows = list(csv.DictReader(io.StringIO(self.exchange.export("csv").decode("utf-8-sig"))))
        row = next(each for each in rows if record.id in each["Bole ID"])
        row["Job title"] = self.value(self.people[owner_of(row["Job title"])])
        csv.writer(table := io.StringIO()).writerows([row.keys(), row.values()])
        assert self.exchange.load(table.getvalue()) == {"updated": 1}
        assert self.desk[record.id].profile["title"] == row["Job title"]

    @invariant()
    def all_is_with_its_own_person(self):
        notes = self.state()[1]
        for record in self.shown().values():
            own = [each for each in self.people if each.id in {part.id for part in record.parts}]
            shown = values_in([record.profile, record.full_text, record.also])
            assert own and {owner_of(each) for each in shown} <= {each.number for each in own}
            past = values_in([step.fields for step in history.steps(record)])
            paged = values_in([page.fields for page in record.pages])
            for person in own:
                assert person.given <= shown | past | paged and person.crawled <= paged
            listed = set().union(*(entries.get(record.id, set()) for entries in notes))
            assert listed == set().union(*(each.notes for each in own))
        assert all(self.record_of(each) for each in self.people)


def test_every_value_and_entry_is_with_its_own_person_or_in_a_history(desk, exchange, database):
    member = stock.add_account(database, "member")
    lists = [desk.run(shortlists.create, member, name) for name in ("calls", "offers")]
    run_state_machine_as_test(
        lambda: Curating(desk, exchange, lists),
        settings=settings(
            max_examples=8,
            stateful_step_count=30,
            derandomize=True,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
