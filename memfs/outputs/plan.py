"""The plan for an output of any format, and what the planner needs to know of a format."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence, Set
from contextlib import AbstractContextManager, nullcontext
from typing import NamedTuple, cast

from memfs.outputs.options import Options
from memfs.outputs.output import Output
from memfs.outputs.pages import Project
from memfs.outputs.selection import MemorySource, Selection
from memfs.store.objects import Objects
from memfs.store.settings import Settings
from memfs.system.files import TEMPORARY, remove_file, replace_file

# A file's bytes, or what makes them from its path, so that a large output is never held whole.
Source = bytes | Callable[[str], bytes]


class Job(NamedTuple):
    source: MemorySource
    objects: Objects
    settings: Settings
    output: Output
    options: Options
    # Write to a folder that holds something other than this output.
    force: bool = False
    # Fit a block to its file afresh, even if only the text around it has changed.
    refit: bool = False
    # Take a note's file for right if it has the hash that rendering it last gave.
    quick: bool = False
    # Take a projection's pages for out of date, without rendering them. Such a plan is not for writing whole.
    notes_only: bool = False

    @property
    def project(self) -> Project:
        return Project(self.settings.project_id, self.settings.project_name)


class Coverage(NamedTuple):
    """How much of the store agents' files or a bundle hold. The lists are of ids."""

    memories: int = 0
    shortened: Sequence[str] = ()
    left_out: Sequence[str] = ()
    # Imported from the user's own text that the agent loads too, and so not written a second time.
    already_there: Sequence[str] = ()
    # The file is over the agent's limit, which only the user's own text can bring about.
    oversize: bool = False
    # The bytes of the rule files that have no paths.
    always_loaded: int = 0


class Ownership(ABC):
    """One output's files, and how memfs tells its own from a person's: by a manifest, or by seals."""

    job: Job
    # What should be there, by path, and a summary of it.
    files: dict[str, Source]
    summary: Selection | Coverage
    # The paths at which anything is now.
    present: Collection[str]
    # The permissions of new files.
    mode: int

    def wanted(self, path: str) -> bytes:
        """The bytes that should be at a path; empty if no file should."""
        source = self.files.get(path, b"")
        return source if isinstance(source, bytes) else source(path)

    @abstractmethod
    def read(self, path: str) -> bytes | None:
        """The bytes at a path; None if nothing is there that memfs could have written."""

    def compare(self, path: str) -> tuple[bytes, bool]:
        """The bytes that should be at a path, and whether they are there."""
        data = self.wanted(path)
        return data, data == self.read(path)

    @abstractmethod
    def owns(self, path: str, data: bytes) -> bool:
        """Whether memfs wrote this file, even if a person has changed it since."""

    @abstractmethod
    def avoid(self, displaced: Sequence[str], taken: Set[str]) -> None:
        """Take the `displaced` paths out of `files`. `taken` has the case-folded paths of people's files."""

    @abstractmethod
    def hand_edited(self, owned: Mapping[str, bytes]) -> list[str]:
        """Those of these files that hold text which a person typed."""

    @abstractmethod
    def holds(self, path: str, data: bytes, ids: Set[str]) -> bool:
        """Whether a file holds text of one of these memories."""

    def put(self, path: str) -> None:
        """Write one file. An output can be made again, so this is atomic but not durable."""
        folder = self.job.output.folder
        replace_file(f"{folder}/{path}", self.wanted(path), self.mode, temporary=f"{folder}/{TEMPORARY}")

    def remove(self, path: str) -> None:
        remove_file(f"{self.job.output.folder}/{path}")

    def is_recorded(self, digest: str) -> bool:
        """Whether the record of ownership, if there is one apart from the files, is up to date."""
        return True

    def recording(self, plan: "OutputPlan") -> AbstractContextManager[None]:
        """Keep that record true around the plan's changes, wherever a kill stops them."""
        return nullcontext()

    def release(self) -> None:  # noqa: B027
        """Remove that record, once the files are gone."""

    def save_hints(self) -> None:  # noqa: B027
        """Put in the store's cache what makes the next plan quicker."""


class OutputPlan(NamedTuple):
    """What must change in one output."""

    output: Output
    options: Options
    project: Project
    ownership: Ownership
    # Of all the files that should be there.
    digest: str
    writes: list[str]
    removals: list[str]
    # The present bytes of each file that is to be replaced or removed.
    outgoing: dict[str, bytes]
    # Those of them that hold text which the store may not.
    hand_edited: list[str]
    # Paths that people's own files hold.
    displaced: list[str]
    current: bool
    # Notes that hold an edit which could not be recorded.
    spared: Set[str] = frozenset()

    @property
    def files(self) -> Collection[str]:
        return self.ownership.files.keys()

    @property
    def selection(self) -> Selection:
        """The notes and tasks of a projection."""
        return cast(Selection, self.ownership.summary)

    def mentions(self, ids: set[str]) -> bool:
        """Whether a file that would be replaced holds text of one of these memories."""
        return bool(ids) and any(self.ownership.holds(*file, ids) for file in self.outgoing.items())

    def sparing(self, paths: Set[str]) -> "OutputPlan":
        """The plan that leaves these files as they are."""
        if not paths:
            return self
        writes, removals = (
            [path for path in some if path not in paths] for some in (self.writes, self.removals)
        )
        return self._replace(writes=writes, removals=removals, spared=paths)

    def withdrawal(self) -> "OutputPlan":
        """The plan that takes away all that memfs owns here."""
        owned = set(self.files).difference(self.writes) | self.outgoing.keys()
        return self._replace(writes=[], removals=sorted(owned - self.spared, reverse=True))
