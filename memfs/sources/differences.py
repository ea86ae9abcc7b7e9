"""Comparing the followed files with the project's store, and planning what would make the store agree."""

import os
import stat
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from memfs.core.checkout import Checkout
from memfs.errors import MemfsError
from memfs.govern import gate
from memfs.model.content import can_be_followed
from memfs.model.memory import Memory
from memfs.model.operation import FOLLOW, FOLLOWS
from memfs.model.plan import Edit, Plan
from memfs.sources import merging
from memfs.sources.collection import settle
from memfs.sources.committed import WorkTree
from memfs.sources.departures import moved_sources
from memfs.sources.earlier import RecordState, followed_sources, record_states
from memfs.sources.following import REFUSED, SourceChange, Watched
from memfs.sources.locating import Source, SourceFile, gather, is_unfollowed
from memfs.sources.planning import ImportPlanner, Planned
from memfs.sources.records import Record, read_records
from memfs.sources.watching import places_to_watch
from memfs.store import log
from memfs.store.origins import ids_by_origin, states_by_origin, vanished_from
from memfs.store.query import Query
from memfs.store.store import PROJECT
from memfs.system.files import inside, path_from_text
from memfs.system.parallel import parallel_map

# What other records have made of a memory is known only once they are all read.
_SUPERSEDED = Query(statuses=["superseded"], labels={"document": None})


class Difference(NamedTuple):
    change: SourceChange
    edit: Edit
    # Every file that had a say in it is as HEAD has it.
    is_committed: bool
    # They are as merged too, and so is all that the edit builds on.
    is_reviewed: bool


class Differences(NamedTuple):
    differences: list[Difference]
    # One for each difference, and one for each new record that was refused.
    changes: list[SourceChange]
    # The memories that are followed now, though no operation says so yet.
    unmarked: list[str]
    watched: Watched
    # The answer depends on what git ignores, has committed or has merged.
    asked_git: bool


def find_differences(checkout: Checkout) -> Differences:
    """Where git will not say which files it ignores, there are none."""
    comparison = _Comparison(checkout)
    try:
        differences, refused = comparison.plan()
    except MemfsError as error:
        if not error.code.startswith("git_"):
            raise
        differences, refused = [], []
    changes = sorted({*refused, *(each.change for each in differences)}, key=str)
    asked_git = comparison.asked_git
    watched = places_to_watch(checkout, comparison.sources, comparison.located, with_git=asked_git)
    return Differences(differences, changes, comparison.unmarked(differences), watched, asked_git)


def plans_of(differences: Sequence[Difference]) -> list[Plan]:
    """Make one plan of what is reviewed, and one of the rest."""
    plans = [
        Plan(FOLLOW, [each.edit for each in differences if each.is_reviewed], cause="reviewed"),
        Plan(FOLLOW, [each.edit for each in differences if not each.is_reviewed], cause="branch"),
    ]
    return [plan._replace(allow_partial=True) for plan in plans if plan.edits]


