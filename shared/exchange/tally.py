"""What an import did, or would do, in numbers and examples."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Self

from shared.exchange.findings import Place
from shared.exchange.plans import Outcome, Plan
from shared.i18n import N_, _

SHOWN = 8  # examples of each outcome
_FLAGS = {
    "awaits_cut": N_("Held until a curator decides a proposed cut of private facts: {count} ({places})."),
    "is_like_hidden": N_("Held for review, being like a hidden record: {count} ({places})."),
    "has_namesake": N_("New records that may be someone who is here already: {count} ({places})."),
    "yields_to_curator": N_("Rows that differ from a curator's edit, which stays: {count} ({places})."),
    "is_stale": N_(
        "Rows with a change that is left out, since the field has changed after the export or is too long "
        "for a cell: {count} ({places})."
    ),
}


@dataclass
class Tally:
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    examples: dict[Outcome, list[tuple[Place, Plan]]] = field(default_factory=dict)  # only of a preview
    flagged: Counter[str] = field(default_factory=Counter)  # rows, by the flag of their plan
    places: dict[str, list[Place]] = field(default_factory=dict)  # of the first of those

    @classmethod
    def of(cls, plans: list[Plan], places: list[Place]) -> Self:
        found = {
            flag: [
                place
                for planned, place in zip(plans, places, strict=True)
                if getattr(planned, flag) and planned.outcome not in ("erased", "deleted")
            ]
            for flag in _FLAGS
        }
        return cls(
            Counter(each.outcome for each in plans),
            flagged=Counter({flag: len(own) for flag, own in found.items()}),
            places={flag: own[:SHOWN] for flag, own in found.items()},
        )

    def add(self, other: "Tally") -> None:
        self.outcomes += other.outcomes
        self.flagged += other.flagged
        for flag, places in other.places.items():
            self.places[flag] = [*self.places.get(flag, ()), *places][:SHOWN]

    def add_example(self, place: Place, planned: Plan) -> None:
        if len(examples := self.examples.setdefault(planned.outcome, [])) < SHOWN:
            examples.append((place, planned))

    @property
    def counts(self) -> dict[str, int]:
        return {name: self.outcomes[name] for name in ("added", "updated", "unchanged")}

    def notes(self) -> list[str]:
        counts = {
            N_("Left out, as people who asked to be removed: {count}."): self.outcomes["erased"],
            N_("Left out, as records that a curator deleted: {count}."): self.outcomes["deleted"],
        }
        notes = [_(note, count=count) for note, count in counts.items() if count]
        for flag, note in _FLAGS.items():
            if count := self.flagged[flag]:
                places = "; ".join(map(str, self.places[flag])) + " …" * (count > SHOWN)
                notes.append(_(note, count=count, places=places))
        return notes
