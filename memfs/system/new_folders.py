"""Making folders of many files. Each appears whole, for half the cost of replacing file after file."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing, suppress

from memfs.system import posix
from memfs.system.files import TEMPORARY, create_file, inside, remove_temporary
from memfs.system.parallel import parallel_map
from memfs.system.progress import Track

_IGNORE = ".gitignore"


def folders_of(paths: Sequence[str]) -> set[str]:
    return {path.rpartition("/")[0] for path in paths} - {""}


def create_folders(
    parent: str, paths: Sequence[str], data_of: Callable[[str], bytes], mode: int, track: Track
) -> None:
    """Write files into folders that `parent` does not have yet. These appear in the order of their names."""
    temporary = f"{parent}/{TEMPORARY}"

    def create(path: str) -> None:
        try:
            create_file(f"{temporary}/{path}", data_of(path), mode)
        except FileExistsError:
            # A helper failed after it had begun this.
            os.unlink(f"{temporary}/{path}")
            create(path)

    remove_temporary(temporary)
    os.mkdir(temporary)
    try:
        with posix.locked(temporary):
            # So that git takes none of it, if a kill leaves it.
            create_file(f"{temporary}/{_IGNORE}", b"*\n")
            for folder in folders_of(paths):
                os.makedirs(inside(temporary, folder), exist_ok=True)
            # All at once, so that the processes write in different folders.
            with closing(parallel_map(create, paths, light=True, at_a_time=len(paths))) as created:
                for _ in zip(track(paths, "Writing"), created, strict=True):
                    pass
            for name in sorted({path.partition("/")[0] for path in paths}):
                os.rename(f"{temporary}/{name}", f"{parent}/{name}")
            os.unlink(f"{temporary}/{_IGNORE}")
            os.rmdir(temporary)
    except BaseException:
        with suppress(OSError):
            remove_temporary(temporary)
        raise
