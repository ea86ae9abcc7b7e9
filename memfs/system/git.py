"""Asking git about a checkout. Every question has an answer where there is no git."""

import os
import re
from collections.abc import Sequence
from typing import NamedTuple

from memfs.errors import MemfsError
from memfs.system.failures import remedy_for

# Set by git for its hooks, and relative to a folder that may not be the one asked about.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_PREFIX", "GIT_COMMON_DIR")
# Set for a commit's hooks. Git would write another repository's entries into it.
_HOOK_INDEX = "GIT_INDEX_FILE"
_LOGIN = r"(?<=://)[^/@\s]*:[^/\s]*@|(?<=https://)[^/\s]*@|(?<=http://)[^/\s]*@"
_IN_PROGRESS = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "SQUASH_MSG", "rebase-merge", "rebase-apply")


class Repository(NamedTuple):
    top: str
    git_dir: str
    # Shared by all worktrees of one clone.
    common_dir: str

    def mid_operation(self) -> bool:
        return any(os.path.exists(f"{self.git_dir}/{name}") for name in _IN_PROGRESS)

    def busy(self) -> bool:
        """Whether the work tree is between two states, with git at work or waiting for a person."""
        locks = (f"{self.git_dir}/{name}.lock" for name in ("index", "HEAD"))
        return any(map(os.path.exists, locks)) or self.mid_operation()


def find_repository(folder: str) -> Repository | None:
    """Found without starting git, since every command needs it."""
    while not os.path.lexists(f"{folder}/.git"):
        if folder == (folder := os.path.dirname(folder)):
            return None
    git_dir = f"{folder}/.git"
    if os.path.isfile(git_dir):
        git_dir = _follow(git_dir, folder)
    pointer = f"{git_dir}/commondir"
    return Repository(folder, git_dir, _follow(pointer, git_dir) if os.path.isfile(pointer) else git_dir)


def _follow(pointer: str, base: str) -> str:
    with open(pointer, "rb") as file:
        target = os.fsdecode(file.readline()).removeprefix("gitdir:").strip()
    return os.path.realpath(os.path.join(base, target))


def git(folder: str, *arguments: str, stdin: bytes = b"", hook_index: bool = False) -> bytes:
    """Git's output. Raises MemfsError, with git's own words, if it fails."""
    import subprocess

    dropped = _HOOK_VARIABLES if hook_index else (*_HOOK_VARIABLES, _HOOK_INDEX)
    environment = {name: value for name, value in os.environ.items() if name not in dropped}
    environment |= {"GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"}
    command = ["git", "-C", folder, *arguments]
    try:
        done = subprocess.run(command, input=stdin, capture_output=True, env=environment)
    except FileNotFoundError:
        raise MemfsError("git_missing", "git is not installed.", "Install git and try again.") from None
    if done.returncode != 0:
        said = done.stderr.decode(errors="replace").strip()
        raise MemfsError(
            "git_failed", f"git failed: {said}", remedy_for(said) or "Put that right and try again."
        )
    return done.stdout


def ask(folder: str, *arguments: str, stdin: bytes = b"") -> str:
    """Git's answer, or nothing if it has none."""
    try:
        return os.fsdecode(git(folder, *arguments, stdin=stdin)).rstrip("\n")
    except MemfsError:
        return ""


def ask_paths(folder: str, *arguments: str, stdin: bytes = b"") -> list[str]:
    """The answer of a command run with -z."""
    return ask(folder, *arguments, stdin=stdin).split("\0")[:-1]


def objects(folder: str, names: Sequence[str], *options: str) -> list[bytes | None]:
    """The bytes of each named object, or None if it is missing, from one git process."""
    asked = "\n".join([*names, ""]).encode()
    output = git(folder, *options, "cat-file", "--batch", stdin=asked) if names else b""
    found, start = [], 0
    for _ in names:
        end = output.index(b"\n", start)
        size = output[start:end].rpartition(b" ")[2]
        found.append(output[end + 1 : end + 1 + int(size)] if size.isdigit() else None)
        start = end + 1 + (int(size) + 1 if size.isdigit() else 0)
    return found


def blobs(folder: str, names: Sequence[str]) -> list[bytes]:
    """A missing one is empty."""
    return [data or b"" for data in objects(folder, names)]


def without_login(text: str) -> str:
    """With no password or token in its addresses. An SSH user's name is no secret, and stays."""
    return re.sub(_LOGIN, "", text)


def literal(path: str) -> str:
    """A pathspec that means this path, whatever characters it holds."""
    return f":(literal){path}"
