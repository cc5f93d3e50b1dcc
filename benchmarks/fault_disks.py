"""Two ways for benchmarks/faults.py to run out of space: a small file system, or a limit on file size."""

import contextlib
import errno
import os
import resource
import shutil
import subprocess
import tempfile
from collections.abc import Collection, Iterator
from pathlib import Path

MEGABYTE = 2**20
MOUNTED_MB = 256
LEAST_MB, MOST_MB = 200, 2048  # anything larger is probably a disk that other programs need


class NoSmallDisk(Exception):
    pass


@contextlib.contextmanager
def mounted(folder: Path) -> Iterator[Path]:
    """A new tmpfs at this new folder. It takes root."""
    folder.mkdir()
    command = ["mount", "-t", "tmpfs", "-o", f"size={MOUNTED_MB}m,mode=0700", "bole-faults", str(folder)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        raise NoSmallDisk(f"{done.stderr.strip()}\nRun as root, or name a small file system with --disk.")
    try:
        yield folder
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)  # a killed worker may not have left yet


@contextlib.contextmanager
def borrowed(place: Path) -> Iterator[Path]:
    """A temporary folder on the user's small file system."""
    if not place.is_dir() or not LEAST_MB <= shutil.disk_usage(place).total / MEGABYTE <= MOST_MB:
        raise NoSmallDisk(f"{place} must be a folder on a file system of {LEAST_MB} to {MOST_MB} MB.")
    with tempfile.TemporaryDirectory(prefix="bole-faults-", dir=place) as folder:
        yield Path(folder)


def fill(ballast: Path) -> None:
    """Grow this file until not one byte more fits."""
    with ballast.open("ab", buffering=0) as file:
        for size in MEGABYTE, 512:
            try:
                while True:
                    file.write(os.urandom(size))  # which no file system can compress
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise


def limit_files(groups: Collection[int], size: int) -> None:
    """Of every process in these groups. Unlike a small disk, this takes no privilege."""
    _soft, hard = resource.getrlimit(resource.RLIMIT_FSIZE)
    for pid in (int(path.name) for path in Path("/proc").glob("[0-9]*")):
        with contextlib.suppress(ProcessLookupError):
            if os.getpgid(pid) in groups:
                resource.prlimit(pid, resource.RLIMIT_FSIZE, (size, hard))
