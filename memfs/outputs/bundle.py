"""The part of an OKF bundle that makes it lossless: the store's own objects, and a label."""

import os
from collections.abc import Iterable, Iterator
from sys import intern
from typing import NamedTuple

from memfs.model.encoding import decode, encode, object_at, text_at
from memfs.model.ids import is_id, short_digest
from memfs.model.operation import Operation
from memfs.outputs.options import Options, read_options
from memfs.outputs.pages import Project
from memfs.store.objects import CONTENT, OPS, Objects, object_path
from memfs.store.store import PRIVATE, PROJECT
from memfs.system.files import inside, read_file, read_if_present

# Hidden, so that searches and other OKF tools pass over retracted text.
HISTORY = ".memfs"
LABEL = f"{HISTORY}/bundle.json"
INDEX, LOG = "index.md", "log.md"
_VERSION = "memfs-okf-1"


class Label(NamedTuple):
    project: Project
    scope: str
    # Those of the main output, on which its digest depends.
    options: Options
    # Of the operations' names, so that a bundle which has lost a retraction is not believed.
    operations: str

    def to_bytes(self) -> bytes:
        parts = {"project": self.project._asdict(), "options": self.options.to_json()}
        return encode(self._asdict() | parts | {"format": _VERSION})


def is_bundle(folder: str) -> bool:
    return os.path.lexists(f"{folder}/{LABEL}")


def read_label(folder: str) -> Label | None:
    """Read a bundle's label, if it has one. Raises ValueError if the file is something else."""
    data = read_if_present(inside(folder, LABEL))
    if data is None:
        return None
    document = decode(data)
    if document.get("format") != _VERSION:
        raise ValueError(f"its format is not {_VERSION}")
    project = object_at(document, "project")
    return Label(
        Project(text_at(project, "id", is_id), text_at(project, "name", bool)),
        text_at(document, "scope", (PROJECT, PRIVATE).__contains__),
        read_options(object_at(document, "options") | {"format": "memory"}),
        text_at(document, "operations"),
    )


def digest_of(operations: Iterable[str]) -> str:
    return short_digest(*sorted(operations))


def place_of(kind: str, name: str) -> str:
    # Interned, since what is wanted and what is there would otherwise each hold a copy.
    return intern(f"{HISTORY}/{object_path(kind, name)}")


def objects_in(folder: str) -> Iterator[tuple[str, str]]:
    """The kind and name of each object in a bundle."""
    objects = Objects(inside(folder, HISTORY))
    return ((kind, name) for kind in (CONTENT, OPS) for name in objects.names(kind))


def read_object(folder: str, place: str) -> bytes:
    """Read an object without checking its hash. An object holds no raw CR, so one that git added goes."""
    return read_file(f"{folder}/{place}").replace(b"\r\n", b"\n")


def only_notes_a_restore(operation: Operation) -> bool:
    """Whether it only records a restore. Bundles leave those out, so a restored store gives the same one."""
    return bool(operation.details.get("restored")) and not (operation.violations or operation.reasons)
