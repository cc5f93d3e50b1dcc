"""The backup file: a zip of the database as SQLite, the files that go with it, and their checksums."""

import hashlib
import lzma
import math
import re
import shutil
import time
import zipfile
import zlib
from pathlib import Path
from typing import IO

from pydantic import BaseModel, ValidationError

from shared.errors import BoleError
from shared.home import OWN_WORDS
from shared.i18n import _
from shared.private_files import replacing
from shared.progress import Advance

DATABASE, KEY, SETTINGS, MANIFEST = "bole.db", "erasure.key", "bole.toml", "manifest.json"
MEMBERS = DATABASE, KEY, SETTINGS, OWN_WORDS
INDEX = "index"  # a folder, which a backup may lack
FORMAT = 1
MEGABYTE = 2**20
_OF_INDEX = re.compile(rf"{INDEX}/\w+(\.\w+)+")
# What zipfile raises for a file that is cut short, altered, encrypted or no zip at all.
_DAMAGE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, KeyError, RuntimeError, ValueError)


class Manifest(BaseModel):
    format: int
    made_at: float
    sha256: dict[str, str]


def pack(files: dict[str, Path], target: Path, advance: Advance) -> None:
    """It advances by megabytes."""
    with (
        replacing(target) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        sums = {}
        for name, path in files.items():
            entry = name if name in MEMBERS else zipfile.ZipInfo(name)  # the index is compressed as it is
            with path.open("rb") as source, archive.open(entry, "w", force_zip64=True) as member:
                sums[name] = _pour(source, member, advance)
        archive.writestr(
            MANIFEST, Manifest(format=FORMAT, made_at=time.time(), sha256=sums).model_dump_json()
        )


def unpack(source: Path, folder: Path, advance: Advance) -> Manifest:
    """Only members with the names we know, each checked against its sum."""
    try:
        with zipfile.ZipFile(source) as archive:
            with archive.open(MANIFEST) as member:
                manifest = Manifest.model_validate_json(member.read(MEGABYTE))
            if manifest.format > FORMAT:
                raise BoleError(
                    _("{file} was made by a newer Bole. Upgrade Bole to restore it.", file=source)
                )
            names = [name for name in MEMBERS if name in (DATABASE, KEY) or name in manifest.sha256]
            _take_out(archive, {name: manifest.sha256[name] for name in names}, folder, advance)
            if index := {
                name: digest for name, digest in manifest.sha256.items() if _OF_INDEX.fullmatch(name)
            }:
                try:
                    (folder / INDEX).mkdir()
                    _take_out(archive, index, folder, advance)
                except (*_DAMAGE, OSError, BoleError):  # it can be rebuilt
                    shutil.rmtree(folder / INDEX, ignore_errors=True)
    except (*_DAMAGE, ValidationError) as error:
        raise damaged(source) from error
    return manifest


def _take_out(archive: zipfile.ZipFile, sums: dict[str, str], folder: Path, advance: Advance) -> None:
    _require_room(folder, sum(archive.getinfo(name).file_size for name in sums))
    for name, digest in sums.items():
        (folder / name).touch(mode=0o600)
        with archive.open(name) as member, (folder / name).open("wb") as file:
            if _pour(member, file, advance) != digest:
                raise zipfile.BadZipFile(name)


def damaged(source: Path) -> BoleError:
    return BoleError(_("{file} is damaged, or is not a backup of Bole. Nothing was changed.", file=source))


def _require_room(folder: Path, size: int) -> None:
    if size > shutil.disk_usage(folder).free:
        raise BoleError(
            _(
                "The backup unpacks to {size} MB, more than is free in {folder}.",
                size=f"{math.ceil(size / MEGABYTE):,}",
                folder=folder.parent,
            )
        )


def _pour(source: IO[bytes], target: IO[bytes], advance: Advance) -> str:
    digest = hashlib.sha256()
    while chunk := source.read(MEGABYTE):
        digest.update(chunk)
        target.write(chunk)
        advance(1)
    return digest.hexdigest()
