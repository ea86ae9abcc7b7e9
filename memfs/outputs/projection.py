"""The projection: a folder of notes and pages, whose manifest says which files are memfs's."""

import os
from collections.abc import Iterator, Mapping, Sequence, Set
from contextlib import contextmanager, suppress
from functools import cached_property
from hashlib import sha256
from typing import TYPE_CHECKING, cast

from memfs.errors import MemfsError
from memfs.model.ids import short_digest
from memfs.model.memory import Memory
from memfs.outputs.generated import holds_any, is_generated, is_named_for, is_own_note, note_paths
from memfs.outputs.manifest import MANIFEST, Manifest, finished_manifest, interim_manifest
from memfs.outputs.note import NOTES, id_in, render_note
from memfs.outputs.output import STALE
from memfs.outputs.plan import Job, OutputPlan, Ownership
from memfs.outputs.render import beside, is_renderable, render
from memfs.outputs.selection import Selection
from memfs.outputs.stale_file import clear_notice
from memfs.store.store import Store
from memfs.system.conflicts import has_conflict_markers, removed_by_both, stages, unmerged, was_renamed_twice
from memfs.system.files import TEMPORARY, add_file, read_file, read_if_present, replace_file
from memfs.system.git import Git, find_repository
from memfs.text.markdown import RENDERER_VERSION

if TYPE_CHECKING:
    from memfs.outputs.note_edits import NoteReader, Reading

_PATTERNS = ("README*.md", "index*.md", "recent*.md", "tasks*.md", "handbook*.md", f"{NOTES}/*.md", MANIFEST)
# What .sibyl/ sets up for the outputs inside it, for an output elsewhere in the project.
_COMPANIONS = {
    ".gitattributes": "".join(f"/{pattern} -text merge=memfs\n" for pattern in _PATTERNS).encode(),
    ".gitignore": f"/{STALE}\n{TEMPORARY}\n".encode(),
    ".ignore": f"!/{STALE}\n".encode(),
}
# Rendering this many is cheaper than writing down what they gave.
_WORTH_NOTING = 100


