"""Sends Bole what is past each stated limit, with every process under a memory cap, and times the refusal.

    python -m benchmarks.refusals

The exit status is 1 if something was accepted, ended in a traceback or a 500, or took over ten seconds.
"""

import contextlib
import http.client
import json
import resource
import sys
import tempfile
import time
import zipfile
import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

import requests

from tests.support.command import Bole
from tests.support.site import HTML, Site

MEGABYTE = 2**20
CAP = 1024 * MEGABYTE
SLOW_SECONDS = 10


def gzip_bomb() -> bytes:
    packer = zlib.compressobj(1, wbits=31)
    return b"".join([*(packer.compress(b"<p> " * (MEGABYTE // 4)) for _ in range(1200)), packer.flush()])


def zip_bomb(path: Path, member: str) -> Path:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
        with archive.open(member, "w") as file:
            for _ in range(1200):
                file.write(b" " * MEGABYTE)
    return path


def written(path: Path, text: str, times: int = 1) -> Path:
    with path.open("w") as file:
        file.writelines([text] * times)
    return path


def refused_by_command(bole: Bole, *arguments: object) -> str:
    done = bole.run(*arguments, status=1)
    return str(done.stderr.strip().splitlines()[0])


def refused_upload(url: str) -> str:
    """Declares a gigabyte, and sends none of it."""
    parts = urlsplit(url)
    with contextlib.closing(http.client.HTTPConnection(parts.netloc, timeout=60)) as connection:
        connection.request("POST", parts.path, headers={"Content-Length": str(CAP)})
        status = connection.getresponse().status
    assert status == 413, status
    return "status 413"


def answered(url: str, *statuses: int, body: str | None = None, **query: str) -> str:
    method, headers = ("POST", {"Content-Type": "application/json"}) if body else ("GET", {})
    status = requests.request(method, url, params=query, data=body, headers=headers, timeout=60).status_code
    assert status in statuses, status
    return f"status {status}"


def cases(bole: Bole, site: Site) -> dict[str, Callable[[], str]]:
    folder: Path = bole.folder
    extract, load = partial(refused_by_command, bole, "extract"), partial(refused_by_command, bole, "import")
    frontend, admin = bole.serve("frontend").url, bole.serve("admin").url
    search = partial(answered, f"{frontend}/api/search")
    search(200, q="warm")
    site.pages["/bomb"] = 200, HTML | {"Content-Encoding": "gzip"}, gzip_bomb()
    fonts = "".join(f"<p><font size={number}>x" for number in range(6000))
    return {
        "A page that unpacks to 1.2 GB": partial(extract, f"{site.url}/bomb"),
        "A file of 100 MB": partial(extract, written(folder / "a.html", "<p> " * MEGABYTE, 25)),
        "A .docx that unpacks to 1.2 GB": partial(extract, zip_bomb(folder / "a.docx", "word/document.xml")),
        "A million nested elements": partial(extract, written(folder / "b.html", "<div>", 1_000_000)),
        "6,000 unclosed font tags": partial(extract, written(folder / "c.html", fonts)),
        "A workbook that unpacks to 1.2 GB": partial(load, zip_bomb(folder / "a.xlsx", "xl/workbook.xml")),
        "An imported line of 600 MB": partial(load, written(folder / "a.jsonl", "x" * MEGABYTE, 600)),
        "A cell of 600 MB": partial(load, written(folder / "a.csv", "x" * MEGABYTE, 600)),
        "Imported JSON nested a million deep": partial(load, written(folder / "b.jsonl", '{"a":', 1_000_000)),
        "An upload of 1 GB to the admin app": partial(refused_upload, f"{admin}/transfer"),
        "An upload of 1 GB to proofread": partial(refused_upload, f"{frontend}/api/proofread"),
        "Five million characters to proofread": partial(
            answered, f"{frontend}/api/proofread", 400, 413, body=json.dumps({"text": "x" * 5_000_000})
        ),
        "JSON nested a million deep": partial(answered, f"{frontend}/api/proofread", 400, body="[" * 10**6),
        "A query of 10,000 alternatives": partial(search, 200, q=" OR ".join(map(str, range(10_000)))),
        "A query of 300 KB": partial(search, 413, 431, q="x" * 300_000),
    }


def main() -> None:
    resource.setrlimit(resource.RLIMIT_DATA, (CAP, CAP))  # every process that we start inherits it
    failed = False
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.closing(Bole(Path(folder))) as bole,
        contextlib.closing(Site()) as site,
    ):
        for name, attempt in cases(bole, site).items():
            start = time.monotonic()
            try:
                answer = attempt()
            except (AssertionError, OSError) as error:
                failed, answer = True, f"WRONG: {str(error)[-200:]}"
            seconds = time.monotonic() - start
            failed |= seconds > SLOW_SECONDS
            print(f"{seconds:5.1f} s  {name}: {answer.replace(folder, '')[:200]}", flush=True)
    sys.exit(failed)


if __name__ == "__main__":
    main()
