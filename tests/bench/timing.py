"""Times commands in turn, so that a slow spell of the machine falls on all of them."""

import os
import statistics
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from tests.bench.processes import run

STOPWATCH = Path(__file__).with_name("stopwatch.py")


class Trial(NamedTuple):
    """One run of a command. `check` gets its output, and raises `Failure` unless the job was done."""

    command: Sequence[str | Path]
    cwd: Path
    check: Callable[[str], None]
    stdin: str = ""


class Contender(NamedTuple):
    """`prepare` sets up the next trial, off the clock. It is None for a peer that is not installed."""

    name: str
    prepare: Callable[[], Trial] | None


class Timing(NamedTuple):
    seconds: float
    peak_bytes: int


def time_trial(trial, env):
    # Otherwise a command that syncs would pay for writing what was prepared, or left by its rival.
    os.sync()
    with tempfile.NamedTemporaryFile("r") as result:
        output = run(
            sys.executable,
            "-I",
            "-S",
            STOPWATCH,
            result.name,
            *trial.command,
            cwd=trial.cwd,
            env=env,
            stdin=trial.stdin,
        )
        seconds, peak_bytes = result.read().split()
    trial.check(output)
    return Timing(float(seconds), int(peak_bytes))


def side_by_side(contenders, rounds, env):
    """Return each contender's median time and highest peak, after one round that warms the caches."""
    samples = [[] for _ in contenders]
    order = [
        (contender, taken) for contender, taken in zip(contenders, samples, strict=True) if contender.prepare
    ]
    for _ in range(1 + rounds):
        for contender, taken in order:
            taken.append(time_trial(contender.prepare(), env))
        order.reverse()
    return [summary(taken[1:]) if taken else None for taken in samples]


def summary(timings):
    return Timing(
        statistics.median(each.seconds for each in timings), max(each.peak_bytes for each in timings)
    )
