"""Spreading pure work over the machine's cores."""

import io
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TypeVar, cast

from memfs.system import posix
from memfs.system.progress import Track

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# Below this, starting the workers costs more than they save.
_WORTH_IT = 500
_WORTH_HALVING = 3000
_CHUNK = 100
_MOST_WORKERS = 8


def spread(work: Callable[[_Item], _Result], items: Sequence[_Item]) -> Iterator[_Result]:
    """`map`, in order."""
    workers = min(posix.forkable_cores(), _MOST_WORKERS) if len(items) >= _WORTH_IT else 1
    if workers == 1:
        yield from map(work, items)
        return
    with posix.forking().Pool(workers, _keep_quiet) as pool:
        yield from pool.imap(work, items, _CHUNK)


def _keep_quiet() -> None:
    """A worker's errors come back with its results. Ctrl-C, or a parent that has gone, is no news."""
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stderr = io.StringIO()


def in_halves(
    work: Callable[[_Item], _Result], items: Sequence[_Item], track: Track, label: str
) -> list[_Result]:
    """`map` on two cores, for work that needs more of this process's memory than could be sent to a pool."""
    middle = len(items) // 2 if len(items) >= _WORTH_HALVING and posix.forkable_cores() > 1 else len(items)
    with alongside(lambda: [*map(work, items[middle:])], worth_it=middle < len(items)) as second_half:
        return [*map(work, track(items[:middle], label)), *second_half()]


@contextmanager
def alongside(work: Callable[[], _Result], *, worth_it: bool) -> Iterator[Callable[[], _Result]]:
    """Start the work on another core, and give the call that returns its result."""
    if not worth_it or posix.forkable_cores() == 1:
        yield work
        return
    receiving, sending = posix.forking().Pipe(duplex=False)

    def answer() -> None:
        # Or, if the parent were killed, this would wait for itself to read, and keep the parent's locks.
        receiving.close()
        with suppress(BaseException):
            sending.send(work())

    def result() -> _Result:
        with suppress(EOFError, OSError):
            return cast(_Result, receiving.recv())
        # It failed there, and will say why here.
        return work()

    child = posix.forking().Process(target=answer)
    with receiving:
        with sending:
            child.start()
        try:
            yield result
        finally:
            child.kill()
            child.join()
