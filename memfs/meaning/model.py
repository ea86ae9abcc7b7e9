"""The installed model's files, and whether they can be used. This loads none of the model's libraries."""

from importlib.util import find_spec
from typing import NamedTuple

from blake3 import blake3

from memfs.errors import MemfsError, install_hint
from memfs.model.encoding import decode, text_at
from memfs.model.ids import is_hash
from memfs.system.files import read_file

RECORD = "model.json"
GRAPH = "model.onnx"
WEIGHTS = "weights"
TOKENIZER = "tokenizer.json"

_LIBRARIES = ("numpy", "onnxruntime", "tokenizers")


class Model(NamedTuple):
    name: str
    # The digest of the files that it was made from, which names its vectors.
    key: str


def missing_libraries() -> list[str]:
    return [name for name in _LIBRARIES if not find_spec(name)]


def require_libraries() -> None:
    if missing := missing_libraries():
        message = f"Search by meaning needs the `semantic` extra; missing: {', '.join(missing)}."
        raise MemfsError("missing_extra", message, install_hint("semantic"))


def read_model(folder: str) -> Model:
    """Read the model's record, and check its files against it: changed weights would load without a word."""
    try:
        record = decode(read_file(f"{folder}/{RECORD}"))
        if text_at(record, "digest") != digest_of_installed(folder):
            raise ValueError("its files have changed")
        return Model(text_at(record, "name"), text_at(record, "key", is_hash))
    except (OSError, ValueError) as error:
        raise damaged_model() from error


def damaged_model() -> MemfsError:
    message = "The model for search by meaning is damaged, so search goes by words alone."
    return MemfsError("model_damaged", message, "Run `memfs setup search` to repair it.")


def digest_of_installed(folder: str) -> str:
    return digest_of(*(f"{folder}/{name}" for name in (GRAPH, WEIGHTS, TOKENIZER)))


def digest_of(*paths: str) -> str:
    hasher = blake3()
    for path in paths:
        hasher.update_mmap(path)
    return hasher.hexdigest()
