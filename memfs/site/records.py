"""What the site says. `gathering` fills these in, and the templates show them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from memfs.evidence.verdict import Reference
from memfs.memories.drift import Drifted
from memfs.model.content import Content
from memfs.model.memory import Memory
from memfs.model.task import as_task
from memfs.model.text import preview
from memfs.site.diffs import Line

_LINE_CHARS = 200
# Why something needs a person, in the order of the front page.
CODE, OBJECTION, PROPOSAL, OVERDUE, DIVERGED = "code", "objection", "proposal", "overdue", "diverged"
NEEDS = {
    CODE: "Code has changed",
    OBJECTION: "Objections",
    PROPOSAL: "Waiting proposals",
    OVERDUE: "Past review date",
    DIVERGED: "Changed on two branches",
}


class Step(NamedTuple):
    """A revision, and who made it."""

    number: int
    time: str
    actor: str
    action: str
    reason: str = ""
    diff: Sequence[Line] = ()
    # It dates from before the memory was last restored, so its reason and earlier text are left out.
    withheld: bool = False
    # If it began as a proposal, `actor` proposed it.
    applied_by: str = ""


class Replaced(NamedTuple):
    id: str
    diff: Sequence[Line]


class Entry(NamedTuple):
    """A memory or a task."""

    memory: Memory
    text: Content
    summary: str
    # "current", "task" or "retired".
    state: str
    needs: Sequence[str]
    unreviewed: bool
    references: Sequence[Reference]
    drifts: Sequence[Drifted]
    # Each drift in words.
    changes: Sequence[str]
    # Newest first.
    steps: Sequence[Step]
    replaces: Sequence[Replaced]
    # The ids of the open proposals that would change it.
    proposals: Sequence[str]

    @property
    def id(self) -> str:
        return self.memory.id

    @property
    def title(self) -> str:
        return self.text.title

    @property
    def changed(self) -> str:
        """When it last changed. An import keeps the date of its file."""
        latest = self.steps[0]
        return (latest.action == "import" and self.memory.timestamp) or latest.time

    @property
    def what_changed(self) -> str:
        """The worst change to its code, in a line. "" if there is none."""
        more = f", and {len(self.changes) - 1:,} more" if len(self.changes) > 1 else ""
        return preview(self.changes[0], _LINE_CHARS) + more if self.changes else ""

    @property
    def status(self) -> str:
        """A task's status, or why a memory is out of use. "" for one that is in use."""
        if self.state == "task":
            return as_task(self.memory, self.text).status
        return self.memory.status if self.state == "retired" else ""


class Proposal(NamedTuple):
    """An open proposal. One that is about withheld text has no title, text, reason or diff."""

    memory: Memory
    action: str
    # Who proposed it, when and why.
    made: Step
    title: str
    text: Content
    summary: str = ""
    needs: Sequence[str] = (PROPOSAL,)
    # The memories that it would change, and how.
    targets: Sequence[str] = ()
    diffs: Sequence[Sequence[Line]] = ()
    outdated: bool = False
    withheld: bool = False

    @property
    def id(self) -> str:
        return self.memory.id

    @property
    def state(self) -> str:
        return "proposed"


class Site(NamedTuple):
    name: str
    date: str
    # The branch and the commit that were checked out, or "".
    branch: str
    commit: str
    # By id, the most recently changed first.
    memories: Mapping[str, Entry]
    # By id, the oldest first.
    proposals: Mapping[str, Proposal]
    # For each of `NEEDS`, the most pressing first.
    attention: Mapping[str, Sequence[Entry | Proposal]]
    files: Sequence[str]
    # The ids of all the records of which it has any text.
    holds: set[str]

    @property
    def everything(self) -> list[Entry | Proposal]:
        return [*self.memories.values(), *self.proposals.values()]
