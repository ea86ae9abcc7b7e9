"""Whole folders that come and go."""

import os
import shutil
from contextlib import suppress
from tempfile import TemporaryDirectory


def remove_folder(folder: str) -> None:
    """With all that it holds. One that is not there is no fault."""
    try:
        with suppress(FileNotFoundError):
            shutil.rmtree(folder)
    except OSError as error:
        # It may name only the last part of a path somewhere inside.
        error.filename = folder
        raise


def discard_folder(folder: str, aside: str) -> None:
    """It moves to `aside` first, so it is never seen half deleted. The next call finishes a killed one."""
    remove_folder(aside)
    with suppress(FileNotFoundError):
        os.rename(folder, aside)
    remove_folder(aside)


def scratch_folder() -> "TemporaryDirectory[str]":
    try:
        return TemporaryDirectory(prefix="memfs-")
    except FileNotFoundError:
        # The search for a usable place does not say what was wrong, as a try at the usual one will.
        return TemporaryDirectory(prefix="memfs-", dir=os.environ.get("TMPDIR") or "/tmp")
