"""Reading and replacing files in a tree that may be hostile. Paths are strings, for speed in bulk."""

import errno
import os
import re
from contextlib import suppress

from memfs.errors import MemfsError
from memfs.model.limits import MAX_OBJECT_BYTES
from memfs.system.posix import READ_FLAGS

StrPath = str | os.PathLike[str]

TEMPORARY = ".memfs-tmp"
_FIRST_READ = 16 * 1024


def read_file(path: str, limit: int = MAX_OBJECT_BYTES) -> bytes:
    """Raises OSError for a symlink, a folder, or a file over the limit."""
    descriptor = os.open(path, READ_FLAGS)
    try:
        data = os.read(descriptor, _FIRST_READ)
        if len(data) < _FIRST_READ:
            return data
        if os.fstat(descriptor).st_size > limit:
            raise OSError(errno.EFBIG, os.strerror(errno.EFBIG), path)
        with open(descriptor, "rb", buffering=0, closefd=False) as whole:
            whole.seek(0)
            return whole.readall()
    finally:
        os.close(descriptor)


def read_if_present(path: str) -> bytes | None:
    try:
        return read_file(path)
    except FileNotFoundError:
        return None


def create_file(path: str, data: bytes, mode: int = 0o666, *, durable: bool = False) -> None:
    """Write a file that does not exist yet; on failure, leave none."""
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode)
    try:
        written = os.write(descriptor, data)
        while written < len(data):
            written += os.write(descriptor, data[written:])
        if durable:
            os.fsync(descriptor)
    except BaseException as error:
        os.unlink(path)
        if isinstance(error, OSError):
            error.filename = path
        raise
    finally:
        os.close(descriptor)


def replace_file(
    path: str, data: bytes, mode: int = 0o666, *, durable: bool = False, temporary: str | None = None
) -> None:
    """Replace a file atomically. The caller holds a lock, so one temporary name serves a folder."""
    temporary = temporary or f"{os.path.dirname(path)}/{TEMPORARY}"
    try:
        create_file(temporary, data, mode, durable=durable)
    except FileExistsError:
        os.unlink(temporary)
        create_file(temporary, data, mode, durable=durable)
    os.replace(temporary, path)


def add_file(path: str, data: bytes) -> None:
    """Keep what is there. So it is written whole, or half of it would be kept. The caller holds a lock."""
    if not os.path.lexists(path):
        replace_file(path, data)


def remove_file(path: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(path)


def entries(folder: str) -> list[os.DirEntry[str]]:
    """Git keeps no empty folder, so a missing one is an empty one."""
    try:
        with os.scandir(folder) as found:
            return list(found)
    except FileNotFoundError:
        return []


def inside(root: str, relative: str) -> str:
    """The path of `relative` below `root`, refused if it leaves the root or passes through a symlink."""
    parts = relative.split("/")
    if "\0" in relative or "" in parts or ".." in parts:
        message = f"The path '{relative}' does not stay inside the project."
        raise MemfsError("unsafe_path", message, "Use a plain relative path.")
    path = root
    for part in parts:
        path = path if part == "." else f"{path}/{part}"
        if os.path.islink(path):
            name = os.path.relpath(path, root)
            hint = "Replace it with a real file or folder."
            raise MemfsError("unsafe_path", f"'{name}' is a symlink, which memfs does not follow.", hint)
    return path


def relative_to(root: str, path: str) -> str | None:
    """The path as seen from `root`, or None if it is elsewhere. Both are absolute and normalised."""
    if path == root:
        return "."
    prefix = root.rstrip("/") + "/"
    return path[len(prefix) :] if path.startswith(prefix) else None


def locate(root: str, typed: StrPath) -> str:
    """Make a typed path absolute, resolving the symlinks that lead to `root` but none below it."""
    parts = os.path.abspath(os.path.expanduser(typed)).split("/")[1:]
    path = "/"
    for index, part in enumerate(parts):
        path = os.path.realpath(os.path.join(path, part))
        if relative_to(root, path) is not None:
            return os.path.join(path, *parts[index + 1 :])
    return path


def path_as_text(path: str) -> str:
    """A path for JSON, with bytes that are not UTF-8 written as \\xNN."""
    return path if path.isascii() else os.fsencode(path).decode(errors="backslashreplace")


def path_from_text(text: str) -> str:
    if text.isascii() and "\\x" not in text:
        return text
    return os.fsdecode(
        re.sub(rb"\\x([89a-f][0-9a-f])", lambda byte: bytes([int(byte[1], 16)]), text.encode())
    )


def code_path(root: str, typed: str) -> str:
    """A path or glob of the project's code in one form: from the root, with no "./" and no host path."""
    typed = typed.strip()
    if "\0" in typed:
        raise MemfsError("unsafe_path", "A path holds a NUL character.", "Take it out.")
    if os.path.isabs(typed):
        typed = relative_to(root, locate(root, typed)) or typed
    return typed.removeprefix("./") or "."
