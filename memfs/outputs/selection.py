"""Which memories and tasks go into a projection."""

from collections.abc import Container, Iterable
from typing import NamedTuple, Protocol

from memfs.model.content import Content
from memfs.model.memory import Memory, newest_first
from memfs.model.revision import Recorded
from memfs.model.task import Task, as_task, by_urgency
from memfs.model.vocabulary import TASK, TYPES
from memfs.outputs.options import Options


class MemorySource(Protocol):
    """A store's recallable memories, from its cache or straight from its objects."""

    def recallable_counts(self) -> dict[str, int]: ...
    def newest(self, type_: str, limit: int) -> list[Memory]: ...
    def outlines(self, type_: str, limit: int) -> list[Memory]: ...
    def pinned(self) -> list[Memory]: ...
    def imported_around(self, *places: str) -> Container[str]: ...
    def named_with_id(self) -> set[str]: ...
    def branch_notes(self) -> dict[str, int]: ...
    def get(self, id_: str) -> Memory | None: ...
    def history(self, id_: str) -> list[Recorded]: ...
    def text(self, memory: Memory) -> Content: ...
    def text_named(self, name: str) -> Content | None: ...


class Selection(NamedTuple):
    # Both newest first.
    notes: list[Memory]
    tasks: list[Task]
    notes_left_out: int
    tasks_left_out: int


def select(source: MemorySource, options: Options) -> Selection:
    counts = source.recallable_counts()
    eligible = {type_: counts[type_] for type_ in in_type_order(counts) if options.includes(type_)}
    total = sum(eligible.values())
    shares = round_robin(eligible, total if options.notes == "all" else options.notes)
    notes = [memory for type_, share in shares.items() if share for memory in source.outlines(type_, share)]
    # A pinned memory is exported over the budget, unless the output names types and not its own.
    if pinned := [each for each in source.pinned() if not options.types or each.type in options.types]:
        notes = [*{memory.id: memory for memory in (*notes, *pinned)}.values()]
        total += sum(memory.type not in eligible for memory in pinned)
    stored = source.newest(TASK, counts[TASK]) if TASK in counts else []
    tasks = [as_task(memory, source.text(memory)) for memory in stored]
    wanted = sorted((task for task in tasks if task.status in options.task_statuses), key=by_urgency)
    kept = sorted(wanted[: options.tasks], key=lambda task: newest_first(task.memory))
    return Selection(sorted(notes, key=newest_first), kept, total - len(notes), len(wanted) - len(kept))


def in_type_order(types: Iterable[str]) -> list[str]:
    return sorted(types, key=lambda type_: (TYPES.index(type_) if type_ in TYPES else len(TYPES), type_))


def round_robin(counts: dict[str, int], budget: int) -> dict[str, int]:
    """How many each type gets when the budget is dealt out one at a time, in the order given."""
    shares = dict.fromkeys(counts, 0)
    while budget and (hungry := [type_ for type_ in counts if shares[type_] < counts[type_]]):
        rounds = max(budget // len(hungry), 1)
        for type_ in hungry:
            dealt = min(rounds, counts[type_] - shares[type_], budget)
            shares[type_] += dealt
            budget -= dealt
    return shares
