"""Whether what a memory's anchors noted is still true of the code."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import cache

from memfs.evidence.anchoring import (
    EVERYWHERE,
    Anchor,
    checksum,
    defining_files,
    facts_of,
    file_sample,
    folder_sample,
    has_new_signature,
    is_qualified,
    is_test,
    is_unedited,
    occurrences,
    uses,
)
from memfs.evidence.definitions import Definition, has_syntax_errors
from memfs.evidence.mentions import Mention
from memfs.evidence.trees import Tree
from memfs.evidence.verdict import Reference
from memfs.model.text import preview

_RENAME_CANDIDATES = 500
_SHOWN_CHARS = 100


class Comparer:
    """Compares anchors with one tree. While a reference is where it was, only that file is read."""

    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._file_sample = cache(lambda path: file_sample(tree, path))

    def compare(self, anchor: Anchor, mentions: Mapping[str, Mention]) -> Reference:
        if anchor.kind in ("file", "folder"):
            return self._file(anchor) if anchor.kind == "file" else self._folder(anchor)
        if anchor.kind == "name":
            return self._name(anchor)
        return self._definition(anchor, mentions[anchor.name])

    def _is_not_checked_out(self, path: str) -> bool:
        # The disk is asked first, since listing a large repository takes long.
        code = self.tree.code
        return not os.path.lexists(f"{code.root}/{path}") and code.listed.get(path) == "S"

    def _name(self, anchor: Anchor) -> Reference:
        def has_it(path: str) -> bool:
            return any(occurrences(self.tree.text(path), anchor.name))

        is_there = anchor.path and (has_it(anchor.path) or self._is_not_checked_out(anchor.path))
        path = anchor.path if is_there else next(filter(has_it, self.tree.holders(anchor.name)), None)
        return Reference(anchor.name, "name", "holds" if path else "gone", path or anchor.path or None)

    def _definition(self, anchor: Anchor, mention: Mention) -> Reference:
        def holds(definitions: list[Definition]) -> bool:
            return bool(definitions) and facts_of(definitions, mention) >= set(anchor.facts)

        def standing(path: str, definitions: list[Definition]) -> Reference:
            """What the memory rests on is there. Any other edit of the definition is incidental."""
            found = Reference(name, "definition", "holds", path, definitions[0].line)
            return (
                found
                if is_unedited(anchor, definitions)
                else found._replace(state="changed", incidental=True)
            )

        name, tree = anchor.name, self.tree
        here = tree.definitions(anchor.path, name) if anchor.path else []
        if holds(here):
            return standing(anchor.path, here)
        if self._is_not_checked_out(anchor.path):
            return Reference(name, "definition", "holds", anchor.path, here[0].line if here else None)
        is_file_gone = not (anchor.path and tree.has_file(anchor.path))
        holders = tree.holders(name)
        namesakes = {path for path in holders if os.path.basename(path) == os.path.basename(anchor.path)}
        elsewhere = defining_files(tree, mention, holders, namesakes if is_file_gone else set())
        # Where others of its name were there all along, a twin is no sign that it has moved.
        for path, definitions in elsewhere.items() if anchor.kind == "definition" or not here else ():
            if holds(definitions):
                return standing(path, definitions)
        if here:
            return self._changed(anchor, mention, anchor.path, here)
        successors = sorted(namesakes & elsewhere.keys()) if is_file_gone else []
        if anchor.kind == "definition" and not mention.is_word:
            successors += [path for path in elsewhere if not is_test(path) or is_test(anchor.path)]
        if successors:
            return self._changed(anchor, mention, successors[0], elsewhere[successors[0]])
        if anchor.path in holders and has_syntax_errors(anchor.path, tree.text(anchor.path)):
            # In the middle of an edit or a merge, the name may still be defined there.
            return Reference(name, "name", "holds", anchor.path)
        if is_file_gone and (anchor.kind == "setting" or len(holders) > EVERYWHERE):
            # The code still reads the setting, or the name is too common to find where it went.
            users = (path for path in holders if not is_test(path) and uses(tree.text(path), name))
            if user := next(users, None):
                return Reference(name, "name", "holds", user)
        return Reference(name, "definition", "gone", anchor.path or None)

    def _changed(self, anchor: Anchor, mention: Mention, path: str, found: list[Definition]) -> Reference:
        definition = next((each for each in found if is_qualified(mention, path, each)), found[0])
        missing = set(anchor.facts) - facts_of(found, mention)
        lost = sorted(word for word in mention.context if checksum(word) in missing)
        now = None
        if definition.line == definition.last_line:
            now = shown_line(self.tree.text(path).split("\n")[definition.line - 1])
        is_value = definition.role != "function" and not definition.head
        is_spoken_of = is_value or bool(lost) or (mention.has_arguments and has_new_signature(anchor, found))
        return Reference(
            anchor.name, "definition", "changed", path, definition.line, now, lost, not is_spoken_of
        )

    def _file(self, anchor: Anchor) -> Reference:
        was = anchor.path or os.path.normpath(anchor.name).lstrip("/")
        # A file that git has come to ignore is still there.
        is_there = was not in self.tree.differences and os.path.lexists(f"{self.tree.code.root}/{was}")
        if is_there or self.tree.has_file(was):
            return Reference(anchor.name, "file", "holds", was)
        places, (folder, name) = self.tree.code.places, os.path.split(was)
        namesakes = [path for path in places.files_named.get(name, ()) if self.tree.has_file(path)]
        suffix = os.path.splitext(name)[1]
        alike = [
            path for each, paths in places.files_named.items() if each.endswith(suffix) for path in paths
        ]
        listed = self.tree.code.listed
        alike.sort(key=lambda path: (listed.get(path) != "?", not path.startswith(folder), path))
        candidates = [*sorted(namesakes), *filter(self.tree.has_file, alike[:_RENAME_CANDIDATES])]
        moved = _most_alike(anchor, candidates, self._file_sample)
        # `db/pool.py` is true of that file in any `db`, and it may have been much edited before it moved.
        as_named = [path for path in namesakes if f"/{path}".endswith(f"/{os.path.normpath(anchor.name)}")]
        if not moved and len(as_named) == 1:
            moved = as_named[0]
        elif not moved and len(namesakes) == 1:
            is_akin = not anchor.facts or not self._file_sample(namesakes[0]).isdisjoint(anchor.facts)
            moved = namesakes[0] if is_akin else None
        return Reference(anchor.name, "file", "holds" if moved else "gone", moved or was)

    def _folder(self, anchor: Anchor) -> Reference:
        was = anchor.path or os.path.normpath(anchor.name).lstrip("/")
        is_work_tree = not self.tree.differences
        if self.tree.has_folder(was) or (is_work_tree and self.tree.code.is_ignored_folder(was)):
            return Reference(anchor.name, "folder", "holds", was)
        places, (parent, name) = self.tree.code.places, os.path.split(was)
        beside = [folder for folder in places.folders_in if os.path.dirname(folder) == parent]
        candidates = [*sorted(places.folders_named.get(name, ())), *sorted(beside)]
        moved = _most_alike(anchor, candidates, lambda folder: folder_sample(self.tree, folder))
        as_named = (each for each in candidates if f"/{each}".endswith(f"/{os.path.normpath(anchor.name)}"))
        moved = moved or next(filter(self.tree.has_folder, as_named), None)
        return Reference(anchor.name, "folder", "holds" if moved else "gone", moved or was)


def shown_line(line: str) -> str:
    """Shorten a line of code for a report, and mask any credential in it."""
    from memfs.govern.rules import mask

    return preview(mask(line[:2000]), _SHOWN_CHARS)


def _most_alike(anchor: Anchor, paths: Iterable[str], sample: Callable[[str], set[int]]) -> str | None:
    """Find the first path that has more than half of the anchor's sample."""
    alike = (path for path in paths if len(sample(path).intersection(anchor.facts)) * 2 > len(anchor.facts))
    return next(alike, None) if anchor.facts else None