class ByManifest(Ownership):
    summary: Selection

    def __init__(self, job: Job) -> None:
        self.job = job
        self.mode = 0o644 if job.options.writable else 0o444
        self.present = self._listing = job.output.listing()
        self._store = cast(Store, job.source)
        self.previous = _usable_manifest(job, populated=bool(self._listing))
        self.readings: dict[str, Reading] = {}
        self._render(displaced=())

    def _render(self, displaced: Sequence[str]) -> None:
        self.summary, paths, make = render(self._store, self.job.project, self.job.options, displaced)
        # Where each note (by id) and each page goes.
        self.paths = paths
        keys = self._keys = {path: key for key, path in paths.items()}
        self.files = dict.fromkeys(keys, lambda path: make(keys[path]))
        self._known = KnownNotes(self.job, self._store, self.summary.notes, paths)
        self._displaced = displaced
        # Filled by `compare`, in the order of the paths.
        self._hashes: dict[str, str] = {}

    def read(self, path: str) -> bytes | None:
        entry = self._listing.get(path)
        readable = entry and (path in self.files or is_renderable(path))
        return read_file(entry.path) if entry and readable and entry.is_file(follow_symlinks=False) else None

    def compare(self, path: str) -> tuple[bytes, bool]:
        if self.job.notes_only and "/" not in path:
            return b"", False
        found = self.read(path)
        if self.job.quick and found and (file_hash := sha256(found).hexdigest()) == self._known.get(path):
            self._hashes[path] = file_hash
            return found, True
        data = self.wanted(path)
        self._hashes[path] = sha256(data).hexdigest()
        if data != found:
            # Kept for the writer, so that it need not be rendered again.
            self.files[path] = data
        return data, data == found

    @cached_property
    def _claims(self) -> dict[str, set[str]]:
        """The hashes that memfs may have left at each path. With no manifest, it claims its usual paths."""
        return self.previous.claims() if self.previous else {path: set() for path in self.files}

    @cached_property
    def _erased(self) -> set[str]:
        return self._store.erased_ids()

    def owns(self, path: str, data: bytes) -> bool:
        output, claimed = self.job.output, self._claims.get(path)
        if self._erased and id_in(data) in self._erased:
            return True
        if claimed is None and is_generated(data) and was_renamed_twice(path, data):
            # Git has mixed two notes, so the id in it may not be the one in its name.
            return True
        if claimed is None:
            # A branch may have written it, or the side of a merge whose manifest was not kept.
            return self._is_named_for_its_memory(path, data) or is_own_note(path, data, self.job.project.id)
        # A claim alone is not enough: a manifest that came with a repository could claim any of its files.
        overwritten_by_hand = output.in_sibyl and sha256(data).hexdigest() not in claimed
        emptied_by_a_crash = not data and not output.is_root
        return is_generated(data) or (bool(claimed) and (overwritten_by_hand or emptied_by_a_crash))

    def avoid(self, displaced: Sequence[str], taken: Set[str]) -> None:
        for path in map(beside, displaced):
            if path.casefold() in taken:
                shown = self.job.output.shown(path)
                message = f"'{shown}' is not memfs's, and stands where the export must write."
                raise MemfsError("output_taken", message, "Move or rename it, then run `memfs export`.")
        self._render(displaced)

    @cached_property
    def from_branches(self) -> dict[str, int]:
        return self._store.branch_notes()

    def may_lack_notes(self) -> bool:
        """Whether a note is missing that the last export or a branch may have written."""
        if self.previous is None:
            return False
        from_branches = self.previous.unseen(self.from_branches)
        paths = [*(self.paths.get(id_) for id_ in from_branches), *(path for path, _ in self.previous.files)]
        return any(path not in self._listing for path in paths)

    def _is_named_for_its_memory(self, path: str, data: bytes) -> bool:
        memory = self._store.get(id_in(data)) if path.startswith(f"{NOTES}/") else None
        if memory is None:
            return False
        is_usual = self.paths.get(memory.id) == path or path in note_paths(memory.stem, memory.id)
        return is_usual or is_named_for(path, memory, self.reader)

    @cached_property
    def reader(self) -> "NoteReader":
        from memfs.outputs.note_edits import NoteReader

        previous = self.previous
        exported = {file_hash for _, file_hash in previous.files} if previous else set()
        written_with = (previous and previous.options) or self.job.options
        return NoteReader(self._store, self.job.project.id, written_with.hydrate, exported)

    def hand_edited(self, owned: Mapping[str, bytes]) -> list[str]:
        """Also fills `readings`, for the notes that are not as the last export left them."""
        edited, previous = [], self.previous
        for path, data in owned.items():
            is_note = path.startswith(f"{NOTES}/")
            memory = self.memory_of(path, data) if is_note else None
            forms = (data, data.replace(b"\r\n", b"\n"))
            if is_note and memory is None and previous and previous.options is None:
                # Sibyl wrote it, and no import took it in.
                edited.append(path)
            elif any(sha256(form).hexdigest() in self._claims.get(path, ()) for form in forms):
                continue
            elif memory and memory.content:
                if not self.shows(memory, data):
                    self.readings[path] = self.read_note(memory, path, data)
            elif not has_conflict_markers(data):
                edited.append(path)
        in_notes = [path for path, reading in self.readings.items() if reading.state == "edited"]
        return sorted([*in_notes, *self._not_gits_own(edited)])

    def memory_of(self, path: str, data: bytes) -> Memory | None:
        """The memory that a note names or, if an edit took that out, the one that has its path."""
        id_ = id_in(data) or self._keys.get(path, "")
        return self._store.get(id_) if id_ else None

    def shows(self, memory: Memory, data: bytes) -> bool:
        """Whether a file is, to the byte, the note of a memory that is recalled."""
        if not memory.recallable:
            return False
        project_id, hydrate = self.job.project.id, self.job.options.hydrate
        return data == render_note(memory, self._store.text(memory), project_id, hydrate=hydrate).encode()

    def read_note(self, memory: Memory, path: str, data: bytes) -> "Reading":
        wanted = self.paths.get(memory.id, path)
        folder = self.job.output.folder
        sides = stages(folder, path) if has_conflict_markers(data) and find_repository(folder) else []
        if sides and was_renamed_twice(path, data):
            sides += removed_by_both(folder)
        is_only_note = wanted == path or wanted not in self._listing
        return self.reader.read(memory, data, is_only_note=is_only_note, sides=sides)

    def _not_gits_own(self, paths: Sequence[str]) -> set[str]:
        """Keep the files that git lacks, since it merges pages into bytes that neither side wrote."""
        folder, previous = self.job.output.folder, self.previous
        repository = find_repository(folder) if paths else None
        merged = bool(repository and (repository.mid_operation() or (previous and previous.unfinished)))
        doubtful = {path for path in paths if merged or path not in self._claims}
        if repository and doubtful:
            modified = set(Git(folder).files("--modified")).difference(unmerged(folder))
            return set(paths) - (doubtful & (set(Git(folder).files()) - modified))
        return set(paths)

    def holds(self, path: str, data: bytes, ids: Set[str]) -> bool:
        return holds_any(path, data, self.wanted(path), ids)

    def is_recorded(self, digest: str) -> bool:
        if (job := self.job).notes_only:
            return False
        without_note = {id_: number for id_, number in self.from_branches.items() if id_ not in self.paths}
        self._manifest = finished_manifest(
            job.project, job.options, self.summary, self._hashes, digest, self._displaced, without_note
        )
        return self._manifest == read_if_present(f"{job.output.folder}/{MANIFEST}")

    @contextmanager
    def recording(self, plan: OutputPlan) -> Iterator[None]:
        output, manifest = plan.output, f"{plan.output.folder}/{MANIFEST}"
        if plan.writes or plan.removals:
            # Claim both the old bytes and the new, so that the next export can finish what a kill leaves.
            old = {(path, claimed) for path in plan.outgoing for claimed in self._claims.get(path, ())}
            # A note that was typed over whole is told from a person's own file by a hash that is not claimed.
            unedited = [p for p in plan.outgoing.keys() - plan.hand_edited if is_generated(plan.outgoing[p])]
            old |= {(path, sha256(plan.outgoing[path]).hexdigest()) for path in unedited}
            interim = interim_manifest(plan.project.id, plan.options, [*self._hashes.items(), *old])
            os.makedirs(output.folder, exist_ok=True)
            replace_file(manifest, interim, durable=True)
        yield
        os.makedirs(f"{output.folder}/{NOTES}", exist_ok=True)
        if not plan.current:
            replace_file(manifest, self._manifest, self.mode, durable=True)
        clear_notice(output)
        if output.in_project and not output.in_sibyl and not output.is_root:
            for name, data in _COMPANIONS.items():
                add_file(f"{output.folder}/{name}", data)
        self.save_hints()

    def release(self) -> None:
        folder = self.job.output.folder
        clear_notice(self.job.output)
        for name, data in _COMPANIONS.items():
            if not os.path.islink(f"{folder}/{name}") and read_if_present(f"{folder}/{name}") == data:
                self.remove(name)
        self.remove(MANIFEST)
        with suppress(OSError):
            os.rmdir(f"{folder}/{NOTES}")

    def save_hints(self) -> None:
        self._known.save(self._hashes)


