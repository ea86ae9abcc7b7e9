"""Reading and replacing files in a tree that may be hostile. Paths are strings, for speed in bulk."""

import errno
import os
import re
import stat
from collections.abc import Iterable, Sequence
from contextlib import suppress

from memfs.errors import MemfsError
from memfs.model.limits import MAX_OBJECT_BYTES
from memfs.system import posix
from memfs.system.posix import READ_FLAGS
from memfs.system.progress import Track, silent

StrPath = str | os.PathLike[str]

TEMPORARY = ".memfs-tmp"
_FIRST_READ = 16 * 1024
_CREATE = os.O_WRONLY | os.O_CREAT | os.O_EXCL
# Past this many files, one sync of the disk is faster than a sync of each.
_FEW = 12


def read_file(path: str, limit: int = MAX_OBJECT_BYTES) -> bytes:
    """Read a file whole. Raises OSError for a symlink, a folder, or a file over the limit."""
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
    descriptor = os.open(path, _CREATE, mode)
    try:
        _write(descriptor, data, path, durable)
    except BaseException:
        os.unlink(path)
        raise
    finally:
        os.close(descriptor)


def replace_file(
    path: str,
    data: bytes,
    mode: int = 0o666,
    *,
    durable: bool = False,
    keep_mode: bool = False,
    temporary: str | None = None,
) -> None:
    """Write a file whole or not at all, through a temporary file, by default in the same folder.

    With `keep_mode`, a file that exists keeps its permissions, and `mode` is only for a new one.
    """
    temporary = temporary or os.path.join(os.path.dirname(path), TEMPORARY)
    if keep_mode := keep_mode and os.path.lexists(path):
        mode = stat.S_IMODE(os.lstat(path).st_mode)
    descriptor = _claim(temporary, mode)
    try:
        _write(descriptor, data, temporary, durable)
        if keep_mode:
            # The umask may have taken bits away.
            os.chmod(temporary, mode)
        os.replace(temporary, path)
    except BaseException:
        with suppress(OSError):
            _unlink_if_same(temporary, descriptor)
        raise
    finally:
        os.close(descriptor)


def write_durably(
    files: Sequence[tuple[str, bytes]], temporary: str, folders: Iterable[str] = (), track: Track = silent
) -> None:
    """Write files on one disk, each atomically, and make them and `folders` durable."""
    few = len(files) <= _FEW
    for path, data in track(files, "Writing"):
        replace_file(path, data, durable=few, temporary=temporary)
    if few:
        for folder in folders:
            posix.sync_folder(folder)
    else:
        posix.sync_disk(os.path.dirname(temporary))


def add_file(path: str, data: bytes) -> None:
    """Write a file whole, unless it exists."""
    if not os.path.lexists(path):
        replace_file(path, data)


def remove_temporary(path: str) -> None:
    """Remove a temporary file or folder that a killed process left. If its writer is alive, wait instead."""
    with suppress(FileNotFoundError, NotADirectoryError):
        if os.path.islink(path):
            os.unlink(path)
            return
        descriptor = os.open(path, READ_FLAGS)
        try:
            posix.lock_file(descriptor)
            _unlink_if_same(path, descriptor)
        finally:
            os.close(descriptor)


def _claim(temporary: str, mode: int) -> int:
    """Create and lock a temporary file. Only the holder of its lock may rename or remove it.

    The name is fixed, so that git ignores it and the next write clears what a killed one left.
    """
    while True:
        try:
            descriptor = os.open(temporary, _CREATE, mode)
        except FileExistsError:
            remove_temporary(temporary)
            continue
        posix.lock_file(descriptor)
        # Until it was locked, another process could take it for a leftover.
        if os.fstat(descriptor).st_nlink:
            return descriptor
        os.close(descriptor)


def _unlink_if_same(path: str, descriptor: int) -> None:
    if not os.path.samestat(seen := os.lstat(path), os.fstat(descriptor)):
        return
    if stat.S_ISDIR(seen.st_mode):
        from memfs.system.folders import remove_folder

        remove_folder(path)
    else:
        os.unlink(path)


def _write(descriptor: int, data: bytes, path: str, durable: bool) -> None:
    try:
        written = os.write(descriptor, data)
        while written < len(data):
            written += os.write(descriptor, data[written:])
        if durable:
            posix.sync(descriptor)
    except OSError as error:
        error.filename = path
        raise


def remove_file(path: str) -> None:
    with suppress(FileNotFoundError):
        os.unlink(path)


def entries(folder: str) -> list[os.DirEntry[str]]:
    """List a folder. A missing one counts as empty, since git keeps no empty folder."""
    try:
        with os.scandir(folder) as found:
            return list(found)
    except FileNotFoundError:
        return []


def change_times(path: str) -> list[int]:
    """Collect the times at which a file, or a folder and all in it, last changed. No program can set them."""
    times = []
    with suppress(OSError, ValueError):
        times.append(os.lstat(path).st_ctime_ns)
        with posix.opened_folder(path) as folder, os.scandir(folder) as found:
            for entry in found:
                if entry.is_dir(follow_symlinks=False):
                    times += change_times(f"{path}/{entry.name}")
                else:
                    times.append(entry.stat(follow_symlinks=False).st_ctime_ns)
    return times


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
