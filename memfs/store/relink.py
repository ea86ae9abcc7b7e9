"""Moving a checkout from one private store to another."""

import os

from memfs.errors import MemfsError
from memfs.store import home
from memfs.store.home import Record
from memfs.store.objects import CONTENT, OPS, Objects, object_path
from memfs.store.settings import Settings
from memfs.system import posix
from memfs.system.files import TEMPORARY, path_as_text, read_file
from memfs.system.folders import discard_folder


def others(data_home: str, current: Record, settings: Settings) -> list[Record]:
    """The private stores, with something in them, that other checkouts with this store id use."""
    family = home.records(data_home, settings.store_id)
    return [record for record in family if record.base != current.base and Objects(record.base).folders(OPS)]


def choose(data_home: str, current: Record, settings: Settings, name: str | None) -> Record:
    """By its folder's path or name, or a checkout's path; else the only one, or the only one left behind."""
    candidates = others(data_home, current, settings)
    if name is None and not candidates:
        return current
    if name is None:
        left_behind = [record for record in candidates if not any(map(os.path.isdir, record.roots))]
        fits = left_behind or candidates
    elif name in (settings.project_id, settings.project_name):
        return choose(data_home, current, settings, None)
    else:
        path = os.path.realpath(name)
        fits = [
            r
            for r in (*candidates, current)
            if name == os.path.basename(r.base) or path in (os.path.realpath(r.base), *r.roots)
        ]
    if len(fits) == 1:
        return fits[0]
    listed = "".join(
        f"\n  {os.path.basename(r.base)}  {path_as_text(', '.join(r.roots))}" for r in candidates
    )
    if name is None:
        raise MemfsError(
            "ambiguous", f"Several private stores could be it:{listed}", "Run `memfs project link NAME`."
        )
    message = f"No private store of this project matches '{name}'.{listed}"
    raise MemfsError("not_found", message, "Run `memfs project link` with no name.")


def merge_into(data_home: str, current: Record, chosen: Record, root: str) -> None:
    """A store is a set of files, so what was remembered since the move joins it by being copied."""
    source, target = Objects(current.base), Objects(chosen.base)
    with posix.locked(chosen.base):
        for kind in (CONTENT, OPS):
            new = sorted(set(source.names(kind)) - set(target.names(kind)))
            target.write(
                kind, [(name, read_file(f"{source.base}/{object_path(kind, name)}")) for name in new]
            )
    if any(os.path.isdir(other) for other in current.roots if other != root):
        home.detach(current, root)
    else:
        # A copy that no checkout reaches would be out of reach of erasure too.
        store_id = os.path.basename(os.path.dirname(current.base))
        discard_folder(current.base, f"{data_home}/{TEMPORARY}-{store_id}")


def is_fresh(record: Record, root: str) -> bool:
    """Whether it is as a new one would be: empty, and no other checkout's."""
    return set(record.roots) <= {root} and not Objects(record.base).folders(OPS)
