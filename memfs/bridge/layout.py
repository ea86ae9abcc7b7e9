"""What lies where in a bridge."""

import os
import re

from memfs.errors import MemfsError, one_of
from memfs.system.files import StrPath, inside, path_as_text

ROLES = ("master", "executor", "review", "design", "scribe", "advisor")
SHARED = "shared"
FOLDERS = (*ROLES, SHARED)
MEMORY = "memory"
WRITE_SET = "write-set.json"
SIGNATURE_SUFFIX = ".sig"
BRANCH = "main"
# Among an imported memory's extra keys, the path of its entry.
ENTRY_KEY = "bridge_entry"


def role_named(word: str) -> str:
    return one_of("role", word, ROLES)


def is_entry_name(name: str) -> bool:
    """An agent's own index is no entry, and neither is a hidden file, such as an editor's lock."""
    lower = name.lower()
    return lower.endswith((".md", ".markdown")) and lower != "memory.md" and not name.startswith(".")


def published_path(memory_id: str) -> str:
    """By id alone: a name made from the title would outlive an erasure."""
    reserved_on_windows = re.fullmatch(r"con|prn|aux|nul|(com|lpt)\d", memory_id)
    return f"{MEMORY}/{SHARED}/{memory_id}{'-memory' if reserved_on_windows else ''}.md"


def shown(typed: StrPath) -> str:
    return path_as_text(os.fspath(typed))


def absolute(typed: StrPath, what: str) -> str:
    """An unset shell variable must not come to mean the current folder."""
    if not os.fspath(typed):
        raise MemfsError("usage", f"The path of {what} is empty.", "Give a path.")
    return os.path.realpath(os.path.expanduser(typed))


def bridge_root(repo: StrPath) -> str:
    root = absolute(repo, "the bridge")
    if not os.path.isdir(inside(root, MEMORY)):
        why = "it has no memory/ folder" if os.path.isdir(root) else "there is no such folder"
        hint = "Name a bridge's working tree, or make one with `memfs bridge init DIR`."
        raise MemfsError("not_a_bridge", f"'{shown(repo)}' is not a bridge: {why}.", hint)
    return root
