"""Laying out the main folders as tiles."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import sqrt
from typing import NamedTuple

from memfs.site.folders import Folder

# A folder is drawn as its parts if it has this share of all files, and they have this share of its own.
_LARGE, _MOSTLY = 0.2, 0.6
# Tiles are cut to be about this much wider than high, for their names.
_WIDE = 2


class Tile(NamedTuple):
    folder: Folder
    # In percent of the picture.
    left: float
    top: float
    width: float
    height: float


def tiles(root: Folder, limit: int, aspect: float) -> list[Tile]:
    """Choose up to `limit` folders, and fill a picture that is `aspect` times as wide as it is high."""
    folders = [part for child in root.children for part in _parts(child, root.files)]
    folders.sort(key=lambda each: (-_weight(each) * (2 if each.stale else 1), each.path))
    chosen = sorted(folders[:limit], key=lambda each: (-_weight(each), each.path))
    if not chosen:
        return []
    # No tile is too small for its name.
    least = sum(map(_weight, chosen)) / (limit * 1.3)
    across = aspect / _WIDE
    laid_out = _split([(each, max(_weight(each), least)) for each in chosen], 0, 0, 100 * across, 100)
    return [tile._replace(left=tile.left / across, width=tile.width / across) for tile in laid_out]


def _weight(folder: Folder) -> float:
    """Weigh a folder by its files or, if it is gone, by the memories that still speak of it."""
    return sqrt(folder.files or folder.memories)


def _parts(folder: Folder, total: int) -> Iterator[Folder]:
    if folder.files > _LARGE * total and sum(each.files for each in folder.children) > _MOSTLY * folder.files:
        for child in folder.children:
            yield from _parts(child, total)
    else:
        yield folder


def _split(
    weighted: Sequence[tuple[Folder, float]], left: float, top: float, width: float, height: float
) -> Iterator[Tile]:
    """Cut a box across its longer side into two parts of about equal weight, and go on with each."""
    if len(weighted) == 1:
        yield Tile(weighted[0][0], left, top, width, height)
        return
    sums = [*accumulate(weight for _, weight in weighted)]
    cut = min(range(1, len(weighted)), key=lambda count: abs(sums[count - 1] - sums[-1] / 2))
    share = sums[cut - 1] / sums[-1]
    if width > height:
        yield from _split(weighted[:cut], left, top, width * share, height)
        yield from _split(weighted[cut:], left + width * share, top, width * (1 - share), height)
    else:
        yield from _split(weighted[:cut], left, top, width, height * share)
        yield from _split(weighted[cut:], left, top + height * share, width, height * (1 - share))
