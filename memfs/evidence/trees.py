"""The project's files, in the work tree or at a commit, searched for names. Ignored files are never read."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise

from memfs.evidence.definitions import Definition, find_definitions
from memfs.system.files import read_file
from memfs.system.git import Git

# A path, and git's name for its bytes. That is "" for the file in the work tree.
Version = tuple[str, str]

_LARGEST_FILE = 512 * 1024
# Git searches once for each name, so beyond this many it is faster to split each file into words.
_GREPPED_NAMES = 24
_BLOBS_AT_ONCE = 2000
_OUTSIDE_STORE = ("--", ".", ":(exclude).sibyl")
# A name that only prose, data or generated files have is not in the code.
_is_not_code = re.compile(
    r"\.(md|mdc|mdx|markdown|rst|txt|adoc|jsonl|csv|tsv|log|svg|snap|map|lock|sum|tsbuildinfo|patch|diff|min\.js|min\.css"
    r"|png|jpe?g|gif|ico|pdf|gz|zip|woff2?)$|[-.]lock\.\w+$|(^|/)(node_modules|vendor|third_party)/",
    re.IGNORECASE,
).search
_TO_WORDS = bytes(
    byte if byte > 127 or chr(byte).isalnum() or chr(byte) == "_" else 32 for byte in range(256)
)


class Codebase:
    """Searches a project for a fixed set of names, reading each version of a file once."""

    def __init__(self, root: str, names: Collection[str], *, quick: bool = False) -> None:
        """A `quick` search spares listing the files, and may miss one that is both tracked and ignored."""
        self.root = root
        self._quick = quick
        # A partial clone would otherwise fetch what it lacks.
        self.git = Git(root, "-c", "protocol.allow=never", environment={"GIT_NO_LAZY_FETCH": "1"})
        self._names = set(names)
        self._words = {part.encode() for name in names for part in name.split("-")}
        self._holders: dict[bytes, list[Version]] = defaultdict(list)
        self._unsearched: set[Version] = set()
        self._searched: set[Version] = set()
        self._blobs: dict[str, bytes] = {}
        self._held: dict[Version, set[bytes]] = {}
        self._definitions: dict[Version, dict[str, list[Definition]]] = {}
        self._past_paths: set[str] = set()
        self.work_tree = Tree(self, {})

    @cached_property
    def listed(self) -> dict[str, str]:
        """Map each path that git would commit to its tag: "?" if untracked, "S" if not checked out."""
        # The pathspec alone would not keep git from walking through the store.
        listing = self.git.run("ls-files", "-ztco", "--exclude-standard", "-x", "/.sibyl", *_OUTSIDE_STORE)
        return {line[2:]: line[0] for line in os.fsdecode(listing).split("\0")[:-1]}

    def trees_at(self, commits: Sequence[str]) -> Iterator["Tree"]:
        """Yield the tree of each commit. Give them in order of time: each is read as a change of the last."""
        if not commits:
            return
        raw = ("-r", "-z", "--raw", "--no-abbrev", "--no-renames", "--relative", "--ignore-submodules")
        first = os.fsdecode(self.git.run("diff-index", *raw, commits[0], *_OUTSIDE_STORE)).split("\0")[:-1]
        steps = [{path: None for path, tag in self.listed.items() if tag == "?"} | _changes(first, side=2)]
        pairs = "".join(f"{older} {newer}\n" for newer, older in pairwise(commits)).encode()
        if pairs:
            listing = self.git.run("diff-tree", "--stdin", "--always", *raw, *_OUTSIDE_STORE, stdin=pairs)
            fields = iter(os.fsdecode(listing).split("\0")[:-1])
            for field in fields:
                if field.startswith(":"):
                    steps[-1] |= _changes([field, next(fields)], side=3)
                else:
                    steps.append({})
        versions = {(path, blob) for step in steps for path, blob in step.items() if blob}
        self._unsearched |= {each for each in versions - self._searched if not _is_not_code(each[0])}
        self._past_paths |= {path for path, _ in versions}
        self.__dict__.pop("places", None)
        differences: dict[str, str | None] = {}
        for step in steps:
            differences = differences | step
            yield Tree(self, differences)

    @cached_property
    def places(self) -> "Places":
        return Places({*self.listed, *self._past_paths})

    def is_ignored_folder(self, path: str) -> bool:
        return os.path.isdir(f"{self.root}/{path}") and bool(self.git.ignored([f"{path}/"]))

    def read(self, version: Version) -> bytes:
        """Read a file. One that is missing, too large or not text is empty."""
        path, blob = version
        data = b""
        if blob:
            if blob not in self._blobs:
                self._blobs[blob] = self.git.objects([blob])[0] or b""
            data = self._blobs[blob]
        else:
            with suppress(OSError):
                data = read_file(f"{self.root}/{path}", _LARGEST_FILE)
        return b"" if len(data) > _LARGEST_FILE or b"\0" in data[:8000] else data

    def fetch(self, versions: Iterable[Version]) -> None:
        """Get these from git in one go, ahead of reading them."""
        blobs = [*{blob for _, blob in versions if blob and blob not in self._blobs}]
        self._blobs |= {blob: data or b"" for blob, data in zip(blobs, self.git.objects(blobs), strict=True)}

    def text(self, version: Version) -> str:
        return self.read(version).decode("utf-8-sig", errors="replace")

    def holders(self, name: str) -> list[Version]:
        """Find the versions of code files that have the name as a word, or all the parts of a dashed one."""
        self._search()
        parts = [part.encode() for part in name.split("-")]
        rarest = min((self._holders[part] for part in parts), key=len)
        return [each for each in rarest if self._held[each].issuperset(parts)] if parts[1:] else rarest

    def definitions(self, version: Version, name: str) -> list[Definition]:
        if version not in self._definitions:
            held = self._held.get(version) or self._words_in(version)
            names = self._names.intersection(map(bytes.decode, held))
            self._definitions[version] = (
                find_definitions(version[0], self.text(version), names) if names else {}
            )
        return self._definitions[version].get(name, [])

    def _words_in(self, version: Version) -> set[bytes]:
        return self._words.intersection(self.read(version).translate(_TO_WORDS).split())

    @cached_property
    def _work_tree_candidates(self) -> list[Version]:
        paths: Iterable[str]
        if len(self._names) > _GREPPED_NAMES:
            paths = self.listed
        elif self._quick:
            paths = self._grep("--untracked")
        else:
            paths = {*self._grep(), *(path for path, tag in self.listed.items() if tag == "?")}
        return [(path, "") for path in paths if not _is_not_code(path)]

    def _grep(self, *options: str) -> list[str]:
        grep = ("grep", "-lzIF", "--no-color", "--no-full-name", "--no-recurse-submodules", "-f", "-")
        # A project may have more notes than code, and what they hold would be dropped anyway.
        places = (*_OUTSIDE_STORE, ":(exclude)*.md")
        return self.git.fields_or_empty(*grep, *options, *places, stdin="\n".join(self._names).encode())

    def _search(self) -> None:
        if not self._searched:
            self._unsearched.update(self._work_tree_candidates)
        waiting, self._unsearched = sorted(self._unsearched), set()
        for start in range(0, len(waiting), _BLOBS_AT_ONCE):
            batch = waiting[start : start + _BLOBS_AT_ONCE]
            self.fetch(batch)
            for version in batch:
                if held := self._words_in(version):
                    self._held[version] = held
                for word in held:
                    self._holders[word].append(version)
        self._searched.update(waiting)


def _changes(fields: Sequence[str], side: int) -> dict[str, str | None]:
    """Read one side of git's raw diff: each path's blob, or None where it has no such file."""
    blobs = (field.split(" ")[side] for field in fields[::2])
    return {path: blob if blob.strip("0") else None for path, blob in zip(fields[1::2], blobs, strict=True)}


class Places:
    """Paths, by their last part and by their folder."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.files_named: dict[str, list[str]] = defaultdict(list)
        self.files_in: dict[str, list[str]] = defaultdict(list)
        for path in paths:
            folder, _, name = path.rpartition("/")
            self.files_named[name].append(path)
            self.files_in[folder].append(path)
        # Each folder's own path and those below it, where they hold files.
        self.folders_in: dict[str, list[str]] = defaultdict(list)
        for folder in self.files_in:
            above = folder
            while above:
                self.folders_in[above].append(folder)
                above = above.rpartition("/")[0]
        self.folders_named: dict[str, list[str]] = defaultdict(list)
        for folder in self.folders_in:
            self.folders_named[folder.rpartition("/")[2]].append(folder)


