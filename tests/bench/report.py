"""Targets, and the table that says whether each was met."""

import os
import platform
from typing import NamedTuple

from tests.bench.timing import Timing

COLUMNS = ("job", "memfs", "peer or floor", "ratio", "target", "met")
INTERFACES = ("command", "command line", "Python", "MCP")


class Faster(NamedTuple):
    """memfs is at least `factor` times as fast as the other."""

    factor: float

    def judge(self, ours, theirs):
        return f"{theirs / ours:.2f}x as fast", theirs / ours >= self.factor

    def __str__(self):
        return f"at least {self.factor:g}x"


class Within(NamedTuple):
    """memfs takes at most `factor` times as long as the other, and no more memory than `most_bytes`."""

    factor: float
    most_bytes: float = 0

    def judge(self, ours, theirs):
        return f"{ours / theirs:.2f}x as long", ours / theirs <= self.factor

    def __str__(self):
        return f"at most {self.factor:g}x" + (f", {self.most_bytes / 1e6:.0f} MB" if self.most_bytes else "")


class Untargeted:
    def judge(self, ours, theirs):
        return f"{ours / theirs:.2f}x as long", None

    def __str__(self):
        return "none"


class Row(NamedTuple):
    job: str
    ours: Timing
    rival: str
    theirs: Timing | None
    target: Faster | Within | Untargeted

    def line(self):
        ratio, verdict = "", "not measured"
        if self.theirs:
            ratio, met = self.target.judge(self.ours.seconds, self.theirs.seconds)
            fits = self.ours.peak_bytes < (getattr(self.target, "most_bytes", 0) or float("inf"))
            verdict = "" if met is None else "yes" if met and fits else "**no**"
        rival = f"{self.rival}: {describe(self.theirs)}"
        return line([self.job, describe(self.ours), rival, ratio, str(self.target), verdict])


class Failed(NamedTuple):
    job: str

    def line(self):
        return line([self.job, "**failed**", "", "", "", "**no**"])


class Times(NamedTuple):
    job: str
    # For each size, the seconds through each interface, or None where it has no such call.
    by_size: dict[int, list[float | None]]

    def line(self):
        cells = (
            " / ".join(f"{each * 1000:,.0f}" for each in seconds if each)
            for seconds in zip(*self.by_size.values(), strict=True)
        )
        return line([f"`{self.job}`", *cells])


def describe(timing):
    return f"{timing.seconds * 1000:,.0f} ms, {timing.peak_bytes / 1e6:.0f} MB" if timing else "not measured"


def line(cells):
    return f"| {' | '.join(cells)} |"


def table(columns, rows):
    return [line(columns), line(["---"] * len(columns)), *(row.line() for row in rows)]


def document(rows, quick):
    lines = table(COLUMNS, [row for row in rows if not isinstance(row, Times)])
    if times := [row for row in rows if isinstance(row, Times)]:
        sizes = " / ".join(f"{size:,}" for size in times[0].by_size)
        lines += ["", f"Milliseconds at {sizes} memories:", "", *table(INTERFACES, times)]
    lines += [
        "",
        "Median time and peak resident memory of the whole process. "
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores; "
        f"memfs and the start-up floor on Python {platform.python_version()}.",
    ]
    if quick:
        lines.append("A quick run: targets set for more than 1,000 notes were tried on 1,000.")
    return "\n".join(lines)
