"""Every call that only POSIX systems have."""

import errno
import fcntl
import os
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import BinaryIO

# Never waiting on a pipe that stands where a file should.
READ_WITHOUT_WAITING = os.O_RDONLY | os.O_NONBLOCK
READ_FLAGS = READ_WITHOUT_WAITING | os.O_NOFOLLOW

# Whether this process is a `helper`.
in_helper = False


@contextmanager
def opened_folder(folder: str) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def locked(folder: str, *, shared: bool = False) -> Iterator[None]:
    """Lock the folder itself: no lock file can be committed, cleaned away or left behind by a crash."""
    with opened_folder(folder) as descriptor:
        fcntl.flock(descriptor, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
        try:
            yield
        finally:
            # Closing would not do it while a helper that has yet to be ended shares the descriptor.
            fcntl.flock(descriptor, fcntl.LOCK_UN)


@contextmanager
def locked_if_free(folder: str) -> Iterator[bool]:
    """Lock the folder unless another has, and say which it was."""
    with opened_folder(folder) as descriptor:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            free = True
        except BlockingIOError:
            free = False
        yield free


def lock_file(descriptor: int) -> None:
    """Wait for an exclusive lock, which lasts until the descriptor is closed or its process dies."""
    fcntl.flock(descriptor, fcntl.LOCK_EX)


def sync(descriptor: int) -> None:
    """Make a file or folder durable. On macOS, fsync alone leaves the data in the drive's cache."""
    if full_sync := getattr(fcntl, "F_FULLFSYNC", None):
        try:
            fcntl.fcntl(descriptor, full_sync)
            return
        except OSError as error:
            # Some network file systems have only fsync.
            if error.errno not in (errno.ENOTSUP, errno.EINVAL, errno.ENOTTY):
                raise
    os.fsync(descriptor)


def sync_folder(folder: str) -> None:
    with opened_folder(folder) as descriptor:
        sync(descriptor)


def sync_disk(folder: str) -> None:
    """Make everything on the folder's disk durable, which beats one fsync for each of many files."""
    if sys.platform != "linux":
        os.sync()
        sync_folder(folder)
        return
    import ctypes

    with opened_folder(folder) as descriptor:
        if ctypes.CDLL(None, use_errno=True).syncfs(descriptor) != 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), folder)


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def forkable_cores() -> int:
    """How many workers can be forked. Only a fork starts fast enough, and it is unsafe beside a thread."""
    import threading

    return cores() if sys.platform == "linux" and threading.active_count() == 1 else 1


@contextmanager
def helper(work: Callable[[BinaryIO], object]) -> Iterator[BinaryIO]:
    """Fork a process that writes to a pipe, and give the other end. A failure only cuts that short.

    Importing `multiprocessing` and starting its pool takes 45 ms, as long as many such jobs save.
    """
    from signal import SIGKILL

    global in_helper
    reading, writing = os.pipe()
    with open(reading, "rb") as ours, open(writing, "wb") as theirs:
        if not (process := os.fork()):
            try:
                in_helper = True
                # With this end open it would outlive a killed parent, and keep that one's locks.
                ours.close()
                work(theirs)
                theirs.close()
            finally:
                os._exit(0)
        try:
            theirs.close()
            yield ours
        finally:
            # Where SIGCHLD is ignored, the system has cleared it away already.
            with suppress(ChildProcessError, ProcessLookupError):
                if not os.waitpid(process, os.WNOHANG)[0]:
                    os.kill(process, SIGKILL)
                    os.waitpid(process, 0)


def start_detached(command: Sequence[str], variables: Mapping[str, str]) -> None:
    """Start a program that outlives this one, holds none of its files, and leaves it no child to wait for."""
    from subprocess import DEVNULL, call

    call(
        ["/bin/sh", "-c", '"$@" &', "sh", *command],
        stdin=DEVNULL,
        stdout=DEVNULL,
        stderr=DEVNULL,
        cwd="/",
        env={**os.environ, **variables},
        start_new_session=True,
    )


def read_key(prompt: Callable[[], object]) -> str:
    """One key from the terminal. `prompt` runs once keys are unbuffered, so a quick answer is not lost."""
    import termios
    import tty

    before = termios.tcgetattr(0)
    try:
        tty.setcbreak(0, termios.TCSANOW)
        prompt()
        return os.read(0, 1).decode(errors="replace")
    finally:
        termios.tcsetattr(0, termios.TCSANOW, before)