class _Comparison:
    def __init__(self, checkout: Checkout) -> None:
        self._checkout = checkout
        self._root = checkout.root
        self._store = checkout.project
        self.sources = followed_sources(checkout)
        self._look()
        self.asked_git = len(self._states) < len(self.located.files) or bool(self.located.failed)

    def _look(self) -> None:
        """Find the followed files, and the state of each record in them."""
        settings = self._checkout.settings
        self.located = gather(self._root, [*settings.outputs], self.sources, settings.unfollowed)
        by_source: dict[Source, list[SourceFile]] = defaultdict(list)
        for file in self.located.files:
            if file.default_scope == PROJECT:
                by_source[file.source].append(file)
        self._states: dict[SourceFile, list[RecordState]] = {}
        for source, files in by_source.items():
            self._states.update(zip(files, record_states(self._store, source, files), strict=True))
        self._present = {each.origin for states in self._states.values() for each in states}
        self._ids = ids_by_origin(self._store, self._present)

    def unmarked(self, differences: Sequence[Difference]) -> list[str]:
        origins = (each.origin for states in self._states.values() for each in states if each.is_document)
        ids = {self._ids[origin] for origin in origins if origin in self._ids}
        ids.update(each.edit.revision.memory for each in differences if each.edit.revision.parents)
        return sorted(ids - self._marked(ids) - self._store.erased_ids())

    def _marked(self, ids: Collection[str]) -> set[str]:
        """Find which of these memories an operation says that this project followed."""
        return log.touched_with(self._store, FOLLOWS, self._checkout.settings.project_id, ids)

    def plan(self) -> tuple[list[Difference], list[SourceChange]]:
        """Find the differences, and the new records that were refused."""
        missing = self._missing()
        if moved := self._moved_away(missing):
            self.sources = [*self.sources, *moved]
            self._look()
        records = self._read(self._files_to_read())
        followed = {record.origin for record in records}
        planner = ImportPlanner(self._store, followed=followed)
        gone = planner.prepare(self._root, records, self._present, missing, is_whole=True)
        planned = [each for part in planner.slices() for each in part]
        refusals = dict(self._refusals(records, planner, planned))
        differences = [
            self._revised(record, edit)
            for record, _, edit in planned
            if edit and record.origin not in refusals
        ]
        for memory in gone:
            if self._may_retire(memory):
                path = self._path_of(memory)
                differences.append(self._retired(memory, SourceChange(path, "vanished", True, memory.id)))
        refused = []
        for record, id_, why in refusals.values():
            self.asked_git = True
            earlier = self._store.get(id_)
            change = SourceChange(record.file.name, "refused", True, id_ if earlier else None, why)
            # The text that the store has is no longer the file's, and the file's may not be served.
            if earlier and merging.can_be_retired(earlier):
                differences.append(self._retired(earlier, change))
            else:
                refused.append(change)
        return differences, refused

    @cached_property
    def _tree(self) -> WorkTree:
        self.asked_git = True
        refs = self._checkout.review.refs
        return WorkTree(self._root, refs.merged_commit if refs else "")

    def _missing(self) -> list[Memory]:
        """Find the followed memories whose file, or whose section of it, is gone."""
        roots = [source.name for source in self.sources]
        read = {file.name: file.path for file in self._states}
        missing = []
        for memory in vanished_from(self._store, roots, self._present):
            source = self._store.text(memory).source
            root, path = source.get("root", ""), source.get("path", "")
            if not path or not can_be_followed(root, source.get("format", "")):
                continue
            is_gone = os.access(read[path], os.R_OK) if path in read else not _is_there(self._root, path)
            if is_gone and not is_unfollowed(self._checkout.settings.unfollowed, root, path):
                missing.append(memory)
        return missing

    def _may_retire(self, memory: Memory) -> bool:
        if not merging.can_be_retired(memory):
            return False
        path = self._absolute(self._path_of(memory))
        # What was gone before this project followed it retires nothing.
        is_being_deleted = self._tree.has_changed(path) and not os.path.lexists(path)
        return (is_being_deleted or bool(self._marked([memory.id]))) and not self._tree.leaves_out(path)

    def _moved_away(self, missing: Sequence[Memory]) -> list[Source]:
        texts = [self._store.text(memory) for memory in missing if self._may_retire(memory)]
        followed = {file.name for file in self.located.files}
        return moved_sources(self._root, self.sources, texts, followed) if texts else []

    def _files_to_read(self) -> list[SourceFile]:
        """Choose the files that differ from the store or, if records refer to each other, all of them."""
        known = states_by_origin(self._store, self._present)
        differing, is_linked = [], False
        for file, states in self._states.items():
            changed = [each for each in states if each.is_document and _differs(each, known)]
            if changed:
                differing.append(file)
            is_linked = is_linked or any(each.involves_others for each in states)
            is_linked = is_linked or any(each.has_links for each in changed)
        is_linked = is_linked or any(
            self._store.text(memory).source.get("status") == "superseded"
            for memory in self._store.find(_SUPERSEDED)
        )
        return [*self._states] if is_linked else differing

    def _read(self, files: Sequence[SourceFile]) -> list[Record]:
        records = []
        for (found, _), file in zip(parallel_map(read_records, files), files, strict=True):
            for record in found:
                # A type that was chosen for a source is for its new records. The others have theirs.
                source = file.source._replace(type="") if record.origin in self._ids else file.source
                is_private = record.draft.private and not self._tree.is_committed([file.path])
                if can_be_followed(source.name, record.format) and not is_private:
                    records.append(record._replace(file=file._replace(source=source)))
        return settle(records)

    def _refusals(
        self, records: Sequence[Record], planner: ImportPlanner, planned: Sequence[Planned]
    ) -> Iterator[tuple[str, tuple[Record, str, str]]]:
        """Find, by origin, the records that are too large or that the gate refuses, with an id and why."""
        edits = [each.edit for each in planned if each.edit]
        refused = gate.judge(self._store, Plan(FOLLOW, edits, allow_partial=True), "").refused
        for record, id_, _ in planned:
            if id_ in refused:
                where = gate.describe(refused[id_], record.draft.body_offset)
                yield record.origin, (record, id_, f"{REFUSED}: {where}")
        for record in records:
            if why := planner.too_large.get(record.origin):
                yield record.origin, (record, self._ids.get(record.origin, ""), why)

    def _revised(self, record: Record, edit: Edit) -> Difference:
        memory = self._store.get(edit.revision.memory)
        paths = [*record.paths, *([self._absolute(self._path_of(memory))] if memory else ())]
        change = SourceChange(record.file.name, "changed" if memory else "new", True, edit.revision.memory)
        return self._difference(change, edit, memory, paths)

    def _retired(self, memory: Memory, change: SourceChange) -> Difference:
        paths = map(self._absolute, (change.path, self._path_of(memory)))
        return self._difference(change, merging.retiring_edit(memory), memory, paths)

    def _difference(
        self, change: SourceChange, edit: Edit, memory: Memory | None, paths: Iterable[str]
    ) -> Difference:
        paths = [*paths]
        is_reviewed = self._tree.is_merged(paths) and (
            memory is None or self._checkout.review.stands_reviewed(self._store, memory)
        )
        if memory and memory.withheld:
            # A file's name may be as telling as a title.
            change = change._replace(path=memory.id)
        return Difference(change, edit, self._tree.is_committed(paths), is_reviewed)

    def _path_of(self, memory: Memory) -> str:
        return self._store.text(memory).source.get("path", "")

    def _absolute(self, name: str) -> str:
        return f"{self._root}/{path_from_text(name)}"


def _differs(record: RecordState, known: Mapping[str, str | None]) -> bool:
    # None: it was erased, and no change brings it back.
    imported = known.get(record.origin, "")
    # There are several states once it was removed, or after two clones recorded different ones.
    return imported not in (None, f'["{record.state}"]')


def _is_there(root: str, name: str) -> bool:
    """Whether a file may be at this path. A symlink is none, since it is never read."""
    try:
        return stat.S_ISREG(os.lstat(inside(root, path_from_text(name))).st_mode)
    except (FileNotFoundError, NotADirectoryError, MemfsError):
        return False
    except OSError:
        return True
