"""What a branch does to the project's memory, and which memories are about the files that it touches."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from memfs.branches.confirmations import Confirmed, confirmations
from memfs.branches.note_changes import changed_notes
from memfs.branches.settings_changes import OutputChange, SettingChange, settings_changes
from memfs.core.suspects import Suspect, affected_since, alarming
from memfs.core.view import View
from memfs.memories import diffs, proposals
from memfs.model.content import Content, read_content
from memfs.model.globs import matches
from memfs.model.heads import fold, in_effect
from memfs.model.memory import Memory
from memfs.model.operation import Operation, read_operation
from memfs.model.revision import MEMORY, OPEN, Recorded
from memfs.sources.merging import is_removed
from memfs.store.at_ref import Baseline, baseline
from memfs.store.objects import CONTENT, OPS, Damage
from memfs.store.query import EVERYTHING, Query
from memfs.store.store import Store
from memfs.system.files import path_as_text
from memfs.system.git import Git


class Change(NamedTuple):
    id: str
    type: str
    # Empty for what is erased or withheld.
    title: str
    # Its status and flags now; "erased"; "removed" if its objects are gone; for a proposal, what it asks.
    standing: str
    diverged: bool
    actors: list[str]
    reasons: list[str]
    # Rules of the policy gate that a person lifted for it.
    overridden: list[str]
    diff: str
    # It is retired because its followed file no longer holds it.
    source_removed: bool = False


class Related(NamedTuple):
    id: str
    type: str
    title: str
    files: list[str]


class BranchDiff(NamedTuple):
    ref: str
    # The commit at which the branch left the ref.
    base: str
    added: list[Change]
    changed: list[Change]
    retired: list[Change]
    proposed: list[Change]
    related: list[Related]
    # Changes to memfs.json: the outputs, and all the rest.
    settings: list[SettingChange]
    outputs: list[OutputChange]
    # The memories that its changes to the code may make false, worst first.
    suspects: Sequence[Suspect] = ()
    # The ref has changes to memory that this checkout lacks. They are not in the report.
    behind: bool = False
    confirmed: Sequence[Confirmed] = ()


class _Work(NamedTuple):
    """What the branch's operations did to one memory."""

    made: list[Recorded]
    dropped: list[Recorded]
    actors: set[str]
    reasons: set[str]
    overridden: set[str]


def branch_diff(view: View, ref: str) -> BranchDiff:
    store, before = view.checkout.project, baseline(view.checkout.root, ref)
    result = BranchDiff(ref, before.commit, [], [], [], [], [], *settings_changes(view, before))
    present = set(store.objects.names(OPS))
    parsed = (store.objects.operation(name) for name in present if (OPS, name) not in before.known)
    operations = [each for each in parsed if not isinstance(each, Damage)]
    for id_, work in _work_since(before, store, operations, present).items():
        history = in_effect([entry for entry in store.history(id_) if entry not in work.made] + work.dropped)
        old = fold(history, lambda name: _text(name, store, before)) if history else None
        new = store.get(id_)
        if view.is_outside_spaces(store, new) if new else view.bound(store) is not EVERYTHING:
            continue
        if new and new.proposed and new.status in OPEN and not new.erased:
            result.proposed.append(_proposed(view, new, work))
        elif (memory := new or old) and memory.kind == MEMORY:
            _file_change(result, store, before, memory, old, new, work)
    for memory, edit in changed_notes(view):
        nobody = _Work([], [], set(), set(), set())
        if edit is None:
            for changes in (result.added, result.changed):
                changes[:] = [change for change in changes if change.id != memory.id]
            result.retired.append(_change(memory, "its note is deleted", nobody, ""))
        else:
            _file_edit(result, _change(memory, "its note is edited", nobody, edit))
    for changes in (result.added, result.changed, result.retired, result.proposed):
        changes.sort(key=lambda change: (change.type, change.title, change.id))
    affected = affected_since(view, before.commit, scope="project")
    suspects = alarming(affected)
    confirmed = [*confirmations(view, (operation for operation, _ in operations), before.commit)]
    # One that has only paths has no causes to show, so its files are listed as related.
    explained = [each for each in confirmed if each.causes]
    listed = {each.id for some in (result.added, suspects, explained) for each in some}
    result.related.extend(_related(view, _touched_files(before), listed))
    listed |= {each.id for each in result.related}
    for each in affected:
        if each.id not in listed:
            files = sorted({cause.reference.path or "" for cause in each.causes})
            result.related.append(Related(each.id, each.type, each.title, files))
    gained = {name for kind, name in before.known - before.blobs.keys() if kind == OPS}
    return result._replace(suspects=suspects, behind=bool(gained - present), confirmed=confirmed)


