"""Telling that a record from a new place is an old memory, so that a move undoes no correction or erasure."""

import os
from collections.abc import Iterator, Mapping, Set
from functools import cached_property

from memfs.model.content import EXTERNAL
from memfs.model.memory import Memory
from memfs.model.text import fingerprint
from memfs.sources.records import Record, origin_of
from memfs.store.origins import ids_by_origin
from memfs.store.query import ERASED
from memfs.store.store import Store
from memfs.system.files import path_as_text, path_from_text
from memfs.system.git import Git, find_repository

# How far back git is asked for renames. A file that moved unchanged is known by its text, however long ago.
_RECENT_COMMITS = "500"


class Moves:
    def __init__(
        self,
        root: str,
        store: Store,
        present: Set[str],
        missing: Set[str],
        *,
        is_whole: bool,
    ) -> None:
        """`present` has the origins being read, and `missing` the ids that are gone.

        `is_whole`: every source is being read, so no other memory's file can have left.
        """
        self._is_whole = is_whole
        self._root = root
        self._store = store
        self._present = present
        self._missing = missing
        self._moved: set[str] = set()

    def earlier(self, record: Record) -> Memory | None:
        for memory in self._candidates(record):
            if memory.erased or (memory.id not in self._moved and self._has_left(memory)):
                self._moved.add(memory.id)
                return memory
        return None

    def _candidates(self, record: Record) -> Iterator[Memory]:
        draft = record.draft
        # An erased memory has no text to compare, but keeps a hash of what its source said.
        if record.state in self._erased:
            yield self._erased[record.state]
        yield from self._store.labelled("fingerprint", fingerprint(draft.title, draft.body))
        for name in earlier_names(self._renames, record.file.name):
            known = ids_by_origin(self._store, [origin_of(record.file.source, name, draft.key)])
            yield from self._store.get_many(known.values()).values()

    def _has_left(self, memory: Memory) -> bool:
        if memory.id in self._missing:
            return True
        origins = memory.links.get("source")
        if not origins or not self._present.isdisjoint(origins):
            return False
        source = self._store.text(memory).source
        # The file of a source that is not in this project cannot be looked for.
        findable = "path" in source and not source.get("root", "").startswith(EXTERNAL)
        return findable and not os.path.lexists(os.path.join(self._root, path_from_text(source["path"])))

    @cached_property
    def _erased(self) -> dict[str, Memory]:
        gone = (memory for memory in self._store.find(ERASED) if "imported" in memory.links)
        return {state: memory for memory in gone for state in memory.links["imported"]}

    @cached_property
    def _renames(self) -> dict[str, str]:
        # Git is slow to say, and a rename matters only for a memory whose file is gone.
        return renames(self._root) if self._missing or self._erased or not self._is_whole else {}


def earlier_names(renamed: Mapping[str, str], name: str) -> Iterator[str]:
    """Go back through a file's names, as `renames` has them."""
    seen = set()
    while (name := renamed.get(name, "")) and name not in seen:
        seen.add(name)
        yield name


def renames(root: str) -> dict[str, str]:
    """Find each file's name before its latest rename, committed or staged."""
    if find_repository(root) is None:
        return {}
    renames = ("-z", "-M", "--diff-filter=R", "--name-status", "--relative")
    git = Git(root)
    commits = git.output_or_empty("rev-list", f"--max-count={_RECENT_COMMITS}", "HEAD", "--") + "\n"
    fields = git.fields_or_empty("diff-index", *renames, "HEAD", "--")
    fields += git.fields_or_empty(
        "diff-tree", "--stdin", "--no-commit-id", "-r", *renames, stdin=commits.encode()
    )
    pairs = [*zip(fields[2::3], fields[1::3], strict=False)]
    return {path_as_text(new): path_as_text(old) for new, old in reversed(pairs)}
