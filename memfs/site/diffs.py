"""A diff as a page shows it: by line, with the words that changed marked."""

import re
from collections.abc import Container, Sequence
from difflib import SequenceMatcher
from itertools import groupby, pairwise
from typing import NamedTuple

from memfs.memories.diffs import State, diff
from memfs.model.revision import PINNED

_KINDS = {"+": "added", "-": "removed", " ": "same", "@": "gap"}
# difflib is quadratic at worst, and marks in lines that have little in common are only noise.
_MAX_WORDS = 400
_MIN_LIKENESS = 0.5


class Line(NamedTuple):
    kind: str
    # Its text in pieces, each with whether it is what changed.
    parts: Sequence[tuple[str, bool]]


def diff_lines(before: State | None, after: State, shown: Container[str]) -> list[Line]:
    """Compare two states of a memory. Links to records that are not `shown` are left out."""
    text = diff(before and _with_links_to(shown, before), _with_links_to(shown, after))
    lines = [Line(_KINDS[line[0]], [(line[1:], False)]) for line in text.split("\n")[1:]]
    runs = [list(run) for _, run in groupby(lines, key=lambda line: line.kind)]
    for removed, added in pairwise(runs):
        if (removed[0].kind, added[0].kind) == ("removed", "added"):
            for at, (old, new) in enumerate(zip(removed, added, strict=False)):
                removed[at], added[at] = _marked(old, new)
    return [line for run in runs for line in run]


def _with_links_to(shown: Container[str], state: State) -> State:
    revision, content = state
    links = {
        name: [id_ for id_ in ids if id_ in shown or name == PINNED] for name, ids in revision.links.items()
    }
    return revision._replace(links=links), content


def _marked(old: Line, new: Line) -> tuple[Line, Line]:
    before, after = (re.findall(r"\w+\s*|\W\s*", line.parts[0][0]) for line in (old, new))
    if max(len(before), len(after)) > _MAX_WORDS:
        return old, new
    matcher = SequenceMatcher(None, before, after, autojunk=False)
    if matcher.ratio() < _MIN_LIKENESS:
        return old, new
    codes = matcher.get_opcodes()
    return (
        old._replace(parts=[("".join(before[i:j]), tag != "equal") for tag, i, j, _, _ in codes if i < j]),
        new._replace(parts=[("".join(after[i:j]), tag != "equal") for tag, _, _, i, j in codes if i < j]),
    )
