"""Curators' merges of institutions, and the pairs that may be one."""

from collections import defaultdict
from collections.abc import Iterator

from shared.errors import BoleError
from shared.i18n import N_, _
from shared.index.facets import FACETS
from shared.index.indexer import Index
from shared.index.tree import Bool, Constant, Everything, any_of, either
from shared.store import audit, records
from shared.store import institutions as stored
from shared.store.institutions import Register
from shared.text import institutions, words

MOST = 5000  # institutions that are listed and compared
_FIELDS = [name for name, facet in FACETS.items() if facet.kind == "institution"]


def counts(index: Index) -> dict[str, int]:
    """How often records name each as an employer or a school, the commonest first."""
    found: defaultdict[str, int] = defaultdict(int)
    fields = [name for name in _FIELDS if name != "doctorate_school"]  # which is a school too
    for values in index.count_values(Constant(Everything(), 0), fields, MOST).values():
        for name, count in values.items():
            found[name] += count
    return dict(sorted(found.items(), key=lambda each: (-each[1], each[0]))[:MOST])


def proposals(names: list[str]) -> list[tuple[str, str]]:
    """A name and its likely heir: its words in another order, its or what its initials stand for."""
    alike: defaultdict[str, list[str]] = defaultdict(list)
    for name in names:
        for key in set(_likenesses(name)):
            alike[key].append(name)
    pairs = []
    for key, group in alike.items():
        if key.isupper() and key not in group:  # two that only share their initials
            continue
        heir = min(group, key=lambda name: (name == key, not institutions.listed(name)))
        others = [key] if key.isupper() else group
        pairs += [(name, heir) for name in others if name != heir and not institutions.listed(name)]
    return list(dict.fromkeys(pairs))


def _likenesses(name: str) -> Iterator[str]:
    if words.HAN_RUN.fullmatch(name):
        yield " ".join(sorted(institutions.romanised_key(name).split())) or name
    elif name.isupper() and name.isalpha():
        yield name
    else:
        said = institutions.key_of(name).split()
        yield " ".join(sorted(said))
        yield from ["".join(word[0] for word in said).upper()] * (len(said) > 2 and name.isascii())


def merge(index: Index, name: str, heir: str, actor: str) -> tuple[str, str]:
    """Any name of either will do. Returns their one names. The pages' own wording stays on the records."""
    register = Register(index.database)
    one, other = (register.affiliation(each).institution for each in (name, heir))
    if not one or not other:
        raise BoleError(_("Name two institutions, not departments."))
    if institutions.listed(one.name) and not institutions.listed(other.name):
        one, other = other, one  # the listed one has its country and its other names
    # No drain may put a record back under the old name between the search and the write.
    with index.database.lock("index"):
        ids = _naming(index, one.name)
        if not ids and one.name != other.name and not institutions.listed(one.name):
            raise BoleError(_("No record names an institution “{name}”.", name=one.name))
        with index.database.write() as connection:
            stored.merge(connection, one.name, other.name)
            records.enqueue(connection, ids)
            said = N_("Merged the institution {name} into {heir}")
            audit.log(connection, "records", actor, said, name=one.name, heir=other.name)
    index.nudge()
    return one.name, other.name


def unmerge(index: Index, name: str, actor: str) -> None:
    with index.database.lock("index"):
        heir = Register(index.database).heir(institutions.Institution(name)).name
        if heir == name:
            return
        ids = _naming(index, heir)
        with index.database.write() as connection:
            stored.unmerge(connection, name)
            records.enqueue(connection, ids)
            audit.log(
                connection,
                "records",
                actor,
                N_("Took the institution {name} out of {heir}"),
                name=name,
                heir=heir,
            )
    index.nudge()


def _naming(index: Index, name: str) -> list[str]:
    """The records with this institution. A cluster lists 10,000 at a time."""
    naming, ids = either(any_of(field, [name]) for field in _FIELDS), list[str]()
    while found := index.search(
        Constant(Bool(must=(naming,), must_not=(any_of("id", ids),)), 0), 10_000
    ).scores:
        ids += found
    return ids
