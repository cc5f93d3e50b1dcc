"""What an import did, or would do, in numbers and examples."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Self

from shared.exchange.findings import Place
from shared.exchange.plans import Outcome, Plan
from shared.i18n import N_, _

SHOWN = 8  # examples of each outcome


@dataclass
class Tally:
    outcomes: Counter[Outcome] = field(default_factory=Counter)
    examples: dict[Outcome, list[tuple[Place, Plan]]] = field(default_factory=dict)  # only of a preview
    overruled: int = 0  # rows that differ from a curator's edit
    held: int = 0  # new records that are like a hidden one

    @classmethod
    def of(cls, plans: list[Plan]) -> Self:
        return cls(
            Counter(each.outcome for each in plans),
            overruled=sum(each.yields_to_curator for each in plans),
            held=sum(each.is_like_hidden for each in plans),
        )

    def add(self, other: "Tally") -> None:
        self.outcomes += other.outcomes
        self.overruled += other.overruled
        self.held += other.held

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
            N_("Held for review, being like a hidden record: {count}."): self.held,
            N_("Rows that differ from a curator's edit, which stays: {count}."): self.overruled,
        }
        return [_(note, count=count) for note, count in counts.items() if count]
