"""Running pure functions on the machine's other cores."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import TypeVar, cast

from memfs.system import posix

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

# A helper saves more than it costs for every so many items.
_WORTH_A_HELPER = 300
_WORTH_A_HELPER_IF_LIGHT = 1000
_MOST_PROCESSES = 8


def parallel_map(
    work: Callable[[_Item], _Result],
    items: Sequence[_Item],
    *,
    light: bool = False,
    at_a_time: int = 10_000,
) -> Generator[_Result, None, None]:
    """`map`, in order, with a part for each core. Helpers inherit `work` and the items.

    `light`: an item takes under 0.1 ms. `at_a_time` bounds how many results are held.
    """

    def do(part: Sequence[_Item]) -> list[_Result]:
        return [*map(work, part)]

    for start in range(0, len(items), at_a_time):
        some = items[start : start + at_a_time]
        wanted = 1 + len(some) // (_WORTH_A_HELPER_IF_LIGHT if light else _WORTH_A_HELPER)
        parts = min(wanted, _MOST_PROCESSES, posix.forkable_cores()) if wanted > 1 else 1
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
