"""Running pure functions on the machine's other cores."""

import io
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any, TypeVar, cast

from memfs.system import posix

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# Below this many items, starting the workers costs more than they save.
_WORTH_IT = 500
_WORTH_IT_IF_LIGHT = 3000
_WORTH_A_HELPER = 1000
_CHUNK = 100
_MOST_WORKERS = 8

# In a worker: what gives the result for the item at an index.
_work_at: Callable[[int], Any]


def parallel_map(
    work: Callable[[_Item], _Result], items: Sequence[_Item], *, light: bool = False
) -> Iterator[_Result]:
    """`map`, in order, by forked workers that start at once, so that the caller can do other work meanwhile.

    Workers inherit `work` and the items, so only results are pickled. `light`: an item takes under 0.1 ms.
    """
    cores = posix.forkable_cores() if len(items) >= (_WORTH_IT_IF_LIGHT if light else _WORTH_IT) else 1
    if cores == 1:
        return map(work, items)

    def run() -> Iterator[Any]:
        workers = min(cores, _MOST_WORKERS)
        with posix.forking().Pool(workers, _start_worker, [lambda index: work(items[index])]) as pool:
            results = pool.imap(_work, range(len(items)), _CHUNK)
            yield "started"
            yield from results

    results = run()
    next(results)
    return results


def map_in_parts(
    work: Callable[[_Item], _Result], items: Sequence[_Item], *, at_a_time: int = sys.maxsize
) -> Iterator[_Result]:
    """`map`, in order, for light work that the caller only waits for. This process takes the first part.

    `at_a_time` bounds how many results are held.
    """

    def do(part: Sequence[_Item]) -> list[_Result]:
        return [*map(work, part)]

    wanted = min(1 + len(items) // _WORTH_A_HELPER, _MOST_WORKERS)
    parts = min(posix.forkable_cores(), wanted) if wanted > 1 else 1
    for start in range(0, len(items), at_a_time):
        some = items[start : start + at_a_time]
        size = -(-len(some) // parts)
        with ExitStack() as helpers:
            others = [
                helpers.enter_context(alongside(partial(do, some[at : at + size]), worth_it=True))
                for at in range(size, len(some), size)
            ]
            yield from map(work, some[:size])
            for result in others:
                yield from result()


@contextmanager
def alongside(work: Callable[[], _Result], *, worth_it: bool) -> Iterator[Callable[[], _Result]]:
    """Start one piece of work in a forked process, and give the call that waits for its result.

    If the work fails there, as it does on touching a cache, that call does it again here.
    """
    if not worth_it or posix.forkable_cores() == 1:
        yield work
        return
    import pickle

    def result() -> _Result:
        with suppress(EOFError, pickle.UnpicklingError):
            return cast(_Result, pickle.load(answer))
        return work()

    with posix.helper(lambda pipe: pickle.dump(work(), pipe)) as answer:
        yield result


def _start_worker(work_at: Callable[[int], Any]) -> None:
    """Give a worker its work, and silence it: errors go back with results, and the parent reports Ctrl-C."""
    import signal

    global _work_at
    _work_at = work_at
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stderr = io.StringIO()


def _work(index: int) -> Any:
    return _work_at(index)