def _file_edit(result: BranchDiff, edit: Change) -> None:
    """Report an edited note with what the branch has done to its memory, so that this counts once."""
    for changes in (result.added, result.changed):
        for at, change in enumerate(changes):
            if change.id == edit.id:
                both = "\n".join(filter(None, [change.diff, edit.diff]))
                changes[at] = change._replace(standing=f"{change.standing}; {edit.standing}", diff=both)
                return
    result.changed.append(edit)


def _work_since(
    before: Baseline, store: Store, operations: Sequence[tuple[Operation, list[Recorded]]], present: set[str]
) -> dict[str, _Work]:
    """`operations` are the branch's own, and `present` names all that the store has."""
    work: dict[str, _Work] = defaultdict(lambda: _Work([], [], set(), set(), set()))
    for operation, recorded in operations:
        for entry in recorded:
            on_it = work[entry.revision.memory]
            on_it.made.append(entry)
            on_it.actors.add(operation.actor)
            on_it.overridden.update(violation.rule for violation in operation.violations)
            if reason := store.text_named(operation.reasons.get(entry.revision.memory, "")):
                on_it.reasons.add(reason.body)
    for data in before.read(
        [key for key in before.blobs if key[0] == OPS and key[1] not in present]
    ).values():
        with suppress(ValueError):
            for entry in read_operation(data)[1]:
                work[entry.revision.memory].dropped.append(entry)
    return work


def _text(name: str, store: Store, before: Baseline) -> Content | None:
    if (content := store.text_named(name)) or (CONTENT, name) not in before.blobs:
        return content
    with suppress(ValueError):
        return read_content(before.read([(CONTENT, name)])[CONTENT, name])
    return None


def _file_change(
    result: BranchDiff,
    store: Store,
    before: Baseline,
    memory: Memory,
    old: Memory | None,
    new: Memory | None,
    work: _Work,
) -> None:
    if memory.erased:
        # Git still has the text, but a report that is posted on a pull request must not.
        if not (old and old.erased):
            result.retired.append(_change(memory, "erased", work._replace(reasons=set()), ""))
    elif old and old.erased:
        if new:
            result.changed.append(_change(new._replace(title=""), "its erasure is undone", work, ""))
    elif new is None:
        result.retired.append(_change(memory, "removed", work, ""))
    elif new.withheld:
        section = result.added if old is None else result.retired if old.recallable else result.changed
        section.append(_change(new, new.standing, work, ""))
    else:
        states = [m and (m.successor(), _text(m.content, store, before)) for m in (old, new)]
        change = _change(new, new.standing, work, diffs.diff(*states))
        if old is None:
            result.added.append(change)
        elif old.recallable and not new.recallable:
            result.retired.append(change)
        elif change.diff or old.diverged != new.diverged:
            result.changed.append(change)


def _proposed(view: View, proposal: Memory, work: _Work) -> Change:
    store = view.checkout.project
    case, asked = proposals.Case(store, proposal, store), proposals.proposed_by(proposal)
    standing = f"{proposal.status}: {asked.action} {asked.target}"
    targets = store.get_many(revision.memory for revision in asked.revisions)
    # Text that is erased or withheld, or that someone wants erased, is shown no further.
    is_secret = any(each.erased or each.withheld for each in targets.values()) or view.hides(store, proposal)
    if is_secret or any(revision.erases for revision in asked.revisions):
        return _change(proposal._replace(title=""), standing, work._replace(reasons=set()), "")
    parts = []
    for edit in case.shown_edits():
        target = targets.get(edit.revision.memory)
        now = target and (target.successor(), view.text(store, target))
        parts.append(diffs.diff(now, (edit.revision, case.text_of(edit))))
    title = proposal.title or next((each.title for each in targets.values()), "")
    return _change(proposal._replace(title=title), standing, work, "\n".join(parts))


def _change(memory: Memory, standing: str, work: _Work, diff: str) -> Change:
    return Change(
        id=memory.id,
        type=memory.type,
        title="" if memory.withheld else memory.title,
        standing=standing,
        diverged=memory.diverged,
        actors=sorted(work.actors),
        reasons=[] if memory.withheld else sorted(work.reasons),
        overridden=sorted(work.overridden),
        diff=diff,
        source_removed=is_removed(memory) and memory.status != "active",
    )


def _touched_files(before: Baseline) -> list[str]:
    git, code = Git(before.root), (".", ":(exclude).sibyl")
    changed = git.changed_files("--relative", before.commit, "--", *code)
    return sorted({*map(path_as_text, changed + git.unignored_files(*code, tracked=False))})


def _related(view: View, files: Sequence[str], new: set[str]) -> Iterator[Related]:
    patterns = view.checkout.project.label_values("path") if files else []
    hits = {pattern: [file for file in files if matches(pattern, file)] for pattern in patterns}
    touched = Query(recallable=True, labels={"path": [pattern for pattern in hits if hits[pattern]]})
    for _, memory in view.find(touched, scope="project"):
        if memory.id not in new:
            about = sorted({file for pattern in memory.paths for file in hits[pattern]})
            yield Related(memory.id, memory.type, memory.title, about)
