"""The memories that are about a file, by the paths and globs that they carry."""

from collections.abc import Iterable, Sequence
from itertools import accumulate

from memfs.model.globs import UNSPECIFIC, literal_start, matches
from memfs.model.memory import Memory
from memfs.recall.reach import Hit, Reach, distinct, narrowed, newest
from memfs.store.store import EACH, Store, as_json

_CARRYING = f"row IN (SELECT row FROM labels WHERE name = 'path' AND value IN {EACH})"
_MARGIN = 50


def about(reaches: Sequence[Reach], paths: Sequence[str], *, everywhere: bool = True) -> list[Reach]:
    """The reaches, less what is about none of the paths. `everywhere` lets a pattern like `**` count."""
    narrow = []
    for reach in reaches:
        patterns = _patterns(reach.store, paths)
        narrow.append(reach.where(_CARRYING, [as_json(patterns if everywhere else patterns - UNSPECIFIC)]))
    return narrow


def nearest(reaches: Sequence[Reach], paths: Sequence[str], limit: int) -> list[Hit]:
    """From reaches that `about` narrowed: the closest first, and then the newest."""
    naming = newest(narrowed(reaches, _CARRYING, [as_json(paths)]), limit)
    hits = distinct([*naming, *newest(reaches, limit and limit + _MARGIN)])
    return sorted(hits, key=lambda hit: -closest(hit.memory, paths)[0])[: limit or None]


def closest(memory: Memory, paths: Sequence[str]) -> tuple[int, str]:
    """How narrowly the memory names one of the paths, and which. Naming the file beats naming its folder."""
    narrowest = sorted(
        ((len(literal_start(p)) + (p not in UNSPECIFIC), p) for p in memory.paths), reverse=True
    )
    found = ((narrow, path) for narrow, pattern in narrowest for path in paths if _overlap(pattern, path))
    return next(found, (-1, ""))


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
    sql = "SELECT DISTINCT value FROM labels WHERE name = 'place' AND value >= ? AND value < ?"
    by_range: dict[tuple[str, str], list[str]] = {}
    for path in paths:
        for bounds in _ranges(path):
            by_range.setdefault(bounds, []).append(path)
    return {
        pattern
        for bounds, asked in by_range.items()
        for (label,) in store.cache.query(sql, bounds)
        for pattern in [label.partition("\n")[2]]
        if any(_overlap(pattern, path) for path in asked)
    }


def _ranges(path: str) -> Iterable[tuple[str, str]]:
    parts, start = path.split("/"), literal_start(path)
    starts = {"", ".", *parts, *accumulate(parts, lambda folder, part: f"{folder}/{part}")}
    below = ("", "\U0010ffff") if start in ("", ".") else (f"{start}/", f"{start}0")
    return [below, *((f"{start}\n", f"{start}\v") for start in starts)]
