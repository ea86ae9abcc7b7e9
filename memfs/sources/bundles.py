"""Reading a bundle that memfs wrote. It is untrusted, so every object is checked before any is used."""

import os
from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from memfs.errors import MemfsError
from memfs.govern import gate
from memfs.model.content import STUB, Content, read_content
from memfs.model.heads import fold, in_effect
from memfs.model.ids import digest
from memfs.model.memory import Memory
from memfs.model.operation import read_operation
from memfs.model.plan import Original
from memfs.model.revision import Recorded
from memfs.outputs import bundle, seal
from memfs.outputs.bundle import INDEX, LOG
from memfs.sources import readers
from memfs.sources.locating import Note
from memfs.store.objects import OPS
from memfs.system.files import path_as_text, read_file


class Bundle(NamedTuple):
    name: str
    folder: str
    label: bundle.Label
    operations: list[Original]
    histories: dict[str, list[Recorded]]
    # By name, each with its bytes.
    contents: dict[str, tuple[Content, bytes]]
    memories: dict[str, Memory]


def read_bundle(name: str, folder: str) -> Bundle:
    try:
        label = bundle.read_label(folder)
    except ValueError as error:
        raise _unusable(name, f"{bundle.LABEL} cannot be read ({error})") from None
    operations, contents = [], {}
    histories = defaultdict(list)
    for kind, object_name in bundle.objects_in(folder):
        data = bundle.read_object(folder, bundle.place_of(kind, object_name))
        try:
            if kind != OPS and data == STUB:
                continue
            if digest(data) != object_name:
                raise ValueError("it does not match its hash")
            if kind != OPS:
                contents[object_name] = (read_content(data), data)
                continue
            operation, recorded = read_operation(data)
        except (ValueError, TypeError) as error:
            raise _unusable(name, f"{bundle.place_of(kind, object_name)} is damaged ({error})") from None
        operations.append(Original(object_name, operation, [entry.revision for entry in recorded]))
        for entry in recorded:
            histories[entry.revision.memory].append(entry)
    if label is None or label.operations != bundle.digest_of(original.name for original in operations):
        raise _unusable(name, "it does not hold the operations that it was written with")
    texts = {object_name: content for object_name, (content, _) in contents.items()}
    standing = {id_: kept for id_, history in histories.items() if (kept := in_effect(history))}
    memories = {id_: fold(standing[id_], texts.get) for id_ in sorted(standing)}
    return Bundle(name, folder, label, operations, standing, contents, memories)


def require_clean_operations(found: Bundle, categories: Collection[str], allow: Collection[str]) -> None:
    """An operation is never erased, so what little text it can hold passes the gate too."""
    said = {(o.operation.actor, repr(o.operation.details)): o.operation for o in found.operations}
    contents = [Content("", operation.actor, extra=operation.details) for operation in said.values()]
    for content in (Content("", found.label.project.name), *contents):
        if broken := {m.violation.rule for m in gate.find(content, categories)}.difference(allow):
            message = (
                f"In '{found.name}', an actor, a detail or the project's name breaks rule '{min(broken)}'."
            )
            hint = f"If the rule is mistaken, a person can pass `--allow {min(broken)} --reason WHY`."
            raise MemfsError("policy_denied", message, hint)


def other_files(found: Bundle) -> tuple[list[str], list[Note]]:
    """The notes that other tools have added, and the concepts that they have edited."""
    added, edited = [], []
    for path in readers.discover(found.folder).files:
        below = os.path.relpath(path, found.folder)
        name = os.path.normpath(f"{found.name}/{path_as_text(below)}")
        if below in (INDEX, LOG):
            continue
        data = seal.as_saved(read_file(path))
        if not seal.bears_seal(os.path.basename(path), data):
            added.append(name)
        elif not seal.is_intact(data):
            edited.append(Note(name, "was edited after the export; import it by itself to keep the edit"))
    return added, edited


def _unusable(name: str, why: str) -> MemfsError:
    hint = "Copy or export it again. `--format markdown` reads just its concepts, without their history."
    return MemfsError("bad_bundle", f"The bundle '{name}' cannot be restored: {why}.", hint)
