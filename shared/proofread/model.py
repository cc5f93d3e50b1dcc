"""What the proofreader knows of a field, and the same as bytes."""

import io
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, get_type_hints

import numpy as np
from numpy.typing import NDArray

from shared.proofread.hashing import Table
from shared.proofread.pairs import Pairs

_ALIGNMENT = 64
_HEADER = b"Bole model 1".ljust(_ALIGNMENT)  # users have stored models: a new layout needs a new number


@dataclass(frozen=True, eq=False)
class Model:
    characters: NDArray[np.int64]  # one number: the Chinese characters that it was built from
    ngrams: Table
    words: Table
    pairs: Pairs
    name_characters: NDArray[np.float32]


def to_bytes(model: Model) -> bytes:
    file = io.BytesIO()
    file.write(_HEADER)
    _write(model, file)
    return file.getvalue()


def from_bytes(data: bytes) -> Model:
    """Its arrays are views of `data`. Raises ValueError if that is cut short, or of another release."""
    file = io.BytesIO(data)
    if file.read(len(_HEADER)) != _HEADER:
        raise ValueError("not a model of this release")
    model: Model = _read(Model, file, data)
    return model


def _write(value: Any, file: io.BytesIO) -> None:
    if is_dataclass(value):
        for field in fields(value):
            _write(getattr(value, field.name), file)
    else:
        np.save(file, np.ascontiguousarray(value))
        file.write(bytes(-file.tell() % _ALIGNMENT))


def _read(kind: Any, file: io.BytesIO, data: bytes) -> Any:
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(*(_read(each, file, data) for each in get_type_hints(kind).values()))
    np.lib.format.read_magic(file)
    shape, _, dtype = np.lib.format.read_array_header_1_0(file)
    array = np.frombuffer(data, dtype, int(np.prod(shape)), file.tell()).reshape(shape)
    file.seek(array.nbytes + -array.nbytes % _ALIGNMENT, io.SEEK_CUR)
    return array