class Tree:
    """The files at one time, as their differences from the work tree: a blob, or None for no such file."""

    def __init__(self, code: Codebase, differences: dict[str, str | None]) -> None:
        self.code = code
        self.differences = differences

    def version(self, path: str) -> Version:
        return path, self.differences.get(path) or ""

    def has_file(self, path: str) -> bool:
        if path in self.differences:
            return self.differences[path] is not None
        tag = self.code.listed.get(path)
        return tag == "S" or (tag is not None and os.path.lexists(f"{self.code.root}/{path}"))

    def files_below(self, folder: str) -> Iterator[str]:
        places = self.code.places
        inner = places.folders_in.get(folder, ())
        return (path for each in inner for path in places.files_in[each] if self.has_file(path))

    def has_folder(self, path: str) -> bool:
        return any(self.files_below(path))

    def holders(self, name: str) -> list[str]:
        """Find the code files that have the name."""
        now = self.differences.get
        return sorted(path for path, blob in self.code.holders(name) if now(path, "") == blob)

    def definitions(self, path: str, name: str) -> list[Definition]:
        is_absent = self.differences.get(path, "") is None
        return [] if is_absent else self.code.definitions(self.version(path), name)

    def text(self, path: str) -> str:
        return "" if self.differences.get(path, "") is None else self.code.text(self.version(path))
