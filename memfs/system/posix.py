"""Every call that only POSIX systems have."""

import fcntl
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from multiprocessing.context import ForkContext

# Never waiting on a pipe that stands where a file should.
READ_WITHOUT_WAITING = os.O_RDONLY | os.O_NONBLOCK
READ_FLAGS = READ_WITHOUT_WAITING | os.O_NOFOLLOW


@contextmanager
def _opened(folder: str) -> Iterator[int]:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


@contextmanager
def locked(folder: str, *, shared: bool = False) -> Iterator[None]:
    """Lock the folder itself: no lock file can be committed, cleaned away or left behind by a crash."""
    with _opened(folder) as descriptor:
        fcntl.flock(descriptor, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
        yield


def sync_folder(folder: str) -> None:
    with _opened(folder) as descriptor:
        os.fsync(descriptor)


def sync_disk(folder: str) -> None:
    """Make everything on the folder's disk durable, which beats one fsync for each of many files."""
    if sys.platform != "linux":
        os.sync()
        return
    import ctypes

    with _opened(folder) as descriptor:
        if ctypes.CDLL(None, use_errno=True).syncfs(descriptor) != 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()), folder)


def forkable_cores() -> int:
    """Only a fork starts fast enough to be a worker, and only one with no other thread is safe."""
    import threading

    # A pool's locks live in /dev/shm, which some sandboxes lack.
    safe = sys.platform == "linux" and threading.active_count() == 1 and os.access("/dev/shm", os.W_OK)
    return len(os.sched_getaffinity(0)) if safe else 1


def forking() -> "ForkContext":
    from multiprocessing import get_context

    return get_context("fork")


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
