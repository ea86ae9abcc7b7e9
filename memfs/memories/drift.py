"""Memories whose code has moved on since they were written."""

import os
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from shlex import quote
from typing import Literal, NamedTuple, get_args

from memfs.core.anchors import line_hashes, surviving
from memfs.core.suspects import Remedies, made_false_since, remedies
from memfs.core.view import View
from memfs.evidence import index
from memfs.evidence.lines import ABSENT, path_key
from memfs.evidence.verdict import INCIDENTAL, Reference
from memfs.model.globs import literal_start, longest_literal, matches
from memfs.store.at_ref import fork_point
from memfs.store.log import latest_anchors
from memfs.store.query import Query
from memfs.store.store import PROJECT, Store
from memfs.system.files import path_as_text
from memfs.system.git import Git, find_repository

# Worst first.
Change = Literal["gone", "deleted", "changed", "rewritten", "no_match", "renamed"]

# A file is the same one while this share of its lines is there.
_SAME = 0.5
_RENAME_CANDIDATES = 2000
_DESCRIPTIONS = {
    "deleted": "was deleted",
    "rewritten": "was largely rewritten",
    "no_match": "matches nothing",
}


class Drifted(NamedTuple):
    id: str
    title: str
    scope: str
    path: str
    change: Change
    renamed_to: str | None
    # The command that settles it.
    remedy: str
    # For "gone" and "changed": the code that the text names.
    reference: Reference | None = None
    # All the ways to settle it, unless `remedy` is the plain one, as after a rename.
    remedies: Remedies | None = None

    @property
    def is_incidental(self) -> bool:
        return bool(self.reference and self.reference.incidental)

    def describe(self) -> str:
        """Say what has happened to the code."""
        if self.reference:
            return self.reference.describe() + (INCIDENTAL if self.is_incidental else "")
        return f"{self.path} {_DESCRIPTIONS.get(self.change) or f'is now {self.renamed_to}'}"


def find_drift(view: View, base: str | None = None, *, scope: str | None = None) -> list[Drifted]:
    """Find the memories that have drifted, worst first or, with `base`, those that this branch made drift."""
    if base is not None:
        suspects = made_false_since(view, fork_point(view.checkout.root, base)[1], scope=PROJECT)
        return [
            _of_reference(each.id, each.title, each.scope, cause.placed, each.remedies)
            for each in suspects
            for cause in each.causes
        ]
    tree = _Tree(view.checkout.root)
    by_memory: dict[str, list[Drifted]] = defaultdict(list)
    for store, query in view.subsets(index.CHECKED, scope):
        # A mounted store's paths belong to no one project.
        for found in (
            () if store.key else (*_drift_in(view, store, query, tree), *_broken_in(view, store, query))
        ):
            by_memory[found.id].append(found)
    return [found for some in sorted(by_memory.values(), key=_badness) for found in some]


def drifted_ids(view: View) -> list[str]:
    """Find the memories that `find_drift` would for more than an incidental change, without reading them."""
    tree, ids = _Tree(view.checkout.root), set[str]()
    for store, query in view.subsets(index.CHECKED):
        if not store.key:
            ids.update(id_ for id_, *_ in _changed_paths(store, query, tree))
            ids.update(found.id for found in _broken_in(view, store, query) if not found.is_incidental)
    return sorted(ids)


def _badness(drifts: Sequence[Drifted]) -> tuple[tuple[bool, int], int, str, str]:
    worst = min((each.is_incidental, get_args(Change).index(each.change)) for each in drifts)
    return worst, -len(drifts), drifts[0].title, drifts[0].id


def _broken_in(view: View, store: Store, query: Query) -> Iterator[Drifted]:
    root = view.checkout.root
    for memory, checked in index.all_current(root, store, query):
        for reference in checked.verdict.broken:
            # `_drift_in` answers for the memory's paths.
            if reference.kind != "file" or not {reference.name, reference.path} & {*memory.paths}:
                how = remedies(root, store, view.text(store, memory))
                yield _of_reference(memory.id, memory.title, store.scope, reference, how)


def _of_reference(id_: str, title: str, scope: str, reference: Reference, how: Remedies) -> Drifted:
    return Drifted(
        id=id_,
        title=title,
        scope=scope,
        path=reference.path or "",
        change="gone" if reference.state == "gone" else "changed",
        renamed_to=None,
        remedy=how.confirm,
        reference=reference,
        remedies=how,
    )


def matching_nothing(root: str, paths: Iterable[str]) -> set[str]:
    """Find which of these paths and globs match no file of the project."""
    tree = _Tree(root)
    return {path for path in paths if tree.change(path, None)[0]}


