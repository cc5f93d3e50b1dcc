"""What every command does alike."""

import subprocess
from pathlib import Path


def test_output_to_a_full_disk_is_one_line(bole):
    with Path("/dev/full").open("w") as full:
        command = [*bole.command, "topic", "list"]
        done = subprocess.run(command, env=bole.environment, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, "bole: Can't write any more: No space left on device\n")


def test_an_argument_in_another_encoding_is_refused(bole):
    typed = "电池".encode("gb18030").decode(errors="surrogateescape")
    assert "terminal's encoding" in bole.run("search", typed, status=1).stderr


def test_nan_is_within_no_range(bole):
    for command in ("crawl", "sea"), ("topic", "add", "sea"):
        assert "--delay" in bole.run(*command, "--delay", "nan", status=2).stderr
