"""What the proofreader knows of a field, and its file in the data folder."""

import hashlib
import mmap
import os
from dataclasses import dataclass, fields, is_dataclass
from pathlib import Path
from typing import Any, BinaryIO, get_type_hints

import numpy as np
from numpy.typing import NDArray

from shared.lexicon.proofreading.hashing import Table
from shared.lexicon.proofreading.pairs import Pairs

SUFFIX = ".model1"  # the number rises with any change to what the file holds
_ALIGNMENT = 64


@dataclass(frozen=True, eq=False)
class Model:
    characters: NDArray[np.int64]  # one number: the Chinese characters that it was built from
    ngrams: Table
    words: Table
    pairs: Pairs
    name_characters: NDArray[np.float32]


def folder_of(home: Path) -> Path:
    return home / "proofreading"


def path_of(home: Path, topic: str | None) -> Path:
    name = "all" if topic is None else hashlib.sha256(topic.encode()).hexdigest()[:16]
    return folder_of(home) / (name + SUFFIX)


def save(model: Model, path: Path) -> None:
    """A reader has the old file or the new one, never a part of either."""
    path.parent.mkdir(mode=0o700, exist_ok=True)
    draft = path.with_suffix(".draft")  # builds take turns, so the next one overwrites a killed one's draft
    try:
        with draft.open("wb") as file:
            _write(model, file)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def load(path: Path) -> Model:
    """Maps the file, so that only what a text needs is read. Raises ValueError if it is damaged."""
    with path.open("rb") as file:
        model: Model = _read(Model, file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        return model


def _write(value: Any, file: BinaryIO) -> None:
    if is_dataclass(value):
        for field in fields(value):
            _write(getattr(value, field.name), file)
    else:
        np.save(file, np.ascontiguousarray(value))
        file.write(bytes(-file.tell() % _ALIGNMENT))


def _read(kind: Any, file: BinaryIO, mapped: mmap.mmap) -> Any:
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(*(_read(each, file, mapped) for each in get_type_hints(kind).values()))
    np.lib.format.read_magic(file)
    shape, _, dtype = np.lib.format.read_array_header_1_0(file)
    array = np.frombuffer(mapped, dtype, int(np.prod(shape)), file.tell()).reshape(shape)
    file.seek(array.nbytes + -array.nbytes % _ALIGNMENT, os.SEEK_CUR)
    return array
