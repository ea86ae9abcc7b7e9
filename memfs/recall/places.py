"""The memories that are about a file, by the paths and globs that they carry."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from memfs.core.inputs import as_list, code_paths
from memfs.core.view import Subset
from memfs.model.globs import UNSPECIFIC, literal_start, matches
from memfs.model.memory import Memory
from memfs.model.vocabulary import RISK
from memfs.recall.hits import Hit, distinct, narrowed, newest
from memfs.store.query import Query
from memfs.store.store import Store
from memfs.system.files import path_as_text

_MARGIN = 50


def asked_paths(root: str, paths: Sequence[str]) -> list[str]:
    """Take paths from the project's root, but for one that exists only as seen from the working folder."""
    meant = [
        os.path.abspath(path) if os.path.exists(path) and not os.path.exists(f"{root}/{path}") else path
        for path in as_list(paths, commas=False)
    ]
    pairs = zip(code_paths(root, meant), code_paths(root, paths), strict=True)
    return [path_as_text(os.path.normpath(typed if os.path.isabs(path) else path)) for path, typed in pairs]


def about(subsets: Sequence[Subset], paths: Sequence[str], *, everywhere: bool = True) -> list[Subset]:
    """Leave out what is about none of the paths. `everywhere` lets a pattern like `**` count."""
    ignored = frozenset() if everywhere else UNSPECIFIC
    return [
        Subset(store, query & Query(labels={"path": _patterns(store, paths) - ignored}))
        for store, query in subsets
    ]


def nearest(subsets: Sequence[Subset], paths: Sequence[str], limit: int) -> list[Hit]:
    """From subsets that `about` narrowed: the closest first, and then the newest."""
    naming = newest(narrowed(subsets, Query(labels={"path": paths})), limit)
    hits = distinct([*naming, *newest(subsets, limit and limit + _MARGIN)])
    return sorted(hits, key=lambda hit: -closest(hit.memory, paths)[0])[: limit or None]


def nearest_risks(subsets: Sequence[Subset], paths: Sequence[str], limit: int) -> list[Hit]:
    """Find the risks whose paths cover one of these. Most stores have none, and are asked nothing more."""
    risks = [each for each in narrowed(subsets, Query(types=[RISK])) if each.store.count(each.query)]
    return nearest(about(risks, paths), paths, limit)


def closest(memory: Memory, paths: Sequence[str]) -> tuple[int, str]:
    """How narrowly the memory names one of the paths, and which. Naming the file beats naming its folder."""
    narrowest = sorted(
        ((len(literal_start(p)) + (p not in UNSPECIFIC), p) for p in memory.paths), reverse=True
    )
    found = ((narrow, path) for narrow, pattern in narrowest for path in paths if _overlap(pattern, path))
    return next(found, (-1, ""))


def is_telling(path: str) -> bool:
    """A bare word such as `docs` is too often only a word."""
    return "." in path or "/" in path or not path.islower()


def mentioned(text: str, paths: Sequence[str]) -> Iterator[str]:
    """Find the paths that a text names, whole or by their end."""
    words = {word.removeprefix("./").rstrip("./") for word in re.findall(r"[\w./@+-]+", text)}
    for path in filter(is_telling, paths):
        ends = (path.split("/", cut)[-1] for cut in range(path.count("/") + 1))
        if any(end in words or (" " in end and end in text) for end in ends if end.endswith(ending(path))):
            yield path


def ending(path: str) -> str:
    """The shortest end of a path that is no plain word."""
    *folders, name = path.split("/")
    return name if "." in name or not name.islower() else "/".join([*folders[-1:], name])


def _overlap(pattern: str, path: str) -> bool:
    """What was asked for may be a folder or a glob itself, with the memory about a part of it."""
    start = literal_start(pattern)
    if matches(pattern, path):
        return True
    if literal_start(path) != path:
        return bool(start) and matches(path, pattern)
    return path == "." or f"{start}/".startswith(f"{path}/")


def _patterns(store: Store, paths: Sequence[str]) -> set[str]:
    """Only patterns whose literal start lies on a path's way, or below it, need to be tried."""
    by_range: dict[tuple[str, str], list[str]] = {}
    for path in paths:
        for bounds in _ranges(path):
            by_range.setdefault(bounds, []).append(path)
    return {
        pattern
        for bounds, asked in by_range.items()
        for label in store.label_values("place", *bounds)
        for pattern in [label.partition("\n")[2]]
        if any(_overlap(pattern, path) for path in asked)
    }


def _ranges(path: str) -> Iterable[tuple[str, str]]:
    parts, start = path.split("/"), literal_start(path)
    starts = {"", ".", *parts, *accumulate(parts, lambda folder, part: f"{folder}/{part}")}
    below = ("", "\U0010ffff") if start in ("", ".") else (f"{start}/", f"{start}0")
    return [below, *((f"{start}\n", f"{start}\v") for start in starts)]
