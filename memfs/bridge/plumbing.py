"""Git's objects, read and written in bulk, and the commits that declare a role."""

import os
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from memfs.system import git

ROLE_TRAILER = "Memfs-Role"
STREAM_TRAILER = "Memfs-Stream"
FILE_MODE = "100644"
FOLDER_MODE = "040000"
_BARE = ("--git-dir=.", "--no-replace-objects")


class Commit(NamedTuple):
    """A commit yet to be made, on whatever is the tip by then."""

    # Its author and committer lines, as in a commit object.
    people: bytes
    message: bytes
    files: Mapping[str, bytes]


class Node(NamedTuple):
    mode: str
    id: str


class Database(NamedTuple):
    """The objects and refs of a repository, with no work tree."""

    git_dir: str

    def run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        return git.git(self.git_dir, *_BARE, *arguments, stdin=stdin)

    def ask(self, *arguments: str) -> str:
        return git.ask(self.git_dir, "--git-dir=.", *arguments)

    def tip(self, ref: str) -> str:
        """Empty if there is no such ref."""
        return self.ask("rev-parse", "--verify", "--quiet", f"{ref}^{{commit}}")

    def nodes(self, commit: str) -> dict[str, Node]:
        """Every file and folder of a commit, by path."""
        listing = os.fsdecode(self.run("ls-tree", "-r", "-t", "-z", "--full-tree", commit)) if commit else ""
        rows = (row.partition("\t") for row in listing.split("\0")[:-1])
        return {path: Node(*about.split()[::2]) for about, _, path in rows}

    def objects(self, ids: Iterable[str]) -> dict[str, bytes]:
        """Those that are missing are left out."""
        names = [*set(ids)]
        found = zip(names, git.objects(self.git_dir, names, *_BARE), strict=True)
        return {id_: data for id_, data in found if data is not None}

    def append(self, ref: str, parent: str, commits: Sequence[Commit], *, force: bool = False) -> None:
        """Point `ref` at these commits, made on top of `parent`."""
        stream = [f"reset {ref}\n".encode(), f"from {parent}\n".encode() if parent else b""]
        for commit in commits:
            stream += [f"commit {ref}\n".encode(), commit.people, _sized(commit.message)]
            for path, data in commit.files.items():
                quoted = path.replace("\\", "\\\\").replace('"', '\\"')
                stream += [f'M {FILE_MODE} inline "{quoted}"\n'.encode(), _sized(data)]
        self.run(
            "fast-import", "--quiet", "--done", *["--force"] * force, stdin=b"".join([*stream, b"done\n"])
        )


def people(folder: str, name: str) -> bytes:
    """Git's own idea of who commits now or, on a machine where it has none, `name`."""
    nobody = f"{name} <{stand_in_address(name)}> {int(time.time())} +0000"
    parts = ("author", "committer")
    lines = [f"{part} {git.ask(folder, 'var', f'GIT_{part.upper()}_IDENT') or nobody}\n" for part in parts]
    return os.fsencode("".join(lines))


def stand_in_address(name: str) -> str:
    return f"{name}@bridge.invalid"


def message(subject: str, role: str, stream: str | None) -> bytes:
    trailers = f"{ROLE_TRAILER}: {role}\n" + (f"{STREAM_TRAILER}: {stream}\n" if stream else "")
    return f"{subject}\n\n{trailers}".encode()


def _sized(data: bytes) -> bytes:
    return b"data %d\n%s\n" % (len(data), data)
