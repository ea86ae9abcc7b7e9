"""What the code looked like when a memory about it was written.

Anchors are hashes: of a file's lines, or of a definition. They need no commit, so a squash cannot lose them.
"""

import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from heapq import nsmallest

from memfs.errors import MemfsError
from memfs.evidence.lines import ABSENT, hash_lines, path_key, split_sample
from memfs.evidence.mentions import find_mentions, names_in
from memfs.model.content import Content, note_of
from memfs.model.limits import MIB
from memfs.model.memory import Memory
from memfs.model.plan import Plan
from memfs.model.revision import MEMORY
from memfs.model.vocabulary import TASK
from memfs.store.store import PRIVATE, Store
from memfs.system.files import inside, read_file
from memfs.system.git import find_repository
from memfs.system.ignoring import unignored

_SAMPLE = 32


def line_hashes(root: str, path: str) -> set[str] | None:
    """None for anything but a readable file of the project."""
    try:
        return hash_lines(read_file(inside(root, path.lstrip("/")), 4 * MIB))
    except (OSError, MemfsError):
        return None


def surviving(anchor: str, lines: set[str]) -> float:
    """The share of the anchored lines that are still there."""
    sample = split_sample(anchor)
    return sum(line in lines for line in sample) / len(sample) if sample else 1.0


def take_anchors(root: str, paths: Iterable[str], *, shared: bool) -> dict[str, str]:
    """By path. Hashes of an ignored file's lines could give a secret away, so they are never shared."""
    files = {path for path in paths if os.path.isfile(f"{root}/{path}")}
    if files and shared:
        files = _shareable(root, files)
    hashes = {path: line_hashes(root, path) for path in files}
    return {path: "".join(nsmallest(_SAMPLE, lines)) for path, lines in hashes.items() if lines is not None}


def _shareable(root: str, paths: Iterable[str]) -> set[str]:
    places = {}
    for path in paths:
        with suppress(MemfsError):
            places[path] = os.path.normpath(inside(root, path.lstrip("/")))
    try:
        visible = unignored(root, set(places.values()))
    except MemfsError:
        return set()
    return {path for path, place in places.items() if place in visible}


def anchors_for(root: str, store: Store, plan: Plan) -> Mapping[str, Mapping[str, str]]:
    """New words anchor all that a memory names; new labels on the same words, only the paths they add."""
    due: dict[str, Sequence[str]] = {}
    reworded = []
    for revision, content, *_ in plan.edits:
        # An imported note is compared with the code of its own last commit, which may be long past.
        has_words = plan.action != "import" and revision.type != TASK
        if content and (content.paths or has_words) and revision.kind == MEMORY:
            memory = store.get(revision.memory) if revision.parents else None
            before = store.text(memory) if memory else None
            kept = before.paths if before and before.body == content.body else ()
            due[revision.memory] = [path for path in content.paths if path not in kept]
            if has_words and not (before and (before.title, before.body) == (content.title, content.body)):
                reworded.append(content)
    taken = take_anchors(
        root, {path for paths in due.values() for path in paths}, shared=store.scope != PRIVATE
    )
    named = _anchor_names(root, reworded, is_confirmation=False)
    anchors = {
        id_: {path_key(path): taken[path] for path in paths if path in taken} | named.get(id_, {})
        for id_, paths in due.items()
    }
    return {id_: of_memory for id_, of_memory in anchors.items() if of_memory}


def confirmed(root: str, store: Store, memory: Memory) -> dict[str, str]:
    """Anchor a memory to the code as it is now. Empty if it could name none."""
    taken = take_anchors(root, memory.paths, shared=store.scope != PRIVATE)
    named = _anchor_names(root, [store.text(memory)], is_confirmation=True)
    return {path_key(path): taken.get(path, ABSENT) for path in memory.paths} | named.get(memory.id, {})


def _anchor_names(root: str, texts: Sequence[Content], *, is_confirmation: bool) -> dict[str, dict[str, str]]:
    """Anchor the code that each text names, by memory."""
    mentioning = [(text, found) for text in texts if (found := find_mentions(text.title, text.body))]
    if not mentioning or not find_repository(root):
        return {}
    from memfs.evidence.anchoring import anchor_mentions
    from memfs.evidence.sealing import seal
    from memfs.evidence.trees import Codebase

    tree = Codebase(root, names_in(mentions for _, mentions in mentioning), quick=True).work_tree
    try:
        taken = [
            (text, anchor_mentions(tree, mentions, note_of(text), text.paths))
            for text, mentions in mentioning
        ]
    except MemfsError:
        # Where git will not answer, the commit that adds the memory will serve.
        return {}
    # So it will for a memory that is written ahead of its code, if nothing is stored for it now.
    return {text.memory: seal(text, anchors) for text, anchors in taken if anchors or is_confirmation}
