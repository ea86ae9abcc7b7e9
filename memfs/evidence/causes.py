"""Which broken references a change is to blame for, and the line of it that broke each."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher, get_close_matches
from functools import cache
from typing import NamedTuple

from memfs.evidence.anchoring import Anchor, checksum, occurrences, uses
from memfs.evidence.checking import Checker, baseline_of
from memfs.evidence.comparing import Comparer, shown_line
from memfs.evidence.sealing import text_key
from memfs.evidence.stamps import Checked
from memfs.evidence.trees import Tree
from memfs.evidence.verdict import Cause, Reference, severity
from memfs.model.memory import Memory
from memfs.store import log
from memfs.store.objects import OPS, object_path
from memfs.store.store import PROJECT, Store
from memfs.system.files import path_from_text
from memfs.system.git import Repository

_MOST_COMPARED = 200


class _Hunk(NamedTuple):
    # The numbers, from 1, of the lines that it takes out and of those that it puts in.
    old: range
    new: range


def find_causes(
    root: str, repository: Repository, store: Store, broken: Sequence[tuple[Memory, Checked]], base: str
) -> Iterator[tuple[Memory, list[Cause]]]:
    """Of memories that do not hold, find those that held, or were less wrong, at the commit `base`."""
    checker = Checker(root, repository, store, [memory for memory, _ in broken])
    # Before the first commit, there is only the empty tree.
    empty = ("hash-object", "-t", "tree", "--stdin")
    base = checker.code.git.commit_id(base) or checker.code.git.output_or_empty(*empty)
    [before] = checker.code.trees_at([base])
    comparer, lines = Comparer(before), ChangedLines(before, checker.code.work_tree)
    later = set(checker.code.git.output_or_empty("rev-list", f"{base}..HEAD", "--").split())
    anchored_later = _anchored_after(checker, store, [memory for memory, _ in broken], base)
    for memory, checked in broken:
        # What was written after `base` says nothing of the code there.
        is_new = checked.commit == "" or checked.commit in later or memory.id in anchored_later
        causes = []
        for anchor, now in zip(baseline_of(checked).anchors, checked.verdict.references, strict=True):
            if now.state != "holds":
                [then] = checker.compare(comparer, memory.id, [_placed(anchor, before)])
                if is_new or is_worse(now, then):
                    causes.append(lines.cause(then, now))
        if causes:
            yield memory, sorted(causes, key=lambda cause: severity(cause.reference))


def changes_since(
    root: str, repository: Repository, store: Store, memories: Sequence[Memory], base: str
) -> dict[str, list[Cause]]:
    """Find how the code that each memory names differs from the commit `base`, confirmed or not."""
    checker = Checker(root, repository, store, memories)
    [before] = checker.code.trees_at([base])
    comparers = Comparer(before), Comparer(checker.code.work_tree)
    lines, found = ChangedLines(before, checker.code.work_tree), {}
    for memory in memories:
        anchors = checker.anchors_in(before, memory.id)
        pairs = zip(*(checker.compare(each, memory.id, anchors) for each in comparers), strict=True)
        causes = [lines.cause(then, now) for then, now in pairs if now.state != "holds"]
        found[memory.id] = sorted(causes, key=lambda cause: severity(cause.reference))
    return found


def _anchored_after(checker: Checker, store: Store, memories: Sequence[Memory], base: str) -> set[str]:
    """Find the memories whose anchors are in an operation that `base` lacks."""
    if store.scope != PROJECT:
        return set()
    keys = {memory.id: text_key(store.text(memory)) for memory in memories}
    latest = {id_: name for name, id_, taken in log.anchorings(store, keys) if keys.get(id_) in taken}
    found = checker.code.git.objects(
        [f"{base}:./.sibyl/{object_path(OPS, name)}" for name in latest.values()]
    )
    return {id_ for id_, data in zip(latest, found, strict=True) if data is None}


def _placed(anchor: Anchor, tree: Tree) -> Anchor:
    """Look for the anchor's file or folder among those that the change removed."""
    if anchor.path:
        return anchor
    places = tree.code.places.folders_in if anchor.kind == "folder" else tree.differences
    return anchor._replace(path=next((path for path in places if checksum(path) == anchor.place), ""))