def project_files(root: str) -> list[str]:
    """List the project's files in order, less those that git ignores."""
    if find_repository(root):
        listed = Git(root).unignored_files(":!.sibyl")
        return sorted({*map(path_as_text, listed)})
    found = []
    for folder, inner, names in os.walk(root):
        inner[:] = [name for name in inner if name not in (".sibyl", "node_modules", ".venv")]
        found += [path_as_text(os.path.relpath(f"{folder}/{name}", root)) for name in names]
    return sorted(found)


def starting_with(files: Sequence[str], start: str) -> Sequence[str]:
    """Narrow what `project_files` lists to the paths that start so."""
    return files[bisect_left(files, start) : bisect_left(files, f"{start}\U0010ffff")]


def _changed_paths(store: Store, query: Query, tree: "_Tree") -> list[tuple[str, str, Change, str | None]]:
    """Find each path that has drifted: its memory's id, the path, how it changed, and any new path."""
    about = store.labels_of("path", query)
    anchors = latest_anchors(store, None) if about else {}
    changes = [
        (id_, path, *tree.change(path, anchors[id_].get(path_key(path)) if id_ in anchors else None))
        for id_, path in sorted(about)
    ]
    # One glob among several may well match nothing, as in a rule for every kind of script.
    accounted_for = {id_ for id_, _, change, _ in changes if change not in ("no_match", "deleted")}
    drifts = []
    for id_, path, change, new_path in changes:
        if change and (change != "no_match" or id_ not in accounted_for):
            drifts.append((id_, path, change, new_path))
        if change == "no_match":
            accounted_for.add(id_)
    return drifts


def _drift_in(view: View, store: Store, query: Query, tree: "_Tree") -> Iterator[Drifted]:
    drifts = _changed_paths(store, query, tree)
    memories = store.get_many({id_ for id_, *_ in drifts})
    for id_, path, change, new_path in drifts:
        if memory := memories.get(id_):
            remedy = _remedy(id_, memory.paths, path, change, new_path)
            how = None
            if change in ("deleted", "no_match"):
                # The path may be mistyped or have moved, and the memory still be true.
                how = remedies(view.checkout.root, store, view.text(store, memory))
                how = how._replace(revise=_repointing(id_, memory.paths, path, "NEW"))
            yield Drifted(id_, memory.title, store.scope, path, change, new_path, remedy, remedies=how)


def _remedy(id_: str, paths: Sequence[str], path: str, change: Change, new_path: str | None) -> str:
    if new_path:
        return _repointing(id_, paths, path, new_path)
    return f"memfs correct {id_} --action {'confirm' if change == 'rewritten' else 'stale'}"


def _repointing(id_: str, paths: Sequence[str], old: str, new: str) -> str:
    listed = " ".join(f"--path={quote(new if each == old else each)}" for each in paths)
    return f"memfs correct {id_} --action revise {listed}"


class _Tree:
    """The project's files as they are now, each read at most once."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._lines = cache(lambda path: line_hashes(root, path))
        self.change = cache(self._change)

    def _change(self, path: str, anchor: str | None) -> tuple[Change | None, str | None]:
        if anchor == ABSENT:
            return None, None
        if anchor is None:
            return None if self._covers_something(path) else "no_match", None
        if (lines := self._lines(path)) is not None:
            return None if surviving(anchor, lines) >= _SAME else "rewritten", None
        if os.path.lexists(f"{self._root}/{path}"):
            return None, None
        new_path = self._successor(path, anchor)
        return "renamed" if new_path else "deleted", new_path

    @cached_property
    def _files(self) -> list[str]:
        return project_files(self._root)

    def _covers_something(self, pattern: str) -> bool:
        if os.path.lexists(f"{self._root}/{pattern}"):
            return True
        start = literal_start(pattern) if "/" in pattern.rstrip("/") else ""
        if not os.path.isdir(f"{self._root}/{start.rpartition('/')[0]}"):
            return False
        # With no folder to narrow the search to, rule out at one stroke what no name could match.
        if not start and longest_literal(pattern) not in self._all_names:
            return False
        below = starting_with(self._files, start)
        return any(matches(pattern, file) and os.path.lexists(f"{self._root}/{file}") for file in below)

    @cached_property
    def _all_names(self) -> str:
        return "\n".join(self._files)

    def _successor(self, path: str, anchor: str) -> str | None:
        name, extension, folder = (
            os.path.basename(path),
            os.path.splitext(path)[1],
            os.path.dirname(path).lstrip("/"),
        )
        alike = [file for file in self._files if file.endswith(extension)] if anchor else []
        alike.sort(key=lambda file: (os.path.basename(file) != name, os.path.dirname(file) != folder))
        shares = {file: surviving(anchor, self._lines(file) or set()) for file in alike[:_RENAME_CANDIDATES]}
        best = max(shares, key=shares.__getitem__, default=None)
        return best if best and shares[best] > _SAME else None
