"""What the code says of a memory."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from memfs.model.text import flatten

_DESCRIBED = 2
INCIDENTAL = ", though it keeps the names and numbers that the memory gives"

State = Literal["holds", "changed", "gone"]
Evidence = Literal["holds", "changed", "gone", "none"]
# "one_definition" is one of several with its name. A "name" is in use, but not defined in one place.
Kind = Literal["definition", "one_definition", "name", "file", "folder", "setting"]


class Reference(NamedTuple):
    """A file, folder or identifier that a memory names, as it stands now."""

    name: str
    kind: Literal["definition", "name", "file", "folder"]
    state: State
    # Where it is, or where it was if it is gone and that is still known.
    path: str | None = None
    line: int | None = None
    # Of a changed definition: its first line, and the words of the memory that it no longer has.
    now: str | None = None
    lost: Sequence[str] = ()
    # A function or type has changed in a way that the memory does not speak of. Readers are told, but it is
    # seldom worth stopping whoever made the change.
    incidental: bool = False

    @property
    def where(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path or ""

    def describe(self) -> str:
        """Say what is wrong with it."""
        if self.state == "gone":
            is_elsewhere = self.path and self.kind in ("definition", "name")
            return f"`{self.name}` is gone" + (f" from {self.where}" if is_elsewhere else "")
        if self.lost and self.now is None:
            return f"`{self.name}` no longer has {', '.join(self.lost)} ({self.where})"
        return f"`{self.name}` has changed ({self.where})" + (f", now `{self.now}`" if self.now else "")


class Cause(NamedTuple):
    """A broken reference, and the line of its file at which a change broke it."""

    reference: Reference
    # None if the whole file went.
    line: int | None = None
    removed: str | None = None
    added: str | None = None

    @property
    def placed(self) -> Reference:
        """The reference, at the line that broke it."""
        return self.reference._replace(line=self.line)


class Verdict(NamedTuple):
    references: Sequence[Reference] = ()
    # The commit that the code is compared with. None if that is the code as the memory's writer saw it.
    since: str | None = None
    # That commit is only the oldest of a shallow clone, so earlier changes are not seen.
    shallow: bool = False

    @property
    def broken(self) -> list[Reference]:
        """The references that no longer hold, worst first."""
        return sorted((each for each in self.references if each.state != "holds"), key=severity)

    @property
    def evidence(self) -> Evidence:
        if broken := self.broken:
            return broken[0].state
        return "holds" if self.references else "none"


def severity(reference: Reference) -> tuple[bool, bool, bool]:
    return reference.state != "gone", reference.incidental, not reference.lost


def summary(broken: Sequence[Reference]) -> str:
    """Say on one line what is wrong with the first few references."""
    more = f"; and {len(broken) - _DESCRIBED} more" if len(broken) > _DESCRIBED else ""
    return flatten("; ".join(each.describe() for each in broken[:_DESCRIBED])) + more