def is_worse(now: Reference, then: Reference) -> bool:
    """Whether a reference that does not hold now held before, or was wrong in another way."""
    is_other = (now.state, now.now, now.incidental) != (then.state, then.now, then.incidental)
    return is_other or not set(now.lost) <= set(then.lost)


class ChangedLines:
    def __init__(self, before: Tree, after: Tree) -> None:
        self._after = after
        self._old = cache(lambda path: before.text(path).split("\n"))
        self._new = cache(lambda path: after.text(path).split("\n"))
        self._hunks = cache(self._compare)

    def _compare(self, path: str) -> list[_Hunk]:
        old, new = (["".join(line.split()) for line in side(path)] for side in (self._old, self._new))
        steps = SequenceMatcher(None, old, new).get_opcodes()
        return [
            _Hunk(range(a + 1, b + 1), range(c + 1, d + 1)) for tag, a, b, c, d in steps if tag != "equal"
        ]

    def cause(self, then: Reference, now: Reference) -> Cause:
        if now.state == "gone":
            now = now._replace(path=then.path or now.path)
        path = path_from_text(now.path or "")
        if now.kind in ("file", "folder") or not path:
            return Cause(now)
        hunk, old_line = self._removal(path, then) if now.state == "gone" else self._change(path, now)
        if hunk is None:
            return Cause(now, now.line)
        new_line = self._replacement(path, hunk, old_line)
        return Cause(
            now,
            line=(new_line or max(hunk.new.start - (0 if hunk.new else 1), 1))
            if self._after.has_file(path)
            else None,
            removed=shown_line(self._old(path)[old_line - 1]) if old_line else None,
            added=shown_line(self._new(path)[new_line - 1]) or None if new_line else None,
        )

    def _replacement(self, path: str, hunk: _Hunk, old_line: int | None) -> int | None:
        """Find the line of a hunk that stands for one that it removed, if any is much like it."""
        added = {self._new(path)[number - 1].strip(): number for number in hunk.new[:_MOST_COMPARED]}
        if old_line is None:
            return next((number for line, number in added.items() if line), None)
        alike = get_close_matches(self._old(path)[old_line - 1].strip(), added, n=1)
        return added[alike[0]] if alike else None

    def _removal(self, path: str, then: Reference) -> tuple[_Hunk | None, int | None]:
        hunks = self._hunks(path)
        defining = ((hunk, then.line) for hunk in hunks if then.line in hunk.old)
        return next(defining, None) or self._losing(path, hunks, [then.name]) or (None, None)

    def _change(self, path: str, now: Reference) -> tuple[_Hunk | None, int | None]:
        spans = [(each.line, each.last_line) for each in self._after.definitions(path, now.name)]
        hunks = [
            hunk
            for hunk in self._hunks(path)
            if any(
                hunk.new.start <= last + 1 and max(hunk.new.stop, hunk.new.start + 1) > first
                for first, last in spans
            )
        ]
        # A hunk of comments alone did not do it.
        hunks = [hunk for hunk in hunks if self._has_code(path, hunk)] or hunks
        if found := self._losing(path, hunks, now.lost):
            return found
        on_its_line = [hunk for hunk in hunks if now.line in hunk.new]
        if found := self._losing(path, on_its_line, [now.name]):
            return found
        return (hunks[0], hunks[0].old.start if hunks[0].old else None) if hunks else (None, None)

    def _has_code(self, path: str, hunk: _Hunk) -> bool:
        sides = ((self._old(path), hunk.old), (self._new(path), hunk.new))
        lines = (text[number - 1].strip() for text, numbers in sides for number in numbers)
        return any(line and not line.startswith(("#", "//", "/*", "*")) for line in lines)

    def _losing(self, path: str, hunks: Sequence[_Hunk], words: Sequence[str]) -> tuple[_Hunk, int] | None:
        """Find the first removed line that has one of the words, outside a comment if there is one."""
        old = self._old(path)
        removed = [(hunk, number) for hunk in hunks for number in hunk.old]
        having = [each for each in removed if any(any(occurrences(old[each[1] - 1], word)) for word in words)]
        in_code = (each for each in having if any(uses(old[each[1] - 1], word) for word in words))
        return next(in_code, having[0] if having else None)