prepare = ByManifest


def _usable_manifest(job: Job, *, populated: bool) -> Manifest | None:
    """Read the folder's manifest, and refuse a folder that is not this project's export unless forced."""
    output, project, force = job.output, job.project, job.force
    try:
        manifest = output.manifest()
    except ValueError as error:
        if force and output.in_sibyl:
            return None
        hint = (
            "Run `memfs export --force`." if output.in_sibyl else "Delete it, or choose another `--output`."
        )
        message = f"'{output.shown(MANIFEST)}' is not the manifest of an export: {error}."
        raise MemfsError("bad_manifest", message, hint) from None
    if not force and manifest is None and populated:
        hint = "Choose an empty folder, or pass --force to `memfs export` to write beside them."
        raise MemfsError("not_an_export", f"'{output.shown('.')}' holds files and is not an export.", hint)
    if not force and manifest and not manifest.conflicted and manifest.project_id != project.id:
        message = f"'{output.shown('.')}' holds the export of another project, {manifest.project_id}."
        raise MemfsError("other_project", message, "Pass --force to `memfs export` to replace it.")
    return manifest


class KnownNotes:
    """The hash that rendering last gave each note. A file that has it needs no rendering."""

    def __init__(self, job: Job, store: Store, notes: Sequence[Memory], paths: Mapping[str, str]) -> None:
        """`paths` has the path of each note, by id."""
        self._cache = store.cache
        self._memo = f"notes {short_digest(job.output.name)}" if job.output.in_project else ""
        self._manner = f"{RENDERER_VERSION} {job.project.id} {job.options.hydrate}"
        self._keys = {paths[note.id]: _key(note) for note in notes} if self._memo else {}
        manner, hashes = self._cache.memo(self._memo) or ("", {})
        self._hashes: dict[str, str] = hashes if manner == self._manner else {}

    def get(self, path: str) -> str | None:
        return self._hashes.get(self._keys.get(path, ""))

    def save(self, hashes: Mapping[str, str]) -> None:
        """Save the hash of each note, given by path, if enough of them are new."""
        if sum(key not in self._hashes for key in self._keys.values()) >= _WORTH_NOTING:
            known = {key: hashes[path] for path, key in self._keys.items()}
            self._cache.set_memos({self._memo: [self._manner, known]}, volatile=False)


def _key(note: Memory) -> str:
    """A key made of all that a note's bytes depend on, and none of its text."""
    return f"{note.content[:24]} {note.type} {note.timestamp} {note.diverged} {note.pinned}"
