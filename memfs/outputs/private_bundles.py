"""Private bundles: where one may go, and the list of those that corrections and erasures must reach."""

import os
from collections.abc import Sequence

from memfs.outputs.bundle import INDEX, LABEL
from memfs.outputs.state import PRIVATE_BUNDLES
from memfs.system.files import read_if_present, remove_file, replace_file
from memfs.system.git import Git, find_repository, literal


def git_would_take(folder: str) -> bool:
    """Whether git tracks the folder, or would on `git add`. If git cannot answer, it counts as yes."""
    repository = find_repository(folder)
    if repository is None:
        return False
    place = os.path.relpath(folder, repository.top)
    # The folder's own .gitignore does not count: it is memfs's, and goes with the bundle.
    asked = [f"./{place}/", f"./{place}/{INDEX}", f"./{place}/{LABEL}"]
    ignored = Git(repository.top).ignored(asked, "--no-index")
    return len(ignored) < len(asked) or bool(Git(repository.top).files("--", literal(place)))


def kept(private_base: str, listing: str = PRIVATE_BUNDLES) -> list[str]:
    """The folders on a list. It is in the private store, so no repository adds to it."""
    return os.fsdecode(read_if_present(f"{private_base}/{listing}") or b"").split("\0")[:-1]


def keep(private_base: str, folders: Sequence[str], listing: str = PRIVATE_BUNDLES) -> None:
    path = f"{private_base}/{listing}"
    if folders:
        replace_file(
            path, b"".join(os.fsencode(folder) + b"\0" for folder in sorted(set(folders))), durable=True
        )
    else:
        remove_file(path)
