"""Turns phrases into vectors with a sentence-embedding model of the BERT kind. It needs the extra `meaning`.

The model's weights are converted once to CTranslate2's format, as 8-bit integers, in the data folder.
"""

import hashlib
import json
import shutil
from collections.abc import Sequence
from importlib import util
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray

from shared.errors import BoleError
from shared.i18n import _

MAX_TOKENS = 64
_FILES = ["config.json", "tokenizer.json", "model.safetensors"]

Vectors = NDArray[np.float32]  # a row each, of length 1


class Encoder:
    def __init__(self, folder: Path) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MAX_TOKENS)
        # Two at once, so that a search needn't wait behind a batch of records.
        self._model = ctranslate2.Encoder(str(folder), inter_threads=2, intra_threads=1)

    def encode(self, phrases: Sequence[str]) -> Vectors:
        """The mean of each phrase's tokens."""
        tokens = [self._tokenizer.encode(each).ids for each in phrases]
        states = np.array(self._model.forward_batch(tokens).last_hidden_state)
        sums = np.stack([rows[: len(own)].sum(axis=0) for rows, own in zip(states, tokens, strict=True)])
        return np.asarray(sums / np.linalg.norm(sums, axis=1, keepdims=True), np.float32)


def folder_of(home: Path, model: str) -> Path:
    """Where the converted model is, once it exists."""
    return home / "meaning" / hashlib.blake2b(model.encode(), digest_size=6).hexdigest()


def is_installed() -> bool:
    return util.find_spec("ctranslate2") is not None


def prepare(home: Path, model: str) -> None:
    """Download the model, unless it is a folder, and convert it."""
    if not is_installed():
        raise BoleError(
            _("meaning_model is set, but its extra is not installed: pip install 'bole-search[meaning]'")
        )
    folder = folder_of(home, model)
    folder.parent.mkdir(exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if folder.exists():
            return
        draft = folder.with_suffix(".draft")
        shutil.rmtree(draft, ignore_errors=True)
        try:
            _convert(_source(model), draft)
        except Exception as error:  # the hub's client and the two readers each have faults of their own
            cause = " ".join(f"{type(error).__name__}: {error}".split())[:300]
            raise BoleError(
                _("The model {model} can't be used: {cause}", model=model, cause=cause)
            ) from error
        draft.rename(folder)


def _source(model: str) -> Path:
    from huggingface_hub import snapshot_download

    folder = Path(model).expanduser()
    return (
        folder
        if folder.is_dir() or folder.is_absolute()
        else Path(snapshot_download(model, allow_patterns=_FILES))
    )


def _convert(source: Path, target: Path) -> None:
    from ctranslate2 import specs
    from ctranslate2.specs.common_spec import EmbeddingsMerge
    from safetensors.numpy import load_file

    config = json.loads((source / "config.json").read_bytes())
    if config.get("model_type") != "bert":
        raise ValueError(_("it is not of the BERT kind"))
    weights = {
        name.removeprefix("bert."): each for name, each in load_file(source / "model.safetensors").items()
    }

    def linear(spec: Any, *names: str) -> None:
        spec.weight, spec.bias = (
            np.concatenate([weights[f"{each}.{part}"] for each in names]) for part in ("weight", "bias")
        )

    def norm(spec: Any, name: str) -> None:
        spec.gamma, spec.beta = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]

    encoder = specs.TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=specs.Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=EmbeddingsMerge.ADD,
    )
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["embeddings.word_embeddings.weight"]
    encoder.embeddings[1].weight = weights["embeddings.token_type_embeddings.weight"]
    encoder.position_encodings.encodings = weights["embeddings.position_embeddings.weight"]
    norm(encoder.layernorm_embedding, "embeddings")
    for number, layer in enumerate(encoder.layer):
        name = f"encoder.layer.{number}"
        linear(
            layer.self_attention.linear[0],
            *(f"{name}.attention.self.{each}" for each in ("query", "key", "value")),
        )
        linear(layer.self_attention.linear[1], f"{name}.attention.output.dense")
        norm(layer.self_attention.layer_norm, f"{name}.attention.output")
        linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{name}.output.dense")
        norm(layer.ffn.layer_norm, f"{name}.output")
    spec = specs.TransformerEncoderModelSpec(encoder)
    spec.config.layer_norm_epsilon, spec.config.unk_token = config["layer_norm_eps"], "0"
    spec.register_vocabulary(list(map(str, range(config["vocab_size"]))))  # it is only ever given ids
    spec.validate()
    spec.optimize(quantization="int8")
    target.mkdir()
    spec.save(str(target))
    shutil.copyfile(source / "tokenizer.json", target / "tokenizer.json")
