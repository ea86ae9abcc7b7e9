"""Checking memories against the work tree, from their stored anchors or from git's history."""

import os
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from memfs.evidence import sealing
from memfs.evidence.anchoring import SAMPLE, Anchor, anchor_mentions, checksum
from memfs.evidence.commits import History
from memfs.evidence.comparing import Comparer
from memfs.evidence.lines import ABSENT, path_key, split_sample
from memfs.evidence.mentions import find_mentions, names_in
from memfs.evidence.stamps import Checked, file_stamp, head_stamp
from memfs.evidence.trees import Codebase, Tree
from memfs.evidence.verdict import Reference, Verdict
from memfs.model.content import Content, note_of
from memfs.model.memory import Memory
from memfs.model.times import instant
from memfs.store import log
from memfs.store.objects import CONTENT, object_path
from memfs.store.store import PROJECT, Store
from memfs.system.files import path_as_text, path_from_text
from memfs.system.git import Repository

# A file that changed this shortly before it was read could change again and keep its times.
_RACY_NS = 20_000_000


class Baseline(NamedTuple):
    anchors: Sequence[Anchor]
    # The commit that they were taken from: "" for the work tree, and None for those that were stored.
    commit: str | None


class Checker:
    """Checks some memories of one store together, so that git is asked and each file is read only once."""

    def __init__(self, root: str, repository: Repository, store: Store, memories: Sequence[Memory]) -> None:
        self._repository = repository
        self._store = store
        self._started = time.time_ns()
        self._head_stamp = head_stamp(repository)
        self._memories = {memory.id: memory for memory in memories}
        self._texts = {memory.id: store.text(memory) for memory in memories}
        self._mentions = {id_: find_mentions(text.title, text.body) for id_, text in self._texts.items()}
        self.code = Codebase(root, names_in(self._mentions.values()))

    def check(self, earlier: Mapping[str, Checked]) -> dict[str, Checked]:
        """Check each memory. The anchors of an earlier check are used again, unless HEAD has moved since."""
        now = Comparer(self.code.work_tree)
        baselines = {id_: baseline_of(checked) for id_, checked in earlier.items()}
        references = {id_: self.compare(now, id_, baseline.anchors) for id_, baseline in baselines.items()}
        due = [
            id_
            for id_ in self._memories
            if id_ not in earlier or self._is_doubted(earlier[id_], references[id_])
        ]
        for id_, baseline in self._baselines(due, baselines):
            baselines[id_], references[id_] = baseline, self.compare(now, id_, baseline.anchors)
        return {id_: self._checked(baselines[id_], references[id_]) for id_ in self._memories}

    def compare(self, comparer: Comparer, id_: str, anchors: Sequence[Anchor]) -> list[Reference]:
        mentions = {mention.name: mention for mention in self._mentions[id_] if not mention.is_path}
        found = (comparer.compare(anchor, mentions) for anchor in anchors)
        return [each._replace(path=each.path and path_as_text(each.path)) for each in found]

    def anchors_in(self, tree: Tree, id_: str) -> list[Anchor]:
        return anchor_mentions(tree, self._mentions[id_], self._note(id_), self._texts[id_].paths)

    def _is_doubted(self, checked: Checked, references: Sequence[Reference]) -> bool:
        """Whether to find the baseline again: another branch may have the same words from a later commit."""
        if checked.commit is None:
            return False
        if checked.commit == "":
            return self._store.scope == PROJECT and checked.head != self._head_stamp
        return checked.head != self._head_stamp and bool(Verdict(references).broken)

    def _baselines(
        self, ids: Sequence[str], earlier: Mapping[str, Baseline]
    ) -> Iterator[tuple[str, Baseline]]:
        stored = log.latest_anchors(self._store, ids) if ids else {}
        of_paths = {id_: [*_path_anchors(self._texts[id_], stored.get(id_, {}))] for id_ in ids}

        def baseline(id_: str, anchors: Sequence[Anchor], commit: str | None) -> tuple[str, Baseline]:
            paths = {anchor.path for anchor in anchors if anchor.kind == "file"}
            return id_, Baseline([*anchors, *(a for a in of_paths[id_] if a.path not in paths)], commit)

        undated = []
        for id_ in ids:
            anchors = sealing.unseal(self._texts[id_], self._mentions[id_], stored.get(id_, {}))
            if anchors is None and self._mentions[id_]:
                undated.append(id_)
            else:
                yield baseline(id_, [*map(self._located, anchors or ())], None)
        for commit, tree, written in self._trees(undated):
            for id_ in written:
                if id_ in earlier and earlier[id_].commit == commit:
                    yield id_, earlier[id_]
                else:
                    yield baseline(id_, self.anchors_in(tree, id_), commit)

    def _trees(self, ids: Sequence[str]) -> Iterator[tuple[str, Tree, list[str]]]:
        """Group memories by the commit at which they were written."""
        if not ids:
            return
        notes = {id_: (note, self._texts[id_].body) for id_ in ids if (note := self._note(id_))}
        objects = {
            id_: self._objects(id_) for id_ in ids if id_ not in notes and self._store.scope == PROJECT
        }
        files = [*(note for note, _ in notes.values()), *(path for some in objects.values() for path in some)]
        history = History(self.code, files)
        commits = history.writing(notes) | {id_: history.adding(paths) for id_, paths in objects.items()}
        by_commit = defaultdict(list)
        for id_ in ids:
            by_commit[commits[id_] if id_ in commits else history.following(self._seconds(id_))].append(id_)
        yield "", self.code.work_tree, by_commit.pop("", [])
        ordered = history.newest_first(by_commit)
        for commit, tree in zip(ordered, self.code.trees_at(ordered), strict=True):
            yield commit, tree, by_commit[commit]

    def _seconds(self, id_: str) -> int:
        """When a memory got its present text, in git's unit of time."""
        content, history = self._memories[id_].content, self._store.history(id_)
        return min(instant(entry.time) for entry in history if entry.revision.content == content) // 1_000_000

    def _note(self, id_: str) -> str:
        """The file of the repository that a memory was imported from, if any."""
        path = path_from_text(note_of(self._texts[id_]))
        return path if path in self.code.listed else ""

    def _objects(self, id_: str) -> list[str]:
        """The paths of the content objects that have a memory's present words, whatever its labels were."""
        memory, text = self._memories[id_], self._texts[id_]
        names = {entry.revision.content for entry in self._store.history(id_)} if memory.number > 1 else set()
        earlier = {name: self._store.text_named(name) for name in names}
        same = [
            name
            for name, each in earlier.items()
            if each and (each.title, each.body) == (text.title, text.body)
        ]
        return [f".sibyl/{object_path(CONTENT, name)}" for name in {memory.content, *same}]

    def _located(self, anchor: Anchor) -> Anchor:
        paths = self._folders if anchor.kind == "folder" else self._files
        return anchor._replace(path=paths.get(anchor.place, ""))

    @cached_property
    def _files(self) -> dict[int, str]:
        # A file whose removal is staged has left the index.
        removed = self.code.git.changed_files("--cached", "--relative", "--diff-filter=D")
        return {checksum(path): path for path in (*self.code.listed, *removed)}

    @cached_property
    def _folders(self) -> dict[int, str]:
        return {checksum(folder): folder for folder in self.code.places.folders_in}

    def _checked(self, baseline: Baseline, references: Sequence[Reference]) -> Checked:
        verdict = Verdict(references, baseline.commit or None, baseline.commit in self._oldest)
        watched = {}
        for reference in references:
            if reference.path:
                is_read = reference.kind in ("definition", "name") or reference.path in watched
                watched[reference.path] = self._stamp(reference.path, is_read=is_read)
        # What an edit under way has taken out of one file may turn up in any other.
        is_settled = not any(self._is_under_way(each) for each in verdict.broken if each.state == "gone")
        anchors = [anchor._replace(path=path_as_text(anchor.path)) for anchor in baseline.anchors]
        return Checked(verdict, watched, self._head_stamp, is_settled, baseline.commit, anchors)

    def _stamp(self, path: str, *, is_read: bool) -> str:
        stamp, changed = file_stamp(f"{self.code.root}/{path_from_text(path)}", is_read=is_read)
        return "racy" if changed > self._started - _RACY_NS else stamp

    def _is_under_way(self, reference: Reference) -> bool:
        place = path_from_text(reference.path or "")
        return any(f"{path}/".startswith(f"{place}/") for path in self._uncommitted)

    @cached_property
    def _uncommitted(self) -> list[str]:
        untracked = [path for path, tag in self.code.listed.items() if tag == "?"]
        return [*self.code.git.changed_files("--relative", "HEAD", "--"), *untracked]

    @cached_property
    def _oldest(self) -> set[str]:
        """The commits at which a shallow clone's history is cut."""
        with suppress(OSError), open(os.path.join(self._repository.common_dir, "shallow")) as file:
            return set(file.read().split())
        return set()


def baseline_of(checked: Checked) -> Baseline:
    anchors = [*map(Anchor._make, checked.anchors)]
    return Baseline([anchor._replace(path=path_from_text(anchor.path)) for anchor in anchors], checked.commit)


def _path_anchors(content: Content, stored: Mapping[str, str]) -> Iterator[Anchor]:
    """Anchor the files among a memory's paths, from the samples of their lines that were stored with it."""
    for path in content.paths:
        if (sample := stored.get(path_key(path), ABSENT)) != ABSENT:
            with suppress(ValueError):
                facts = [int(line, 16) for line in split_sample(sample)[:SAMPLE]]
                yield Anchor(path, "file", 0, facts, path.lstrip("/"))
