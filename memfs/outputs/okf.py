"""A store as an Open Knowledge Format bundle."""

import os
from collections.abc import Iterator, Mapping, Set
from contextlib import contextmanager
from typing import cast

from memfs.errors import MemfsError
from memfs.model.content import STUB
from memfs.model.ids import digest
from memfs.model.operation import Operation
from memfs.outputs import bundle, concepts
from memfs.outputs.known_concepts import KnownConcepts
from memfs.outputs.options import MAIN_OUTPUT
from memfs.outputs.output import listed_options
from memfs.outputs.plan import Coverage, Job, OutputPlan, Source
from memfs.outputs.sealed import MARKDOWN, BySeal
from memfs.store import inventory
from memfs.store.inventory import Inventory
from memfs.store.objects import CONTENT, OPS, object_path, owner_named_in
from memfs.store.scan import Scan
from memfs.store.store import PRIVATE, PROJECT, ContentLost, Store
from memfs.system.conflicts import has_conflict_markers
from memfs.system.files import TEMPORARY, inside, read_file, read_if_present

# Objects are named by their hash, so git must convert none and drop none.
_GIT_FILES = {f"{bundle.HISTORY}/.gitattributes": b"* -text linguist-generated\n"}
_OBJECTS = f"{bundle.HISTORY}/store/"
_HIDING = b"# Private memory, written by memfs.\n*\n"
_HARMLESS = {".DS_Store", ".git", ".gitignore", ".gitattributes", ".gitkeep", TEMPORARY, bundle.HISTORY}


class InBundle(BySeal):
    """The concepts are sealed. What the hidden folder holds is memfs's by its place."""

    def __init__(self, job: Job, files: dict[str, Source], coverage: Coverage, known: KnownConcepts) -> None:
        super().__init__(job, files, coverage, below=(concepts.CURRENT, concepts.NOT_CURRENT))
        self._known = known
        folder = job.output.folder
        self.present |= {bundle.place_of(*found): True for found in bundle.objects_in(folder)}
        self.present |= {p: True for p in (bundle.LABEL, *_GIT_FILES) if os.path.exists(inside(folder, p))}
        if job.output.private and read_if_present(inside(folder, ".gitignore")) == _HIDING:
            self.present[".gitignore"] = True

    def read(self, path: str) -> bytes | None:
        # An object is named by its hash, so one with a byte order mark is damaged.
        is_object = path.startswith(_OBJECTS) and path in self.present
        return bundle.read_object(self.job.output.folder, path) if is_object else super().read(path)

    def compare(self, path: str) -> tuple[bytes, bool]:
        if path in self._known.reused and self.present.get(path):
            return self.wanted(path), True
        is_copied = path.startswith(_OBJECTS) and self.files[path] != STUB
        # An object that has the hash in its name is the store's, which then need not be read.
        if is_copied and (found := self.read(path)) and digest(found) == _object_at(path)[1]:
            return found, True
        return super().compare(path)

    @contextmanager
    def recording(self, plan: OutputPlan) -> Iterator[None]:
        yield
        self._known.save()

    def owns(self, path: str, data: bytes) -> bool:
        return not path.endswith(MARKDOWN) or super().owns(path, data)

    def holds(self, path: str, data: bytes, ids: Set[str]) -> bool:
        if path.endswith(MARKDOWN):
            return super().holds(path, data, ids)
        return path.startswith(f"{_OBJECTS}{CONTENT}/") and owner_named_in(data) in ids


def prepare(job: Job) -> InBundle:
    source, project, scope = job.source, job.project, PRIVATE if job.output.private else PROJECT
    held = inventory.of_scan(source) if isinstance(source, Scan) else inventory.of_cache(cast(Store, source))
    memories = concepts.shown(held.memories)
    operations = {n: op for n, op in held.operations.items() if not bundle.only_notes_a_restore(op)}
    label = bundle.Label(
        project, scope, listed_options(job.settings, MAIN_OUTPUT), bundle.digest_of(operations)
    )
    files = dict(_objects(job, held, operations))
    all_operations = held.operations.keys()
    # The concepts need the room that the rest of the inventory takes.
    del held
    known = KnownConcepts(job)
    files |= concepts.render_concepts(job, memories, known)
    files.update([*_GIT_FILES.items(), (bundle.LABEL, label.to_bytes())])
    if job.output.private:
        files[".gitignore"] = _HIDING
    ownership = InBundle(job, files, Coverage(len(memories)), known)
    if not job.force:
        _require_own(ownership, label, all_operations)
    return ownership


def _objects(job: Job, held: Inventory, operations: Mapping[str, Operation]) -> Iterator[tuple[str, Source]]:
    """The operations, and the text that they name. What is erased is a stub, whatever the disk holds."""

    def from_store(place: str) -> bytes:
        kind, name = _object_at(place)
        data = job.objects.intact_bytes(kind, name)
        if data is None:
            if isinstance(job.source, Store):
                job.source.cache.distrust(kind, name)
            raise ContentLost(object_path(kind, name))
        return data

    erased = {memory.id for memory in held.memories if memory.erased}
    reasons = {name: id_ for operation in operations.values() for id_, name in operation.reasons.items()}
    for name in operations:
        yield bundle.place_of(OPS, name), from_store
    for name, id_ in {**held.named, **reasons}.items():
        if name in held.owners and held.owners[name] not in erased:
            yield bundle.place_of(CONTENT, name), from_store
        elif name and id_ in erased:
            yield bundle.place_of(CONTENT, name), STUB


def _object_at(place: str) -> tuple[str, str]:
    """The kind and name of the object at a path in the bundle."""
    kind, fan_out, rest = place.removeprefix(_OBJECTS).split("/")
    return kind, fan_out + rest


def _require_own(ownership: InBundle, wanted: bundle.Label, operations: Set[str]) -> None:
    """Refuse a folder that holds anything but this store's bundle."""
    job = ownership.job
    folder, shown = job.output.folder, job.output.shown(".")
    hint = "Choose another `--output`, or pass --force to `memfs export okf`."
    try:
        label = bundle.read_label(folder)
    except ValueError as error:
        if has_conflict_markers(read_file(f"{folder}/{bundle.LABEL}")):
            return
        raise MemfsError("bad_manifest", f"'{shown}/{bundle.LABEL}' cannot be read: {error}.", hint) from None
    if label is None:
        found = ((path, ownership.read(path)) for path in ownership.present.keys() - _HARMLESS)
        foreign = (data is None or not ownership.owns(path, data) for path, data in found)
        if not os.path.isdir(f"{folder}/{bundle.HISTORY}") and any(foreign):
            raise MemfsError("not_an_export", f"'{shown}' holds files and is not a bundle of memfs's.", hint)
    elif (label.project.id, label.scope) != (wanted.project.id, wanted.scope):
        message = f"'{shown}' holds another bundle: the {label.scope} memory of {label.project.id}."
        raise MemfsError("other_project", message, hint)
    elif job.output.name not in job.settings.outputs and any(
        kind == OPS and name not in operations for kind, name in bundle.objects_in(folder)
    ):
        message = f"'{shown}' holds history that this store lacks, and which an export would delete."
        raise MemfsError("other_project", message, f"Take it in with `memfs import` first. {hint}")
