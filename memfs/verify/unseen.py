"""Checking that the notes in a pull request show what it does to memory, as the objects are folded away."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property

from memfs.model.content import Content
from memfs.model.heads import fold, in_effect
from memfs.model.memory import Memory
from memfs.model.operation import CONFIRM, Operation
from memfs.model.revision import Recorded
from memfs.model.vocabulary import TASK
from memfs.outputs.note import NOTES, id_in, shown_body
from memfs.store.at_ref import Baseline, objects_at
from memfs.store.merged import ask_git
from memfs.store.objects import OPS, Damage
from memfs.store.scan import Scan
from memfs.system.git import Git, find_repository, literal
from memfs.text.formatting import is_same_text
from memfs.verify.base import Removed
from memfs.verify.notes import Notes
from memfs.verify.report import Level, Problem

_REMEDY = "Run `memfs resolve`, and commit the notes. If it has no note, a person must make the change."


def check_unseen(before: Baseline, scan: Scan, removed: Removed, notes: Notes | None) -> Iterator[Problem]:
    """Report each change of recallable text or status, by an agent or a revert, that no note shows."""
    added: dict[str, list[Recorded]] = defaultdict(list)
    dropped: dict[str, list[Recorded]] = defaultdict(list)
    by_agents = set()
    for name in _unmerged_operations(before, scan):
        if not isinstance(parsed := scan.objects.operation(name), Damage):
            yield from _confirmations(scan, parsed[0])
            for entry in parsed[1]:
                added[entry.revision.memory].append(entry.without_source())
                if not parsed[0].is_vouched_for and not _waits_for_a_person(scan, entry):
                    by_agents.add(entry.revision.memory)
    for _, recorded in removed.values():
        for entry in recorded:
            dropped[entry.revision.memory].append(entry)
    shown = _Shown(before, notes)
    for id_ in sorted({*by_agents, *dropped}):
        history = in_effect([*(each for each in scan.history(id_) if each not in added[id_]), *dropped[id_]])
        # Only the name of its text is compared, so the text itself need not be there.
        old = fold(history, lambda _: Content(id_)) if history else None  # noqa: B023
        if not shown.has_change(old, scan.get(id_)):
            level: Level = "error" if id_ in by_agents else "caution"
            who = "An agent changed" if id_ in by_agents else "Removing operations changes"
            yield Problem(
                "unseen_change", ".sibyl/store", f"{who} {id_}, and no note shows it.", _REMEDY, level
            )


def _confirmations(scan: Scan, operation: Operation) -> Iterator[Problem]:
    """An agent may settle drift so, but the reviewer must hear of it."""
    confirmed = operation.subjects if operation.action == CONFIRM and not operation.is_vouched_for else ()
    for id_ in (id_ for id_ in confirmed if _served(scan.get(id_))):
        message = f"An agent confirmed that {id_} is still true, and no note shows that."
        remedy = "Check it against the changes of code, which `memfs diff` names."
        yield Problem("confirmed", ".sibyl/store", message, remedy, "notice")


def _unmerged_operations(before: Baseline, scan: Scan) -> list[str]:
    new = [name for name in scan.operations if (OPS, name) not in before.known]
    repository = find_repository(before.root) if new else None
    commit = ask_git(before.root, repository).merged_commit if repository else ""
    merged = objects_at(before.root, commit) if commit else {}
    return [name for name in new if (OPS, name) not in merged]


def _waits_for_a_person(scan: Scan, entry: Recorded) -> bool:
    """Whether a revision only withholds a memory until a person decides on the proposal that came with it."""
    memory = scan.get(entry.revision.memory)
    proposed = (each.proposed for each in scan.memories.values() if each.status == "pending")
    return bool(
        memory and memory.withheld and any(p and p.withholds and p.target == memory.id for p in proposed)
    )


def _served(memory: Memory | None) -> Memory | None:
    return memory if memory and memory.recallable and memory.type != TASK else None


class _Shown:
    """What a reviewer sees of the notes."""

    def __init__(self, before: Baseline, notes: Notes | None) -> None:
        self._before = before
        self._notes = notes

    def has_change(self, old: Memory | None, new: Memory | None) -> bool:
        old, new, notes = _served(old), _served(new), self._notes
        if (old and (old.type, old.content)) == (new and (new.type, new.content)):
            return True
        if notes is None:
            return False
        if new is None:
            return old is not None and old.id in self._removed and old.id not in notes.paths_by_id
        if new.id not in notes.paths_by_id:
            return any(each.id == new.id for each in notes.deleted) and (
                old is None or new.id in self._removed
            )
        content = notes.scan.text(new)
        readings = [notes.read(new, path) for path in notes.paths_by_id[new.id]]
        is_whole = notes.reader.hydrate or is_same_text(shown_body(content, hydrate=False), content.body)
        return is_whole and any(each.state != "earlier" and each.is_from_current for each in readings)

    @cached_property
    def _removed(self) -> set[str]:
        """The memories of which the branch has removed a note."""
        git, commit = Git(self._before.root), self._before.commit
        place = literal(f"{self._notes.output.name}/{NOTES}" if self._notes else NOTES)
        paths = git.changed_files("--relative", "--diff-filter=D", commit, "--", place)
        return {id_in(data or b"") for data in git.objects([f"{commit}:./{path}" for path in paths])}
