"""How near `bole crawl` comes to the most that politeness allows, and whether it ever asks a host too soon.

    python benchmarks/politeness.py [HOSTS [SECONDS]]

Each of 200 hosts on loopback answers in 200 ms, with a page of about 8 kB and 60 links. The delay is the
default, counted from the end of a reply, so a host can be asked once in 1.2 s. The servers do the measuring.
"""

import asyncio
import contextlib
import os
import random
import signal
import sys
import tempfile
import time
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

from shared.settings import Settings

ANSWER_SECONDS = 0.2
WARM_UP_SECONDS = 10  # for the start, and each host's robots.txt
DELAY: float = Settings.model_fields["crawl_delay"].default
_WORDS = ["".join(random.Random(n).choices("abcdefghiklmnoprstu", k=3 + n % 7)) for n in range(5000)]


def page(seed: str) -> bytes:
    chance = random.Random(seed)
    menu = "".join(f'<li><a href="/menu/{n}">{_WORDS[n]}</a></li>' for n in range(55))
    text = "".join(f"<p>{' '.join(chance.choices(_WORDS, k=80))}.</p>" for _ in range(10))
    more = "".join(f'<a href="/page/{chance.getrandbits(32)}">{chance.choice(_WORDS)}</a> ' for _ in range(5))
    return (
        f"<title>{chance.choice(_WORDS)}</title><nav><ul>{menu}</ul></nav><main>{text}{more}</main>".encode()
    )


class Hosts:
    def __init__(self) -> None:
        self.exchanges: defaultdict[int, list[tuple[float, float]]] = defaultdict(list)  # asked, answered

    async def answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        port = writer.get_extra_info("sockname")[1]
        with contextlib.suppress(asyncio.IncompleteReadError, ConnectionError), contextlib.closing(writer):
            while True:
                path = (await reader.readuntil(b"\r\n\r\n")).split()[1].decode()
                asked = time.monotonic()
                status, body = (404, b"") if "." in path else (200, page(f"{port}{path}"))
                await asyncio.sleep(ANSWER_SECONDS)
                self.exchanges[port].append((asked, time.monotonic()))
                head = (
                    f"HTTP/1.1 {status} -\r\nContent-Type: text/html\r\nContent-Length: {len(body)}\r\n\r\n"
                )
                writer.write(head.encode() + body)

    def requests(self) -> int:
        return sum(map(len, self.exchanges.values()))

    def least_gap(self) -> float:
        """From the end of a reply to that host's next request."""
        pairs = (pair for exchanges in self.exchanges.values() for pair in pairwise(sorted(exchanges)))
        return min(later[0] - earlier[1] for earlier, later in pairs)


def cpu_seconds(pid: int) -> float:
    """Of a running process and its children, on Linux."""
    times = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]
    children = " ".join(task.read_text() for task in Path(f"/proc/{pid}/task").glob("*/children")).split()
    return sum(map(int, times)) / os.sysconf("SC_CLK_TCK") + sum(
        cpu_seconds(int(child)) for child in children
    )


async def bole(home: str, *arguments: str) -> asyncio.subprocess.Process:
    environment = {name: value for name, value in os.environ.items() if not name.startswith("BOLE_")}
    return await asyncio.create_subprocess_exec(
        sys.executable,
        "-m",
        "bole",
        *arguments,
        env=environment | {"BOLE_HOME": home},
        stdout=asyncio.subprocess.DEVNULL,
    )


async def main(count: int = 200, seconds: int = 60) -> None:
    hosts = Hosts()
    servers = [await asyncio.start_server(hosts.answer, "127.0.0.1", 0) for _ in range(count)]
    seeds = [f"--seed=http://127.0.0.1:{server.sockets[0].getsockname()[1]}/" for server in servers]
    with tempfile.TemporaryDirectory() as home:
        await (await bole(home, "topic", "add", "all", *seeds)).wait()
        crawl = await bole(home, "crawl", "all")
        try:
            while not hosts.exchanges and crawl.returncode is None:
                await asyncio.sleep(0.1)
            await asyncio.sleep(WARM_UP_SECONDS)
            before = hosts.requests(), cpu_seconds(crawl.pid), time.process_time()
            await asyncio.sleep(seconds)
            after = hosts.requests(), cpu_seconds(crawl.pid), time.process_time()
        finally:
            crawl.send_signal(signal.SIGINT)
            await crawl.wait()
    rate, cores, own = ((end - start) / seconds for start, end in zip(before, after, strict=True))
    allowed = count / (ANSWER_SECONDS + DELAY)
    print(f"{rate:.1f} requests a second: {rate / allowed:.0%} of the {allowed:.1f} that politeness allows")
    print(f"Bole kept {cores:.2f} of {os.cpu_count()} cores busy, and the servers {own:.2f}")
    print(f"{1000 * cores / rate:.1f} ms of CPU a page")
    print(f"The shortest pause before a host was asked again: {hosts.least_gap():.3f} s, of {DELAY:g} s")
    if hosts.least_gap() < DELAY:
        sys.exit("A host was asked too soon.")


if __name__ == "__main__":
    asyncio.run(main(*map(int, sys.argv[1:])))
