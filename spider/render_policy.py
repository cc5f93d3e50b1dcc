"""Renders a page where that pays, and learns where from a few probes.

Only a page with a sign of being drawn by scripts is ever probed. Each sign is then judged by what rendering
added to the pages that had it, in their folder and on their host.
"""

import re
from collections import OrderedDict, defaultdict
from dataclasses import dataclass, field

from shared.extract.reading import Content
from shared.fetch import urls
from shared.topic import lists

PROBES, SURE_PROBES = 2, 4  # of a sign in one folder, before it is believed to be worth nothing there
HOST_PROBES = 3  # of a doubtful sign that has never paid anywhere on its host
VAIN_PROBES, PAGES_A_PROBE = 8, 100  # what doubtful signs may waste on a host: at first, and as it goes on
WORTHWHILE = 0.25  # the least share of renderings that must pay
LEAST_GAIN = 24  # bytes of text
KEPT_HOSTS, KEPT_GAINS = 2000, 50_000

_NOT_WORDS = re.compile(r"[\W\d]+")


@dataclass(slots=True)
class _Tally:
    met: int = 0
    probes: int = 0
    gains: int = 0
    passed_over: list[str] = field(default_factory=list)

    @property
    def pays(self) -> bool:
        return self.gains >= max(1, WORTHWHILE * self.probes)


@dataclass(slots=True)
class _Host:
    pages: int = 0
    wasted: int = 0
    by_sign: defaultdict[str, _Tally] = field(default_factory=lambda: defaultdict(_Tally))
    by_folder: defaultdict[tuple[str, str], _Tally] = field(default_factory=lambda: defaultdict(_Tally))
    gained_at: dict[int, int] = field(default_factory=dict)  # where a line or link was first gained; hashes


class RenderPolicy:
    """A host is visited by one thread at a time, so its tallies need no lock."""

    def __init__(self) -> None:
        self._hosts: OrderedDict[str, _Host] = OrderedDict()

    def wants(self, url: str, signs: list[str]) -> bool:
        host, folder = self._host(url), _folder(url)
        host.pages += 1
        if len(host.by_folder) > KEPT_GAINS:
            host.by_folder.clear()
        may_waste = host.wasted < VAIN_PROBES + host.pages // PAGES_A_PROBE
        is_wanted = False
        for sign in signs:
            here, anywhere = host.by_folder[folder, sign], host.by_sign[sign]
            here.met += 1
            if here.pays:
                is_wanted = True
            elif is_sure(sign):
                is_wanted |= here.probes < SURE_PROBES + here.met // PAGES_A_PROBE
            elif anywhere.pays:
                is_wanted |= here.probes < PROBES or _is_checkpoint(here.met)
            elif may_waste:
                is_new = here.probes < PROBES and anywhere.probes < HOST_PROBES
                is_wanted |= is_new or _is_checkpoint(here.met)
        for sign in [] if is_wanted else signs:
            if (here := host.by_folder[folder, sign]).met < PAGES_A_PROBE:
                here.passed_over.append(url)
        return is_wanted

    def learn(self, url: str, signs: list[str], gained: set[str]) -> bool:
        """Whether it paid. What other pages gained too, such as a drawn menu, doesn't count."""
        host, folder, page = self._host(url), _folder(url), hash(url)
        if len(host.gained_at) > KEPT_GAINS:
            host.gained_at.clear()
        own = [each for each in gained if host.gained_at.setdefault(hash(each), page) == page]
        has_paid = any("://" in each for each in own) or len("".join(own).encode()) >= LEAST_GAIN
        host.wasted += not has_paid and not any(map(is_sure, signs))
        for sign in signs:
            for tally in host.by_folder[folder, sign], host.by_sign[sign]:
                tally.probes += 1
                tally.gains += has_paid
        return has_paid

    def missed(self, url: str, signs: list[str]) -> set[str]:
        """Its like that were passed over before rendering proved to pay. Each is named once."""
        missed: set[str] = set()
        for sign in signs:
            if (here := self._host(url).by_folder[_folder(url), sign]).pays:
                missed.update(here.passed_over)
                here.passed_over.clear()
        return missed

    def _host(self, url: str) -> _Host:
        name = urls.host(url)
        host = self._hosts[name] = self._hosts.pop(name, _Host())
        if len(self._hosts) > KEPT_HOSTS:
            self._hosts.popitem(last=False)
        return host


def _is_checkpoint(met: int) -> bool:
    """The first probes may have met the few pages that have nothing more to show."""
    return met in (10, 50) or met % PAGES_A_PROBE == 0


def is_sure(sign: str) -> bool:
    return not sign.startswith("?")


def gain(plain: Content, drawn: Content) -> set[str]:
    """The lines, less their numbers, and the addresses that only the drawn page has."""
    return _holdings(drawn) - _holdings(plain) - {""}


def _holdings(content: Content) -> set[str]:
    site = urls.site(content.url)
    addresses = (urls.normalise(link.url) for link in content.links if link.in_body or site in link.url)
    return {_NOT_WORDS.sub("", line) for line in content.text.split("\n")} | set(filter(None, addresses))


def _folder(url: str) -> str:
    """Pages that are named for people lie in one folder, or each in its own under one."""
    return lists.pattern(url).partition("?")[0].rstrip("/").rpartition("/")[0]
