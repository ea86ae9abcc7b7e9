"""The repository's folders, by how many memories are about each and how many of those are stale."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from posixpath import basename, dirname
from typing import NamedTuple

from memfs.memories.drift import starting_with
from memfs.model.globs import UNSPECIFIC, literal_start, longest_literal, matches
from memfs.site.records import Entry

_MAX_DEPTH = 8


class Place(NamedTuple):
    """Code that a memory is about: one of its paths and globs, or a file or folder that its text names."""

    path: str
    # A path covers all below it. A mere mention of `src` says nothing of the folders in `src`.
    is_pattern: bool


class Folder(NamedTuple):
    path: str
    files: int
    memories: int
    # Those whose code in this folder has changed.
    stale: int
    children: Sequence["Folder"]

    @property
    def name(self) -> str:
        return basename(self.path)


def places_of(entry: Entry) -> set[Place]:
    if entry.state != "current":
        return set()
    patterns = {Place(path, True) for path in entry.text.paths if path not in UNSPECIFIC}
    return (
        patterns | {Place(each.path, False) for each in entry.references if each.path} | stale_places(entry)
    )


def stale_places(entry: Entry) -> set[Place]:
    return {Place(each.path, False) for each in entry.drifts if each.path}


class Coverage:
    def __init__(self, files: Sequence[str], entries: Iterable[Entry]) -> None:
        """`files` are in order."""
        self._files = files
        self._sizes = Counter[str]()
        for folder, count in Counter(map(dirname, files)).items():
            self._sizes.update(dict.fromkeys(_ancestors(folder), count))
        self._by_name = defaultdict(list)
        for file in files:
            for name in {*file.split("/")}:
                self._by_name[name].append(file)
        about = [(frozenset(places_of(entry)), frozenset(stale_places(entry))) for entry in entries]
        # A folder that is gone stays in the picture while memories are about it.
        for place in {place for _, stale in about for place in stale}:
            start = literal_start(place.path)
            folder = dirname(start) if start == place.path else start
            if gone := next((each for each in _ancestors(folder) if not self._sizes[each]), None):
                self._sizes[gone] = 0
        # For each place, the folders that it counts for.
        self.folders = {
            place: self._folders(place) for place in sorted({p for each, _ in about for p in each})
        }
        self._memories = self._count(places for places, _ in about)
        self._stale = self._count(stale for _, stale in about)
        self._children = defaultdict(list)
        for folder in self._sizes.keys() - {""}:
            self._children[dirname(folder)].append(folder)

    def tree(self, path: str = "") -> Folder:
        """Describe a folder and those in it, the best covered first. One with no memory is not opened."""
        below = self._children[path] if self._memories[path] or not path else []
        children = sorted(map(self.tree, below), key=lambda each: (-each.memories, -each.files, each.path))
        return Folder(path, self._sizes[path], self._memories[path], self._stale[path], children)

    def _count(self, groups: Iterable[frozenset[Place]]) -> Counter[str]:
        counts = Counter[str]()
        for places, count in Counter(groups).items():
            counts.update(
                dict.fromkeys({folder for place in places for folder in self.folders[place]}, count)
            )
        return counts

    def _folders(self, place: Place) -> set[str]:
        inner = {literal_start(place.path) if place.is_pattern else place.path}
        for file in self._candidates(place.path) if place.is_pattern else ():
            if dirname(file) not in inner and matches(place.path, file):
                inner.add(dirname(file))
        return {each for folder in inner for each in _ancestors(folder) if each in self._sizes}

    def _candidates(self, pattern: str) -> Sequence[str]:
        start = literal_start(pattern)
        if start and "/" not in pattern.rstrip("/"):
            # A bare name matches at any depth.
            return self._by_name.get(start, ())
        below = starting_with(self._files, start)
        piece = longest_literal(pattern)
        return [file for file in below if piece in file]


def _ancestors(path: str) -> Iterator[str]:
    """Yield the root, which is "", each folder on the way to a path, and the path."""
    parts = path.split("/")[:_MAX_DEPTH] if path else []
    return ("/".join(parts[:depth]) for depth in range(len(parts) + 1))
